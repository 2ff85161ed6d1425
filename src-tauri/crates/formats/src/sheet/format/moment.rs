//! Formats serial numbers as the dates, times and durations of ISO 8601.

use calamine::{ExcelDateTime, ExcelDateTimeType};

use super::code::Shape;

pub(crate) const DAY_SECONDS: f64 = 86_400.0;
const DAY_MILLISECONDS: u64 = 86_400_000;
/// The serial number of the last day of the year 9999.
const LAST_DAY: f64 = 2_958_465.0;
/// A time format on more days than this shows the time of a date, not a sum of hours.
const MAX_SUM_DAYS: u64 = 3660;

/// Returns `None` for a number that is not a date.
pub(super) fn show(days: f64, shape: Shape, subseconds: bool, from_1904: bool) -> Option<String> {
    if days.abs() > LAST_DAY {
        return None;
    }
    let milliseconds = milliseconds(days.abs() * DAY_SECONDS, subseconds);
    let (day, time) = (milliseconds / DAY_MILLISECONDS, milliseconds % DAY_MILLISECONDS);
    let is_sum = shape == Shape::Time && (days < 0.0 || (1..=MAX_SUM_DAYS).contains(&day));
    if shape == Shape::Duration || is_sum {
        return Some(format!("{}{}", if days < 0.0 { "-" } else { "" }, duration(milliseconds)));
    }
    if days < 0.0 {
        return None;
    }
    if day == 0 && (shape == Shape::Time || !from_1904) {
        return (shape == Shape::Time || time > 0).then(|| time_of_day(time));
    }
    let (year, month, day, ..) =
        ExcelDateTime::new(day as f64, ExcelDateTimeType::DateTime, from_1904).to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    Some(if time == 0 { date } else { format!("{date} {}", time_of_day(time)) })
}

/// Formats a date that the file spells out, as in `2024-03-01T12:29:59.999`, like the others.
pub(crate) fn iso_date(text: &str, subseconds: bool) -> String {
    let tidied = text.split_once('T').and_then(|(date, time)| {
        let add = |sum: f64, part: &str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
        let parts: Vec<&str> = time.trim_end_matches('Z').split(':').chain(["0"]).take(3).collect();
        let last = DAY_MILLISECONDS - if subseconds { 1 } else { 1000 };
        let time = milliseconds(parts.into_iter().try_fold(0.0, add)?, subseconds).min(last);
        Some(if time == 0 { date.to_owned() } else { format!("{date} {}", time_of_day(time)) })
    });
    tidied.unwrap_or_else(|| text.to_owned())
}

fn milliseconds(seconds: f64, subseconds: bool) -> u64 {
    (if subseconds { (seconds * 1000.0).round() } else { seconds.round() * 1000.0 }) as u64
}

fn time_of_day(milliseconds: u64) -> String {
    let (seconds, rest) = (milliseconds / 1000, milliseconds % 1000);
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if rest == 0 { time } else { format!("{time}.{rest:03}") }
}

fn duration(milliseconds: u64) -> String {
    let minutes = milliseconds / 60_000;
    let parts =
        [((minutes / 60) as f64, 'H'), ((minutes % 60) as f64, 'M'), ((milliseconds % 60_000) as f64 / 1e3, 'S')];
    let parts: String = parts.iter().filter(|part| part.0 > 0.0).map(|(size, unit)| format!("{size}{unit}")).collect();
    format!("PT{}", if parts.is_empty() { "0S" } else { &parts })
}
