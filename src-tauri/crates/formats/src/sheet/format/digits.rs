//! Writes a number with a decimal point, no grouping, and the signs and padding of its format.

use super::code::{Place, Section};

/// The digits that a spreadsheet keeps of a number.
const STORED_DIGITS: usize = 15;
/// A fraction of more digits than this came from a calculation, not from a keyboard.
const TYPED_DIGITS: usize = 12;
/// A calculated fraction that ends within this many digits, but for its last ones, has only noise there.
const CLEAN_DIGITS: usize = 9;
/// Rounding to a format's decimals leaves at least this many digits.
const KEPT_DIGITS: usize = 3;
const AMOUNT_DECIMALS: usize = 4;
/// Outside this range a number is written with an exponent.
const PLAIN_RANGE: std::ops::Range<f64> = 1e-9..1e21;

pub(super) fn signed(number: f64, section: &Section) -> String {
    let size = number.abs() * 10f64.powi(section.scale);
    let size = if size.is_finite() { rounded(size, section.rounding) } else { size };
    let digits = if size == 0.0 || PLAIN_RANGE.contains(&size) { padded(size, section) } else { format!("{size:E}") };
    if number >= 0.0 {
        return format!("{}{digits}{}", section.before, section.after).trim().to_owned();
    }
    // Brackets, or a colour alone, are how a format says minus.
    let unsigned = |text: &str| text.replace(['(', ')', '-', '−'], "");
    let sign = if size == 0.0 { "" } else { "-" };
    format!("{sign}{}{digits}{}", unsigned(&section.before).trim_start(), unsigned(&section.after).trim_end())
}

/// A typed number keeps all its digits. Only the endless fraction of a calculation is rounded.
fn rounded(size: f64, rounding: Option<usize>) -> f64 {
    if size.fract() == 0.0 {
        return size;
    }
    let stored = to_digits(size, STORED_DIGITS);
    let typed = to_digits(size, TYPED_DIGITS);
    match rounding {
        _ if stored == typed => stored,
        // An amount in the billions is long without being calculated.
        _ if format!("{stored:.AMOUNT_DECIMALS$}").parse() == Ok(stored) => stored,
        Some(_) if size < PLAIN_RANGE.start => 0.0,
        _ if typed == to_digits(size, CLEAN_DIGITS) => typed,
        Some(decimals) if size * 10f64.powi(decimals as i32) < 10f64.powi(KEPT_DIGITS as i32 - 1) => {
            to_digits(size, KEPT_DIGITS)
        }
        Some(decimals) => format!("{stored:.decimals$}").parse().unwrap_or(stored),
        None => stored,
    }
}

fn to_digits(size: f64, digits: usize) -> f64 {
    format!("{size:.*e}", digits - 1).parse().unwrap_or(size)
}

fn padded(size: f64, section: &Section) -> String {
    let plain = size.to_string();
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let mut digits = whole.chars().rev().peekable();
    let mut backwards = Vec::new();
    let first_zero = section.whole.iter().position(|place| *place == Place::Zero).unwrap_or(usize::MAX);
    for (index, place) in section.whole.iter().enumerate().rev() {
        match *place {
            Place::Zero => backwards.push(digits.next().unwrap_or('0')),
            Place::Optional => backwards.extend(digits.next()),
            Place::Text(c) if digits.peek().is_some() || index > first_zero => backwards.push(c),
            Place::Text(_) => {}
        }
    }
    backwards.extend(digits);
    let whole: String = backwards.into_iter().rev().collect();
    let decimals = section.decimals;
    if fraction.is_empty() && decimals == 0 { whole } else { format!("{whole}.{fraction:0<decimals$}") }
}
