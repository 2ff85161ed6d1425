//! Starts one connector's runs: when they are due, when its files change, and when its drive returns.

use std::{
    cell::{Cell, LazyCell, RefCell},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use headwater_connectors::RootIdentity;
use headwater_document::{CancellationToken, Error, OrLog};

use super::{
    Listener, Tended, is_due,
    turns::Turns,
    watcher::{WatchEvent, Watcher},
};
use crate::{
    api::{Connector, Stage, SyncRequest, Time, Trigger},
    due::next_run,
    pipeline::run::RunOptions,
    store::{
        connectors,
        connectors::{PassHistory, Record},
    },
    sync::Syncer,
};

/// Polls take at most a twentieth of the time.
const POLL_PAUSE: Duration = Duration::from_secs(10);
const POLL_PAUSE_FACTOR: u32 = 20;
/// A failure that could not even be recorded must still not be repeated at once.
const PAUSE_AFTER_UNRECORDED: Duration = Duration::from_secs(30);

pub(super) struct Scheduler<'a> {
    syncer: &'a Syncer,
    record: Record,
    turns: &'a Turns,
    /// It is set when `record` may differ from what the library has.
    is_outdated: Arc<AtomicBool>,
    stop: CancellationToken,
    on_report: Listener<'a>,
    identity: Option<RootIdentity>,
    watcher: Option<Watcher>,
    /// The reason why the folder is polled, and the time of the next poll.
    polling: Option<(Error, Instant)>,
    /// What the watcher found while the last run was at its OCR.
    news: Option<WatchEvent>,
    needs_pass: bool,
    was_cut_short: bool,
    not_before: Instant,
}

impl<'a> Scheduler<'a> {
    pub(super) fn new(syncer: &'a Syncer, tended: Tended, turns: &'a Turns, on_report: Listener<'a>) -> Self {
        let Tended { record, stop, is_outdated } = tended;
        Self {
            // Whoever starts Headwater, or edits the connector, may just have mended what stopped it.
            needs_pass: record.connector.options.schedule.watch || record.pass_history.failures > 0,
            syncer,
            record,
            turns,
            is_outdated,
            stop,
            on_report,
            identity: None,
            watcher: None,
            polling: None,
            news: None,
            was_cut_short: false,
            not_before: Instant::now(),
        }
    }

    /// Whether changed paths wait to settle.
    pub(super) fn is_stirring(&self) -> bool {
        self.news.is_some() || self.watcher.as_ref().is_some_and(Watcher::has_hints)
    }

    /// Does what is due now, which may be a long run. Returns `false` once it was stopped.
    pub(super) fn step(&mut self) -> bool {
        for part in [Self::round, Self::handle_watch_event] {
            if !self.stop.is_cancelled() && Instant::now() >= self.not_before {
                part(self);
            }
        }
        !self.stop.is_cancelled()
    }

    fn round(&mut self) {
        self.check_root();
        if self.is_outdated.swap(false, Ordering::Relaxed) || is_due(&self.record) {
            let Ok(now) = self.syncer.store.read(|db| connectors::reread(db, &self.record)) else {
                return self.is_outdated.store(true, Ordering::Relaxed);
            };
            (self.record.pass_history, self.record.polling) = (now.pass_history, now.polling);
        }
        let polling = self.polling.as_ref().map(|(why, _)| why);
        if self.record.polling.as_ref() != polling {
            self.syncer
                .store
                .write(|db| connectors::set_polling(db, self.record.id, polling))
                .or_log("note that a folder is polled");
            self.is_outdated.store(true, Ordering::Relaxed);
        }
        if self.needs_pass || is_due(&self.record) {
            self.run(Trigger::Schedule, None, None);
        } else if self.polling.as_ref().is_some_and(|(_, next)| *next <= Instant::now())
            && self.record.pass_history.failures == 0
        {
            self.run(Trigger::Poll, None, None);
        }
    }

    fn check_root(&mut self) {
        let connector = &self.record.connector;
        let is_watched = connector.options.schedule.watch;
        // A disk that sleeps between scheduled runs is not woken for this.
        if !connector.root.kind.can.local || !(is_watched || self.record.pass_history.failures > 0) {
            self.identity = None;
            return;
        }
        let identity = RootIdentity::of(&connector.root);
        if std::mem::replace(&mut self.identity, identity) == identity {
            return;
        }
        self.needs_pass |= is_watched || identity.is_some();
        (self.watcher, self.polling, self.news) = (None, None, None);
        // The watch starts before the pass, so that no change falls between the two.
        if is_watched && identity.is_some() {
            self.watch();
        }
    }

