//! Runs one pass of one connector: list, plan, fetch, convert, chunk, commit.
//!
//! The calling thread lists and then commits; other threads fetch and convert in between. Whatever
//! a batch changes is committed together with its checkpoints and the run's counts, so after a kill
//! the next run finds exactly the rest to do.

mod alert;
mod audits;
mod backlog;
mod commit;
mod consider;
mod containers;
mod deletions;
mod dry_run;
mod feed;
mod inventory;
mod journal;
mod left_out;
mod listing;
mod listing_diff;
mod members;
mod moves;
mod plan;
mod prepare;
mod queue;
mod read;
mod scans;
mod semaphore;
mod tasks;
mod work;

use std::{collections::HashSet, fs::File, sync::atomic::AtomicBool, thread, time::Duration};

use headwater_connectors::{Admit, Change, Connector as Origin};
use headwater_document::{CancellationToken, Error, Result};
use parking_lot::Mutex;

pub(crate) use self::{
    dry_run::DryRunLog,
    feed::{Feed, Live},
};
use self::{journal::Journal, scans::Scans, semaphore::Semaphore};
use crate::{
    api::{Progress, RunReport, Stage, SyncRequest, Trigger},
    log, panics,
    pipeline::{Pipeline, admit, origin, resolve_ocr},
    secrets::web_secrets,
    store::{
        self, Connection, Store, checkpoints::Known, collections, connectors, connectors::Record, events, locks, runs,
        scrub, sources,
    },
};

/// How often progress is reported, and the longest that a finished document waits for its commit.
const TICK: Duration = Duration::from_millis(250);
const BATCH_BYTES: usize = 12 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) pipeline: &'a Pipeline,
    pub(crate) request: &'a SyncRequest,
    pub(crate) stop: &'a CancellationToken,
    pub(crate) options: RunOptions<'a>,
}

/// What the engine, and not the user, decides about a run.
#[derive(Clone, Copy, Default)]
pub(crate) struct RunOptions<'a> {
    pub(crate) trigger: Trigger,
    /// The keys that a watcher named.
    pub(crate) only: Option<&'a [String]>,
    pub(crate) warning: Option<&'a Error>,
    /// Whether to leave the connector's stream alone, since it is known to be out of reach.
    pub(crate) only_lists: bool,
    pub(crate) dry_run_log: Option<&'a DryRunLog>,
    /// It is set when changes wait for the next run, so that OCR gives way to them.
    pub(crate) has_news: Option<&'a AtomicBool>,
}

/// What the stages of a run share.
#[derive(Clone, Copy)]
struct Run<'a> {
    store: &'a Store,
    pipeline: &'a Pipeline,
    request: &'a SyncRequest,
    options: RunOptions<'a>,
    record: &'a Record,
    origin: &'a dyn Origin,
    admit: &'a Admit,
    /// The collection's chunk size when the run began.
    chunk_bytes: usize,
    /// Many more files can be fetched at once than be held or converted.
    raw_bytes: &'a Semaphore,
    converters: &'a Semaphore,
    journal: &'a Journal<'a>,
    /// The keys that the run has counted already, from a stream.
    counted: Option<&'a HashSet<String>>,
    /// The keys of files that were forgotten through another connector, which this one must not bring back.
    kept_out: &'a HashSet<String>,
    /// The members that their containers no longer have.
    dropped_members: &'a Mutex<Vec<(String, Known)>>,
    scans: &'a Scans,
    stop: &'a CancellationToken,
    /// It ends only the OCR.
    ocr_stop: &'a CancellationToken,
}

type Observer<'a> = &'a dyn Fn(&Progress);

