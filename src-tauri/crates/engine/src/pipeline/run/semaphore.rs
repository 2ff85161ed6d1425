//! Lets work through while its total weight stays under a limit.

use parking_lot::{Condvar, Mutex};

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
        let mut used = self.used.lock();
        self.released.wait_while(&mut used, |used| *used >= self.limit);
        *used += weight;
        Permit(self, weight)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        *self.0.used.lock() -= self.1;
        self.0.released.notify_all();
    }
}
