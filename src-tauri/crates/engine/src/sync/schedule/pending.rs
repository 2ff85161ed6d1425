//! The paths that have stirred, and when each is ready to be looked at. It does no I/O itself.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

/// How long a path must be left alone.
const QUIET: Duration = Duration::from_millis(300);
/// The same, for one that has been written in several goes.
const QUIET_AFTER_STREAM: Duration = Duration::from_millis(1500);
/// An editor that saves by rename takes the file away for a moment.
const VANISHED_GRACE: Duration = Duration::from_millis(1500);
/// For a file that looks unfinished. Some programs keep a saved file open, and some files are just broken.
const HALF_WRITTEN_GRACE: Duration = Duration::from_secs(5);
/// A file that never rests is read anyway.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// With more, a full pass is quicker.
const MOST_PATHS: usize = 10_000;

#[derive(Clone, Copy)]
struct ChangedKeys {
    first: Instant,
    last: Instant,
    /// At the last look.
    was_away: bool,
}

#[derive(Default)]
pub(super) struct Pending {
    paths: BTreeMap<String, ChangedKeys>,
    /// Some paths were not recorded.
    pub(super) overflowed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// The library does not have it, and a listing would not show it.
    Nothing,
    New,
    Changed,
    HalfWritten,
    Vanished,
}

impl ChangedKeys {
    fn is_quiet(self, now: Instant) -> bool {
        now - self.last >= if self.last - self.first > QUIET { QUIET_AFTER_STREAM } else { QUIET }
    }
}

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn stir(&mut self, keys: Vec<String>, now: Instant) {
        self.add(keys.into_iter().map(|key| (key, ChangedKeys { first: now, last: now, was_away: false })));
    }

    /// Takes over what the watcher's thread has gathered.
    pub(super) fn absorb(&mut self, other: Self) {
        self.overflowed |= other.overflowed;
        self.add(other.paths.into_iter());
    }

    fn add(&mut self, paths: impl Iterator<Item = (String, ChangedKeys)>) {
        for (key, changed) in paths {
            self.paths.entry(key).or_insert(changed).last = changed.last;
        }
        if self.paths.len() > MOST_PATHS {
            *self = Self { paths: BTreeMap::new(), overflowed: true };
        }
    }

    /// Takes out the keys to sync now.
    pub(super) fn take_ready(&mut self, now: Instant, look: impl Fn(&str) -> Look) -> Vec<String> {
        let is_overdue = |changed: &ChangedKeys| now - changed.first >= LONGEST_WAIT;
        if !self.paths.values().any(|changed| changed.is_quiet(now) || is_overdue(changed)) {
            return Vec::new();
        }
        let looks: Vec<Look> = self.paths.keys().map(|key| look(key)).collect();
        for (changed, &look) in self.paths.values_mut().zip(&looks) {
            // It can be seen to be back before the events of its writing have arrived.
            if std::mem::replace(&mut changed.was_away, look == Look::Vanished) && look != Look::Vanished {
                *changed = ChangedKeys { first: now, last: now, was_away: false };
            }
        }
        let has_waited = |changed: &ChangedKeys, look: Look| match look {
            Look::Vanished => now - changed.last >= VANISHED_GRACE,
            Look::HalfWritten => now - changed.last >= HALF_WRITTEN_GRACE,
            _ => changed.is_quiet(now),
        };
        // A new path may be where one that is still awaited has moved to, which shows only if they go together.
        let awaits_one = self
            .paths
            .values()
            .zip(&looks)
            .any(|(changed, &look)| look == Look::Vanished && !has_waited(changed, look));
        let mut ready: BTreeMap<String, bool> = BTreeMap::new();
        // From the back, so that a folder comes after all that is in it.
        for ((key, changed), &look) in self.paths.iter().zip(&looks).rev() {
            let mut inside = ready.range(format!("{key}/")..format!("{key}0"));
            let is_settled =
                has_waited(changed, look) && !(look == Look::New && awaits_one) && inside.all(|(_, &ready)| ready);
            ready.insert(key.clone(), is_settled || is_overdue(changed));
        }
        self.paths.retain(|key, _| !ready[key]);
        ready
            .into_iter()
            .zip(looks)
            .filter(|&((_, is_ready), look)| is_ready && look != Look::Nothing)
            .map(|((key, _), _)| key)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each event is a time in milliseconds and a key, whose ending says how it looks.
    fn batches(events: &[(u64, &str)]) -> Vec<(u64, String)> {
        let look = |key: &str| match key.rsplit('.').next().unwrap() {
            "new" => Look::New,
            "gone" => Look::Vanished,
            "half" => Look::HalfWritten,
            "tmp" => Look::Nothing,
            _ => Look::Changed,
        };
        let (start, mut pending) = (Instant::now(), Pending::default());
        let step = |ms: u64| {
            let now = start + Duration::from_millis(ms);
            pending.stir(events.iter().filter(|(at, _)| *at == ms).map(|(_, key)| key.to_string()).collect(), now);
            Some((ms, pending.take_ready(now, look).join(" "))).filter(|(_, keys)| !keys.is_empty())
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
    fn bounded_when_more_paths_stir_than_are_worth_recording() {
        let mut pending = Pending::default();
        pending.stir((0..=MOST_PATHS).map(|n| n.to_string()).collect(), Instant::now());
        assert!(pending.overflowed && pending.is_empty());
    }
}
