//! Runs watchers, schedules and streams. One process at a time does so for a library, and another takes over when it
//! ends.
//!
//! Each automatic connector has a thread of its own, so a drive that hangs holds up no other. While it is idle, that
//! thread sleeps and leaves the library alone. All that they must remember is in the library, so a run that was missed
//! while no scheduler ran happens once.

mod follower;
mod pending;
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

use headwater_document::{CancellationToken, Error, Result};

use self::turns::Turns;
use crate::{
    api::{RunReport, Time},
    due::next_run,
    store::{connectors, connectors::Record, locks, settings},
    sync::{Syncer, background::keep_delivering},
};

/// How soon an edit, a pause or a stop is noticed.
const TICK: Duration = Duration::from_millis(250);

type Listener<'a> = &'a (dyn Fn(&RunReport) + Sync);

/// The thread that looks after a connector.
struct Running {
    /// The connector as it was last read.
    record: Record,
    stop: CancellationToken,
    /// It tells the thread to read its connector again.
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
        let (mut probe, mut is_outdated) = (self.store.watch_changes()?, true);
        let (mut running, turns) = (HashMap::<i64, Running>::new(), &Turns::default());
        thread::scope(|scope| {
            let deliveries = scope.spawn(|| keep_delivering(self, stop, on_failure));
            while !stop.is_cancelled() {
                is_outdated |= probe.changed();
                // A library that cannot be read just now changes nothing; its runs report the trouble.
                if is_outdated
                    && let Ok((settings, mut wanted)) =
                        self.store.read(|db| Ok((settings::get(db)?, connectors::active(db)?)))
                {
                    is_outdated = false;
                    wanted.retain(|record| {
                        let schedule = &record.connector.options.schedule;
                        schedule.is_automatic() && !schedule.paused && !settings.paused && !record.connector.unaccepted
                    });
                    let mut wanted: HashMap<i64, Record> =
                        wanted.into_iter().map(|record| (record.id, record)).collect();
                    running.retain(|id, running| running.goes_on_as(wanted.get(id)));
                    for (id, record) in wanted.extract_if(|id, _| !running.contains_key(id)).collect::<BTreeMap<_, _>>()
                    {
                        tracing::info!(connector = record.connector.name, "its schedule starts");
                        let (stop, is_outdated) = (stop.child(), Arc::<AtomicBool>::default());
                        running.insert(
                            id,
                            Running { record: record.clone(), stop: stop.clone(), is_outdated: is_outdated.clone() },
                        );
                        scope.spawn(move || match record.connector.is_live() {
                            true => follower::follow(self, record, &stop, on_report),
                            false => scheduler::schedule(self, record, turns, &is_outdated, &stop, on_report),
                        });
                    }
                }
                thread::sleep(TICK);
            }
            deliveries.join().map_err(|_| Error::internal("a thread panicked"))?
        })
    }
}

impl Running {
    /// Ends the thread unless its connector is still wanted, with the same root and options.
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
