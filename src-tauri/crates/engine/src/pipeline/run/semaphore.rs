//! Lets work through while its total weight stays under a limit.

use std::sync::{Condvar, Mutex, PoisonError};

pub(super) struct Semaphore {
    limit: u64,
    used: Mutex<u64>,
    released: Condvar,
}

pub(super) struct Permit<'a>(&'a Semaphore, u64);

impl Semaphore {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, used: Mutex::new(0), released: Condvar::new() }
    }

    /// The last permit may go past the limit, so that nothing is too heavy ever to get one.
    pub(super) fn acquire(&self, weight: u64) -> Permit<'_> {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        *self.released.wait_while(used, |used| *used >= self.limit).unwrap_or_else(PoisonError::into_inner) += weight;
        Permit(self, weight)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        *self.0.used.lock().unwrap_or_else(PoisonError::into_inner) -= self.1;
        self.0.released.notify_all();
    }
}
