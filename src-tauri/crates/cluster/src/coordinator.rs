//! Sends tasks to workers, keeps track of which are there, and clears the staging bucket.

use std::{
    collections::HashSet,
    fs::File,
    path::Path,
    sync::{Arc, OnceLock, Weak},
    thread,
    time::{Duration, Instant},
};

use headwater_access::http::block_on_while;
use headwater_convert::{WorkerPool, parallelism};
use headwater_document::{CancellationToken, Error, ErrorCode, OrLog, Result, wording::count};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::Semaphore;
use uuid::Uuid;

use crate::{
    message::{self, Answer, Ending, Request},
    roster::{Queues, Roster},
    staging::{Note, Staging},
    temporal::Temporal,
};

const LOOK_EVERY: Duration = Duration::from_secs(2);
/// Work waits this long for a server, a bucket or the last worker to come back, before it is done here.
const PATIENCE: Duration = Duration::from_secs(30);
/// Twice as many tasks are sent as the workers have slots, so that none waits for an upload.
const TASKS_PER_SLOT: usize = 2;
/// Each task under way takes a thread here.
const MOST_TASKS: usize = 512;
/// Hundreds at once would share the line until all of them timed out.
const UPLOADS_AT_ONCE: usize = 16;
/// A larger file may not be uploaded before its request times out.
const LARGEST_BYTES: usize = 256 << 20;

pub struct Coordinator {
    pub(crate) pool: WorkerPool,
    /// What this machine's Tesseract has, if there is one.
    pub(crate) tesseract_data: OnceLock<Option<Vec<String>>>,
    /// Turns for the scans that no worker took.
    pub(crate) local_scans: Semaphore,
    pub(crate) local_parses: Semaphore,
    uploads: Semaphore,
    staging: Staging,
    note: Note,
    library_uuid: String,
    queues: Queues,
    temporal: OnceLock<Temporal>,
    state: Mutex<State>,
    /// A library has one coordinator at a time, so all else that it has in the bucket is left over.
    lock: OnceLock<File>,
    take_lock: Box<dyn Fn() -> Result<Option<File>> + Send + Sync>,
}

#[derive(Default)]
struct State {
    /// The workers, and when they were last seen.
    roster: Option<(Roster, Instant)>,
    /// Why the last look found no workers.
    trouble: Option<Error>,
    warning: Option<Error>,
    under_way: HashSet<String>,
    is_bucket_checked: bool,
    /// How many tasks may have left something in the bucket since it was last swept.
    uncleared: u64,
}

impl Coordinator {
    /// Fails only for what trying again cannot mend. Otherwise it keeps looking for workers until it is dropped.
    /// `take_lock` gives `None` while the library has another coordinator.
    pub fn start(
        staging: &str,
        library: &Path,
        library_uuid: String,
        take_lock: impl Fn() -> Result<Option<File>> + Send + Sync + 'static,
    ) -> Result<Arc<Self>> {
        let staging = Staging::open(staging)?;
        let note = Note::new(library, &staging.address);
        let coordinator = Arc::new(Self {
            pool: WorkerPool::default(),
            tesseract_data: OnceLock::new(),
            local_scans: Semaphore::new(parallelism()),
            local_parses: Semaphore::new(parallelism()),
            uploads: Semaphore::new(UPLOADS_AT_ONCE),
            queues: Queues::of(&staging.address),
            temporal: OnceLock::new(),
            state: Mutex::new(State { uncleared: 1, ..State::default() }),
            staging,
            note,
            library_uuid,
            lock: OnceLock::new(),
            take_lock: Box::new(take_lock),
        });
        if let Some(error) = coordinator.look().err().filter(|error| error.code.is_permanent()) {
            return Err(error);
        }
        let watched = Arc::downgrade(&coordinator);
        thread::spawn(move || keep_looking(&watched));
        Ok(coordinator)
    }

    /// Says who will do the work, if any worker will, and what is wrong.
    pub fn status(&self) -> (Option<String>, Option<Error>) {
        let state = self.state.lock();
        let Some(Roster { workers, slots, refusal }) = state.workers() else {
            return (None, state.trouble.clone().map(done_here));
        };
        let (workers, slots) = (count(*workers as u64, "worker"), count(*slots as u64, "slot"));
        (Some(format!("Using {workers} with {slots}.")), refusal.clone())
    }

    /// How many tasks should be under way at once.
    pub(crate) fn width(&self) -> usize {
        self.state.lock().workers().map_or(0, |roster| roster.slots.saturating_mul(TASKS_PER_SLOT).min(MOST_TASKS))
    }

    pub(crate) fn warning(&self) -> Option<Error> {
        self.state.lock().warning.take()
    }

    /// Returns `None` if no worker that can do the task took it, or if it was cancelled.
    pub(crate) fn ask(
        &self,
        request: &Request<impl Serialize>,
        bytes: &[u8],
        stop: &CancellationToken,
    ) -> Option<Answer> {
        let is_wanted = || !stop.is_cancelled() && self.state.lock().workers().is_some();
        if bytes.len() > LARGEST_BYTES {
            return Some(Answer::Inconclusive);
        }
        let answer = if is_wanted() { self.send(request, bytes, &is_wanted) } else { Ok(None) };
        let cause = match answer {
            Ok(None) if stop.is_cancelled() => None,
            Ok(None) => self.state.lock().trouble.clone(),
            Ok(Some(Answer::Unable(error))) | Err(error) => Some(error),
            Ok(answer) => return answer,
        };
        self.warn(cause?);
        None
    }

