//! The parent's side: a pool of long-lived workers, so that a file which crashes its parser, hangs
//! it or eats memory costs that one document.

mod members;

use std::{
    env, io,
    io::BufReader,
    num::NonZero,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use headwater_document::{
    CancellationToken, Cause, Code, Content, Diagnostic, Error, ErrorCode, Remedy, Result, limits::MIB, wording,
};
use headwater_formats::Visitor;
use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::{
    Executor, crashed, stderr,
    wire::{self, Job, Reply},
};

const POLL: Duration = Duration::from_millis(50);
/// How long a cancellation waits for the current file.
const STOP_GRACE: Duration = Duration::from_secs(2);
/// A worker left larger than this is replaced, so that the next file has its whole cap.
const RETIRE_BYTES: u64 = 256 * MIB;

/// How many files one run works on at once.
pub fn parallelism() -> usize {
    thread::available_parallelism().map_or(2, NonZero::get).clamp(2, 8)
}

pub struct WorkerPool {
    /// How many cores it keeps busy.
    cores: usize,
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Worker>,
    busy: usize,
    /// OCR has slots of its own, so that no typed document waits for it.
    recognising: usize,
}

enum Outcome {
    Replied(Box<Reply>),
    Died,
    TimedOut,
    Stopped,
}

impl Executor for WorkerPool {
    fn execute(
        &self,
        job: &Job,
        bytes: &[u8],
        deadline: Duration,
        stop: &CancellationToken,
    ) -> Result<Option<Content>> {
        let Some(_lease) = self.lease(stop) else { return Ok(None) };
        self.with_worker(job, deadline, |worker| worker.exchange(job, bytes, deadline, stop))
    }

    /// It takes no lease, since it mostly waits for its members' conversions, which need one.
    fn unpack(
        &self,
        job: &Job,
        bytes: &[u8],
        deadline: Duration,
        stop: &CancellationToken,
        each: Visitor<'_>,
    ) -> Result<Option<Content>> {
        self.with_worker(job, deadline, |worker| worker.unpack(job, bytes, deadline, stop, each))
    }

    fn reserve(&self, stop: &CancellationToken) -> Option<Box<dyn Send + '_>> {
        let mut state = self.wait_until(stop, |state| state.recognising < self.cores)?;
        state.recognising += 1;
        Some(Box::new(OcrSlot(self)))
    }

    fn release_idle(&self) {
        let idle = std::mem::take(&mut self.state.lock().idle);
        drop(idle);
    }
}

impl Default for WorkerPool {
    fn default() -> Self {
        Self::with_cores(parallelism())
    }
}

impl WorkerPool {
    pub fn with_cores(cores: usize) -> Self {
        Self { cores, state: Mutex::default(), freed: Condvar::new() }
    }

    fn with_worker(
        &self,
        job: &Job,
        deadline: Duration,
        work: impl FnOnce(&mut Worker) -> Outcome,
    ) -> Result<Option<Content>> {
        let mut worker = self.idle_worker().map_or_else(Worker::start, Ok)?;
        let why = match work(&mut worker) {
            Outcome::Replied(reply) => {
                if reply.resident_bytes < RETIRE_BYTES.min(job.memory_bytes / 2) {
                    self.state.lock().idle.push(worker);
                }
                return Ok(Some(reply.content));
            }
            Outcome::Stopped => return Ok(None),
            Outcome::TimedOut => too_slow(deadline),
            Outcome::Died if worker.end() == Some(wire::OUT_OF_MEMORY) => out_of_memory(job.memory_bytes),
            Outcome::Died => crashed(),
        };
        tracing::warn!(parser = job.format, cause = why.message, "a conversion worker failed");
        Ok(Some(Content::failed(why)))
    }

