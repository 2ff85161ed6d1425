//! Lists and renames collections, and sets the size of their chunks.

use std::ops::RangeInclusive;

use headwater_document::{Error, ErrorCode, Result};

use super::Library;
use crate::{
    api::{Collection, checked_name},
    store::{self, Connection, collections, collections::existing, index, outbox, sources},
    text::chunk::DEFAULT_BYTES,
};

const CHUNK_BYTES: RangeInclusive<usize> = 100..=32_000;

impl Library {
    pub fn collections(&self) -> Result<Vec<Collection>> {
        self.store.read(collections::all)
    }

    pub fn rename_collection(&self, old: &str, new: &str) -> Result<()> {
        let new = &checked_name("A collection’s name", new)?;
        self.store.write(|db| {
            if collections::all(db)?.iter().any(|collection| collection.name == *new) {
                let message = format!("There is already a collection named “{new}”.");
                let remedy = "Choose another name, or edit each connector to move it there.";
                return Err(Error::new(ErrorCode::AlreadyExists, message, remedy).into());
            }
            if old == new || !collections::exists(db, old)? {
                let message = format!("There is no collection named “{old}”.");
                return Err(Error::not_found(message, "Use one that `headwater collections` lists.").into());
            }
            collections::rename(db, old, new)
        })
    }

    /// Chunks the collection's documents again from their snapshots. Citations stay valid. 0 restores the default.
    pub fn set_chunk_size(&self, collection: &str, bytes: usize) -> Result<()> {
        self.store.write(|db| resize(db, existing(db, collection)?, bytes).map(drop))
    }
}

/// Returns true if the size changed.
pub(crate) fn resize(db: &Connection, collection: &str, bytes: usize) -> store::Result<bool> {
    let bytes = if bytes == 0 { DEFAULT_BYTES } else { bytes };
    if !CHUNK_BYTES.contains(&bytes) {
        let message = format!("A chunk size must be from {} to {} bytes.", CHUNK_BYTES.start(), CHUNK_BYTES.end());
        return Err(Error::invalid(message, "Allow about four bytes for each token.").into());
    }
    if collections::chunk_bytes(db, collection)? == bytes {
        return Ok(false);
    }
    collections::set_chunk_bytes(db, collection, bytes)?;
    index::refresh_all(db, sources::searchable(db, Some(collection))?.into_iter().map(|(source_id, _)| source_id))?;
    outbox::enqueue_indexes(db, Some(collection)).map(|()| true)
}
