//! Holds the schedulers of all connectors, which have a thread only while they have something to do.
//!
//! Those that are due wait in a queue. While it is not empty, each tick starts another thread to work it off. So a long
//! run, or a drive that hangs, keeps one thread and holds up no other connector.

use std::collections::VecDeque;

use parking_lot::Mutex;

use super::scheduler::Scheduler;

#[derive(Default)]
pub(super) struct Pool<'a> {
    resting: Mutex<Vec<Scheduler<'a>>>,
    due: Mutex<VecDeque<Scheduler<'a>>>,
}

impl<'a> Pool<'a> {
    pub(super) fn add(&self, scheduler: Scheduler<'a>) {
        self.resting.lock().push(scheduler);
    }

    /// Queues all schedulers, or else those that have heard of changes. Returns whether any waits for a thread.
    pub(super) fn queue(&self, all: bool) -> bool {
        let (mut resting, mut due) = (self.resting.lock(), self.due.lock());
        due.extend(resting.extract_if(.., |scheduler| all || scheduler.is_stirring()));
        !due.is_empty()
    }

    /// Works until the queue is empty. A scheduler that was stopped is dropped.
    pub(super) fn work(&self) {
        let next = || self.due.lock().pop_front();
        while let Some(mut scheduler) = next() {
            if scheduler.step() {
                self.add(scheduler);
            }
        }
    }
}
