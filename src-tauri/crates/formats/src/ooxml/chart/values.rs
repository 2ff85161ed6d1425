//! Reads the cell values that a chart caches, and formats dates and percentages.

use std::collections::BTreeMap;

use calamine::{ExcelDateTime, ExcelDateTimeType};

use crate::xml::Element;

pub(super) type Points = BTreeMap<u32, String>;

/// The serial number of the last day of the year 9999.
const LAST_DAY: f64 = 2_958_465.0;
/// A category this long takes no more outer levels, each of which copies it.
const LABEL_BYTES: usize = 1000;

pub(super) fn points(source: Element<'_>, from_1904: bool) -> Points {
    let mut points = Points::new();
    // Categories can have levels, the innermost first.
    let lists = source
        .descendants()
        .filter(|list| matches!(list.name(), "numCache" | "numLit" | "strCache" | "strLit" | "lvl"));
    for list in lists {
        let numeric = list.name().starts_with("num") || source.is("numDim");
        let format = list.child("formatCode").map(Element::text).or_else(|| list.attribute("formatCode"));
        let format = Format::of(format.as_deref().unwrap_or(""));
        for point in list.all("pt") {
            let text = point.text();
            let number = text.trim().parse::<f64>().ok().filter(|number| numeric && number.is_finite());
            let text = number.map_or_else(|| text.trim().to_owned(), |number| format.show(number, from_1904));
            let entry = points.entry(point.number("idx").unwrap_or(0)).or_default();
            if entry.is_empty() {
                *entry = text;
            } else if entry.len() < LABEL_BYTES {
                *entry = format!("{text} {entry}");
            }
        }
    }
    points
}

#[derive(Clone, Copy)]
enum Format {
    Number,
    Percent,
    Date,
    Time,
}

impl Format {
    fn of(code: &str) -> Self {
        // Quoted, bracketed and escaped text is shown as it is, and says nothing of the value.
        let (mut marks, mut chars) = (String::new(), code.chars());
        while let Some(c) = chars.next() {
            match c {
                '"' => _ = chars.find(|&c| c == '"'),
                '[' => _ = chars.find(|&c| c == ']'),
                '\\' | '_' | '*' => _ = chars.next(),
                _ => marks.push(c.to_ascii_lowercase()),
            }
        }
        match () {
            () if marks.contains('%') => Self::Percent,
            () if marks.contains(['0', '#']) || marks.contains("general") || marks == "standard" => Self::Number,
            () if marks.contains(['y', 'd']) || marks.contains("mmm") => Self::Date,
            () if marks.contains(['h', 's']) => Self::Time,
            () => Self::Number,
        }
    }

    fn show(self, number: f64, from_1904: bool) -> String {
        match self {
            Self::Percent => format!("{}%", rounded(number * 100.0)),
            Self::Date | Self::Time if (0.0..=LAST_DAY).contains(&number) => {
                let moment = ExcelDateTime::new(number, ExcelDateTimeType::DateTime, from_1904);
                let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
                let (date, time) =
                    (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
                match self {
                    Self::Time => time,
                    _ if number.fract() == 0.0 => date,
                    _ => format!("{date} {time}"),
                }
            }
            _ => rounded(number).to_string(),
        }
    }
}

/// Rounds to twelve digits, which drops the noise of binary fractions, as in 4.4000000000000004.
fn rounded(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}
