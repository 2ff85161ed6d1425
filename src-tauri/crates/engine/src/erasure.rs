//! Retracts sources from search, or erases them, at the user's request.

use std::{collections::BTreeSet, sync::Arc};

use headwater_document::{CancellationToken, Result};

use crate::{
    api::{ForgetSummary, Source, SourceRef},
    delivery::{Delivery, DeliveryFailure, DeliveryScope},
    documents::{choose, find_in, matching_in},
    store::{
        self, Connection, Store, checkpoints, checkpoints::Checkpoint, connectors, connectors::Record, erase, index,
        members, outbox, scrub, sources,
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
            let records = connectors::all(db)?;
            let ids: BTreeSet<i64> = which
                .iter()
                .map(|source| Ok(find_in(db, &records, source)?.status.id))
                .collect::<store::Result<_>>()?;
            ids.iter().try_for_each(|&id| sources::set_retracted(db, id, !undo))?;
            let inside = members::within(db, &ids)?;
            if undo { members::put_back(db, &inside) } else { members::retract_with_container(db, &inside) }?;
            index::refresh_all(db, &ids | &inside)?;
            ids.into_iter().map(|id| sources::get(db, id)).collect()
        })
    }

    /// Erases every version of the sources, and keeps them from coming back.
    pub fn forget(&self, which: &[SourceRef]) -> Result<ForgetSummary> {
        self.erase(|db| {
            self.register_queued_requests(db, which)?;
            erase::forget(db, &with_aliases(db, which, false)?)
        })
    }

    /// Creates a source for each request that a webhook has accepted and not imported, so that it can be forgotten.
    fn register_queued_requests(&self, db: &Connection, which: &[SourceRef]) -> store::Result<()> {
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

    /// Runs an erasure, and then carries it through to the library's files and every destination.
    pub(crate) fn erase(
        &self,
        work: impl FnOnce(&Connection) -> store::Result<ForgetSummary>,
    ) -> Result<ForgetSummary> {
        let (after, summary) = self.store.write(|db| Ok((outbox::mark(db)?, work(db)?)))?;
        let mut not_reached = summary.not_reached.clone();
        not_reached.extend(self.erase_from_queues().err().map(|error| format!("A webhook’s queue. {error}")));
        not_reached.extend(scrub::scrub(&self.store)?);
        not_reached.extend(headwater_cluster::leftovers(self.store.folder()));
        let scope = DeliveryScope { after, ..DeliveryScope::default() };
        let failures = self.delivery.catch_up(scope, &CancellationToken::default(), &|_| {})?;
        for DeliveryFailure { destination, error } in failures {
            let place = |name| format!("The destination “{name}” still holds it, until that has caught up. {error}");
            not_reached.extend(destination.map(place));
        }
        Ok(ForgetSummary { not_reached, ..summary })
    }

    /// Lets the next sync read forgotten sources again. Their old versions stay erased.
    pub fn readmit(&self, which: &[SourceRef]) -> Result<ForgetSummary> {
        self.store.write(|db| {
            let sources = with_aliases(db, which, true)?
                .into_iter()
                .map(|id| erase::readmit(db, id))
                .sum::<store::Result<_>>()?;
            Ok(ForgetSummary { sources, ..ForgetSummary::default() })
        })
    }
}

/// Removed webhooks are included, since they keep their queues.
fn webhooks(db: &Connection) -> store::Result<Vec<Record>> {
    Ok(connectors::all(db)?.into_iter().filter(|one| one.connector.root.kind.can.receives).collect())
}

/// Returns the ids of the sources and of the same files elsewhere: under links, in the collection's other connectors
/// and in removed ones. Where two connectors have a source, the one whose state matches `forgotten` is meant.
fn with_aliases(db: &Connection, which: &[SourceRef], forgotten: bool) -> store::Result<BTreeSet<i64>> {
    let (records, mut ids) = (connectors::all(db)?, BTreeSet::new());
    for source in which {
        let mut found = matching_in(db, &records, source)?;
        if found.iter().any(|one| one.status.forgotten == forgotten) {
            found.retain(|one| one.status.forgotten == forgotten);
        }
        let chosen = choose(source, &mut found)?;
        ids.insert(chosen.status.id);
        let is_same =
            |other: &Record| other.removed || other.connector.collection == chosen.record.connector.collection;
        let anywhere = matching_in(db, &records, &SourceRef { source: source.source.clone(), connector: None })?;
        ids.extend(anywhere.into_iter().filter(|found| is_same(&found.record)).map(|found| found.status.id));
    }
    ids.extend(sources::links_of(db, &ids)?);
    Ok(ids)
}
