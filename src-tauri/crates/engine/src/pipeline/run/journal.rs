//! Every transition of a run passes through here, so its counts, its events file and its live
//! progress always agree.

use std::{
    collections::VecDeque,
    fs::File,
    io::Write,
    path::Path,
    sync::LazyLock,
    time::{Duration, Instant},
};

use headwater_connectors::{Item, Root};
use headwater_document::{CancellationToken, Diagnostic, Error, ErrorCode, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::api::{
    ActiveFile, Connector, Phase, PhaseCounts, Progress, RunCounts, RunReport, Stage, SyncRequest, Time, Trigger,
};

const RECENT_FILES: usize = 3;
const MOST_WARNINGS: usize = 20;
const MOST_ACTIVE_FILES: usize = 4;
/// Before this, a rate would be mostly noise.
const RATE_AFTER_SECONDS: f64 = 0.5;

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

pub(super) struct Journal<'a> {
    root: &'a Root,
    events_path: Option<&'a Path>,
    began: Instant,
    state: Mutex<State>,
}

struct State {
    report: RunReport,
    events: Option<File>,
    write_error: Option<Error>,
    work: Option<Work>,
    active: Vec<(Instant, ActiveFile)>,
    recent: VecDeque<ActiveFile>,
}

struct Work {
    stage: Stage,
    began: Instant,
    tasks: usize,
    done: usize,
}

/// One source's way through a run.
#[derive(Serialize, Deserialize)]
pub(super) struct Trace {
    pub(super) phase: Phase,
    #[serde(skip)]
    pub(super) parser: Option<&'static str>,
    /// The time since [`EPOCH`].
    discovered: Duration,
    #[serde(skip)]
    taken: Option<Instant>,
    timeline: Vec<(Phase, f64)>,
}

/// Shows a file as being worked on until it is dropped.
pub(super) struct ActiveItem<'a>(&'a Journal<'a>, String);

#[derive(Serialize)]
struct Line<'a> {
    source: &'a str,
    phase: Phase,
    elapsed_ms: f64,
    bytes: u64,
    parser: Option<&'a str>,
    diagnostic: Option<Diagnostic>,
}

fn milliseconds_since(moment: Instant) -> f64 {
    moment.elapsed().as_micros() as f64 / 1000.0
}

impl Trace {
    /// Starts a trace that the run has not counted.
    pub(super) fn uncounted() -> Self {
        Self { phase: Phase::Discovered, parser: None, discovered: EPOCH.elapsed(), taken: None, timeline: Vec::new() }
    }

    pub(super) fn discovered_at(&self) -> Time {
        Time(Time::now().0 - milliseconds_since(*EPOCH + self.discovered).ceil() as i64)
    }

    pub(super) fn timeline_to(&self, phase: Phase) -> Vec<(Phase, f64)> {
        self.timeline.iter().copied().chain([(phase, milliseconds_since(*EPOCH + self.discovered))]).collect()
    }
}

impl RunReport {
    pub(super) fn count(&mut self, from: Option<Phase>, to: Phase) {
        if let Some(from) = from {
            *counter(&mut self.phases, from) -= 1;
        }
        *counter(&mut self.phases, to) += 1;
        self.tallies.events += 1;
    }
}

fn counter(counts: &mut PhaseCounts, phase: Phase) -> &mut u64 {
    match phase {
        Phase::Discovered => &mut counts.discovered,
        Phase::Unchanged => &mut counts.unchanged,
        Phase::Parsed => &mut counts.parsed,
        Phase::Extracted => &mut counts.extracted,
        Phase::Imported => &mut counts.imported,
        Phase::Skipped => &mut counts.skipped,
        Phase::Failed => &mut counts.failed,
    }
}

impl<'a> Journal<'a> {
    pub(super) fn new(connector: &'a Connector, request: &'a SyncRequest, trigger: Trigger) -> Self {
        let report = RunReport {
            connector: connector.name.clone(),
            run_id: None,
            dry_run: request.dry_run,
            trigger,
            alert: None,
            started_at: Time::now(),
            duration_ms: 0.0,
            running: false,
            interrupted: false,
            error: None,
            warnings: Vec::new(),
            phases: PhaseCounts::default(),
            tallies: RunCounts::default(),
            events_path: request.events.as_ref().map(|path| path.to_string_lossy().into_owned()),
        };
        let state =
            State { report, events: None, write_error: None, work: None, active: Vec::new(), recent: VecDeque::new() };
        Self {
            root: &connector.root,
            events_path: request.events.as_deref(),
            began: Instant::now(),
            state: Mutex::new(state),
        }
    }

    pub(super) fn set_run_id(&self, run_id: i64) {
        self.state.lock().report.run_id = Some(run_id);
    }

    pub(super) fn open_events_file(&self) -> Result<()> {
        let file = self.events_path.map(|path| File::options().append(true).create(true).open(path));
        self.state.lock().events = file.transpose().map_err(|cause| self.unwritable(&cause))?;
        Ok(())
    }

    fn unwritable(&self, cause: &std::io::Error) -> Error {
        Error::io(format_args!("write events to {}", self.events_path.unwrap_or(Path::new("")).display()), cause)
    }

    /// Fails if an event could not be written.
    pub(super) fn check(&self) -> Result<()> {
        self.state.lock().write_error.clone().map_or(Ok(()), Err)
    }

    pub(super) fn discover(&self, item: &Item) -> Trace {
        let trace = Trace::uncounted();
        self.record(item, &trace, None, 0.0, None);
        trace
    }

