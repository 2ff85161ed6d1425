//! Embeds, delivers and runs operations for as long as the schedulers run, and tries again after each failure.

use std::{
    collections::HashMap,
    thread::{self, ScopedJoinHandle},
    time::{Duration, Instant},
};

use headwater_access::retry::long_backoff;
use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::Syncer;
use crate::{
    api::Role,
    delivery::{DeliveryFailure, embed, pass},
    panics::StopOnPanic,
    store::{self, Connection, backlog, destinations, models, outbox, outbox::Mark},
};

const TICK: Duration = Duration::from_millis(250);

#[derive(Clone)]
enum Job {
    Embed(Box<models::Record>),
    Operate(Box<models::Record>),
    Deliver(Box<destinations::Record>),
}

#[derive(PartialEq, Eq, Hash)]
enum JobKey {
    Embeddings,
    Operations,
    Destination(i64),
}

#[derive(Default)]
struct Worker<'a> {
    running: Option<ScopedJoinHandle<'a, Result<()>>>,
    failures: u32,
    last_failure: Option<ErrorCode>,
    not_before: Option<Instant>,
}

impl Job {
    fn waiting(db: &Connection) -> store::Result<Vec<Self>> {
        let mut jobs = Vec::new();
        if embed::has_work(db, Mark::default())? {
            jobs.extend(models::get(db, Role::Embeddings)?.map(|model| Self::Embed(model.into())));
        }
        if backlog::next(db)?.is_some() {
            jobs.extend(models::get(db, Role::Chat)?.map(|model| Self::Operate(model.into())));
        }
        for record in destinations::all(db)? {
            if !record.destination.unaccepted && outbox::has_work(db, record.id, Mark::default())? {
                jobs.push(Self::Deliver(record.into()));
            }
        }
        Ok(jobs)
    }

    fn run(self, syncer: &Syncer, is_new: impl Fn(&Error) -> bool, stop: &CancellationToken) -> Result<()> {
        let (destination, outcome) = match self {
            Self::Embed(_) => (None, embed::catch_up(&syncer.delivery, Mark::default(), stop)),
            Self::Operate(_) => return syncer.operations.run_pending(stop, &|_| {}).map(drop),
            Self::Deliver(record) => {
                let outcome = pass::catch_up(&syncer.delivery, &record, Mark::default(), stop);
                (Some(record.destination.name), outcome)
            }
        };
        let Err(error) = outcome else { return Ok(()) };
        let failure = DeliveryFailure { destination, error };
        if is_new(&failure.error) {
            failure.log();
        }
        Err(failure.into())
    }

    /// Returns the job's key, and whether its last failure is still recorded. An edit clears a failure.
    fn key_and_failure(&self) -> (JobKey, bool) {
        match self {
            Self::Embed(model) => (JobKey::Embeddings, model.error.is_some()),
            Self::Operate(model) => (JobKey::Operations, model.error.is_some()),
            Self::Deliver(record) => (JobKey::Destination(record.id), record.error.is_some()),
        }
    }
}

/// This also runs while syncing is paused, since it only passes on what was synced. A lasting failure is reported once.
pub(super) fn keep_delivering(
    syncer: &Syncer,
    stop: &CancellationToken,
    on_failure: &(dyn Fn(&Error) + Sync),
) -> Result<()> {
    let (mut probe, mut is_due) = (syncer.store.watch_changes()?, true);
    thread::scope(|scope| {
        let _guard = StopOnPanic(stop);
        let mut workers: HashMap<JobKey, Worker<'_>> = HashMap::new();
        while !stop.is_cancelled() {
            is_due |= probe.changed();
            for worker in workers.values_mut() {
                is_due |= worker.not_before.take_if(|time| *time <= Instant::now()).is_some();
                if let Some(ended) = worker.running.take_if(|running| running.is_finished()) {
                    let outcome = ended.join().map_err(|_| ErrorCode::Internal);
                    worker.last_failure = outcome.and_then(|outcome| outcome.map_err(|error| error.code)).err();
                    worker.failures = worker.last_failure.map_or(0, |_| worker.failures + 1);
                    worker.not_before = Some(Instant::now() + long_backoff(worker.failures));
                }
            }
            // A library that cannot be read just now is looked at again at the next tick.
            if is_due && let Ok(jobs) = syncer.store.read(Job::waiting) {
                is_due = false;
                for job in jobs {
                    let (key, has_failed) = job.key_and_failure();
                    let worker = workers.entry(key).or_default();
                    if worker.running.is_none() && !(has_failed && worker.not_before.is_some()) {
                        let known = [worker.last_failure, Some(ErrorCode::Stopped)];
                        let is_new = move |error: &Error| !known.contains(&Some(error.code));
                        worker.running = Some(scope.spawn(move || {
                            job.run(syncer, is_new, stop).inspect_err(|error| {
                                if is_new(error) {
                                    on_failure(error);
                                }
                            })
                        }));
                    }
                }
            }
            thread::sleep(TICK);
        }
    });
    Ok(())
}
