//! Removes a connector, and what it had set up elsewhere.

use headwater_document::Result;

use super::Connectors;
use crate::{
    api::{ForgetSummary, Removed},
    secrets::{Slot, web_secrets},
    store::{connectors, connectors::Record, erase, index, locks, sources, sources::Absence},
};

impl Connectors {
    /// Withdraws the connector's sources and keeps their history, or with `purge` erases them.
    pub fn remove(&self, name: &str, purge: bool) -> Result<Removed> {
        let find = if purge { connectors::named_or_removed } else { connectors::named };
        let record = self.store.read(|db| find(db, name))?;
        let turn = self.stop_and_lock(&record)?;
        let erased = if purge {
            self.erasure.erase(|db| erase::purge(db, record.id))?
        } else {
            self.store.write(|db| {
                let ids = sources::ids(db, record.id)?;
                index::update(db, |index| ids.iter().try_for_each(|&id| index.remove(id)))?;
                ids.iter().try_for_each(|&id| sources::let_go(db, id, Absence::Withdrawn))?;
                connectors::mark_removed(db, record.id).map(|()| ForgetSummary::default())
            })?
        };
        drop(turn);
        // A stream's follower notices the removal and releases this lock. Until then a webhook may accept more.
        let _unfollowed = locks::wait_for(self.store.folder(), &locks::stream(&record.connector.uuid))?;
        let requests = record.connector.stored_requests(self.store.folder());
        let queued = requests.ids()?;
        if purge || queued.is_empty() {
            requests.delete()?;
        }
        self.release(&record)?;
        let ForgetSummary { shared_with, not_reached, saved_copies, .. } = erased;
        Ok(Removed { connector: record.connector, shared_with, not_reached, saved_copies, queued })
    }

    /// Undoes what the connector had set up in the keyring and on its server. Until the connector is accepted, all that
    /// belongs to the original library.
    fn release(&self, Record { connector, removed, .. }: &Record) -> Result<()> {
        if *removed || connector.unaccepted {
            return Ok(());
        }
        Slot::passwords(&connector.uuid).discard(connector.options.read.keyring_passwords > 0);
        web_secrets::clear(connector);
        let released = if connector.has_stream() { self.release_stream(connector) } else { Ok(()) };
        connector.secret_slot().discard(connector.options.secret_source().key_in_keyring);
        released.map_err(|error| error.context(format!("“{}” was removed.", connector.name)))
    }
}
