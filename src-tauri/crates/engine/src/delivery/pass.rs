//! Works off what one destination is owed. A debt is struck only once the destination has confirmed it.

use std::time::Instant;

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::{Target, claim, open, together_or_singly};
use crate::{
    delivery::Delivery,
    store::{
        self, Connection, connectors,
        destinations::{self, Record},
        former_destinations,
        outbox::{self, Audit, DeliveryOutcome, Mark, OutboxEntry, Scope},
    },
};

/// A batch ends at whichever comes first.
const BATCH_DOCUMENTS: usize = 500;
const BATCH_CHUNKS: usize = 1000;

struct Pass<'a> {
    delivery: &'a Delivery,
    record: &'a Record,
    stop: &'a CancellationToken,
    /// Opened once something is ready for it.
    target: Option<Box<dyn Target + 'a>>,
    last_erasure: i64,
    last_owed: i64,
    /// What had to wait for another debt gets one more try, after all the rest.
    put_off: Vec<OutboxEntry>,
    rejection: Option<Error>,
}

/// Documents that still wait for vectors are left for later. One that is rejected holds up no other.
pub(crate) fn catch_up(delivery: &Delivery, record: &Record, after: Mark, stop: &CancellationToken) -> Result<()> {
    let has_work = |db: &Connection| outbox::has_work(db, record.id, after);
    let Some(_turn) = delivery.store.turn(&record.destination.uuid, stop, has_work)? else { return Ok(()) };
    let Some(record) = &delivery.store.read(|db| destinations::get(db, record.id))? else { return Ok(()) };
    record.destination.must_be_accepted()?;
    let mut pass = Pass {
        delivery,
        record,
        stop,
        target: None,
        last_erasure: after.queued,
        last_owed: after.queued,
        put_off: Vec::new(),
        rejection: None,
    };
    let outcome = pass.run(after);
    let error = outcome.as_ref().err();
    if error.map_or(pass.target.is_some(), |error| error.code != ErrorCode::Stopped) {
        delivery.store.write(|db| {
            if error.is_some_and(|error| error.code == ErrorCode::TakenOver) {
                claim::give_way(db, record)?;
            }
            destinations::set_error(db, record.id, error)
        })?;
    }
    outcome
}

impl<'a> Pass<'a> {
    fn run(&mut self, after: Mark) -> Result<()> {
        let store = &self.delivery.store;
        self.begin(after)?;
        while !self.stop.is_cancelled() {
            let batch = store.read(|db| self.next_batch(db))?;
            if let Some(first) = batch.first() {
                if !first.erase {
                    self.follow_archives(false)?;
                }
                self.deliver_all(&batch)?;
            } else if !self.put_off.is_empty() {
                std::mem::take(&mut self.put_off)
                    .chunks(BATCH_DOCUMENTS)
                    .try_for_each(|some| self.deliver_all(some))?;
                self.put_off.clear();
            } else if let Some(audit) = store.read(|db| outbox::next_audit(db, self.record.id, after.audits))? {
                self.audit(&audit)?;
            } else {
                return self.rejection.take().map_or(Ok(()), Err);
            }
        }
        Err(Error::stopped())
    }

    /// Makes sure that this library is the one to write there.
    fn begin(&mut self, after: Mark) -> Result<()> {
        let (delivery, id) = (self.delivery, self.record.id);
        // Only a listing shows an index's writer. An archive's manifest is read for every batch.
        let is_worth_a_listing = |db: &Connection| {
            Ok(outbox::has_queued_erasure(db, id, after.queued)?
                || (outbox::count_queued(db, id, after.queued)? > 0
                    && outbox::next_audit(db, id, after.audits)?.is_some()))
        };
        if self.record.generation.is_none() {
            self.follow_archives(false)?;
            claim::claim(delivery, self.record, self.stop)?;
        } else if self.is_index() && delivery.store.read(is_worth_a_listing)? {
            claim::check_writer(delivery, id, self.target()?.last_writer()?)?;
        }
        self.clear_up()
    }

    fn is_index(&self) -> bool {
        !self.record.destination.kind.can.archive
    }

    fn follow_archives(&self, looks: bool) -> Result<()> {
        if self.is_index() { claim::follow_archives(self.delivery, self.record, looks, self.stop) } else { Ok(()) }
    }

