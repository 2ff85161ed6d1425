//! Fills an empty library from an archive, in one transaction. The archive is only read, and a damaged file in it
//! costs only the source or the version that it held.

use std::collections::{BTreeSet, HashMap};

use headwater_access::bucket::BucketOptions;
use headwater_destinations::archive::{self as blob_store, BlobStore};
use headwater_document::{CancellationToken, DocHash, Error, Result};

use super::{
    FILES_AT_ONCE,
    format::{self, ENTRIES, Entry, Manifest, text_path},
};
use crate::store::{
    self, Connection, Store,
    backup::{self, Restoring},
    collections,
    history::{self, History},
    upgrade,
};

/// Entries are restored in groups of about this many versions, whose texts are held in memory together.
const VERSIONS_AT_ONCE: usize = FILES_AT_ONCE;

struct Restore<'a> {
    db: &'a Connection,
    blobs: &'a dyn BlobStore,
    /// The connectors' ids, by UUID.
    connector_ids: HashMap<String, i64>,
    /// Entries whose serial was already taken.
    duplicates: Vec<Entry>,
    damaged: BTreeSet<String>,
}

/// Returns the files that could not be read. `adopt` gets the filled library before it is committed.
pub(crate) fn restore(
    store: &Store,
    reference: &str,
    options: &BucketOptions,
    adopt: impl FnOnce(&Connection) -> store::Result<()>,
) -> Result<Vec<String>> {
    store.read(|db| backup::must_be_empty(store, db, Restoring::Archive))?;
    let url = &blob_store::resolve(reference)?;
    let blobs = &*blob_store::open(url, options, &CancellationToken::default())?;
    let paths = format::entry_paths(blobs, ENTRIES)?;
    // The manifest is read after the listing, so that it names every entry's connector even during a write.
    let manifest = || {
        Manifest::read(blobs, url)?.ok_or_else(|| {
            let remedy = "Give the place that holds archive.headwater.json, or a backup file.";
            Error::invalid(format!("There is no archive at {url}."), remedy)
        })
    };
    let Manifest { library_uuid, collection, chunk_size, generation, mut connectors, .. } = manifest()?;
    store.write(|db| {
        backup::must_be_empty(store, db, Restoring::Archive)?;
        collections::set_chunk_bytes(db, &collection, chunk_size)?;
        let mut restore =
            Restore { db, blobs, connector_ids: HashMap::new(), duplicates: Vec::new(), damaged: BTreeSet::new() };
        // A removed connector may share its name with a later one.
        connectors.sort_by_key(|one| !one.removed);
        for one in connectors {
            restore.connector_ids.insert(one.uuid.clone(), history::restore_connector(db, one, &collection)?);
        }
        let (mut group, mut versions) = (Vec::new(), 0);
        for some in paths.chunks(FILES_AT_ONCE) {
            for (path, bytes) in some.iter().zip(blobs.read(some)?) {
                let entry = bytes.and_then(|bytes| Entry::parse(&library_uuid, path, &bytes));
                match entry.filter(|entry| restore.connector_ids.contains_key(&entry.history.connector_uuid)) {
                    Some(entry) => {
                        versions += entry.history.versions.len().max(1);
                        group.push(entry);
                    }
                    None => drop(restore.damaged.insert(path.clone())),
                }
                if versions >= VERSIONS_AT_ONCE {
                    restore.add_all(std::mem::take(&mut group))?;
                    versions = 0;
                }
            }
        }
        restore.add_all(group)?;
        std::mem::take(&mut restore.duplicates).into_iter().try_for_each(|entry| restore.add_duplicate(entry))?;
        // A drive that was pulled out meanwhile looks like an archive of damaged files.
        manifest()?;
        if generation.is_none() {
            upgrade::after_archive(db)?;
        }
        history::end_restore(db, &library_uuid)?;
        adopt(db)?;
        Ok(restore.damaged.into_iter().collect())
    })
}

impl Restore<'_> {
    fn add_all(&mut self, entries: Vec<Entry>) -> store::Result<()> {
        let texts = self.texts(entries.iter().map(|entry| &entry.history))?;
        for entry in entries {
            if history::is_serial_taken(self.db, entry.history.serial)? {
                self.duplicates.push(entry);
            } else {
                self.add(entry.history, &texts)?;
            }
        }
        Ok(())
    }

    fn add(&self, mut history: History, texts: &HashMap<DocHash, String>) -> store::Result<()> {
        history.drop_versions(|version| !texts.contains_key(&version.doc_sha256));
        let hashes: Vec<DocHash> = history.versions.iter().map(|version| version.doc_sha256).collect();
        let own = hashes.iter().map(|hash| texts[hash].clone());
        history::restore(self.db, self.connector_ids[&history.connector_uuid], history, own)
    }

    /// A kill in the middle of a move leaves a source under both keys. The former key's entry has no newer versions
    /// than the other, and its page is gone.
    fn add_duplicate(&mut self, Entry { page, history }: Entry) -> store::Result<()> {
        if let Some(twin) = history::twin_of(self.db, &history)? {
            let has_page = self.blobs.read(&Vec::from_iter(page))?.pop().flatten().is_some();
            if (history.newest(), has_page) <= (twin.newest(), false) {
                return Ok(());
            }
            history::unrestore(self.db, twin.serial)?;
        }
        let texts = self.texts([&history].into_iter())?;
        self.add(history, &texts)
    }

    /// Reads the texts of these histories, leaving out any that is missing or does not match its hash.
    fn texts<'h>(&mut self, histories: impl Iterator<Item = &'h History>) -> Result<HashMap<DocHash, String>> {
        let hashes: Vec<DocHash> = histories.flat_map(|one| &one.versions).map(|version| version.doc_sha256).collect();
        let paths: Vec<String> = hashes.iter().copied().map(text_path).collect();
        let mut texts = HashMap::new();
        for (hash, bytes) in hashes.into_iter().zip(self.blobs.read(&paths)?) {
            match bytes.and_then(|bytes| String::from_utf8(bytes).ok()).filter(|text| DocHash::of(text) == hash) {
                Some(text) => drop(texts.insert(hash, text)),
                None => drop(self.damaged.insert(text_path(hash))),
            }
        }
        Ok(texts)
    }
}
