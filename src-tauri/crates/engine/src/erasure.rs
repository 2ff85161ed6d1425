//! The user's own rulings on a source: out of search, or erased.

use std::{collections::BTreeSet, sync::Arc};

use headwater_document::{CancellationToken, Result};

use crate::{
    api::{ForgetSummary, Source, SourceRef},
    delivery,
    delivery::{Delivery, DeliveryFailure, DeliveryScope},
    documents::{choose, find, matching},
    store,
    store::{
        Connection, Store, checkpoints, checkpoints::Checkpoint, connectors, connectors::Record, erase, index, outbox,
        sources,
    },
};

pub struct Erasure {
    pub(crate) store: Arc<Store>,
    pub(crate) delivery: Arc<Delivery>,
}

impl Erasure {
    /// Takes sources out of search until it is undone, whatever later syncs find.
    pub fn retract(&self, which: &[SourceRef], undo: bool) -> Result<Vec<Source>> {
        self.store.write(|db| {
            let ids: BTreeSet<i64> =
                which.iter().map(|source| Ok(find(db, source)?.standing.id)).collect::<store::Result<_>>()?;
            ids.iter().try_for_each(|&id| sources::set_retracted(db, id, !undo))?;
            index::refresh_all(db, ids.iter().copied())?;
            ids.into_iter().map(|id| sources::get(db, id)).collect()
        })
    }

    /// Erases every version of the sources, and keeps them from coming back.
    pub fn forget(&self, which: &[SourceRef]) -> Result<ForgetSummary> {
        self.erase(|db| {
            self.note_queued(db, which)?;
            erase::forget(db, &with_former_selves(db, which, false)?)
        })
    }

    /// Makes a source of each that a webhook has accepted and not imported yet, so that it can be forgotten.
    fn note_queued(&self, db: &Connection, which: &[SourceRef]) -> store::Result<()> {
        for Record { id, connector, .. } in webhooks(db)? {
            let queued = connector.stored_requests(self.store.folder()).ids()?;
            for key in which.iter().filter_map(|one| connector.root.key_of(&one.source)) {
                if queued.contains(&key) && sources::standing(db, id, &key)?.is_none() {
                    checkpoints::save(db, sources::insert(db, id, &key)?.id, &Checkpoint::default(), None)?;
                }
            }
        }
        Ok(())
    }

    fn erase_from_queues(&self) -> Result<()> {
        self.store.read(|db| {
            for Record { id, connector, .. } in webhooks(db)? {
                let is_forgotten =
                    |key: &str| sources::standing(db, id, key).is_ok_and(|one| one.is_some_and(|one| one.forgotten));
                connector.stored_requests(self.store.folder()).erase(is_forgotten)?;
            }
            Ok(())
        })
    }

    /// Follows an erasure up in the library's files and in every destination.
    pub(crate) fn erase(
        &self,
        work: impl FnOnce(&Connection) -> store::Result<ForgetSummary>,
    ) -> Result<ForgetSummary> {
        let (after, summary) = self.store.write(|db| Ok((outbox::mark(db)?, work(db)?)))?;
        let mut not_reached = summary.not_reached.clone();
        not_reached.extend(self.erase_from_queues().err().map(|error| format!("A webhook’s queue. {error}")));
        not_reached.extend(erase::scrub(&self.store)?);
        let scope = DeliveryScope { after, ..DeliveryScope::default() };
        for DeliveryFailure { destination, error } in
            delivery::catch_up(&self.delivery, scope, &CancellationToken::default(), &|_| {})?
        {
            let place = |name| format!("The destination “{name}” still holds it, until that has caught up. {error}");
            not_reached.extend(destination.map(place));
        }
        Ok(ForgetSummary { not_reached, ..summary })
    }

    /// Lets the next sync read forgotten sources again. Their old versions stay erased.
    pub fn readmit(&self, which: &[SourceRef]) -> Result<ForgetSummary> {
        self.store.write(|db| {
            let sources = with_former_selves(db, which, true)?
                .into_iter()
                .map(|id| erase::readmit(db, id))
                .sum::<store::Result<_>>()?;
            Ok(ForgetSummary { sources, ..ForgetSummary::default() })
        })
    }
}

/// Removed ones too, since they keep their queues.
fn webhooks(db: &Connection) -> store::Result<Vec<Record>> {
    Ok(connectors::all(db)?.into_iter().filter(|one| one.connector.root.kind.can.receives).collect())
}

/// Each source, and the same file under a link, in its collection's other connectors and in those that were removed.
/// Where two connectors show it, the one that is `forgotten` or not, as asked, is meant.
fn with_former_selves(db: &Connection, which: &[SourceRef], forgotten: bool) -> store::Result<BTreeSet<i64>> {
    let mut ids = BTreeSet::new();
    for source in which {
        let mut found = matching(db, source)?;
        if found.iter().any(|one| one.standing.forgotten == forgotten) {
            found.retain(|one| one.standing.forgotten == forgotten);
        }
        let chosen = choose(source, &mut found)?;
        ids.insert(chosen.standing.id);
        let is_same =
            |other: &Record| other.removed || other.connector.collection == chosen.record.connector.collection;
        let anywhere = matching(db, &SourceRef { source: source.source.clone(), connector: None })?;
        ids.extend(anywhere.into_iter().filter(|found| is_same(&found.record)).map(|found| found.standing.id));
    }
    ids.extend(sources::links_of(db, &ids)?);
    Ok(ids)
}