    pub(super) fn advance(&self, item: &Item, trace: &mut Trace, phase: Phase, why: Option<&Diagnostic>) {
        let (from, elapsed_ms) =
            (std::mem::replace(&mut trace.phase, phase), milliseconds_since(*EPOCH + trace.discovered));
        if matches!(phase, Phase::Parsed | Phase::Extracted) {
            trace.timeline.push((phase, elapsed_ms));
        }
        self.record(item, trace, Some(from), elapsed_ms, why);
    }

    /// Records the last transition of a task.
    pub(super) fn finish(&self, item: &Item, trace: &mut Trace, phase: Phase, why: Option<&Diagnostic>) {
        self.advance(item, trace, phase, why);
        let mut state = self.state.lock();
        if let Some(work) = &mut state.work {
            work.done += 1;
        }
        if let Some(taken) = trace.taken.filter(|_| phase != Phase::Unchanged) {
            let file = ActiveFile {
                code: why.map(|why| why.code),
                elapsed_ms: milliseconds_since(taken),
                ..self.file(item, phase)
            };
            state.recent.truncate(RECENT_FILES - 1);
            state.recent.push_front(file);
        }
    }

    /// Records an event that is no source's transition, and so changes no phase's count.
    pub(super) fn record_extra(&self, key: &str, why: &Diagnostic) {
        let mut state = self.state.lock();
        state.report.tallies.events += 1;
        let line =
            Line { source: "", phase: Phase::Skipped, elapsed_ms: 0.0, bytes: 0, parser: None, diagnostic: None };
        self.write(&mut state, key, line, Some(why));
    }

    pub(super) fn warn(&self, warning: Error) {
        let warnings = &mut self.state.lock().report.warnings;
        if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    fn record(&self, item: &Item, trace: &Trace, from: Option<Phase>, elapsed_ms: f64, why: Option<&Diagnostic>) {
        let mut state = self.state.lock();
        state.report.count(from, trace.phase);
        let Trace { phase, parser, .. } = *trace;
        let line = Line { source: "", phase, elapsed_ms, bytes: item.bytes, parser, diagnostic: None };
        self.write(&mut state, &item.key, line, why);
    }

    /// Fills in the line's source and diagnostic, which cost too much to make when there is no file.
    fn write(&self, state: &mut State, key: &str, line: Line<'_>, why: Option<&Diagnostic>) {
        let Some(file) = &mut state.events else { return };
        let source = self.root.source_id(key);
        let line = Line { source: &source, diagnostic: why.map(|why| why.clone().about(&source)), ..line };
        // One write a line, so that a reader never sees half of one.
        let written =
            serde_json::to_string(&line).map_err(Into::into).and_then(|json| file.write_all((json + "\n").as_bytes()));
        if let Err(cause) = written {
            (state.events, state.write_error) = (None, Some(self.unwritable(&cause)));
        }
    }

    fn file(&self, item: &Item, phase: Phase) -> ActiveFile {
        let name = self.root.name_of(&item.key).to_owned();
        ActiveFile { name, bytes: item.bytes, phase, code: None, elapsed_ms: 0.0 }
    }

    pub(super) fn mark_active(&'a self, item: &Item, trace: &mut Trace) -> ActiveItem<'a> {
        let file = self.file(item, Phase::Discovered);
        let name = file.name.clone();
        self.state.lock().active.push((*trace.taken.insert(Instant::now()), file));
        ActiveItem(self, name)
    }

    /// A stream's run has many passes, and one's work must not count towards the last one's.
    pub(super) fn start_pass(&self) {
        self.state.lock().work = None;
    }

    pub(super) fn start_work(&self, stage: Stage, tasks: usize) {
        self.state.lock().work = Some(Work { stage, began: Instant::now(), tasks, done: 0 });
    }

    /// Counts a member, which turns up only while its container is worked on.
    pub(super) fn add_task(&self) {
        self.state.lock().work.iter_mut().for_each(|work| work.tasks += 1);
    }

    pub(super) fn tally(&self, change: impl FnOnce(&mut RunCounts)) {
        change(&mut self.state.lock().report.tallies);
    }

    pub(super) fn report(&self) -> RunReport {
        RunReport { duration_ms: milliseconds_since(self.began), ..self.state.lock().report.clone() }
    }

    pub(super) fn progress(&self, stop: &CancellationToken) -> Progress {
        let state = self.state.lock();
        let pace = state.work.as_ref().and_then(|work| {
            let seconds = work.began.elapsed().as_secs_f64();
            let rate = work.done as f64 / seconds;
            (work.done > 0 && seconds > RATE_AFTER_SECONDS).then(|| (rate, (work.tasks - work.done) as f64 / rate))
        });
        let active = state
            .active
            .iter()
            .take(MOST_ACTIVE_FILES)
            .map(|(taken, file)| ActiveFile { elapsed_ms: milliseconds_since(*taken), ..file.clone() });
        Progress {
            stage: match &state.work {
                _ if stop.is_cancelled() => Stage::Stopping,
                Some(work) => work.stage,
                None => Stage::Listing,
            },
            phases: state.report.phases,
            rate: pace.map(|(rate, _)| rate),
            seconds_left: pace.map(|(_, left)| left),
            files: active.chain(state.recent.iter().cloned()).collect(),
        }
    }

    /// `outcome` says whether the run reached its end.
    pub(super) fn close(&self, outcome: Result<bool>) -> RunReport {
        let outcome = outcome.or_else(|error| if error.code == ErrorCode::Stopped { Ok(false) } else { Err(error) });
        RunReport { interrupted: outcome == Ok(false), error: outcome.err(), ..self.report() }
    }
}

impl Drop for ActiveItem<'_> {
    fn drop(&mut self) {
        self.0.state.lock().active.retain(|(_, file)| file.name != self.1);
    }
}
