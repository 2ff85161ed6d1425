//! Works out when a connector's next full pass is due. It goes by the wall clock, which also runs while the computer
//! sleeps.

use jiff::tz::TimeZone;

use crate::{
    api::{HOUR, SECOND, Schedule, Time, interval, occurrence},
    store::connectors::PassHistory,
};

/// A watcher can miss a change, so a watched folder still gets a full pass this often.
const WATCHED_PASS: i64 = HOUR;
const FIRST_RETRY: i64 = 30 * SECOND;
const LONGEST_RETRY: i64 = HOUR;

/// Returns `None` if nothing will start a run. The time may lie in the past.
pub(crate) fn next_run(schedule: &Schedule, added_at: Time, history: PassHistory) -> Option<Time> {
    due(schedule, added_at, history, Time::now(), &TimeZone::system())
}

fn due(schedule: &Schedule, added_at: Time, history: PassHistory, now: Time, zone: &TimeZone) -> Option<Time> {
    if !schedule.is_automatic() || schedule.paused || history.halted {
        return None;
    }
    // After the clock was set back, the last pass says nothing.
    if history.passed_at.is_some_and(|last| last.0 > now.0 + 60 * SECOND) {
        return Some(now);
    }
    let every = schedule.every.as_deref().and_then(interval);
    let regular = match (&schedule.cron, history.passed_at) {
        (Some(cron), last) => occurrence(cron, last.unwrap_or(added_at), zone)?,
        (None, Some(last)) => Time(last.0 + every.unwrap_or(WATCHED_PASS)),
        (None, None) => added_at,
    };
    let Some(last) = history.passed_at.filter(|_| history.failures > 0) else { return Some(regular) };
    let first = every.map_or(FIRST_RETRY, |every| (2 * every).min(FIRST_RETRY));
    Some(Time(last.0 + (first << (history.failures - 1).min(12)).min(LONGEST_RETRY)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{checked_cron, checked_interval};

    fn at(text: &str) -> Time {
        Time(format!("2026-{text}:00Z").parse::<jiff::Timestamp>().unwrap().as_millisecond())
    }

    fn next(schedule: &Schedule, last: &str, failures: u32) -> Option<Time> {
        let history = PassHistory { passed_at: Some(Time(at(last).0 + 250)), failures, halted: false };
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        due(schedule, at("01-01T00:00"), history, at("11-01T00:00"), &berlin).map(|time| Time(time.0 / SECOND * SECOND))
    }

    fn every(text: &str) -> Schedule {
        Schedule { every: Some(text.into()), ..Schedule::default() }
    }

    #[test]
    fn an_interval_counts_from_the_end_of_the_last_pass() {
        assert_eq!(next(&every("15m"), "03-02T10:00", 0), Some(at("03-02T10:15")));
        assert_eq!(next(&Schedule { watch: true, ..Schedule::default() }, "03-02T10:00", 0), Some(at("03-02T11:00")));
        assert_eq!(next(&Schedule { paused: true, ..every("15m") }, "03-02T10:00", 0), None);
        assert_eq!(next(&Schedule::default(), "03-02T10:00", 0), None);
    }

    #[test]
    fn set_times_are_local_and_happen_once_on_the_days_that_clocks_change() {
        let daily = Schedule { cron: Some("30 2 * * *".into()), ..Schedule::default() };
        assert_eq!(next(&daily, "03-02T01:30", 0), Some(at("03-03T01:30")));
        assert_eq!(next(&daily, "03-28T01:30", 0), Some(at("03-29T01:00")));
        assert_eq!(next(&daily, "10-25T00:30", 0), Some(at("10-26T01:30")));
    }

    #[test]
    fn failures_back_off_up_to_an_hour() {
        let waits = [2, 3, 4, 40].map(|failures| next(&every("1m"), "03-02T10:00", failures).unwrap());
        assert_eq!(waits, ["03-02T10:01", "03-02T10:02", "03-02T10:04", "03-02T11:00"].map(at));
    }

    #[test]
    fn a_clock_that_was_set_back_does_not_put_the_next_pass_off() {
        assert_eq!(next(&every("1h"), "12-24T10:00", 0), Some(at("11-01T00:00")));
    }

    #[test]
    fn what_could_never_run_is_refused() {
        assert!(
            ["15", "0s", "1.5h", "-1m", "m", "99999999999999999d", "2w"]
                .iter()
                .all(|text| checked_interval(text).is_err())
        );
        assert!(["", "daily", "61 * * * *", "0 0 30 2 *"].iter().all(|text| checked_cron(text).is_err()));
    }
}
