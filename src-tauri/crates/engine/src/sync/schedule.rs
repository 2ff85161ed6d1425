//! Runs watchers, schedules and streams. One process at a time does so for a library, and another takes over when it
//! ends.
//!
//! Each automatic connector has a thread of its own, so a drive that hangs holds up no other. All that
//! they must remember is in the library, so a run that was missed while no scheduler ran happens once.

mod follower;
mod pending;
mod scheduler;
mod watcher;

use std::{collections::HashMap, sync::atomic::Ordering, thread, time::Duration};

use headwater_document::{CancellationToken, Error, Result};

use crate::{
    api::{Connector, RunReport, Time},
    due::next_run,
    store::{connectors, connectors::Record, locks, settings},
    sync::{Syncer, background::keep_delivering},
};

/// How soon an edit, a pause or a stop is noticed.
const TICK: Duration = Duration::from_millis(250);

type Listener<'a> = &'a (dyn Fn(&RunReport) + Sync);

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
        let mut running: HashMap<i64, (Connector, CancellationToken)> = HashMap::new();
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
                    running.retain(|id, (was, stop)| {
                        let now = wanted.iter().find(|record| record.id == *id).map(|record| &record.connector);
                        now.is_some_and(|now| (&now.root, &now.options) == (&was.root, &was.options)) || {
                            stop.cancel();
                            false
                        }
                    });
                    for record in wanted {
                        running.entry(record.id).or_insert_with(|| {
                            tracing::info!(connector = record.connector.name, "its schedule starts");
                            let (connector, stop) = (record.connector.clone(), stop.child());
                            let its_stop = stop.clone();
                            let look_after = if connector.is_live() { follower::follow } else { scheduler::schedule };
                            scope.spawn(move || look_after(self, record, &its_stop, on_report));
                            (connector, stop)
                        });
                    }
                }
                thread::sleep(TICK);
            }
            deliveries.join().map_err(|_| Error::internal("a thread panicked"))?
        })
    }
}

fn is_due(Record { connector, pass_history, .. }: &Record) -> bool {
    next_run(&connector.options.schedule, connector.created_at, *pass_history).is_some_and(|due| due <= Time::now())
}
