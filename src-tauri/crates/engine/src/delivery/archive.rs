//! Keeps an archive up to date. Its format is in `docs/archives.md`.
//!
//! Writes go in this order: the manifest, texts, pages, entries. Removals follow, texts last. So whatever
//! an entry names is there, and a kill at any point leaves an archive that can be restored.

mod audit;
mod format;
mod pages;
mod restore;
mod site;
mod sweep;
mod takeover;
mod update;

use std::path::Path;

use headwater_access::{
    address::is_connection_string,
    archive::{CURRENT, HISTORY, MANIFEST},
    bucket::BucketOptions,
};
use headwater_connectors::local_path;
use headwater_destinations::archive::{self as blob_store, BlobStore};
use headwater_document::{CancellationToken, Error, ErrorCode, Result, options::Options};

use self::{
    format::{ENTRIES, Entry, Manifest},
    pages::Names,
};
pub(crate) use self::{
    restore::restore,
    site::{is_moved_archive, prepare_backfill},
};
use super::{Target, claim};
use crate::store::{
    self, Store, collections, connectors,
    destinations::{self, Record},
    history,
    outbox::{self, DeliveryOutcome, OutboxEntry, Scope},
};

/// How many files are held in memory at a time, where there can be any number.
const FILES_AT_ONCE: usize = 64;

pub(super) struct Archive<'a> {
    store: &'a Store,
    id: i64,
    url: String,
    collection: String,
    library_uuid: String,
    blobs: Box<dyn BlobStore>,
    stop: CancellationToken,
    /// The archive has been written to, so an empty place means that it has gone.
    was_there: bool,
    /// The page names in use, loaded when the first page is placed.
    names: Option<Names>,
}

/// Turns a folder into its absolute path. Any other address stays as it is.
pub(crate) fn absolute_address(reference: &str) -> Result<String> {
    Ok(match reference.trim().split_once("://") {
        Some((scheme, _)) if !scheme.eq_ignore_ascii_case("file") => reference.trim().to_owned(),
        None if is_connection_string(reference.trim()) => {
            let remedy = "Write a database as postgresql://user@host/name, and a folder as file:///path.";
            return Err(Error::invalid("The address is neither a URL nor a folder.", remedy));
        }
        _ => local_path(reference)?.to_string_lossy().into_owned(),
    })
}

impl<'a> Archive<'a> {
    pub(super) fn open(store: &'a Store, record: &Record, stop: &CancellationToken) -> Result<Self> {
        let destination = &record.destination;
        let archive = Self {
            store,
            id: record.id,
            url: destination.url.clone(),
            collection: destination.collection.clone(),
            library_uuid: store.read(store::library_uuid)?,
            blobs: blob_store::open(&destination.url, &BucketOptions::of(&destination.options.own)?, stop)?,
            stop: stop.clone(),
            was_there: record.delivered_at.is_some(),
            names: None,
        };
        archive.must_not_feed_itself()?;
        Ok(archive)
    }

    /// Connectors skip an archive that lies under their root, but not one that their root lies in.
    fn must_not_feed_itself(&self) -> Result<()> {
        let top = absolute_address(&self.url)?;
        let is_inside =
            |root: &str| [CURRENT, HISTORY].iter().any(|part| Path::new(root).starts_with(Path::new(&top).join(part)));
        let mut all = self.store.read(connectors::active)?.into_iter().map(|record| record.connector);
        all.find(|one| one.collection == self.collection && is_inside(&one.root.location)).map_or(Ok(()), |reader| {
            let message =
                format!("“{}” reads from inside the archive {}, which would feed itself.", reader.name, self.url);
            Err(Error::invalid(message, "Remove that connector, or keep the archive somewhere else."))
        })
    }

    fn in_use(&self, by: &str) -> Error {
        let message = format!("{} holds {by}.", self.url);
        Error::new(ErrorCode::AlreadyExists, message, "Choose another place, or an empty folder in this one.")
    }

