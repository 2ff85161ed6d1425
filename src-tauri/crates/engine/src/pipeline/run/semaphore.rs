//! Lets work through while its total weight stays under a limit.

use parking_lot::{Condvar, Mutex};

#[derive(Default)]
pub(super) struct Semaphore {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    limit: u64,
    used: u64,
}

pub(super) struct Permit<'a>(&'a Semaphore, u64);

impl Semaphore {
    pub(super) fn set_limit(&self, limit: u64) {
        if std::mem::replace(&mut self.state.lock().limit, limit) < limit {
            self.changed.notify_all();
        }
    }

    /// The last permit may go past the limit, so that nothing is too heavy ever to get one.
    pub(super) fn acquire(&self, weight: u64) -> Permit<'_> {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| state.used > 0 && state.used >= state.limit);
        state.used += weight;
        Permit(self, weight)
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.state.lock().used -= self.1;
        self.0.changed.notify_all();
    }
}
