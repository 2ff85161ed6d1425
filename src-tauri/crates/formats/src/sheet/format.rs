//! Formats a number by its format code, the same in every locale.

mod code;
mod digits;
mod moment;

use std::collections::{HashMap, HashSet};

use code::{Section, Shape, built_in};
pub(super) use moment::{DAY_SECONDS, iso_date};

use super::font::Font;

#[derive(Clone, Default)]
pub(super) struct NumberFormat {
    /// The sections for positive numbers, negative numbers and zero, unless they state conditions of their own.
    sections: Vec<Section>,
}

impl NumberFormat {
    /// The limit is twice Excel’s own.
    pub(super) const MAX_CHARS: usize = 510;

    pub(super) fn parse(code: &str) -> Self {
        Self { sections: code::sections(code) }
    }

    pub(super) fn is_temporal(&self) -> bool {
        self.sections.first().is_some_and(|section| !matches!(section.shape, Shape::Words | Shape::Number))
    }

    pub(super) fn shows_milliseconds(&self) -> bool {
        self.sections.first().is_some_and(|section| section.decimals > 0)
    }

    pub(super) fn show(&self, number: f64, from_1904: bool) -> String {
        let plain = || digits::signed(number, &Section::default());
        let (Some(first), true) = (self.sections.first(), number.is_finite()) else { return plain() };
        let section = self.section(number).unwrap_or(first);
        match section.shape {
            Shape::Date | Shape::Time | Shape::Duration => {
                moment::show(number, section.shape, section.decimals > 0, from_1904).unwrap_or_else(plain)
            }
            // A format such as "Yes";;"No" shows words. A dash or a blank would say less than the number.
            Shape::Words if section.before.contains(char::is_alphabetic) => section.before.trim().to_owned(),
            _ if number == 0.0 && first.shape == Shape::Number => digits::signed(number, first),
            Shape::Words => plain(),
            Shape::Number => digits::signed(number, section),
        }
    }

    fn section(&self, number: f64) -> Option<&Section> {
        if self.sections.iter().any(|section| section.condition.is_some()) {
            return self.sections.iter().find(|section| section.condition.is_none_or(|test| test.holds(number)));
        }
        self.sections.get(usize::from(number < 0.0) + 2 * usize::from(number == 0.0))
    }
}

pub(super) fn boolean_text(value: bool) -> &'static str {
    if value { "TRUE" } else { "FALSE" }
}

/// The format of each cell style, by the style's place in the workbook.
#[derive(Default)]
pub(super) struct Styles {
    pub(super) from_1904: bool,
    pub(super) format_ids: Vec<u32>,
    pub(super) fonts: Vec<Font>,
    formats: HashMap<u32, NumberFormat>,
    /// The formats that show nothing, whatever the value.
    blank_ids: HashSet<u32>,
}

impl Styles {
    pub(super) fn define(&mut self, id: u32, code: &str) {
        self.formats.insert(id, NumberFormat::parse(code));
        self.blank_ids.extend((code == ";;;").then_some(id));
    }

    /// White text is unseen only on a sheet where nothing could lie behind it.
    pub(super) fn font(&self, style: usize, on_white: bool) -> Font {
        let font = self.fonts.get(style).copied().unwrap_or_default();
        Font {
            unseen: (font.unseen && on_white)
                || self.format_ids.get(style).is_some_and(|id| self.blank_ids.contains(id)),
            ..font
        }
    }

    pub(super) fn show(&mut self, number: f64, style: usize) -> String {
        let id = self.format_ids.get(style).copied().unwrap_or(0);
        self.formats.entry(id).or_insert_with(|| NumberFormat::parse(built_in(id))).show(number, self.from_1904)
    }
}

#[cfg(test)]
mod tests;
