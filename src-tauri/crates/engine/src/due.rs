//! When a connector's next full pass is due. It goes by the wall clock, which also runs while the
//! computer sleeps.

use std::str::FromStr;

use croner::Cron;
use headwater_document::{Error, Result};
use jiff::tz::TimeZone;

use crate::{
    api::{Schedule, Time},
    store::connectors::Cadence,
};

const SECOND: i64 = 1000;
const HOUR: i64 = 3600 * SECOND;
const DAY: i64 = 24 * HOUR;
/// A watcher can miss a change, so a watched folder still gets a full pass this often.
const WATCHED_PASS: i64 = HOUR;
const FIRST_RETRY: i64 = 30 * SECOND;
const LONGEST_RETRY: i64 = HOUR;

/// Of a length of time such as `15m`.
pub(crate) fn milliseconds(text: &str) -> Option<i64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let unit =
        [("s", SECOND), ("m", 60 * SECOND), ("h", HOUR), ("d", DAY)].into_iter().find(|(name, _)| *name == unit)?.1;
    number.parse::<i64>().ok()?.checked_mul(unit)
}

fn interval(text: &str) -> Option<i64> {
    milliseconds(text).filter(|length| (SECOND..=366 * DAY).contains(length))
}

pub(crate) fn checked_interval(text: &str) -> Result<String> {
    interval(text).map(|_| text.to_owned()).ok_or_else(|| {
        let message = format!("“{text}” is not an interval between a second and a year.");
        Error::invalid(message, "Write a whole number and one of s, m, h or d, such as 15m.")
    })
}

pub(crate) fn checked_cron(text: &str) -> Result<String> {
    upcoming_times(text).map(|_| text.to_owned())
}

/// The next three times of a cron expression.
pub fn upcoming_times(cron: &str) -> Result<Vec<Time>> {
    let invalid = |cause: &str| {
        let message = format!("“{cron}” is not a schedule that can run: {cause}.");
        let remedy = "Give the minute, hour, day, month and weekday, such as “30 7 * * 1-5” for 7:30 on weekdays.";
        Error::invalid(message, remedy)
    };
    Cron::from_str(cron).map_err(|_| invalid("a field is missing, out of range or not understood"))?;
    let next = |after: &Time| occurrence(cron, *after, &TimeZone::system());
    let times: Vec<Time> = std::iter::successors(next(&Time::now()), next).take(3).collect();
    if times.is_empty() { Err(invalid("that date never comes")) } else { Ok(times) }
}

fn occurrence(cron: &str, after: Time, zone: &TimeZone) -> Option<Time> {
    // The library carries a fraction of a second over into its answer.
    let after = Time(after.0 - after.0 % SECOND).timestamp().to_zoned_datetime(zone.clone());
    Some(Time(Cron::from_str(cron).ok()?.find_next_occurrence(&after, false).ok()?.timestamp().as_millisecond()))
}

/// `None` when nothing will start one. It may lie in the past.
pub(crate) fn next_run(schedule: &Schedule, added_at: Time, cadence: Cadence) -> Option<Time> {
    due(schedule, added_at, cadence, Time::now(), &TimeZone::system())
}

fn due(schedule: &Schedule, added_at: Time, cadence: Cadence, now: Time, zone: &TimeZone) -> Option<Time> {
    if !schedule.is_automatic() || schedule.paused || cadence.halted {
        return None;
    }
    // After the clock was set back, the last pass says nothing.
    if cadence.passed_at.is_some_and(|last| last.0 > now.0 + 60 * SECOND) {
        return Some(now);
    }
    let every = schedule.every.as_deref().and_then(interval);
    let regular = match (&schedule.cron, cadence.passed_at) {
        (Some(cron), last) => occurrence(cron, last.unwrap_or(added_at), zone)?,
        (None, Some(last)) => Time(last.0 + every.unwrap_or(WATCHED_PASS)),
        (None, None) => added_at,
    };
    let Some(last) = cadence.passed_at.filter(|_| cadence.failures > 0) else { return Some(regular) };
    let first = every.map_or(FIRST_RETRY, |every| (2 * every).min(FIRST_RETRY));
    Some(Time(last.0 + (first << (cadence.failures - 1).min(12)).min(LONGEST_RETRY)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> Time {
        Time(format!("2026-{text}:00Z").parse::<jiff::Timestamp>().unwrap().as_millisecond())
    }

    fn next(schedule: &Schedule, last: &str, failures: u32) -> Option<Time> {
        let cadence = Cadence { passed_at: Some(Time(at(last).0 + 250)), failures, halted: false };
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        due(schedule, at("01-01T00:00"), cadence, at("11-01T00:00"), &berlin).map(|time| Time(time.0 / SECOND * SECOND))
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