    /// Reads the manifest, or `None` if there is none yet. It fails if the archive is someone else's.
    fn manifest(&self) -> Result<Option<Manifest>> {
        let Some(manifest) = Manifest::read(&*self.blobs, &self.url)? else {
            if self.was_there && self.blobs.is_removable() {
                return Err(Error::new(
                    ErrorCode::RootUnavailable,
                    format!("The archive {} is not there.", self.url),
                    "Plug in its drive; if it is gone for good, backfill the destination to start it again.",
                ));
            }
            return Ok(None);
        };
        if manifest.library_uuid != self.library_uuid {
            return Err(self.in_use("the archive of another library"));
        }
        // Our own manifest may still bear the collection's former name.
        let is_anothers = |db: &store::Connection| {
            let is_listed = |one: &connectors::Record| {
                manifest.connectors.iter().any(|kept| kept.uuid == one.connector.uuid && !kept.removed)
            };
            let has_ours = connectors::of_collection(db, &self.collection)?.iter().any(is_listed);
            Ok(collections::exists(db, &manifest.collection)? && !has_ours)
        };
        if manifest.collection != self.collection && self.store.read(is_anothers)? {
            return Err(self.in_use(&format!("the archive of the collection “{}”", manifest.collection)));
        }
        claim::check_writer(self.store, self.id, Some(manifest.generation()))?;
        Ok(Some(manifest))
    }

    /// Fails if the user has folders of the archive's names there, since connectors would then skip them. Our own
    /// archive passes even if it has lost its manifest.
    fn must_be_free(&self) -> Result<()> {
        self.blobs.check()?;
        let sample: Vec<String> = self.paths(ENTRIES)?.into_iter().take(FILES_AT_ONCE).collect();
        let is_ours = |(path, bytes): (&String, Option<Vec<u8>>)| {
            bytes.and_then(|bytes| Entry::parse(&self.library_uuid, path, &bytes)).is_some()
        };
        if sample.iter().zip(self.blobs.read(&sample)?).any(is_ours) {
            return Ok(());
        }
        for folder in [CURRENT, HISTORY] {
            if self.paths(folder)?.iter().any(|path| !path.ends_with(".tmp")) {
                return Err(self.in_use(&format!("a folder named “{folder}” that is not of this library’s archive")));
            }
        }
        Ok(())
    }

    /// Brings the manifest up to date, and starts the archive if need be.
    fn update_manifest(&mut self) -> Result<Manifest> {
        let before = self.manifest()?;
        if before.is_none() {
            self.must_be_free()?;
            if self.was_there {
                self.store.write(|db| outbox::reset(db, self.id))?;
            }
        }
        let (members, chunk_size) = self.store.read(|db| {
            Ok((connectors::of_collection(db, &self.collection)?, collections::chunk_bytes(db, &self.collection)?))
        })?;
        let record = self.store.read(|db| destinations::get(db, self.id))?;
        // The destination was edited or removed meanwhile.
        let generation = record.and_then(|record| record.generation).ok_or_else(Error::stopped)?;
        // An older state of the archive has come back, as with a drive that had been given up for lost.
        if before.as_ref().is_some_and(|before| before.generation() < generation) {
            self.store.write(|db| outbox::reset_and_audit(db, self.id))?;
        }
        let mut kept: Vec<history::Connector> = members.into_iter().map(Into::into).collect();
        // A connector that has left the collection still has its history here.
        for former in before.iter().flat_map(|before| before.connectors.clone()).map(history::Connector::former) {
            if kept.iter().all(|one| one.uuid != former.uuid) {
                kept.push(former);
            }
        }
        let mut purged = before.as_ref().map(|before| before.purged.clone()).unwrap_or_default();
        for one in &kept {
            if self.store.read(|db| connectors::was_purged(db, &one.uuid))? {
                purged.insert(one.uuid.clone());
            }
        }
        let sweep_due = before.is_some_and(|before| before.sweep_due);
        let manifest = Manifest {
            format: format::VERSION,
            library_uuid: self.library_uuid.clone(),
            collection: self.collection.clone(),
            chunk_size,
            sweep_due,
            generation: Some(generation),
            connectors: kept,
            purged,
        };
        self.save(&manifest)?;
        self.was_there = true;
        self.record_site()?;
        Ok(manifest)
    }

