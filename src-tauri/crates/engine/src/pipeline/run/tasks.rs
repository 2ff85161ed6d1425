//! Orders the work of the threads. One starts on the large files, so that the run does not end with one core on them,
//! and the others on the small ones, so that those never wait.

use std::collections::VecDeque;

use parking_lot::Mutex;

use super::{plan::Step, prepare::Task};

const LARGE_BYTES: u64 = 1 << 20;

pub(super) struct Tasks(Mutex<(VecDeque<Task>, VecDeque<Task>)>);

impl Tasks {
    pub(super) fn new(mut tasks: Vec<Task>, keep_order: bool) -> Self {
        // A file that is only converted anew waits behind all real changes, whatever its size.
        let is_large =
            |task: &mut Task| !keep_order && task.item.bytes >= LARGE_BYTES && !matches!(task.step, Step::Redo);
        let large = tasks.extract_if(.., is_large).collect();
        Self(Mutex::new((tasks.into(), large)))
    }

    pub(super) fn next(&self, thread: usize) -> Option<Task> {
        let (small, large) = &mut *self.0.lock();
        let only_redoing_is_left = small.front().is_none_or(|task| matches!(task.step, Step::Redo));
        if thread == 0 || only_redoing_is_left {
            large.pop_front().or_else(|| small.pop_front())
        } else {
            small.pop_front()
        }
    }
}
