//! Backs the library up, and fills an empty one from a backup or an archive.

mod acceptance;
mod url_secrets;

use std::{
    io::{self, Read, Seek, Write},
    path::Path,
    sync::Arc,
};

use headwater_access::bucket::BucketOptions;
use headwater_connectors::local_path;
use headwater_document::{Error, ErrorCode, OrLog, Result};

use crate::{
    api::{BackupSummary, Connector, RestoreSummary},
    connectors::Connectors,
    consent,
    delivery::{Delivery, archive},
    pipeline::origin,
    store::{Store, backup, collections, connectors, home, home::LibraryIdentity, saved_copies, upgrade},
};

pub struct Backups {
    pub(crate) store: Arc<Store>,
    pub(crate) connectors: Arc<Connectors>,
    pub(crate) delivery: Arc<Delivery>,
}

impl Backups {
    /// Does what a migration cannot do in SQL.
    pub(crate) fn finish_upgrade(&self) -> Result<()> {
        let refill = || if self.store.read(upgrade::is_due)? { self.store.write(upgrade::reindex) } else { Ok(()) };
        // The index comes last, since it includes each source's name, which may have held a secret.
        match self.clean_url_secrets().and_then(|()| self.connectors.apply_due_selections()).and_then(|()| refill()) {
            // `doctor` must be able to open a damaged library.
            Err(error) if error.code == ErrorCode::LibraryDamaged => Ok(()),
            outcome => outcome,
        }
    }

    /// Writes a consistent copy to one file, even while syncs run.
    pub fn backup(&self, path: &Path) -> Result<BackupSummary> {
        let path = local_path(&path.to_string_lossy())?;
        // The queues are copied first, so that a request which leaves its queue meanwhile is in the database.
        let unusable = |cause: io::Error| Error::io("copy the webhooks’ queues", &cause);
        let (mut spool, mut queued) = (tempfile::tempfile_in(self.store.folder()).map_err(unusable)?, Vec::new());
        for connectors::Record { connector, .. } in self.store.read(connectors::all)? {
            let requests = connector.stored_requests(self.store.folder());
            for number in requests.numbers()? {
                let Some(request) = requests.read(number)? else { continue };
                spool.write_all(&request).map_err(unusable)?;
                queued.push((connector.uuid.clone(), number, request.len()));
            }
        }
        spool.rewind().map_err(unusable)?;
        let bytes = backup::write(&self.store, &path, |copy| {
            queued.iter().try_for_each(|(uuid, number, length)| {
                let mut request = vec![0; *length];
                spool.read_exact(&mut request).map_err(unusable)?;
                backup::add_queued_request(copy, uuid, *number, &request)
            })
        })?;
        let path = path.to_string_lossy().into_owned();
        // The backup is good even if the library, as on a full disk, cannot record it.
        self.store
            .write(|db| saved_copies::record_backup(db, &path, !queued.is_empty()))
            .or_log("note a backup in the library");
        Ok(BackupSummary { bytes, path, queued_requests: queued.len() as u64 })
    }

    /// Fills this library, which must be empty, from a backup file or an archive. Whatever in it would run a
    /// program, read a variable, contact a host or write to a destination waits to be accepted.
    pub fn restore(&self, reference: &str, bucket: &BucketOptions) -> Result<RestoreSummary> {
        let (place, here) = (archive::absolute_address(reference)?, LibraryIdentity::of(&self.store)?);
        let mut damaged = Vec::new();
        if place.contains("://") || Path::new(&place).is_dir() {
            damaged = archive::restore(&self.store, &place, bucket, consent::hold_connectors)?;
        } else {
            backup::restore(&self.store, Path::new(&place), |copy| {
                saved_copies::clear(copy)?;
                saved_copies::record_backup(copy, &place, backup::has_queued_requests(copy)?)?;
                home::set(copy, here)?;
                consent::hold_all(copy)
            })?;
            self.unpack_queues()?;
        }
        self.finish_upgrade()?;
        let all = self.connectors.list()?;
        let is_away = |one: &&Connector| one.is_on_this_computer() && !Path::new(&one.root.location).exists();
        Ok(RestoreSummary {
            connectors: all.len() as u64,
            documents: self.store.read(collections::all)?.iter().map(|collection| collection.documents).sum(),
            to_locate: all.iter().filter(is_away).map(|one| one.name.clone()).collect(),
            unaccepted: self.unaccepted()?,
            damaged,
        })
    }

    /// Puts the requests that came in a backup back into their queues.
    fn unpack_queues(&self) -> Result<()> {
        if !self.store.read(backup::has_queued_requests)? {
            return Ok(());
        }
        self.store.write(|db| {
            backup::take_queued_requests(db, |uuid, number, request| {
                origin::stored_requests(self.store.folder(), uuid).write(number, request)
            })
        })
    }
}