    /// Waits for a free slot. There are twice as many as one run uses, so that one connector's huge files do not hold
    /// up another's.
    fn lease(&self, stop: &CancellationToken) -> Option<Lease<'_>> {
        let most = 2 * self.cores;
        self.wait_until(stop, |state| state.busy < most)?.busy += 1;
        Some(Lease(self))
    }

    fn wait_until(&self, stop: &CancellationToken, is_free: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let mut state = self.state.lock();
        while !is_free(&state) {
            self.freed.wait_for(&mut state, POLL);
            if stop.is_cancelled() {
                return None;
            }
        }
        Some(state)
    }

    /// Skips workers that were killed while idle, so that the next file is not blamed for that.
    fn idle_worker(&self) -> Option<Worker> {
        let mut state = self.state.lock();
        state.idle.retain_mut(|worker| matches!(worker.child.try_wait(), Ok(None)));
        state.idle.pop()
    }
}

/// The right to keep one process busy.
struct Lease<'a>(&'a WorkerPool);

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.0.state.lock().busy -= 1;
        self.0.freed.notify_all();
    }
}

struct OcrSlot<'a>(&'a WorkerPool);

impl Drop for OcrSlot<'_> {
    fn drop(&mut self) {
        self.0.state.lock().recognising -= 1;
        self.0.freed.notify_all();
    }
}

struct Worker {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Worker {
    fn start() -> Result<Self> {
        Self::spawn().map_err(|cause| {
            Error::new(
                ErrorCode::Io,
                format!("A conversion process could not be started: {cause}."),
                "Start Headwater again, which is also needed after it was updated or moved.",
            )
        })
    }

    fn spawn() -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(wire::WORKER_FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("RUST_BACKTRACE", "0");
        // The worker gets its own process group, so that Ctrl-C reaches only the parent, which stops in good order.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const BELOW_NORMAL_PRIORITY: u32 = 0x4000;
            const NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, BELOW_NORMAL_PRIORITY | NO_WINDOW);
        }
        let mut child = command.spawn()?;
        if let Some(errors) = child.stderr.take() {
            thread::Builder::new().spawn(move || stderr::log(errors))?;
        }
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, input, output: BufReader::with_capacity(1 << 16, output) })
    }

    /// The pipes are served on another thread, since a hung worker can block either of them.
    fn exchange(&mut self, job: &Job, bytes: &[u8], deadline: Duration, stop: &CancellationToken) -> Outcome {
        let Self { child, input, output } = self;
        let (send, replies) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(move || {
                send.send(wire::write_job(input, job, bytes).and_then(|()| wire::read_reply(output))).is_ok()
            });
            let (began, mut stopped_at) = (Instant::now(), None);
            let outcome = loop {
                match replies.recv_timeout(POLL) {
                    Ok(Ok(reply)) => return Outcome::Replied(Box::new(reply)),
                    Ok(Err(_)) | Err(mpsc::RecvTimeoutError::Disconnected) => return Outcome::Died,
                    Err(_) if began.elapsed() > deadline => break Outcome::TimedOut,
                    Err(_)
                        if stop.is_cancelled()
                            && stopped_at.get_or_insert_with(Instant::now).elapsed() > STOP_GRACE =>
                    {
                        break Outcome::Stopped;
                    }
                    Err(_) => {}
                }
            };
            // Killing fails only if the worker has ended already.
            let _ = child.kill();
            outcome
        })
    }

    /// Kills the worker, and returns its exit status if it had already exited.
    fn end(&mut self) -> Option<i32> {
        // Killing fails only if the worker has ended already.
        let _ = self.child.kill();
        self.child.wait().ok()?.code()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

pub(super) fn too_slow(deadline: Duration) -> Diagnostic {
    Diagnostic::new(
        Code::ConverterFailed,
        format!("The converter was stopped after {} on this file.", wording::count(deadline.as_secs(), "second")),
        Remedy::by("Split the file, or allow more time", "--max-convert-seconds"),
    )
    .because(Cause::TimeLimit)
}

fn out_of_memory(cap: u64) -> Diagnostic {
    Diagnostic::new(
        Code::ConverterFailed,
        format!("The converter needed more than {} of memory for this file.", wording::size(cap)),
        Remedy::by("Split the file, or allow more memory", "--max-convert-memory-mib"),
    )
    .because(Cause::MemoryLimit)
}
