//! Rebuilds an index or an archive from the stored snapshots.

use headwater_document::{CancellationToken, Result};

use super::Delivery;
use crate::{
    api::{BackfillSummary, Backlog, Role},
    delivery,
    delivery::{Reach, Share},
    store::{destinations, index, ledger, models, sources, vectors},
};

impl Delivery {
    /// Has a destination, or else the built-in indexes, made again from the snapshots alone. Keywords are
    /// ready when it returns, and the rest is then waiting like any other work. `start_again` gives up an archive
    /// whose drive is away.
    pub fn start_backfill(&self, destination: Option<&str>, start_again: bool) -> Result<BackfillSummary> {
        match destination {
            Some(name) => self.store.write(|db| {
                let record = destinations::named(db, name)?;
                record.destination.must_be_accepted()?;
                delivery::archive::prepare_backfill(db, &record, start_again)?;
                destinations::set_error(db, record.id, None)?;
                ledger::reset(db, record.id)?;
                ledger::ask_audit(db, record.id, &ledger::Scope::Everything)
            })?,
            None => {
                self.drop_misfit_vectors()?;
                self.store.write(index::rebuild)?;
            }
        }
        self.backfilled(destination)
    }

    /// [`Self::start_backfill`], and then the work itself.
    pub fn backfill(
        &self,
        destination: Option<&str>,
        start_again: bool,
        stop: &CancellationToken,
        on_progress: &dyn Fn(Backlog),
    ) -> Result<BackfillSummary> {
        self.start_backfill(destination, start_again)?;
        let record = destination.map(|name| self.store.read(|db| destinations::named(db, name))).transpose()?;
        let share =
            Share { reach: record.map_or(Reach::BuiltIn, |one| Reach::Destination(one.id)), ..Share::default() };
        let setback = delivery::catch_up(self, share, stop, on_progress)?.pop();
        let summary = self.backfilled(destination)?;
        // An archive needs no vectors, so a model that fails may be no loss.
        let setback = setback.filter(|setback| setback.destination.is_some() || summary.pending > 0);
        setback.map_or(Ok(summary), |setback| Err(setback.into()))
    }

    fn backfilled(&self, name: Option<&str>) -> Result<BackfillSummary> {
        self.store.read(|db| {
            let record = name.map(|name| destinations::named(db, name)).transpose()?;
            let (documents, chunks, pending) = match record {
                Some(one) => (
                    ledger::count_delivered(db, one.id)?,
                    index::count_in(db, &one.destination.collection)?,
                    ledger::count_owed(db, one.id, 0)?,
                ),
                None => {
                    (sources::searchable(db, None)?.len() as u64, index::count(db)?, vectors::count_waiting(db, 0)?)
                }
            };
            Ok(BackfillSummary { destination: name.map(str::to_owned), documents, chunks, pending })
        })
    }

    /// A server can put another model behind the same name. One that does not answer leaves the cache as it is.
    fn drop_misfit_vectors(&self) -> Result<()> {
        let (model, space) = self.store.read(|db| Ok((models::get(db, Role::Embeddings)?, vectors::active(db)?)))?;
        let Some((model, space)) = model.zip(space).filter(|(_, space)| space.dimensions.is_some()) else {
            return Ok(());
        };
        let sample =
            self.models.embedder(&model).and_then(|embedder| embedder.query("check", &CancellationToken::default()));
        if sample.is_ok_and(|vector| space.check_fit(&vector).is_err()) {
            self.store.write(|db| vectors::start_over(db, &space).and_then(|()| ledger::owe_indexes(db, None)))?;
        }
        Ok(())
    }
}