/// `live` is a stream that stays open from one run to the next, or why it could not be opened or read.
pub(crate) fn sync(
    context: &Context<'_>,
    mut record: Record,
    live: Option<Result<Live<'_>>>,
    observer: Observer<'_>,
) -> RunReport {
    let (Context { pipeline, request, stop, options }, store) = (*context, &*context.pipeline.store);
    let _span = tracing::info_span!("run", connector = record.connector.name, trigger = ?options.trigger).entered();
    if live.is_none()
        && !options.only_lists
        && let Some(warning) = feed::followed_elsewhere(context, &record)
    {
        let journal = Journal::new(&record.connector, request, options.trigger);
        journal.warn(warning);
        return journal.close(Ok(true));
    }
    let turn = if request.dry_run { Ok(None) } else { wait_for_turn(context, &mut record, observer) };
    let turn = turn.and_then(|turn| resolve_ocr(&mut record.connector.options.read, store).map(|()| turn));
    let turn = turn.and_then(|turn| {
        let may_go_on = turn.is_some() || request.dry_run;
        Ok((turn, if may_go_on { left_out::follow_renames(context, &mut record)? } else { Vec::new() }))
    });
    let journal = Journal::new(&record.connector, request, options.trigger);
    let _turn: Option<File> = match turn {
        Ok((None, _)) if !request.dry_run => return journal.close(Ok(false)),
        Ok((turn, warnings)) => {
            warnings.into_iter().for_each(|warning| journal.warn(warning));
            turn
        }
        Err(error) => return journal.close(Err(error)),
    };
    let outcome = panics::caught(|| {
        begin(store, &record, &journal)?;
        let (connector, stop) = (&record.connector, &stop.child());
        connector.may_sync()?;
        let (secrets, warning) = if request.dry_run { Default::default() } else { web_secrets::get(connector) };
        warning.into_iter().chain(options.warning.cloned()).for_each(|warning| journal.warn(warning));
        let (live, own) = (live.transpose()?, &mut None);
        let origin = match &live {
            Some(live) => live.origin,
            None => &**own.insert(origin::open(connector, secrets, store.folder(), stop)?),
        };
        let admit = &admit::by_headers(&connector.options.read);
        let (raw_bytes, converters) = (&Semaphore::default(), &Semaphore::default());
        let run = Run {
            store,
            pipeline,
            request,
            options,
            record: &record,
            origin,
            admit,
            chunk_bytes: store.read(|db| collections::chunk_bytes(db, &connector.collection))?,
            raw_bytes,
            converters,
            journal: &journal,
            counted: None,
            kept_out: &HashSet::new(),
            dropped_members: &Mutex::default(),
            scans: &Scans::default(),
            ocr_stop: stop,
            stop,
        };
        match live {
            Some(live) if options.trigger == Trigger::Stream => feed::take(&run, live.feed, None, observer),
            None if connector.has_stream() && !request.dry_run && !options.only_lists => {
                feed::take_waiting(&run, observer)
            }
            Some(live) => feed::list_beside(&run, live.feed, observer),
            None => run.pass(None, observer),
        }
    });
    pipeline.executor.release_idle();
    pipeline.executor.take_warning().into_iter().for_each(|warning| journal.warn(warning));
    let mut report = journal.close(outcome);
    if report.run_id.is_some()
        && let Err(error) = store.write(|db| end(db, context, &record, &report))
    {
        report.error.get_or_insert(error);
    }
    report.alert = alert::of(&record, &report);
    log::run(store.folder(), &report);
    report
}

fn end(db: &Connection, context: &Context<'_>, record: &Record, report: &RunReport) -> store::Result<()> {
    runs::save(db, report, None)?;
    runs::drop_repeated_poll(db, report.run_id)?;
    // A pass that ends with its process is still due. One that the user stopped is not.
    let is_still_due = context.options.only.is_some() || (report.interrupted && context.stop.is_cancelled());
    // A queue's trouble must not put off the listing that makes up for it.
    let is_beside_listing = report.trigger == Trigger::Stream && !record.connector.root.kind.can.only_stream;
    if !is_beside_listing && (report.error.is_some() || !is_still_due) {
        connectors::record_pass(db, record.id, report.error.as_ref())?;
    }
    audits::ask_routine_audits(db, &record.connector.collection, report)?;
    events::prune(db)
}

