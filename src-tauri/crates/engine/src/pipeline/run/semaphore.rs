//! Lets work through while its total weight stays under a limit.

use std::sync::{Condvar, Mutex, PoisonError};

pub(super) struct Semaphore {
    limit: u64,
    inside: Mutex<u64>,
    left: Condvar,
}

pub(super) struct Permit<'a>(&'a Semaphore, u64);

impl Semaphore {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, inside: Mutex::new(0), left: Condvar::new() }
    }

    /// The last one in may go past the limit, so that nothing is too heavy ever to enter.
    pub(super) fn acquire(&self, weight: u64) -> Permit<'_> {
        let inside = self.inside.lock().unwrap_or_else(PoisonError::into_inner);
        *self.left.wait_while(inside, |inside| *inside >= self.limit).unwrap_or_else(PoisonError::into_inner) += weight;
        Permit(self, weight)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        *self.0.inside.lock().unwrap_or_else(PoisonError::into_inner) -= self.1;
        self.0.left.notify_all();
    }
}
