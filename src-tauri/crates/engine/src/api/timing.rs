//! Parses durations and cron expressions.

use std::str::FromStr;

use croner::Cron;
use headwater_document::{Error, Result};
use jiff::tz::TimeZone;

use super::Time;

pub(crate) const SECOND: i64 = 1000;
pub(crate) const HOUR: i64 = 3600 * SECOND;
pub(crate) const DAY: i64 = 24 * HOUR;

/// Parses a length of time such as `15m`.
pub(crate) fn milliseconds(text: &str) -> Option<i64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let unit =
        [("s", SECOND), ("m", 60 * SECOND), ("h", HOUR), ("d", DAY)].into_iter().find(|(name, _)| *name == unit)?.1;
    number.parse::<i64>().ok()?.checked_mul(unit)
}

pub(crate) fn interval(text: &str) -> Option<i64> {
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

/// Returns the next three times of a cron expression.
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

pub(crate) fn occurrence(cron: &str, after: Time, zone: &TimeZone) -> Option<Time> {
    // `croner` would carry a fraction of a second over into its answer.
    let after = Time(after.0 - after.0 % SECOND).timestamp().to_zoned_datetime(zone.clone());
    Some(Time(Cron::from_str(cron).ok()?.find_next_occurrence(&after, false).ok()?.timestamp().as_millisecond()))
}
