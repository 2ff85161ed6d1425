//! Computes the numbers of list items and headings.

use std::{borrow::Cow, collections::HashMap};

use super::owned;
use crate::{ooxml::numerals::numeral, xml::Element};

const LEVELS: usize = 10;
/// The most that is kept of the text around a number.
const LABEL_CHARS: usize = 100;

/// The numbering of each level of a list style. `None` is a bullet.
pub(super) struct Levels<'a>([Option<Level<'a>>; LEVELS]);

struct Level<'a> {
    format: Cow<'a, str>,
    start: u32,
    /// The label, with `%2%` for the number of the second level.
    pattern: String,
    /// Whether the numbers of the levels above are shown in digits.
    is_legal: bool,
}

/// A list, with all the lists that continue it.
#[derive(Clone, Copy)]
pub(super) struct Chain(usize);

#[derive(Default)]
pub(super) struct Lists {
    counters: Vec<[Option<u32>; LEVELS]>,
    by_id: HashMap<String, Chain>,
    last_by_style: HashMap<String, Chain>,
}

impl<'a> Levels<'a> {
    pub(super) fn read(style: Element<'a>) -> Self {
        let mut levels = Self(Default::default());
        for level in
            style.children().filter(|level| level.is("list-level-style-number") || level.is("outline-level-style"))
        {
            if let Some(place @ 1..=LEVELS) = level.number("level") {
                levels.0[place - 1] = Some(Level::read(level, place));
            }
        }
        levels
    }
}

impl<'a> Level<'a> {
    fn read(level: Element<'a>, place: usize) -> Self {
        let part = |name: &str| level.attribute(name).unwrap_or_default();
        let pattern = owned(level, "num-list-format").unwrap_or_else(|| {
            let shown = level.number("display-levels").unwrap_or(1).clamp(1, place);
            let numbers: Vec<String> = (place + 1 - shown..=place).map(|level| format!("%{level}%")).collect();
            format!("{}{}{}", part("num-prefix"), numbers.join("."), part("num-suffix"))
        });
        Self {
            format: part("num-format"),
            start: level.number("start-value").unwrap_or(1),
            pattern: pattern.chars().take(LABEL_CHARS).collect(),
            is_legal: level.attribute_is("is-legal", "true"),
        }
    }
}

impl Lists {
    /// Returns the chain that an outermost list starts or continues.
    pub(super) fn open(&mut self, list: Element<'_>, style: &str) -> Chain {
        let continued = match list.attribute("continue-list") {
            Some(id) => self.by_id.get(&*id),
            None => self.last_by_style.get(style).filter(|_| list.attribute_is("continue-numbering", "true")),
        };
        let chain = continued.copied().unwrap_or_else(|| self.start());
        self.by_id.extend(owned(list, "id").map(|id| (id, chain)));
        self.last_by_style.insert(style.to_owned(), chain);
        chain
    }

    /// Returns the chain of the paragraphs that name a list without standing in one.
    pub(super) fn named(&mut self, id: &str) -> Chain {
        let chain = self.by_id.get(id).copied().unwrap_or_else(|| self.start());
        self.by_id.insert(id.to_owned(), chain);
        chain
    }

    /// Counts an item, and returns its label, which is empty for a bullet.
    pub(super) fn next(&mut self, chain: Chain, levels: &Levels<'_>, depth: usize, restart: Option<u32>) -> String {
        let (counters, depth) = (&mut self.counters[chain.0], depth.min(LEVELS - 1));
        let following = counters[depth].map(|last| last.saturating_add(1));
        counters[depth] = restart.or(following);
        counters[depth + 1..].fill(None);
        let mut label = levels.0[depth].as_ref().map(|level| level.pattern.clone()).unwrap_or_default();
        let is_legal = levels.0[depth].as_ref().is_some_and(|level| level.is_legal);
        for (above, counter) in counters.iter_mut().enumerate().take(depth + 1) {
            let number = *counter.get_or_insert(levels.0[above].as_ref().map_or(1, |level| level.start));
            let slot = format!("%{}%", above + 1);
            label = match levels.0[above].as_ref().map_or("", |level| &level.format) {
                "" if above < depth => label.replace(&format!("{slot}."), "").replace(&slot, ""),
                _ if is_legal && above < depth => label.replace(&slot, &number.to_string()),
                format => label.replace(&slot, &numeral(word_format(format), number)),
            };
        }
        label.trim().to_owned()
    }

    fn start(&mut self) -> Chain {
        self.counters.push(Default::default());
        Chain(self.counters.len() - 1)
    }
}

/// A format is written as its first numerals, such as `i` or `01, 02, 03, ...`.
fn word_format(format: &str) -> &'static str {
    match format.split(',').next().unwrap_or("") {
        "" => "none",
        "a" => "lowerLetter",
        "A" => "upperLetter",
        "i" => "lowerRoman",
        "I" => "upperRoman",
        "01" => "decimalZero",
        "1st" => "ordinal",
        "One" => "cardinalText",
        "First" => "ordinalText",
        "а" => "russianLower",
        "А" => "russianUpper",
        "一" => "chineseCounting",
        "１" => "decimalFullWidth",
        "①" => "decimalEnclosedCircle",
        "甲" => "ideographTraditional",
        "ア" | "ｱ" => "aiueo",
        "イ" | "ｲ" => "iroha",
        "가" => "ganada",
        "ㄱ" => "chosung",
        "א" => "hebrew1",
        "أ" => "arabicAlpha",
        "ก" => "thaiLetters",
        _ => "decimal",
    }
}
