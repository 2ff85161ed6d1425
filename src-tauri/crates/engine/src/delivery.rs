//! What follows a commit: vectors for the new chunks, and each destination brought in step.
//!
//! All that is owed is in the library, so any process can go on where another ended. The embedding model
//! and each destination have a thread and a lock of their own, so a dead one delays only itself.

pub(crate) mod archive;
mod backfill;
pub(crate) mod claim;
pub(crate) mod embed;
mod index;
pub(crate) mod pass;
mod records;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

pub(crate) use self::index::open_index;
use crate::{
    api::{Backlog, Destination, Role},
    consent::not_accepted,
    log,
    models::Models,
    secrets::Slot,
    store,
    store::{
        Connection, Store, destinations,
        destinations::Record,
        outbox,
        outbox::{DeliveryOutcome, Mark, OutboxEntry, Scope},
        vectors,
    },
};

const POLL: Duration = Duration::from_millis(20);
/// How often progress is told, and an index looks for documents whose vectors have come.
const ROUND: Duration = Duration::from_millis(500);

pub struct Delivery {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
}

/// An index or an archive, as the ledger sees it.
pub(crate) trait Target {
    /// Whether deliveries would work, in a sentence. It creates nothing.
    fn check(&self) -> Result<String>;

    /// Brings it in step with what the library now holds for each source, and answers for each in order.
    /// What is new is written before anything is removed.
    fn deliver(&mut self, queued: &[OutboxEntry]) -> Result<Vec<DeliveryOutcome>>;

    /// Compares the library with what it really holds. What it lacks is owed again.
    fn audit(&mut self, scope: &Scope) -> Result<()>;

    /// The highest generation that has written there. `None` if it holds nothing of this library's collection.
    fn last_writer(&self) -> Result<Option<u64>>;

    /// Learns what another copy of the library has done there. Returns the sources that it had forgotten.
    fn take_over(&mut self, generation: u64) -> Result<Vec<String>>;

    /// How many of the documents that it has confirmed it no longer holds just so. It changes nothing.
    fn count_lost(&self) -> Result<usize>;

    /// Removes all that it holds of this library's collection.
    fn clear(&mut self) -> Result<()>;
}

/// It makes no request, so it also serves to check the settings. The id of a record that is not saved is 0.
pub(crate) fn open<'a>(
    delivery: &'a Delivery,
    record: &Record,
    key: Option<String>,
    stop: &CancellationToken,
) -> Result<Box<dyn Target + 'a>> {
    Ok(if record.destination.kind.can.archive {
        Box::new(archive::Archive::open(delivery, record, stop)?)
    } else {
        Box::new(index::Index::open(delivery, record, key, stop)?)
    })
}

impl Destination {
    pub(crate) fn slot(&self) -> Slot<'_> {
        Slot { owner_uuid: &self.uuid, purpose: "key", option: "--key-env" }
    }

    /// Whatever contacts a destination asks for this first, so one that is not accepted is refused here.
    pub(crate) fn key(&self) -> Result<Option<String>> {
        self.must_be_accepted()?;
        self.slot().get(&self.options.key)
    }

    pub(crate) fn must_be_accepted(&self) -> Result<()> {
        if self.unaccepted { Err(not_accepted(&format!("The destination “{}”", self.name))) } else { Ok(()) }
    }
}

