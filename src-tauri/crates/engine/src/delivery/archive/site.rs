//! Tells a deleted archive from one whose drive is unplugged, by the identity of the folder that it lay in.

use std::path::{Path, PathBuf};

use headwater_access::archive::MANIFEST;
use headwater_connectors::FileId;
use headwater_document::{Error, ErrorCode, Remedy, Result};

use super::{Archive, absolute_address};
use crate::store::{
    self, Connection,
    destinations::{self, Record, Site},
    former_destinations,
};

/// Returns `None` for a bucket.
fn folder_of(url: &str) -> Option<PathBuf> {
    url.starts_with("file:").then(|| absolute_address(url).ok().map(PathBuf::from))?
}

fn id_of(folder: &Path) -> Option<FileId> {
    FileId::at(&dunce::canonicalize(folder).ok()?)
}

fn site_of(folder: &Path) -> Option<Site> {
    #[cfg(unix)]
    let device = |path: &Path| path.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata));
    #[cfg(not(unix))]
    let device = |_: &Path| 0;
    // A mount point may vanish with its drive, and leave its parent as it was.
    let parent = folder.parent().filter(|parent| device(parent) == device(folder));
    Some(Site { folder: id_of(folder)?, parent: parent.and_then(id_of) })
}

impl Archive<'_> {
    pub(super) fn record_site(&self) -> Result<()> {
        match folder_of(&self.url).as_deref().and_then(site_of) {
            Some(now) if self.store.read(|db| destinations::site(db, self.id))? != Some(now) => {
                self.store.write(|db| destinations::set_site(db, self.id, now))
            }
            _ => Ok(()),
        }
    }
}

/// Whether the folder at this address is the destination's own archive, under a new name.
pub(crate) fn is_moved_archive(db: &Connection, destination_id: i64, url: &str) -> store::Result<bool> {
    let (now, site) = (folder_of(url).as_deref().and_then(id_of), destinations::site(db, destination_id)?);
    Ok(now.is_some() && now == site.map(|site| site.folder))
}

/// Lets an archive that is gone be started again, if it was plainly deleted or the user says so.
pub(crate) fn prepare_backfill(db: &Connection, record: &Record, start_again: bool) -> store::Result<()> {
    let Record { id, destination, delivered_at, .. } = record;
    let folder = folder_of(&destination.url).filter(|_| destination.kind.can.archive);
    let Some(folder) = folder.filter(|folder| delivered_at.is_some() && !folder.join(MANIFEST).exists()) else {
        return Ok(());
    };
    let was_deleted = destinations::site(db, *id)?.is_some_and(|site| match id_of(&folder) {
        Some(now) => now.is_still(site.folder),
        None => folder.parent().and_then(id_of).zip(site.parent).is_some_and(|(now, then)| now.is_still(then)),
    });
    if !was_deleted && !start_again {
        let message = format!("The archive {} is not there, and its drive may only be unplugged.", destination.url);
        let remedy =
            Remedy::by("Plug in its drive; if it is gone for good, start a new archive there", "--start-again");
        return Err(Error::new(ErrorCode::RootUnavailable, message, remedy).into());
    }
    if !was_deleted {
        former_destinations::add(db, *id, true)?;
    }
    record.generation.iter().try_for_each(|generation| destinations::advance_generation(db, *id, generation + 1))?;
    destinations::forget_deliveries(db, *id)
}
