//! Limits how many automatic runs go on at once, since each takes memory, threads and file handles.

use std::time::{Duration, Instant};

use headwater_convert::parallelism;
use parking_lot::Mutex;

const SHORT_RUN: Duration = Duration::from_secs(1);
const MOST_PASSES: usize = 24;
/// A watcher's run of a few paths can begin even while all passes are long ones.
const MOST_RUNS: usize = 32;

#[derive(Default)]
pub(super) struct Turns(Mutex<State>);

#[derive(Default)]
struct State {
    /// When each run began.
    running: Vec<Instant>,
    /// A run was refused, and none has ended since.
    is_wanted: bool,
}

pub(super) struct Turn<'a> {
    turns: &'a Turns,
    began: Instant,
}

impl Turns {
    pub(super) fn take(&self, is_pass: bool) -> Option<Turn<'_>> {
        let (mut state, began) = (self.0.lock(), Instant::now());
        if state.running.len() >= if is_pass { MOST_PASSES } else { MOST_RUNS } {
            state.is_wanted = true;
            return None;
        }
        state.running.push(began);
        Some(Turn { turns: self, began })
    }

    /// Most runs end within a second, and those go a few at a time. A longer one lets the next begin beside it.
    pub(super) fn are_cores_busy(&self) -> bool {
        self.0.lock().running.iter().filter(|began| began.elapsed() < SHORT_RUN).count() >= 2 * parallelism()
    }

    pub(super) fn is_one_wanted(&self) -> bool {
        self.0.lock().is_wanted
    }

    pub(super) fn are_all_free(&self) -> bool {
        self.0.lock().running.is_empty()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = self.turns.0.lock();
        if let Some(place) = state.running.iter().position(|began| *began == self.began) {
            state.running.swap_remove(place);
        }
        state.is_wanted = false;
    }
}
