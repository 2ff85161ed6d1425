//! Has threads prepare the tasks, while the calling thread commits what they give.

use std::thread::{self, ScopedJoinHandle};

use headwater_convert::parallelism;
use headwater_document::{Error, Result};

use super::{
    BATCH_BYTES, Observer, Run, TICK, commit,
    moves::Vanished,
    prepare::{self, Finding, Output, Task},
    queue::{Producer, Queue},
    tasks::Tasks,
};
use crate::api::{OnError, Phase};

const QUEUE_BYTES: usize = 24 << 20;
/// The limit on the total size of the files that are being fetched or wait for a converter.
const RAW_BYTES: u64 = 128 << 20;
/// The limit grows by this for each conversion that another machine can take, since its file is held meanwhile.
const RAW_BYTES_PER_REMOTE_SLOT: u64 = 4 << 20;

impl Run<'_> {
    /// Returns whether every task was done.
    pub(super) fn work(&self, tasks: Vec<Task>, vanished: &mut Vanished, observer: Observer<'_>) -> Result<bool> {
        let (count, queue) = (tasks.len(), Queue::new(QUEUE_BYTES));
        let tasks = &Tasks::new(tasks, self.fails_fast());
        let is_done = thread::scope(|scope| {
            let (mut preparers, consumer) = (Vec::new(), queue.consumer());
            // Other machines may join while the run goes on.
            let mut widen = || {
                for producer in queue.producers(self.fit_to_executor().min(count).saturating_sub(preparers.len())) {
                    let number = preparers.len();
                    preparers.push(scope.spawn(move || self.prepare_each(tasks, number, &producer)));
                }
            };
            widen();
            while let Some(batch) = consumer.take(BATCH_BYTES, TICK) {
                tracing::debug!(documents = batch.len(), "committing");
                commit::commit(self, batch, vanished).inspect_err(|_| self.stop.cancel())?;
                self.report_progress(observer)?;
                widen();
            }
            let join = |preparer: ScopedJoinHandle<'_, _>| {
                preparer.join().map_err(|_| Error::internal("a thread panicked"))?
            };
            preparers.into_iter().map(join).collect::<Result<Vec<bool>>>()
        })?;
        Ok(!is_done.contains(&false) && !self.stop.is_cancelled())
    }

    /// Sets the limits to what the executor can take now. Returns the number of threads that keeps it busy.
    fn fit_to_executor(&self) -> usize {
        let remote = self.pipeline.executor.remote_slots();
        self.converters.set_limit((parallelism() + remote) as u64);
        self.raw_bytes.set_limit(RAW_BYTES + remote as u64 * RAW_BYTES_PER_REMOTE_SLOT);
        // One at a time makes “the first failure” the same on every run.
        if self.fails_fast() { 1 } else { (parallelism() + remote).max(self.origin.width()) }
    }

    fn prepare_each(&self, tasks: &Tasks, thread: usize, producer: &Producer<'_, Output>) -> Result<bool> {
        let emit = |output: Output| {
            if self.fails_fast() && self.fails_on(&output) {
                self.stop.cancel();
            }
            producer.push(output.weight(), output);
        };
        while let Some(task) = tasks.next(thread) {
            if self.stop.is_cancelled()
                || !prepare::prepare(self, task, None, &emit).inspect_err(|_| self.stop.cancel())?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fails_fast(&self) -> bool {
        self.record.connector.options.on_error == OnError::Fail
    }

    /// A stream replays its batch, and would never get past a failure that always stops it.
    fn fails_on(&self, output: &Output) -> bool {
        let Output::Item(prepared) = output else { return false };
        let is_replay = self.record.connector.has_stream() && matches!(prepared.finding, Finding::Same(..));
        prepared.phase() == Phase::Failed && !is_replay
    }
}
