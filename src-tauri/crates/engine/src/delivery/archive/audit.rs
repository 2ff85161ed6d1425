//! Compares the library with listings of the archive. Only files that should not be there are read.

use std::collections::{HashMap, HashSet};

use headwater_access::archive::CURRENT;
use headwater_document::Result;

use super::{
    Archive,
    format::{self, ENTRIES, Entry, entry_path},
    pages::DeliveryRecord,
};
use crate::{
    delivery::records::document_id,
    documents::export::names::folded,
    store::{connectors, history, lineage, lineage::Fate, outbox, outbox::Scope},
};

pub(super) struct Differences {
    /// The connector and key of each source whose entry, page or texts are not as they should be.
    pub(super) lacking: Vec<(String, String)>,
    lacking_document_ids: HashSet<String>,
    /// The paths of the pages that have a delivery record.
    confirmed: HashSet<String>,
    stray_pages: Vec<String>,
    stray_entries: Vec<String>,
}

impl Archive<'_> {
    pub(super) fn differences(&self, scope: &Scope) -> Result<Differences> {
        let folder = if let Scope::Connector(uuid) = scope { format!("{ENTRIES}/{uuid}") } else { ENTRIES.into() };
        let mut entries: HashSet<String> = format::entry_paths(&*self.blobs, &folder)?.into_iter().collect();
        let texts: HashSet<_> = format::texts(&*self.blobs)?.collect();
        let listed = self.blobs.list(CURRENT)?;
        // A routine audit spares a page that the user has edited, until its document changes.
        let size = |bytes: u64| if *scope == Scope::Holdings { bytes.min(1) } else { bytes };
        let sizes: HashSet<(String, u64)> = listed.iter().map(|(path, bytes)| (folded(path), size(*bytes))).collect();
        // Listings of a drive that is away are empty.
        self.manifest()?;

        let (mut lacking, mut lacking_document_ids, mut confirmed) = (Vec::new(), HashSet::new(), HashSet::new());
        self.store.read(|db| {
            let delivery_records: HashMap<(String, String), DeliveryRecord> = outbox::delivery_records(db, self.id)?
                .into_iter()
                .filter_map(|(uuid, key, text)| Some(((uuid, key), DeliveryRecord::parse(&text)?)))
                .collect();
            confirmed.extend(delivery_records.values().map(|page| page.path.clone()));
            for connectors::Record { id, connector, .. } in connectors::of_collection(db, &self.collection)? {
                if !scope.covers(&connector.uuid) {
                    continue;
                }
                for (key, is_searchable, hashes) in history::outline(db, id)? {
                    let document_id = document_id(&self.library_uuid, &connector.uuid, &key);
                    let has_entry = entries.remove(&entry_path(&connector.uuid, &document_id));
                    let source = (connector.uuid.clone(), key);
                    let has_page = delivery_records
                        .get(&source)
                        .is_some_and(|page| sizes.contains(&(folded(&page.path), size(page.bytes))));
                    if !has_entry || has_page != is_searchable || !hashes.iter().all(|hash| texts.contains(hash)) {
                        lacking.push(source);
                        lacking_document_ids.insert(document_id);
                    }
                }
            }
            Ok(())
        })?;
        let stray_pages = listed.into_iter().map(|(path, _)| path).filter(|path| !confirmed.contains(path)).collect();
        let stray_entries = Vec::from_iter(entries);
        Ok(Differences { lacking, lacking_document_ids, confirmed, stray_pages, stray_entries })
    }

    pub(super) fn compare(&mut self, scope: &Scope) -> Result<()> {
        let Differences { lacking, lacking_document_ids, confirmed, stray_pages, stray_entries } =
            self.differences(scope)?;
        self.store
            .write(|db| lacking.iter().try_for_each(|(uuid, key)| outbox::enqueue_lacking(db, self.id, uuid, key)))?;
        if *scope == Scope::Holdings {
            return Ok(());
        }
        self.remove_pages(stray_pages, |path, owner| {
            scope.covers(&owner.connector_uuid)
                && !confirmed.contains(path)
                && !lacking_document_ids.contains(&owner.document_id)
        })?;
        self.withdraw_entries(&stray_entries)
    }

    /// Queues the entry of a source that has moved or was erased. Any other entry keeps its history, since a library
    /// that was restored from an older backup has never heard of it.
    fn withdraw_entries(&self, paths: &[String]) -> Result<()> {
        let store = self.store;
        self.each_file(paths, |path, bytes| {
            let Some(Entry { page, mut history }) = Entry::parse(&self.library_uuid, path, &bytes) else {
                return Ok(());
            };
            let stays = match store.read(|db| lineage::fate(db, &history))? {
                Fate::Lives(key) => key == history.key,
                Fate::Erased => false,
                Fate::Unknown => true,
            };
            if !stays {
                return store.write(|db| outbox::enqueue(db, self.id, &history.connector_uuid, &history.key));
            }
            if page.is_none() {
                return Ok(());
            }
            history.withdraw();
            self.blobs.write(&[(path.clone(), Entry { page: None, history }.bytes()?)])
        })
    }
}
