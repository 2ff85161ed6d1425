//! The bucket that tasks and answers travel through, and the library's note that some may be there.
//!
//! The coordinator removes a task before its answer, and a worker looks for the task again after it has answered. So one
//! of the two always removes the answer, however early the coordinator gives up.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use headwater_access::bucket::{BucketOptions, location};
use headwater_destinations::archive::{self, BlobStore};
use headwater_document::{CancellationToken, Error, Result};

use crate::roster::short_hash;

/// Both lie in a folder that has the task's id as its path.
const TASK: &str = "/task";
const ANSWER: &str = "/answer";
/// The library's folder of notes, each of which holds a bucket's address.
const NOTES: &str = "staging";

pub(crate) struct Staging {
    pub(crate) address: String,
    store: Box<dyn BlobStore>,
}

impl Staging {
    /// Makes no request.
    pub(crate) fn open(typed: &str) -> Result<Self> {
        let remedy = "Give an address that starts with s3://, gs:// or az://.";
        let address =
            location::resolve(typed).unwrap_or_else(|| Err(Error::invalid("--staging is not a bucket.", remedy)))?;
        // It is never cancelled, since a run that is stopped must still clear up.
        let store = archive::open(&address, &BucketOptions::default(), &CancellationToken::default())?;
        Ok(Self { address, store })
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.store.check().map_err(|error| error.context("The staging bucket cannot be used."))?;
        if self.store.keeps_versions("probe")? {
            let message =
                format!("The staging bucket {} keeps versions, and so would keep every document.", self.address);
            return Err(Error::invalid(message, "Use a bucket without versioning."));
        }
        Ok(())
    }

    pub(crate) fn put_task(&self, id: &str, task: Vec<u8>) -> Result<()> {
        self.store.write(&[(format!("{id}{TASK}"), task)])
    }

    pub(crate) fn task(&self, id: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.store.read(&[format!("{id}{TASK}")])?.pop().flatten())
    }

    pub(crate) fn put_answer(&self, id: &str, answer: Vec<u8>) -> Result<()> {
        self.store.write(&[(format!("{id}{ANSWER}"), answer)])?;
        match self.store.list(id) {
            Ok(objects) if objects.iter().any(|(path, _)| path.ends_with(TASK)) => Ok(()),
            listed => self.store.remove(&[format!("{id}{ANSWER}")]).and(listed.map(drop)),
        }
    }

    pub(crate) fn answer(&self, id: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.store.read(&[format!("{id}{ANSWER}")])?.pop().flatten())
    }

    pub(crate) fn remove(&self, id: &str) -> Result<()> {
        [TASK, ANSWER].into_iter().try_for_each(|part| self.store.remove(&[format!("{id}{part}")]))
    }

    /// The ids of a library's tasks and answers.
    pub(crate) fn ids(&self, library_uuid: &str) -> Result<BTreeSet<String>> {
        let id = |path: &str| path.strip_suffix(TASK).or_else(|| path.strip_suffix(ANSWER)).map(str::to_owned);
        Ok(self.store.list(library_uuid)?.iter().filter_map(|(path, _)| id(path)).collect())
    }
}

/// A file that is there for as long as the bucket may hold something of the library's.
pub(crate) struct Note {
    path: PathBuf,
    address: String,
}

impl Note {
    pub(crate) fn new(library: &Path, address: &str) -> Self {
        Self { path: library.join(NOTES).join(short_hash(address)), address: address.to_owned() }
    }

    pub(crate) fn write(&self) -> Result<()> {
        let made = self.path.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::write(&self.path, &self.address)).map_err(|cause| self.failed(&cause))
    }

    pub(crate) fn remove(&self) -> Result<()> {
        fs::remove_file(&self.path).or_else(|cause| if self.path.exists() { Err(self.failed(&cause)) } else { Ok(()) })
    }

    fn failed(&self, cause: &io::Error) -> Error {
        Error::io(format_args!("write {}", self.path.display()), cause)
    }
}

/// Describes each staging bucket that may hold a library's documents, and says how to clear it.
pub fn leftovers(library: &Path) -> Vec<String> {
    let notes = library.join(NOTES).read_dir().into_iter().flatten().flatten();
    let describe = |note: PathBuf| {
        let address = fs::read_to_string(&note).ok()?;
        Some(format!(
            "The staging bucket {address}, until a `sync --staging` with it has ended; or empty it, and delete {}.",
            note.display()
        ))
    };
    notes.filter_map(|note| describe(note.path())).collect()
}