    /// An archive may have pages of a batch that was cut short, and no entries that name them.
    fn clear_up(&self) -> Result<()> {
        let Record { id, destination, .. } = self.record;
        self.delivery.store.write(|db| {
            if destinations::end_batch(db, *id)? && destination.kind.can.archive {
                outbox::ask_audit(db, *id, &Scope::Everything)?;
            }
            Ok(())
        })
    }

    fn audit(&mut self, audit: &Audit) -> Result<()> {
        let began = Instant::now();
        let mark = self.delivery.store.read(outbox::mark)?;
        self.target()?.audit(&audit.scope)?;
        // What it lacks may have been erased by another copy of the library.
        if self.delivery.store.read(|db| outbox::count_queued(db, self.record.id, mark.queued))? > 0 {
            self.follow_archives(true)?;
        }
        self.delivery.store.write(|db| {
            if matches!(audit.scope, Scope::Everything | Scope::Holdings) {
                destinations::record_audit(db, self.record.id, began.elapsed())?;
            }
            if audit.scope == Scope::Everything {
                former_destinations::merge_into(db, self.record)?;
            }
            outbox::end_audit(db, audit)
        })
    }

    fn target(&mut self) -> Result<&mut (dyn Target + 'a)> {
        let open = || open(self.delivery, self.record, self.record.destination.key()?, self.stop);
        let target = self.target.take().map_or_else(open, Ok)?;
        Ok(&mut **self.target.insert(target))
    }

    /// Erasures go first.
    fn next_batch(&mut self, db: &Connection) -> store::Result<Vec<OutboxEntry>> {
        let (id, needs_vectors) = (self.record.id, self.is_index());
        for (erase, last) in [(true, &mut self.last_erasure), (false, &mut self.last_owed)] {
            let (mut batch, mut chunks) = (outbox::queued(db, id, erase, *last, needs_vectors, BATCH_DOCUMENTS)?, 0);
            batch.retain(|queued| {
                chunks += queued.weight;
                chunks - queued.weight < BATCH_CHUNKS
            });
            if let Some(queued) = batch.last() {
                *last = queued.id;
                return Ok(batch);
            }
        }
        Ok(Vec::new())
    }

    fn deliver_all(&mut self, batch: &[OutboxEntry]) -> Result<()> {
        let mut rejection = self.rejection.take();
        together_or_singly(batch, &mut rejection, &mut |some| match (self.deliver(some), some) {
            (Err(error), [one]) if error.code == ErrorCode::Rejected => {
                let owner = self.delivery.store.read(|db| connectors::with_uuid(db, &one.connector_uuid))?;
                let source = owner.map_or_else(|| one.key.clone(), |owner| owner.connector.root.source_id(&one.key));
                Err(error.context(format!("{source} was not taken.")))
            }
            (outcome, _) => outcome,
        })?;
        self.rejection = rejection;
        Ok(())
    }

    fn deliver(&mut self, batch: &[OutboxEntry]) -> Result<()> {
        let Record { id, destination, .. } = self.record;
        self.delivery
            .store
            .write(|db| destinations::begin_batch(db, *id, batch.iter().map(|queued| &*queued.connector_uuid)))?;
        let settled = self.target()?.deliver(batch)?;
        let waiting = batch.iter().zip(&settled).filter(|(_, settled)| matches!(settled, DeliveryOutcome::Later));
        self.put_off.extend(waiting.map(|(queued, _)| queued.clone()));
        self.delivery.store.write(|db| {
            // It was edited or removed meanwhile, so these receipts may be from another place.
            if destinations::get(db, *id)?.is_none_or(|now| now.destination != *destination) {
                return Err(Error::stopped().into());
            }
            batch.iter().zip(&settled).try_for_each(|(queued, settled)| outbox::settle(db, *id, queued, settled))?;
            destinations::end_batch(db, *id)?;
            if settled.iter().any(|settled| matches!(settled, DeliveryOutcome::Holds(_) | DeliveryOutcome::Gone)) {
                destinations::record_delivery(db, *id)?;
                destinations::set_error(db, *id, None)?;
            }
            Ok(())
        })
    }
}
