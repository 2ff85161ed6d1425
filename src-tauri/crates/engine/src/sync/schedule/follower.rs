//! Follows one connector's stream, and opens it again whenever it breaks.

use std::{
    thread,
    time::{Duration, Instant},
};

use headwater_access::retry::long_backoff;
use headwater_connectors::WebSecrets;
use headwater_document::{CancellationToken, Error, ErrorCode, OrLog, Result};

use super::{Listener, TICK, is_due};
use crate::{
    api::{Lag, RunReport, StreamState, StreamStatus, SyncRequest, Time, Trigger},
    panics,
    pipeline::{
        origin,
        run::{Feed, Live, RunOptions},
    },
    store::{connectors, connectors::Record},
    sync::Syncer,
};

/// A connection that lasted this long resets the backoff.
const STABLE_CONNECTION: Duration = Duration::from_secs(30);

struct Follower<'a> {
    syncer: &'a Syncer,
    record: Record,
    stop: &'a CancellationToken,
    on_report: Listener<'a>,
    /// The error of the last run, so that history does not fill up with one that goes on.
    reported: Option<Error>,
}

pub(super) fn follow(syncer: &Syncer, record: Record, stop: &CancellationToken, on_report: Listener<'_>) {
    let (mut follower, mut failures) = (Follower { syncer, record, stop, on_report, reported: None }, 0);
    // A restart is no recovery.
    follower.record.stream.iter().flat_map(|stream| &stream.error).for_each(|error| follower.note_failure(error));
    follower.set_status(StreamState::Connecting, None, None);
    while !stop.is_cancelled() {
        let began = Instant::now();
        let outcome = panics::caught(|| follower.connect());
        let error = outcome.err().filter(|error| error.code != ErrorCode::Stopped && !stop.is_cancelled());
        error.iter().for_each(|error| follower.note_failure(error));
        failures = if began.elapsed() > STABLE_CONNECTION { 1 } else { failures + 1 };
        let pause = long_backoff(failures);
        match error {
            Some(error) if follower.may_lock_account(&error) => follower.rest(error),
            Some(error) => follower.fail(error, pause),
            None => {}
        }
        let until = Instant::now() + pause;
        while Instant::now() < until && !stop.is_cancelled() {
            thread::sleep(TICK / 2);
        }
    }
}

impl Follower<'_> {
    /// Returns `Ok` when a run was stopped, since only a new connection brings that run's batch again.
    fn connect(&mut self) -> Result<()> {
        let store = &self.syncer.store;
        let origin = &*origin::open(&self.record.connector, WebSecrets::default(), store.folder(), self.stop)?;
        let Some(feed) = &mut Feed::open(store, &self.record, origin, true)? else { return Ok(()) };
        // Even with nothing to take, this run shows that the connector works again.
        let mut due = Some(Trigger::Stream);
        let mut needs_listing = self.has_listing();
        while !self.stop.is_cancelled() {
            if let Some(trigger) = due {
                let report = self.run(trigger, Some(Ok(Live { origin, feed })), None);
                if report.error.is_some() || report.interrupted {
                    return report.error.map_or(Ok(()), Err);
                }
                self.syncer.unrecorded.lock().remove(&self.record.id);
                // OCR gave way to the stream, and goes on after it.
                if report.tallies.ocr_pending > 0 {
                    (due, needs_listing) = (Some(Trigger::Stream), true);
                    continue;
                }
            }
            due = if std::mem::take(&mut needs_listing) || (self.has_listing() && self.is_listing_due()) {
                Some(Trigger::Schedule)
            } else {
                feed.has_news(store, self.record.id)?.then_some(Trigger::Stream)
            };
        }
        Ok(())
    }

    /// The stream's status loses the failure at each new connection, before anything is known to work.
    fn note_failure(&self, error: &Error) {
        self.syncer.unrecorded.lock().insert(self.record.id, (Time::now(), error.code));
    }

    /// A server that notifies is a person's own account, which it locks after some wrong passwords.
    fn may_lock_account(&self, error: &Error) -> bool {
        error.code == ErrorCode::Credentials && self.record.connector.root.kind.can.notifies
    }

    /// Halts as a schedule does, until a sync by hand gets further. An edit or a restart makes a new follower.
    fn rest(&mut self, error: Error) {
        self.run(Trigger::Schedule, Some(Err(error.clone())), None);
        self.set_status(StreamState::Reconnecting, Some(error), None);
        let record = || self.syncer.store.read(|db| connectors::reread(db, &self.record));
        while !self.stop.is_cancelled() && record().ok().is_none_or(|now| now.pass_history.halted) {
            thread::sleep(TICK);
        }
    }

    fn fail(&mut self, error: Error, pause: Duration) {
        let is_new_failure = self.reported.as_ref() != Some(&error);
        if self.lists_instead(&error, is_new_failure) {
            self.run(Trigger::Schedule, None, Some(&error));
            self.reported = Some(error.clone());
        } else if is_new_failure {
            self.run(Trigger::Stream, Some(Err(error.clone())), None);
        }
        tracing::info!(connector = self.record.connector.name, cause = error.summary(), ?pause, "a stream broke");
        let retry_at = Some(Time(Time::now().0 + pause.as_millis() as i64));
        self.set_status(StreamState::Reconnecting, Some(error), retry_at);
    }

    /// A bucket whose queue is out of reach is still listed, and so is a table that cannot be followed.
    fn lists_instead(&self, error: &Error, is_new_failure: bool) -> bool {
        let connector = &self.record.connector;
        if !connector.root.kind.driver.falls_back_to_listing(&connector.options.own) {
            return self.has_listing() && (is_new_failure || self.is_listing_due());
        }
        // A new connection compares the table anyway, so trouble that may be transient is first given time to pass.
        if is_new_failure { error.code == ErrorCode::NotSetUp } else { self.is_listing_due() }
    }

    fn has_listing(&self) -> bool {
        !self.record.connector.root.kind.can.only_stream
    }

    fn is_listing_due(&self) -> bool {
        self.syncer.store.read(|db| connectors::reread(db, &self.record)).is_ok_and(|now| is_due(&now))
    }

    fn run(&mut self, trigger: Trigger, live: Option<Result<Live<'_>>>, warning: Option<&Error>) -> RunReport {
        let request = SyncRequest::default();
        let options = RunOptions { trigger, warning, only_lists: live.is_none(), ..RunOptions::default() };
        let report = self.syncer.pass(self.record.clone(), &request, options, self.stop, live, &|_| {});
        if report.run_id.is_some() || report.error.is_some() {
            (self.on_report)(&report);
        }
        self.reported.clone_from(&report.error);
        report
    }

    /// A library that cannot be written to is reported by the runs.
    fn set_status(&self, state: StreamState, error: Option<Error>, retry_at: Option<Time>) {
        let status = StreamStatus { state, lag: Lag::default(), error, retry_at };
        self.syncer
            .store
            .write(|db| connectors::set_stream(db, self.record.id, &status))
            .or_log("note the state of a stream");
    }
}
