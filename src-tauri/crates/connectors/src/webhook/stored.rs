//! Gives backups, erasures and removals access to a webhook's queue without following it.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::PathBuf,
};

use headwater_access::disk;
use headwater_document::{Error, Result};

use super::{
    entry::{self, Entry},
    queue,
};

/// The requests that were answered 202 and are not yet imported. A follower may be taking them meanwhile.
pub struct StoredRequests {
    pub folder: PathBuf,
}

pub(super) fn unless_taken<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl StoredRequests {
    fn failure(&self) -> impl Fn(io::Error) -> Error {
        |cause| queue::failure(&self.folder, &cause)
    }

    /// Returns the requests' places in the queue, oldest first.
    pub fn numbers(&self) -> Result<Vec<u64>> {
        entry::numbers(&self.folder).map_err(self.failure())
    }

    fn entries(&self) -> Result<impl Iterator<Item = Entry>> {
        Ok(self.numbers()?.into_iter().filter_map(|number| Entry::open(&self.folder, number).ok()))
    }

    /// Returns each request's document ID, oldest first.
    pub fn ids(&self) -> Result<Vec<String>> {
        Ok(self.entries()?.map(|entry| entry.head.id).collect())
    }

    /// Cuts the body off each request for these IDs. The rest stays, since its follower counts on it.
    pub fn erase(&self, is_erased: impl Fn(&str) -> bool) -> Result<()> {
        let erase = |entry: Entry| {
            let file = File::options().write(true).open(&entry.path)?;
            file.set_len(entry.body_offset).and_then(|()| disk::sync(&file))
        };
        let mut erased = self.entries()?.filter(|entry| is_erased(&entry.head.id));
        erased.try_for_each(|entry| unless_taken(erase(entry)).map(drop)).map_err(self.failure())
    }

    /// Returns one request as it is stored, or `None` once it has been imported.
    pub fn read(&self, number: u64) -> Result<Option<Vec<u8>>> {
        unless_taken(fs::read(entry::path(&self.folder, number))).map_err(self.failure())
    }

    /// The queue must have no follower.
    pub fn write(&self, number: u64, bytes: &[u8]) -> Result<()> {
        let write = || {
            queue::make_folder(&self.folder)?;
            let mut file = File::create(entry::path(&self.folder, number))?;
            io::Write::write_all(&mut file, bytes).and_then(|()| disk::sync(&file))
        };
        write().map_err(self.failure())
    }

    pub fn delete(&self) -> Result<()> {
        unless_taken(fs::remove_dir_all(&self.folder)).map(drop).map_err(self.failure())
    }
}
