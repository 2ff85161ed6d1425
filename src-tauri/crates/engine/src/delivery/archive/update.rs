//! Updates the entries, texts and pages of one batch of sources.
//!
//! An entry keeps the versions that the library has pruned. They follow their source when it moves, and go
//! when it is erased.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use headwater_document::{DocHash, Error, Result, limits::MIB};

use super::{
    Archive,
    format::{Entry, Manifest, entry_path, text_path},
    pages::{Owner, Page},
};
use crate::{
    delivery::records::document_id,
    store::{
        self, Connection, connectors,
        history::{self, History, Version},
        lineage::{self, Fate},
        outbox::{self, DeliveryOutcome, OutboxEntry},
        sources, versions,
    },
};

const TEXT_BYTES_AT_ONCE: usize = 16 * MIB as usize;

/// The archive's present and planned state for one key of one connector.
#[derive(Default)]
struct Slot {
    owner: Owner,
    key: String,
    /// The entry's file as it was found.
    found: Option<Vec<u8>>,
    page: Option<String>,
    /// The versions in the archive, under any key, that belong to the source that now has this key.
    inherited: Vec<Version>,
    /// The entry that was found here has moved to another key.
    has_moved: bool,
    /// The history to write to the entry.
    history: Option<History>,
}

impl Slot {
    fn path(&self) -> String {
        entry_path(&self.owner.connector_uuid, &self.owner.document_id)
    }
}

