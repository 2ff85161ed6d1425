//! Limits how many automatic runs go on at once, since each takes memory, threads and file handles.
//!
//! Most runs end within a second, and those go a few at a time. A longer one lets the next begin beside it, so that a
//! large folder or a drive that hangs holds up no other.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use headwater_convert::parallelism;
use headwater_document::CancellationToken;
use parking_lot::{Condvar, Mutex};

use super::TICK;

const SHORT_RUN: Duration = Duration::from_secs(1);
const MOST_PASSES: usize = 24;
/// A watcher's run of a few paths can begin even while all passes are long ones.
const MOST_RUNS: usize = 32;

#[derive(Default)]
pub(super) struct Turns {
    /// When each run began.
    running: Mutex<Vec<Instant>>,
    ended: Condvar,
    waiting: AtomicUsize,
}

pub(super) struct Turn<'a> {
    turns: &'a Turns,
    began: Instant,
}

impl Turns {
    /// Returns `None` if cancelled.
    pub(super) fn wait(&self, is_pass: bool, stop: &CancellationToken) -> Option<Turn<'_>> {
        let is_full = |running: &[Instant]| {
            running.len() >= if is_pass { MOST_PASSES } else { MOST_RUNS }
                || running.iter().filter(|began| began.elapsed() < SHORT_RUN).count() >= 2 * parallelism()
        };
        let mut running = self.running.lock();
        self.waiting.fetch_add(1, Ordering::Relaxed);
        while is_full(&running) && !stop.is_cancelled() {
            self.ended.wait_for(&mut running, TICK);
        }
        self.waiting.fetch_sub(1, Ordering::Relaxed);
        let turn = (!stop.is_cancelled()).then(|| Turn { turns: self, began: Instant::now() })?;
        running.push(turn.began);
        Some(turn)
    }

    /// Whether a pass waits that can begin only when another ends.
    pub(super) fn are_all_taken(&self) -> bool {
        self.running.lock().len() >= MOST_PASSES && self.waiting.load(Ordering::Relaxed) > 0
    }

    pub(super) fn is_idle(&self) -> bool {
        self.running.lock().is_empty() && self.waiting.load(Ordering::Relaxed) == 0
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut running = self.turns.running.lock();
        if let Some(place) = running.iter().position(|began| *began == self.began) {
            running.swap_remove(place);
        }
        self.turns.ended.notify_one();
    }
}