    /// The library is updated first, so an archive that is ahead of it can only have been written by another copy.
    fn advance_generation(&self, manifest: &mut Manifest) -> Result<()> {
        manifest.generation = Some(manifest.generation() + 1);
        self.store.write(|db| destinations::advance_generation(db, self.id, manifest.generation()))?;
        self.save(manifest)
    }

    fn save(&self, manifest: &Manifest) -> Result<()> {
        let bytes = serde_json::to_vec_pretty(manifest).map_err(Error::internal)?;
        self.write_if_changed(vec![(MANIFEST.into(), bytes)])
    }

    fn write_if_changed(&self, files: Vec<(String, Vec<u8>)>) -> Result<()> {
        let found = self.blobs.read(&files.iter().map(|(path, _)| path.clone()).collect::<Vec<_>>())?;
        let differing = files.into_iter().zip(found).filter(|((_, bytes), found)| found.as_ref() != Some(bytes));
        self.blobs.write(&differing.map(|(file, _)| file).collect::<Vec<_>>())
    }

    fn paths(&self, folder: &str) -> Result<Vec<String>> {
        Ok(self.blobs.list(folder)?.into_iter().map(|(path, _)| path).collect())
    }

    /// Reads the files in batches, skipping any that are missing.
    fn each_file(&self, paths: &[String], mut work: impl FnMut(&String, Vec<u8>) -> Result<()>) -> Result<()> {
        for some in paths.chunks(FILES_AT_ONCE) {
            if self.stop.is_cancelled() {
                return Err(Error::stopped());
            }
            some.iter()
                .zip(self.blobs.read(some)?)
                .try_for_each(|(path, bytes)| bytes.map_or(Ok(()), |bytes| work(path, bytes)))?;
        }
        Ok(())
    }
}

impl Target for Archive<'_> {
    fn check(&self) -> Result<String> {
        if self.manifest()?.is_some() {
            return self.blobs.check().map(|()| format!("{} holds this library’s archive.", self.url));
        }
        self.must_be_free().map(|()| format!("{} is free for a new archive.", self.url))
    }

    fn deliver(&mut self, queued: &[OutboxEntry]) -> Result<Vec<DeliveryOutcome>> {
        let mut manifest = self.update_manifest()?;
        let outcomes = self.update(queued, &mut manifest)?;
        // A sweep reads every entry, so a long run of erasures shares one. The last stays queued until the sweep ends.
        let last = queued.last().map_or(0, |queued| queued.id);
        if self.store.read(|db| outbox::queued(db, self.id, true, last, false, 1))?.is_empty() {
            self.sweep(manifest)?;
        }
        Ok(outcomes)
    }

    fn audit(&mut self, scope: &Scope) -> Result<()> {
        let manifest = self.update_manifest()?;
        self.sweep(manifest)?;
        if *scope == Scope::Settings { Ok(()) } else { self.compare(scope) }
    }

    fn last_writer(&self) -> Result<Option<u64>> {
        let manifest = self.manifest()?;
        // A place that cannot be written to has not been claimed.
        manifest.as_ref().map_or_else(|| self.must_be_free(), |_| Ok(()))?;
        Ok(manifest.map(|manifest| manifest.generation()))
    }

    fn take_over(&mut self, generation: u64) -> Result<Vec<String>> {
        let forgotten = self.learn_erasures()?;
        self.manifest()?
            .into_iter()
            .try_for_each(|manifest| self.save(&Manifest { generation: Some(generation), ..manifest }))?;
        Ok(forgotten)
    }

    fn count_lost(&self) -> Result<usize> {
        Ok(self.differences(&Scope::Everything)?.lacking.len())
    }

    fn clear(&mut self) -> Result<()> {
        if self.manifest()?.is_some() { self.remove_all() } else { Ok(()) }
    }
}