    fn watch(&mut self) {
        // The old watcher must first give back its share of the system's watches.
        self.watcher = None;
        match Watcher::start(&self.syncer.store, &self.record) {
            Ok(watcher) => self.watcher = Some(watcher),
            Err(why) => self.polling = Some((why, Instant::now())),
        }
    }

    fn handle_watch_event(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        match self.news.take().unwrap_or_else(|| watcher.next_event(&self.syncer.store, &self.record)) {
            WatchEvent::None => {}
            // What an earlier run left undone is known only to a full pass, which will find these too.
            WatchEvent::Keys(_) if self.record.pass_history.failures > 0 || self.was_cut_short => {
                self.needs_pass = true
            }
            WatchEvent::Keys(keys) => self.run(Trigger::Watch, Some(&keys), None),
            WatchEvent::Everything => self.run(Trigger::Schedule, None, None),
            WatchEvent::Lost(why) => {
                self.watch();
                self.run(Trigger::Schedule, None, why);
            }
            WatchEvent::Failed(why) => (self.watcher, self.polling) = (None, Some((why, Instant::now()))),
        }
    }

    /// A schedule knows of no change, so it leaves OCR the time that a page may take, or none would ever be read.
    fn has_news(&mut self, started_at: Time, ocr_began: Instant) -> bool {
        if let (None, Some(watcher)) = (&self.news, &mut self.watcher) {
            let event = watcher.next_event(&self.syncer.store, &self.record);
            self.news = Some(event).filter(|event| !matches!(event, WatchEvent::None));
        }
        let Connector { options, created_at, .. } = &self.record.connector;
        let history = PassHistory { passed_at: Some(started_at), failures: 0, halted: false };
        let is_due = || {
            self.polling.is_some()
                || self.turns.is_one_wanted()
                || next_run(&options.schedule, *created_at, history).is_some_and(|due| due <= Time::now())
        };
        self.news.is_some() || ocr_began.elapsed() > options.read.deadline() && is_due()
    }

    fn run(&mut self, trigger: Trigger, only: Option<&[String]>, warning: Option<Error>) {
        // With no turn, a later round makes a full pass, which finds all that this run would have.
        let Some(turn) = self.turns.take(only.is_none()) else { return self.needs_pass = true };
        let is_recorded = self.pass(trigger, only, warning);
        drop(turn);
        self.is_outdated.store(true, Ordering::Relaxed);
        if self.turns.are_all_free() {
            self.syncer.store.release_idle();
        }
        if !is_recorded {
            (self.needs_pass, self.not_before) = (true, Instant::now() + PAUSE_AFTER_UNRECORDED);
        }
    }

    /// Returns `false` after a failure that the library could not record.
    fn pass(&mut self, trigger: Trigger, only: Option<&[String]>, warning: Option<Error>) -> bool {
        let warning = warning.or_else(|| self.polling.as_ref().map(|(why, _)| why.clone()));
        let (request, began) = (SyncRequest::default(), Instant::now());
        let (has_news, has_waited, started_at) = (&AtomicBool::new(false), Cell::new(false), Time::now());
        let options =
            RunOptions { trigger, only, warning: warning.as_ref(), has_news: Some(has_news), ..RunOptions::default() };
        let ocr_began = LazyCell::new(Instant::now);
        let (syncer, record, stop, this) =
            (self.syncer, self.record.clone(), &self.stop.clone(), RefCell::new(&mut *self));
        let report = syncer.pass(record, &request, options, stop, None, &|progress| match progress.stage {
            Stage::Waiting => has_waited.set(true),
            Stage::Ocr => has_news.store(this.borrow_mut().has_news(started_at, *ocr_began), Ordering::Relaxed),
            _ => {}
        });
        // The run that this one waited for may have left its scans to it, and only a full pass finds them.
        let gave_way = report.tallies.ocr_pending > 0 && !report.interrupted && report.error.is_none();
        self.needs_pass = gave_way || only.is_some() && (self.needs_pass || has_waited.get());
        self.was_cut_short = report.interrupted;
        if let Some((_, next)) = &mut self.polling {
            *next = Instant::now() + POLL_PAUSE.max(began.elapsed() * POLL_PAUSE_FACTOR);
        }
        if report.run_id.is_some() || report.error.is_some() {
            (self.on_report)(&report);
        }
        let Some(error) = report.error else { return true };
        let now = syncer.store.read(|db| connectors::reread(db, &self.record));
        let is_recorded = now.is_ok_and(|now| now.pass_history.passed_at >= Some(report.started_at));
        if !is_recorded {
            syncer.unrecorded.lock().insert(self.record.id, (report.started_at, error.code));
        }
        is_recorded
    }
}
