//! Defines the archive's files that a restore reads, and their paths.

use std::collections::BTreeSet;

use headwater_access::archive::MANIFEST;
use headwater_destinations::archive::BlobStore;
use headwater_document::{DocHash, Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::{
    delivery::records::document_id,
    store::history::{Connector, History},
};

/// Raise this with any change that an older release would misread.
pub(super) const VERSION: u64 = 1;
pub(super) const ENTRIES: &str = "history/sources";
pub(super) const TEXTS: &str = "history/texts";

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub(super) format: u64,
    pub(super) library_uuid: String,
    pub(super) collection: String,
    pub(super) chunk_size: usize,
    /// The archive may hold text that was forgotten, and that no entry names any more.
    pub(super) sweep_due: bool,
    /// The generation rises with every batch, and leaps when another copy of the library takes the archive over.
    /// An archive of 0.1.0 has none.
    pub(super) generation: Option<u64>,
    pub(super) connectors: Vec<Connector>,
    /// The UUIDs of the connectors that were erased.
    #[serde(default)]
    pub(super) purged: BTreeSet<String>,
}

/// One source's history. Each has its own file, so that a change costs the same in an archive of any size.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    /// The path of the source's current document.
    pub(super) page: Option<String>,
    #[serde(flatten)]
    pub(super) history: History,
}

impl Manifest {
    pub(super) fn generation(&self) -> u64 {
        self.generation.unwrap_or_default()
    }

    pub(super) fn read(blobs: &dyn BlobStore, url: &str) -> Result<Option<Self>> {
        let Some(bytes) = blobs.read(&[MANIFEST.into()])?.pop().flatten() else { return Ok(None) };
        let value: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if value["format"].as_u64().is_some_and(|format| format > VERSION) {
            let message = format!("The archive {url} was written by a newer Headwater.");
            return Err(Error::new(ErrorCode::LibraryTooNew, message, "Install the newest release."));
        }
        serde_json::from_value(value).map(Some).map_err(|_| damaged(url, MANIFEST))
    }
}

impl Entry {
    /// Returns `None` unless the entry is whole and belongs at this path.
    pub(super) fn parse(library_uuid: &str, path: &str, bytes: &[u8]) -> Option<Self> {
        let entry: Self = serde_json::from_slice(bytes).ok()?;
        let History { connector_uuid, key, .. } = &entry.history;
        (entry_path(connector_uuid, &document_id(library_uuid, connector_uuid, key)) == path).then_some(entry)
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        serde_json::to_vec(self).map_err(Error::internal)
    }
}

pub(super) fn entry_path(connector_uuid: &str, document_id: &str) -> String {
    format!("{ENTRIES}/{connector_uuid}/{}/{document_id}.json", &document_id[..2])
}

pub(super) fn text_path(hash: DocHash) -> String {
    let hash = hash.to_string();
    format!("{TEXTS}/{}/{hash}.txt", &hash[..2])
}

fn stem<'a>(path: &'a str, ending: &str) -> Option<&'a str> {
    path.rsplit('/').next()?.strip_suffix(ending)
}

/// Lists the entry files. Files with any other kind of name are someone else's.
pub(super) fn entry_paths(blobs: &dyn BlobStore, folder: &str) -> Result<Vec<String>> {
    let is_entry = |path: &String| stem(path, ".json").is_some_and(|name| Uuid::try_parse(name).is_ok());
    Ok(blobs.list(folder)?.into_iter().map(|(path, _)| path).filter(is_entry).collect())
}

pub(super) fn texts(blobs: &dyn BlobStore) -> Result<impl Iterator<Item = DocHash>> {
    let hash = |(path, _): (String, u64)| stem(&path, ".txt")?.parse().ok().filter(|&hash| text_path(hash) == path);
    Ok(blobs.list(TEXTS)?.into_iter().filter_map(hash))
}

fn damaged(url: &str, path: &str) -> Error {
    Error::new(
        ErrorCode::LibraryDamaged,
        format!("In the archive {url}, the file {path} is missing or damaged."),
        "Put back a good copy of it, or delete it and backfill the archive from its library.",
    )
}