    /// Only the first cause is kept, until it has been reported.
    fn warn(&self, cause: Error) {
        self.state.lock().warning.get_or_insert_with(|| {
            let warning = done_here(cause);
            tracing::warn!(cause = warning.summary(), "work stays on this machine");
            warning
        });
    }

    fn send(
        &self,
        request: &Request<impl Serialize>,
        bytes: &[u8],
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Option<Answer>> {
        let Some(temporal) = self.temporal.get() else { return Ok(None) };
        let Some(turn) = block_on_while(is_wanted, self.uploads.acquire()) else { return Ok(None) };
        let (id, task) = (format!("{}/{}", self.library_uuid, Uuid::new_v4()), message::encode(request, bytes)?);
        self.begin(&id)?;
        let put = self.staging.put_task(&id, task);
        drop(turn);
        let is_uploaded = put.is_ok();
        let answer = put.and_then(|()| match temporal.run(&self.queues, &id, is_wanted)? {
            Ending::Answered => {
                let answer = self.staging.answer(&id)?.ok_or_else(|| Error::internal("a worker left no answer"))?;
                Ok(Some(message::decode(&answer)?.0))
            }
            // A file that takes workers down is not to be offered again.
            Ending::GivenUp => {
                self.warn(given_up(&id));
                Ok(Some(Answer::Inconclusive))
            }
            Ending::Unwanted => Ok(None),
        });
        // An upload that failed may yet have arrived.
        self.end(&id, is_uploaded && self.staging.remove(&id).is_ok());
        answer
    }

    fn begin(&self, id: &str) -> Result<()> {
        let mut state = self.state.lock();
        if state.under_way.is_empty() {
            self.note.write()?;
        }
        state.under_way.insert(id.to_owned());
        Ok(())
    }

    fn end(&self, id: &str, is_cleared: bool) {
        let mut state = self.state.lock();
        state.under_way.remove(id);
        state.uncleared += u64::from(!is_cleared);
        state.is_bucket_checked &= is_cleared;
        self.remove_note_if_clear(&state);
    }

    fn remove_note_if_clear(&self, state: &State) {
        if state.under_way.is_empty() && state.uncleared == 0 {
            self.note.remove().or_log("note that the staging bucket is empty");
        }
    }

    /// Finds out whether the bucket, the server and some worker are there.
    fn look(&self) -> Result<()> {
        let find_workers = || {
            // The lock comes first, so that the bucket is swept even while the server is away.
            if self.lock.get().is_none()
                && let Some(lock) = (self.take_lock)()?
            {
                self.lock.get_or_init(|| lock);
            }
            if self.temporal.get().is_none() {
                let connected = Temporal::connect()?;
                self.temporal.get_or_init(|| connected);
            }
            self.lock.get().ok_or_else(taken)?;
            if !self.state.lock().is_bucket_checked {
                self.staging.check()?;
                self.state.lock().is_bucket_checked = true;
            }
            let workers = self.temporal.get().map_or(Ok(Vec::new()), |temporal| temporal.workers(&self.queues))?;
            Roster::of(workers, &self.staging.address)
        };
        let found = find_workers();
        self.sweep().or_log("clear the staging bucket");
        let mut state = self.state.lock();
        state.trouble = found.as_ref().err().cloned();
        state.roster = Some((found?, Instant::now()));
        Ok(())
    }

    /// Removes what a killed coordinator or an outage left in the bucket, and ends its workflows.
    fn sweep(&self) -> Result<()> {
        let uncleared = self.state.lock().uncleared;
        if uncleared == 0 || self.lock.get().is_none() {
            return Ok(());
        }
        for id in self.staging.ids(&self.library_uuid)? {
            if !self.state.lock().under_way.contains(&id) {
                self.staging.remove(&id)?;
                self.temporal.get().inspect(|temporal| temporal.terminate(&id));
            }
        }
        let mut state = self.state.lock();
        state.uncleared -= uncleared;
        self.remove_note_if_clear(&state);
        Ok(())
    }
}

impl State {
    fn workers(&self) -> Option<&Roster> {
        let is_recent = |seen: &Instant| self.trouble.is_none() || seen.elapsed() < PATIENCE;
        self.roster.as_ref().filter(|(_, seen)| is_recent(seen)).map(|(roster, _)| roster)
    }
}

fn taken() -> Error {
    let message = "Another command of this library is using the workers.";
    Error::new(ErrorCode::NoWorker, message, "They come to this one when that has ended.")
}

fn given_up(id: &str) -> Error {
    let remedy = "Check that they reach the same staging bucket, and see their logs.";
    Error::new(ErrorCode::NoWorker, format!("The workers gave up on the workflow {id}."), remedy)
}

fn done_here(cause: Error) -> Error {
    Error { code: ErrorCode::NoWorker, ..cause.context("This machine does the work itself.") }
}

fn keep_looking(coordinator: &Weak<Coordinator>) {
    thread::sleep(LOOK_EVERY);
    while let Some(coordinator) = coordinator.upgrade() {
        // The coordinator keeps the failure, for whoever has work.
        let _ = coordinator.look();
        drop(coordinator);
        thread::sleep(LOOK_EVERY);
    }
}
