//! Debounces changed paths: tracks when each is ready to be synced. It does no I/O itself.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

/// How long a path must go without events.
const QUIET: Duration = Duration::from_millis(300);
/// The longer wait for a path that has been written in several bursts.
const QUIET_AFTER_STREAM: Duration = Duration::from_millis(1500);
/// An editor that saves by rename takes the file away for a moment.
const VANISHED_GRACE: Duration = Duration::from_millis(1500);
/// The wait for a file that looks unfinished. Some programs keep a saved file open, and some files are just broken.
const HALF_WRITTEN_GRACE: Duration = Duration::from_secs(5);
/// A file that never rests is read anyway.
const MAX_WAIT: Duration = Duration::from_secs(60);
/// With more paths than this, a full pass is quicker.
const MAX_PATHS: usize = 10_000;

#[derive(Clone, Copy)]
struct Activity {
    first: Instant,
    last: Instant,
    /// The path was missing at the last check.
    was_away: bool,
}

#[derive(Default)]
pub(super) struct Pending {
    paths: BTreeMap<String, Activity>,
    /// Some paths were not recorded.
    pub(super) overflowed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathState {
    /// The library does not have the path, and a listing would not show it.
    Nothing,
    New,
    Changed,
    HalfWritten,
    Vanished,
}

impl Activity {
    fn is_quiet(self, now: Instant) -> bool {
        now - self.last >= if self.last - self.first > QUIET { QUIET_AFTER_STREAM } else { QUIET }
    }
}

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn record(&mut self, keys: Vec<String>, now: Instant) {
        self.add(keys.into_iter().map(|key| (key, Activity { first: now, last: now, was_away: false })));
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.overflowed |= other.overflowed;
        self.add(other.paths.into_iter());
    }

    fn add(&mut self, paths: impl Iterator<Item = (String, Activity)>) {
        for (key, changed) in paths {
            self.paths.entry(key).or_insert(changed).last = changed.last;
        }
        if self.paths.len() > MAX_PATHS {
            *self = Self { paths: BTreeMap::new(), overflowed: true };
        }
    }

    /// Removes and returns the keys to sync now.
    pub(super) fn take_ready(&mut self, now: Instant, state_of: impl Fn(&str) -> PathState) -> Vec<String> {
        let is_overdue = |changed: &Activity| now - changed.first >= MAX_WAIT;
        if !self.paths.values().any(|changed| changed.is_quiet(now) || is_overdue(changed)) {
            return Vec::new();
        }
        let states: Vec<PathState> = self.paths.keys().map(|key| state_of(key)).collect();
        for (changed, &state) in self.paths.values_mut().zip(&states) {
            // A file can be seen to be back before the events of its writing have arrived.
            if std::mem::replace(&mut changed.was_away, state == PathState::Vanished) && state != PathState::Vanished {
                *changed = Activity { first: now, last: now, was_away: false };
            }
        }
        let has_waited = |changed: &Activity, state: PathState| match state {
            PathState::Vanished => now - changed.last >= VANISHED_GRACE,
            PathState::HalfWritten => now - changed.last >= HALF_WRITTEN_GRACE,
            _ => changed.is_quiet(now),
        };
        // A new path may be where a vanished one has moved to, which shows only if they are synced together.
        let awaits_one = self
            .paths
            .values()
            .zip(&states)
            .any(|(changed, &state)| state == PathState::Vanished && !has_waited(changed, state));
        let mut ready: BTreeMap<String, bool> = BTreeMap::new();
        // Going backwards puts a folder after all that is in it.
        for ((key, changed), &state) in self.paths.iter().zip(&states).rev() {
            let mut inside = ready.range(format!("{key}/")..format!("{key}0"));
            let is_settled = has_waited(changed, state)
                && !(state == PathState::New && awaits_one)
                && inside.all(|(_, &ready)| ready);
            ready.insert(key.clone(), is_settled || is_overdue(changed));
        }
        self.paths.retain(|key, _| !ready[key]);
        ready
            .into_iter()
            .zip(states)
            .filter(|&((_, is_ready), state)| is_ready && state != PathState::Nothing)
            .map(|((key, _), _)| key)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each event is a time in milliseconds and a key, whose extension gives its state.
    fn batches(events: &[(u64, &str)]) -> Vec<(u64, String)> {
        let state_of = |key: &str| match key.rsplit('.').next().unwrap() {
            "new" => PathState::New,
            "gone" => PathState::Vanished,
            "half" => PathState::HalfWritten,
            "tmp" => PathState::Nothing,
            _ => PathState::Changed,
        };
        let (start, mut pending) = (Instant::now(), Pending::default());
        let step = |ms: u64| {
            let now = start + Duration::from_millis(ms);
            pending.record(events.iter().filter(|(at, _)| *at == ms).map(|(_, key)| key.to_string()).collect(), now);
            Some((ms, pending.take_ready(now, state_of).join(" "))).filter(|(_, keys)| !keys.is_empty())
        };
        (0..70_000).step_by(100).filter_map(step).collect()
    }

    #[test]
    fn a_save_is_taken_as_soon_as_it_rests_and_its_scratch_file_never() {
        assert_eq!(
            batches(&[(0, "a.tmp"), (0, "a"), (100, "a"), (0, "b.new")]),
            [(300, "b.new".into()), (400, "a".into())]
        );
    }

    #[test]
    fn both_ends_of_a_move_go_together_and_hold_up_no_save() {
        assert_eq!(
            batches(&[(0, "b.new"), (100, "a.gone"), (100, "c")]),
            [(400, "c".into()), (1600, "a.gone b.new".into())]
        );
    }

    #[test]
    fn a_file_that_is_still_being_written_is_waited_for_and_so_is_its_folder() {
        assert_eq!(batches(&[(0, "a"), (200, "a"), (400, "a"), (1500, "a")]), [(3000, "a".into())]);
        assert_eq!(batches(&[(0, "d"), (0, "d/a.half"), (3000, "d/a.half")]), [(8000, "d d/a.half".into())]);
    }

    #[test]
    fn a_file_that_never_rests_is_read_after_a_minute() {
        let events: Vec<(u64, &str)> = (0..65_000).step_by(200).map(|ms| (ms, "log")).collect();
        assert_eq!(batches(&events)[0].0, 60_000);
    }

    #[test]
    fn too_many_changed_paths_overflow_instead_of_being_recorded() {
        let mut pending = Pending::default();
        pending.record((0..=MAX_PATHS).map(|n| n.to_string()).collect(), Instant::now());
        assert!(pending.overflowed && pending.is_empty());
    }
}
