//! Removes the texts and pages that no entry names, or the whole archive.

use std::collections::HashSet;

use headwater_access::archive::{CURRENT, MANIFEST};
use headwater_document::{DocHash, Result};

use super::{
    Archive,
    format::{self, ENTRIES, Entry, Manifest, entry_path, text_path},
    pages::DeliveryRecord,
};
use crate::{
    delivery::records::document_id,
    store::{connectors, history, lineage, outbox},
};

impl Archive<'_> {
    /// Sweeps if a sweep is due. Only a reading of all the entries can tell which texts other sources share.
    pub(super) fn sweep(&mut self, mut manifest: Manifest) -> Result<()> {
        if !manifest.sweep_due {
            return Ok(());
        }
        let (mut texts, mut pages, mut damaged) = (HashSet::new(), HashSet::new(), HashSet::new());
        let members = self.store.read(|db| connectors::of_collection(db, &self.collection))?;
        let mut owners: HashSet<String> = members.into_iter().map(|one| one.connector.uuid).collect();
        let forgotten: HashSet<i64> = self.store.read(lineage::forgotten_serials)?.into_iter().collect();
        self.each_file(&format::entry_paths(&*self.blobs, ENTRIES)?, |path, bytes| {
            let Some(Entry { page, history }) = Entry::parse(&self.library_uuid, path, &bytes) else {
                damaged.insert(path.clone());
                return Ok(());
            };
            // The source moved before it was forgotten, and this key's outbox entry may be far down the queue.
            if forgotten.contains(&history.serial) && !history.versions.is_empty() {
                self.store.write(|db| outbox::enqueue(db, self.id, &history.connector_uuid, &history.key))?;
            }
            texts.extend(history.versions.iter().map(|version| version.doc_sha256));
            pages.extend(page);
            owners.insert(history.connector_uuid);
            Ok(())
        })?;
        // With the drive away, no entry would have been found.
        self.manifest()?;
        self.repair_entries(damaged, &mut texts, &mut pages)?;
        self.keep_only(&texts, &pages)?;
        manifest.connectors.retain(|one| owners.contains(&one.uuid));
        self.save(&Manifest { sweep_due: false, ..manifest })
    }

    /// Queues damaged entries to be written again, and spares the texts and pages that the library has for their
    /// sources. A damaged entry that belongs to no source is removed.
    fn repair_entries(
        &self,
        mut damaged: HashSet<String>,
        texts: &mut HashSet<DocHash>,
        pages: &mut HashSet<String>,
    ) -> Result<()> {
        if damaged.is_empty() {
            return Ok(());
        }
        self.store.write(|db| {
            for connectors::Record { id, connector, .. } in connectors::all(db)? {
                for (key, _, hashes) in history::outline(db, id)? {
                    let uuid = &connector.uuid;
                    if damaged.remove(&entry_path(uuid, &document_id(&self.library_uuid, uuid, &key))) {
                        let delivered = outbox::delivery_record(db, self.id, uuid, &key)?;
                        pages.extend(delivered.as_deref().and_then(DeliveryRecord::parse).map(|page| page.path));
                        texts.extend(hashes);
                        outbox::enqueue(db, self.id, uuid, &key)?;
                    }
                }
            }
            Ok(())
        })?;
        self.blobs.remove(&Vec::from_iter(damaged))
    }

    pub(super) fn remove_all(&mut self) -> Result<()> {
        self.blobs.remove(&format::entry_paths(&*self.blobs, ENTRIES)?)?;
        self.keep_only(&HashSet::new(), &HashSet::new())?;
        self.blobs.remove(&[MANIFEST.into()])
    }

    fn keep_only(&mut self, texts: &HashSet<DocHash>, pages: &HashSet<String>) -> Result<()> {
        let others = self.paths(CURRENT)?.into_iter().filter(|path| !pages.contains(path)).collect();
        self.remove_pages(others, |path, _| !pages.contains(path))?;
        let unnamed = format::texts(&*self.blobs)?.filter(|hash| !texts.contains(hash));
        self.blobs.remove(&unnamed.map(text_path).collect::<Vec<_>>())
    }
}