/// Waits for the connector's lock, and reloads its record. Returns `None` if the run was cancelled first.
fn wait_for_turn(context: &Context<'_>, record: &mut Record, observer: Observer<'_>) -> Result<Option<File>> {
    let mut notice = None;
    while !context.stop.is_cancelled() {
        if let Some(turn) = locks::take(context.pipeline.store.folder(), &record.connector.uuid)? {
            *record = context.pipeline.store.read(|db| connectors::reread(db, record))?;
            return Ok(Some(turn));
        }
        if notice.is_none() {
            notice = locks::take(context.pipeline.store.folder(), &locks::waiting(&record.connector.uuid))?;
        }
        observer(&Progress { stage: Stage::Waiting, ..Progress::default() });
        thread::sleep(TICK / 5);
    }
    Ok(None)
}

fn begin(store: &Store, record: &Record, journal: &Journal<'_>) -> Result<()> {
    let report = journal.report();
    if !report.dry_run {
        scrub::scrub(store)?;
        journal.set_run_id(store.write(|db| runs::begin(db, record.id, &report))?);
    }
    journal.open_events_file()
}

impl Run<'_> {
    /// Processes what a stream `announced`, or else a listing. Returns whether the pass reached its end.
    fn pass(&self, announced: Option<Vec<Change>>, observer: Observer<'_>) -> Result<bool> {
        let Record { id, connector, .. } = self.record;
        let forgotten = self.store.read(|db| sources::forgotten_elsewhere(db, *id, &connector.collection))?;
        let kept_out = &forgotten.iter().filter_map(|source| connector.root.key_of(source)).collect();
        Run { kept_out, dropped_members: &Mutex::default(), ..*self }.take_changes(announced, observer)
    }

    fn take_changes(&self, announced: Option<Vec<Change>>, observer: Observer<'_>) -> Result<bool> {
        // A table that was read to its end is no drive that only looks empty.
        let is_certain = announced.is_some() || self.record.connector.root.kind.can.only_stream;
        self.journal.start_pass();
        let mut diff = listing_diff::diff_listing(self, announced, observer)?;
        let tasks = std::mem::take(&mut diff.tasks);
        tracing::info!(to_read = tasks.len(), is_complete = diff.saw_everything, "the listing ended");
        if self.stop.is_cancelled() {
            return Ok(false);
        }
        self.journal.start_work(Stage::Working, tasks.len());
        for batch in tasks.into_batches() {
            let mut batch = batch?;
            batch.iter_mut().for_each(|task| diff.vanished.doubt_return(task));
            if self.request.dry_run {
                batch.into_iter().for_each(|task| dry_run::predict(self, task));
            } else if !self.work(batch, &mut diff.vanished, observer)? {
                return Ok(false);
            }
        }
        diff.vanished.extend(members::dropped(self)?);
        // Deletions come last, since until every new file is read a vanished one may have moved.
        if is_certain {
            deletions::withdraw(self, diff.vanished)?;
        } else {
            deletions::settle(self, diff.vanished, diff.baseline)?;
        }
        if diff.saw_everything {
            deletions::mirror(self)?;
        }
        // A stream's batch is acknowledged after its pass, and no listing would bring it again.
        let has_ended = scans::read(self, !is_certain, observer)?;
        self.journal.check()?;
        Ok(has_ended)
    }

    fn report_progress(&self, observer: Observer<'_>) -> Result<()> {
        observer(&self.journal.progress(self.stop));
        self.journal.check().inspect_err(|_| self.stop.cancel())
    }

    /// Writes to the library, and counts what that changes as this run's doing.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> store::Result<T>) -> Result<T> {
        let run_id = self.journal.report().run_id;
        self.store.write(|db| events::in_run(db, run_id, || work(db)))
    }

    /// Shows other processes how far the run is, and hears whether one of them wants it stopped.
    fn publish(&self, db: &Connection, report: &RunReport) -> store::Result<()> {
        if runs::stop_requested(db, report.run_id)? {
            self.stop.cancel();
        }
        runs::save(db, report, Some(&Progress { phases: report.phases, ..self.journal.progress(self.stop) }))
    }
}