/// Which of the waiting work to do.
#[derive(Clone, Copy, Default)]
pub(crate) struct DeliveryScope {
    pub(crate) after: Mark,
    pub(crate) reach: Reach,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Reach {
    #[default]
    Everywhere,
    /// Vectors alone.
    BuiltIn,
    Destination(i64),
}

/// Why the embeddings, or one destination, could not catch up.
pub(crate) struct DeliveryFailure {
    pub(crate) destination: Option<String>,
    pub(crate) error: Error,
}

impl DeliveryFailure {
    pub(crate) fn log(&self) {
        match &self.destination {
            Some(name) => log::failure("destination", name, &self.error),
            None => log::failure("model", Role::Embeddings.name(), &self.error),
        }
    }
}

impl From<DeliveryFailure> for Error {
    fn from(DeliveryFailure { destination, error }: DeliveryFailure) -> Self {
        let what = destination.map_or("Some passages have no vectors yet".into(), |name| format!("“{name}” is behind"));
        Self { message: format!("{what}. {}", error.message), ..error }
    }
}

/// Returns once each part has caught up or failed, whichever process did the work.
pub(crate) fn catch_up(
    delivery: &Delivery,
    scope: DeliveryScope,
    stop: &CancellationToken,
    on_progress: &dyn Fn(Backlog),
) -> Result<Vec<DeliveryFailure>> {
    let mut all = delivery.store.read(destinations::all)?;
    all.retain(|record| [Reach::Everywhere, Reach::Destination(record.id)].contains(&scope.reach));
    let is_embedded =
        &AtomicBool::new(delivery.store.read(|db| vectors::count_waiting(db, scope.after.unembedded))? == 0);
    if all.is_empty() && is_embedded.load(Ordering::Relaxed) {
        return Ok(Vec::new());
    }
    thread::scope(|threads| {
        let embedding = threads.spawn(move || {
            let outcome = embed::catch_up(delivery, scope.after, stop);
            is_embedded.store(true, Ordering::Relaxed);
            outcome
        });
        let mut workers = vec![(None, embedding)];
        for record in &all {
            let worker = threads.spawn(move || follow_vectors(delivery, record, scope.after, is_embedded, stop));
            workers.push((Some(record.destination.name.clone()), worker));
        }
        let is_done = || workers.iter().all(|(_, worker)| worker.is_finished());
        while !pause_until(is_done) {
            delivery.store.read(|db| backlog(db, &all, scope.after)).into_iter().for_each(on_progress);
        }
        let failures = workers.into_iter().filter_map(|(destination, worker)| {
            let error = worker.join().unwrap_or_else(|_| Err(Error::internal("a thread panicked"))).err()?;
            (error.code != ErrorCode::Stopped).then_some(DeliveryFailure { destination, error })
        });
        Ok(failures.inspect(DeliveryFailure::log).collect())
    })
}

/// Delivers what is ready, again and again until the last vectors have been made.
fn follow_vectors(
    delivery: &Delivery,
    record: &Record,
    after: Mark,
    is_embedded: &AtomicBool,
    stop: &CancellationToken,
) -> Result<()> {
    loop {
        let is_last = is_embedded.load(Ordering::Relaxed) || record.destination.kind.can.archive;
        pass::catch_up(delivery, record, after, stop)?;
        if is_last {
            return Ok(());
        }
        pause_until(|| is_embedded.load(Ordering::Relaxed));
    }
}

fn backlog(db: &Connection, all: &[Record], after: Mark) -> store::Result<Backlog> {
    Ok(Backlog {
        passages_to_embed: vectors::count_waiting(db, after.unembedded)?,
        documents_to_deliver: all
            .iter()
            .map(|one| outbox::count_queued(db, one.id, after.queued))
            .sum::<store::Result<_>>()?,
    })
}

/// For one round at most. Says whether it came true.
fn pause_until(is_true: impl Fn() -> bool) -> bool {
    let began = Instant::now();
    while !is_true() && began.elapsed() < ROUND {
        thread::sleep(POLL);
    }
    is_true()
}

/// Gives `work` all the items, or if one is rejected, each by itself. The first rejection is kept in `rejection`.
fn together_or_singly<T>(
    items: &[T],
    rejection: &mut Option<Error>,
    work: &mut dyn FnMut(&[T]) -> Result<()>,
) -> Result<()> {
    match work(items) {
        Err(error) if error.code == ErrorCode::Rejected && items.len() > 1 => {
            items.chunks(1).try_for_each(|one| together_or_singly(one, rejection, work))
        }
        Err(error) if error.code == ErrorCode::Rejected => {
            rejection.get_or_insert(error);
            Ok(())
        }
        outcome => outcome,
    }
}

impl Delivery {
    /// Embeds and delivers all that waits. Returns why some of it could not be done; that part stays waiting.
    pub(crate) fn run_pending(&self, stop: &CancellationToken, on_progress: &dyn Fn(Backlog)) -> Result<Vec<Error>> {
        Ok(catch_up(self, DeliveryScope::default(), stop, on_progress)?.into_iter().map(Error::from).collect())
    }

    /// Makes a change, and then embeds and delivers what it changed and no older backlog.
    pub fn delivering<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<(T, Vec<Error>)> {
        let scope = DeliveryScope { after: self.store.read(outbox::mark)?, ..DeliveryScope::default() };
        let value = change()?;
        Ok((
            value,
            catch_up(self, scope, &CancellationToken::default(), &|_| {})?.into_iter().map(Error::from).collect(),
        ))
    }
}
