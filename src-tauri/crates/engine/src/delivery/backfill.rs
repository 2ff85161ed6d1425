//! Rebuilds an index or an archive from the stored snapshots.

use headwater_document::{CancellationToken, Result};

use super::{Delivery, DeliveryScope, Reach, archive};
use crate::{
    api::{BackfillSummary, Backlog, Role},
    store::{destinations, index, models, outbox, sources, vectors},
};

impl Delivery {
    /// Starts to rebuild a destination, or else the built-in indexes, from the snapshots alone. Keyword search is ready
    /// when it returns, and the rest is queued. `start_again` gives up an archive whose drive is away.
    pub fn start_backfill(&self, destination: Option<&str>, start_again: bool) -> Result<BackfillSummary> {
        match destination {
            Some(name) => self.store.write(|db| {
                let record = destinations::named(db, name)?;
                record.destination.must_be_accepted()?;
                archive::prepare_backfill(db, &record, start_again)?;
                destinations::set_error(db, record.id, None)?;
                outbox::reset_and_audit(db, record.id)
            })?,
            None => {
                self.drop_mismatched_vectors()?;
                self.store.write(index::rebuild)?;
            }
        }
        self.backfill_summary(destination)
    }

    /// Calls [`Self::start_backfill`], and then does the queued work.
    pub fn backfill(
        &self,
        destination: Option<&str>,
        start_again: bool,
        stop: &CancellationToken,
        on_progress: &dyn Fn(Backlog),
    ) -> Result<BackfillSummary> {
        self.start_backfill(destination, start_again)?;
        let record = destination.map(|name| self.store.read(|db| destinations::named(db, name))).transpose()?;
        let reach = record.map_or(Reach::BuiltIn, |one| Reach::Destination(one.id));
        let failure = self.catch_up(DeliveryScope { reach, ..DeliveryScope::default() }, stop, on_progress)?.pop();
        let summary = self.backfill_summary(destination)?;
        // An archive needs no vectors, so a model that fails may be no loss.
        let failure = failure.filter(|failure| failure.destination.is_some() || summary.pending > 0);
        failure.map_or(Ok(summary), |failure| Err(failure.into()))
    }

    fn backfill_summary(&self, name: Option<&str>) -> Result<BackfillSummary> {
        self.store.read(|db| {
            let record = name.map(|name| destinations::named(db, name)).transpose()?;
            let (documents, chunks, pending) = match record {
                Some(one) => (
                    outbox::count_delivered(db, one.id)?,
                    index::count_in(db, &one.destination.collection)?,
                    outbox::count_queued(db, one.id, 0)?,
                ),
                None => {
                    (sources::searchable(db, None)?.len() as u64, index::count(db)?, vectors::count_waiting(db, 0)?)
                }
            };
            Ok(BackfillSummary { destination: name.map(str::to_owned), documents, chunks, pending })
        })
    }

    /// A server can put another model behind the same name. If it does not answer, the cache is left as it is.
    fn drop_mismatched_vectors(&self) -> Result<()> {
        let (model, space) = self.store.read(|db| Ok((models::get(db, Role::Embeddings)?, vectors::active(db)?)))?;
        let Some((model, space)) = model.zip(space).filter(|(_, space)| space.dimensions.is_some()) else {
            return Ok(());
        };
        let sample =
            self.models.embedder(&model).and_then(|embedder| embedder.query("check", &CancellationToken::default()));
        if sample.is_ok_and(|vector| space.check_fit(&vector).is_err()) {
            self.store.write(|db| vectors::start_over(db, &space).and_then(|()| outbox::enqueue_indexes(db, None)))?;
        }
        Ok(())
    }
}
