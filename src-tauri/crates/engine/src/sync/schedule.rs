//! Runs watchers, schedules and streams. One process at a time does so for a library, and another takes over when it
//! ends.
//!
//! All that they must remember is in the library, so a run that was missed while no scheduler ran happens once.

mod follower;
mod pending;
mod pool;
mod scheduler;
mod turns;
mod watcher;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use self::{pool::Pool, scheduler::Scheduler, turns::Turns};
use crate::{
    api::{RunReport, Time},
    due::next_run,
    panics::{self, StopOnPanic},
    store::{self, Connection, connectors, connectors::Record, locks},
    sync::{Syncer, background::keep_delivering},
};

/// How soon a changed file or a stop is noticed.
const TICK: Duration = Duration::from_millis(100);
/// The library is looked at for edits, and each connector's clock and root, once in this many ticks.
const TICKS_PER_ROUND: u64 = 5;

type Listener<'a> = &'a (dyn Fn(&RunReport) + Sync);

/// A connector that has a scheduler, or a thread that follows its stream.
#[derive(Clone)]
struct Tended {
    /// The connector as it was last read.
    record: Record,
    stop: CancellationToken,
    /// It tells the scheduler to read its connector again, which otherwise leaves the library alone.
    is_outdated: Arc<AtomicBool>,
}

impl Syncer {
    /// Runs the watchers, schedules and deliveries until `stop`, and then until their runs have committed.
    /// `on_wait` is called once if another process is doing that already, and `on_failure` when a model or a
    /// destination begins to fail.
    pub fn run_schedulers(
        &self,
        stop: &CancellationToken,
        on_wait: &dyn Fn(),
        on_report: Listener<'_>,
        on_failure: &(dyn Fn(&Error) + Sync),
    ) -> Result<()> {
        self.has_background.store(true, Ordering::Relaxed);
        let mut has_waited = false;
        let _ownership = loop {
            match locks::take(self.store.folder(), locks::SCHEDULER)? {
                Some(lock) => break lock,
                None if stop.is_cancelled() => return Ok(()),
                None if !std::mem::replace(&mut has_waited, true) => on_wait(),
                None => thread::sleep(TICK),
            }
        };
        panics::caught(|| self.tend(&stop.child(), on_report, on_failure))
    }

    /// Without one of its threads a service would look well and do nothing, so a fault in one ends all.
    fn tend(
        &self,
        stop: &CancellationToken,
        on_report: Listener<'_>,
        on_failure: &(dyn Fn(&Error) + Sync),
    ) -> Result<()> {
        let (mut probe, mut is_outdated) = (self.store.watch_changes()?, true);
        let (mut all, turns) = (HashMap::<i64, Tended>::new(), &Turns::default());
        let pool = &Pool::default();
        thread::scope(|scope| {
            let _guard = StopOnPanic(stop);
            let deliveries = scope.spawn(|| keep_delivering(self, stop, on_failure));
            for tick in (0u64..).take_while(|_| !stop.is_cancelled() && !deliveries.is_finished()) {
                let is_round = tick.is_multiple_of(TICKS_PER_ROUND);
                is_outdated |= is_round && probe.changed();
                // A library that cannot be read just now changes nothing; its runs report the trouble.
                if is_outdated && let Ok(mut wanted) = self.store.read(connectors_to_tend) {
                    is_outdated = false;
                    all.retain(|id, tended| tended.goes_on_as(wanted.get(id)));
                    wanted.retain(|id, _| !all.contains_key(id));
                    for (id, record) in wanted {
                        tracing::info!(connector = record.connector.name, "its schedule starts");
                        let tended = Tended { record, stop: stop.child(), is_outdated: Arc::default() };
                        all.insert(id, tended.clone());
                        if tended.record.connector.is_live() {
                            scope.spawn(move || {
                                let _guard = StopOnPanic(stop);
                                follower::follow(self, tended.record, &tended.stop, on_report);
                            });
                        } else {
                            self.unrecorded.lock().remove(&id);
                            pool.add(Scheduler::new(self, tended, turns, on_report));
                        }
                    }
                }
                if pool.queue(is_round) && !turns.are_cores_busy() {
                    scope.spawn(|| {
                        let _guard = StopOnPanic(stop);
                        pool.work();
                    });
                }
                thread::sleep(TICK);
            }
            stop.cancel();
            deliveries.join().map_err(|_| Error::internal("a thread panicked"))?
        })
    }

    /// Why a connector's last run failed, if the library may not show it, as on a full disk or while a stream reconnects.
    pub(crate) fn unrecorded_failure(&self, record: &Record) -> Option<ErrorCode> {
        let (started_at, code) = *self.unrecorded.lock().get(&record.id)?;
        (record.connector.is_live() || record.pass_history.passed_at < Some(started_at)).then_some(code)
    }
}

fn connectors_to_tend(db: &Connection) -> store::Result<BTreeMap<i64, Record>> {
    let accepted = connectors::automatic(db)?.into_iter().filter(|record| !record.connector.unaccepted);
    Ok(accepted.map(|record| (record.id, record)).collect())
}

impl Tended {
    /// Stops the connector's work unless it is still wanted, with the same root and options.
    fn goes_on_as(&mut self, now: Option<&Record>) -> bool {
        let was = &self.record;
        let is_same = |now: &&Record| {
            (&now.connector.root, &now.connector.options) == (&was.connector.root, &was.connector.options)
        };
        let Some(now) = now.filter(is_same) else {
            self.stop.cancel();
            return false;
        };
        if (now.pass_history, &now.polling) != (was.pass_history, &was.polling) {
            self.is_outdated.store(true, Ordering::Relaxed);
            self.record = now.clone();
        }
        true
    }
}

fn is_due(Record { connector, pass_history, .. }: &Record) -> bool {
    next_run(&connector.options.schedule, connector.created_at, *pass_history).is_some_and(|due| due <= Time::now())
}