impl Archive<'_> {
    pub(super) fn update(&mut self, batch: &[OutboxEntry], manifest: &mut Manifest) -> Result<Vec<DeliveryOutcome>> {
        let (mut slots, drops_versions) = self.load_slots(batch)?;
        let (mut pages, mut texts) = (Vec::new(), BTreeSet::new());
        self.store.read(|db| {
            slots.iter_mut().try_for_each(|slot| self.plan(db, slot, &mut texts).map(|page| pages.extend(page)))
        })?;
        // A source that is no more may have left files in a delivery that was killed before its entry.
        if drops_versions
            || batch.iter().any(|queued| queued.erase)
            || slots.iter().any(|slot| slot.history.is_none() && !slot.has_moved)
        {
            manifest.sweep_due = true;
            self.save(manifest)?;
        }
        let lost = self.write_texts(texts)?;
        let mut leaving: HashSet<String> = slots.iter().map(|slot| slot.owner.document_id.clone()).collect();
        for page in &pages {
            leaving.remove(&page.owner.document_id);
        }
        let delivery_records = self.write_pages(&pages, &leaving)?;
        let path_of = |owner: &Owner| delivery_records.get(&owner.document_id).map(|page| page.path.clone());

        // Pages are removed before their entries change, since only the entries say where the pages are.
        let outdated: HashMap<String, &Owner> = slots
            .iter()
            .filter_map(|slot| Some((slot.page.clone()?, &slot.owner)))
            .filter(|(path, owner)| path_of(owner).is_none_or(|now| now != *path))
            .collect();
        self.remove_pages(outdated.keys().cloned().collect(), |path, owner| outdated.get(path) == Some(&owner))?;

        let (mut changed, mut gone, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
        for slot in slots {
            let (path, delivered) = (slot.path(), delivery_records.get(&slot.owner.document_id));
            outcomes.push(delivered.map_or(DeliveryOutcome::Gone, |page| DeliveryOutcome::Holds(page.text())));
            let Some(mut history) = slot.history else {
                gone.extend(slot.found.map(|_| path));
                continue;
            };
            history.versions.retain(|version| !lost.contains(&version.doc_sha256));
            let bytes = Entry { page: path_of(&slot.owner), history }.bytes()?;
            if slot.found.as_ref() != Some(&bytes) {
                changed.push((path, bytes));
            }
        }
        if !(changed.is_empty() && gone.is_empty()) {
            self.advance_generation(manifest)?;
        }
        self.blobs.write(&changed)?;
        self.blobs.remove(&gone)?;
        outcomes.truncate(batch.len());
        Ok(outcomes)
    }

    fn slot(&self, connector_uuid: &str, key: &str) -> Slot {
        let owner = Owner {
            connector_uuid: connector_uuid.to_owned(),
            document_id: document_id(&self.library_uuid, connector_uuid, key),
        };
        Slot { owner, key: key.to_owned(), ..Slot::default() }
    }

    /// Returns the batch's slots, followed by those that their versions have moved to, and whether any versions are
    /// being dropped.
    fn load_slots(&self, batch: &[OutboxEntry]) -> Result<(Vec<Slot>, bool)> {
        let mut slots: Vec<Slot> = batch.iter().map(|queued| self.slot(&queued.connector_uuid, &queued.key)).collect();
        let (mut done, mut drops_versions) = (0, false);
        while done < slots.len() {
            let paths: Vec<String> = slots[done..].iter().map(Slot::path).collect();
            for (path, found) in paths.iter().zip(self.blobs.read(&paths)?) {
                let at = done;
                done += 1;
                // A damaged entry is written afresh.
                let entry = found.as_ref().and_then(|bytes| Entry::parse(&self.library_uuid, path, bytes));
                slots[at].found = found;
                let Some(Entry { page, mut history }) = entry else { continue };
                slots[at].page = page;
                let is_erased = batch.get(at).is_some_and(|queued| queued.erase);
                let key = match self.store.read(|db| lineage::fate(db, &history))? {
                    Fate::Lives(key) if !is_erased || key != history.key => key,
                    Fate::Unknown if !is_erased => {
                        history.withdraw();
                        slots[at].history = Some(history);
                        continue;
                    }
                    _ => {
                        drops_versions |= !history.versions.is_empty();
                        continue;
                    }
                };
                let successor = slots
                    .iter()
                    .position(|slot| slot.key == key && slot.owner.connector_uuid == history.connector_uuid);
                let successor = successor.unwrap_or_else(|| {
                    slots.push(self.slot(&history.connector_uuid, &key));
                    slots.len() - 1
                });
                slots[at].has_moved = successor != at;
                slots[successor].inherited.extend(history.versions);
            }
        }
        Ok((slots, drops_versions))
    }

    /// Fills in the slot's history, adds the texts that it needs, and returns its page if it has one.
    fn plan(&self, db: &Connection, slot: &mut Slot, texts: &mut BTreeSet<DocHash>) -> store::Result<Option<Page>> {
        let uuid = &slot.owner.connector_uuid;
        let Some(mut history) = history::of(db, uuid, &slot.key)? else { return Ok(None) };
        let is_member = connectors::with_uuid(db, uuid)?.is_some_and(|one| one.connector.collection == self.collection);
        if !is_member {
            history.versions.clear();
            history.withdraw();
        }
        // Without a delivery record, as in a backfill, the entry is not trusted to say that a text is there.
        let is_trusted = outbox::delivery_record(db, self.id, uuid, &slot.key)?.is_some();
        let mut earlier: BTreeMap<_, Version> =
            slot.inherited.drain(..).map(|version| (version.identity(), version.past())).collect();
        for version in &history.versions {
            if earlier.remove(&version.identity()).is_none() || !is_trusted {
                texts.insert(version.doc_sha256);
            }
        }
        if !history.forgotten {
            // Versions made after a backup that has since been restored are merged in by date.
            let last = history.versions.len().saturating_sub(1);
            let own: Vec<i64> = history.versions[..last].iter().map(|version| version.created_at).collect();
            for version in earlier.into_values().rev() {
                history.versions.insert(own.iter().take_while(|&&made| made < version.created_at).count(), version);
            }
        }
        let page = match history::searchable_version(db, history.serial)?.filter(|_| is_member) {
            Some(version_id) => Some(Page {
                owner: slot.owner.clone(),
                source: sources::get(db, history.serial)?,
                stored: versions::load(db, version_id)?,
                former: slot.page.clone(),
            }),
            None => None,
        };
        slot.history = Some(history).filter(|history| !history.versions.is_empty() || (history.forgotten && is_member));
        Ok(page)
    }

    /// Returns the hashes of the texts that the library has lost meanwhile, to a prune or an erasure.
    fn write_texts(&self, hashes: BTreeSet<DocHash>) -> Result<HashSet<DocHash>> {
        let (mut lost, mut files, mut weight) = (HashSet::new(), Vec::new(), 0);
        for hash in hashes {
            let Some(text) = self.store.read(|db| versions::text_with(db, hash))? else {
                lost.insert(hash);
                continue;
            };
            weight += text.len();
            files.push((text_path(hash), text.into_bytes()));
            if weight > TEXT_BYTES_AT_ONCE {
                if self.stop.is_cancelled() {
                    return Err(Error::stopped());
                }
                self.write_if_changed(std::mem::take(&mut files))?;
                weight = 0;
            }
        }
        self.write_if_changed(files).map(|()| lost)
    }
}
