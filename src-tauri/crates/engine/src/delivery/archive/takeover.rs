//! Learns from an archive what was forgotten or purged, so that a library restored from before then erases it too.

use std::collections::BTreeSet;

use headwater_document::Result;

use super::{
    Archive,
    format::{self, ENTRIES, Entry},
};
use crate::store::{
    connectors, erase, history,
    lineage::{self, Lesson},
    scrub, sources,
};

impl Archive<'_> {
    /// Returns the sources that were erased.
    pub(super) fn learn_erasures(&self) -> Result<Vec<String>> {
        let mut forgotten = Vec::new();
        self.each_file(&format::entry_paths(&*self.blobs, ENTRIES)?, |path, bytes| {
            let entry = Entry::parse(&self.library_uuid, path, &bytes);
            forgotten.extend(entry.map(|entry| entry.history).filter(|history| history.forgotten));
            Ok(())
        })?;
        let purged = self.manifest()?.map(|manifest| manifest.purged).unwrap_or_default();
        let erased = self.store.write(|db| {
            let mut names = Vec::new();
            for one in connectors::all(db)?.into_iter().filter(|one| purged.contains(&one.connector.uuid)) {
                names.extend(sources::source_ids(db, sources::ids(db, one.id)?)?);
                erase::purge(db, one.id)?;
                one.connector.stored_requests(self.store.folder()).delete()?;
            }
            let mut ids = BTreeSet::new();
            for mut entry in forgotten {
                let Some(owner) = connectors::with_uuid(db, &entry.connector_uuid)? else { continue };
                match lineage::lesson_of(db, owner.id, &entry)? {
                    Lesson::Forget(these) => ids.extend(these),
                    Lesson::KeepOut => {
                        entry.versions.clear();
                        history::restore(db, owner.id, entry, std::iter::empty())?;
                    }
                    Lesson::Nothing => {}
                }
            }
            names.extend(sources::source_ids(db, ids.iter().copied())?);
            if !ids.is_empty() {
                erase::forget(db, &ids)?;
            }
            Ok(names)
        })?;
        scrub::scrub(self.store)?;
        Ok(erased)
    }
}
