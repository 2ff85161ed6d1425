//! Translates number styles into format codes, so that a cell reads as it would in an Excel file.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use crate::{
    odt::styles::{Style, has_backdrop},
    sheet::{font::Font, format::NumberFormat},
    xml::Element,
};

/// The placeholder for the currency of the writer's locale, which only the cell's own text names.
pub(super) const LOCAL_CURRENCY: &str = "¤";
const MAX_ANCESTORS: usize = 16;
/// The limit is more places than any number has digits.
const MAX_PLACES: usize = 30;
/// A format has at most two conditions.
const CONDITIONS: usize = 2;

#[derive(Default)]
pub(super) struct Styles<'a> {
    /// Each cell style's number style and parent.
    cells: HashMap<Cow<'a, str>, [Option<Cow<'a, str>>; 2]>,
    formats: HashMap<Cow<'a, str>, NumberFormat>,
    /// What each cell style says of its text, and whether it has a background.
    fonts: HashMap<Cow<'a, str>, (Style, bool)>,
    spans: HashMap<Cow<'a, str>, Style>,
    hidden_tables: HashSet<Cow<'a, str>>,
}

impl<'a> Styles<'a> {
    pub(super) fn read(roots: impl Iterator<Item = Element<'a>>) -> Self {
        let mut styles = Self::default();
        let lists = roots.flat_map(Element::children).filter(|list| list.is("styles") || list.is("automatic-styles"));
        let mut numbers = Vec::new();
        for style in lists.flat_map(Element::children) {
            let Some(name) = style.attribute("name") else { continue };
            if style.name().ends_with("-style") {
                numbers.push((name, style));
            } else if style.child("table-properties").is_some_and(|table| table.attribute_is("display", "false")) {
                styles.hidden_tables.insert(name);
            } else if style.attribute_is("family", "text") {
                styles.spans.insert(name, Style::read(style, ""));
            } else if style.attribute_is("family", "table-cell") {
                // A condition can give the cell a background.
                let has_backdrop = has_backdrop(style) || style.child("map").is_some();
                styles.fonts.insert(name.clone(), (Style::read(style, ""), has_backdrop));
                styles.cells.insert(name, ["data-style-name", "parent-style-name"].map(|key| style.attribute(key)));
            }
        }
        let codes: HashMap<&str, String> = numbers.iter().map(|(name, style)| (&**name, code(*style))).collect();
        for (name, style) in &numbers {
            let conditional = style.all("map").take(CONDITIONS).filter_map(|map| {
                let condition = map.attribute("condition")?.replace("value()", "").replace("!=", "<>");
                Some(format!("[{condition}]{};", codes.get(&*map.attribute("apply-style-name")?)?))
            });
            let code = conditional.collect::<String>() + &codes[&**name];
            styles.formats.insert(name.clone(), NumberFormat::parse(&code));
        }
        styles
    }

    pub(super) fn is_hidden(&self, table: Element<'_>) -> bool {
        table.attribute("style-name").is_some_and(|name| self.hidden_tables.contains(&*name))
    }

    pub(super) fn font(&self, cell_style: &str) -> (Style, Font) {
        let names = std::iter::successors(Some(cell_style), |name| self.cells.get(*name)?[1].as_deref());
        let line = names.take(MAX_ANCESTORS).filter_map(|name| self.fonts.get(name));
        let (style, has_backdrop) =
            line.fold((Style::default(), false), |own, base| (own.0.over(&base.0), own.1 || base.1));
        let font = Font { format: style.format(), bold: style.set().bold, unseen: style.is_hidden(!has_backdrop) };
        (style, font)
    }

    pub(super) fn of_span(&self, span: Element<'_>, outer: &Style) -> Style {
        span.attribute("style-name").and_then(|name| self.spans.get(&*name)).cloned().unwrap_or_default().over(outer)
    }

    pub(super) fn format(&self, cell_style: &str) -> Option<&NumberFormat> {
        let line = std::iter::successors(self.cells.get(cell_style), |[_, parent]| self.cells.get(parent.as_deref()?));
        self.formats.get(line.take(MAX_ANCESTORS).find_map(|[format, _]| format.as_deref())?)
    }
}

fn code(style: Element<'_>) -> String {
    let sums = style.attribute_is("truncate-on-overflow", "false");
    let part = |part: Element<'_>| match part.name() {
        "text" if style.is("percentage-style") => part.text().split('%').map(quoted).collect::<Vec<_>>().join("%"),
        "currency-symbol" if part.text().is_empty() => quoted(LOCAL_CURRENCY),
        "text" | "currency-symbol" => quoted(&part.text()),
        "number" => number(part),
        "scientific-number" | "fraction" | "text-content" => "General".into(),
        "year" | "month" | "day" | "day-of-week" | "quarter" | "week-of-year" => "y".into(),
        "hours" | "minutes" | "seconds" => {
            let unit = if sums { "[h]s" } else { "s" };
            format!("{unit}{}", if part.number::<u32>("decimal-places").unwrap_or(0) > 0 { ".0" } else { "" })
        }
        _ => String::new(),
    };
    style.children().map(part).collect::<String>().chars().take(NumberFormat::MAX_CHARS).collect()
}

fn number(number: Element<'_>) -> String {
    let count = |name: &str| number.number::<usize>(name).map(|count| count.min(MAX_PLACES));
    let (zeros, decimals) = (count("min-integer-digits").unwrap_or(1), count("decimal-places"));
    if decimals.is_none() && zeros <= 1 {
        return "General".into();
    }
    let inserts: HashMap<usize, String> =
        number.all("embedded-text").filter_map(|text| Some((text.number("position")?, quoted(&text.text())))).collect();
    let places = inserts.keys().map(|position| position.saturating_add(1)).fold(zeros.max(1), usize::max);
    let mut code = String::new();
    for position in (0..places.min(MAX_PLACES)).rev() {
        code.push(if position < zeros { '0' } else { '#' });
        code.extend(inserts.get(&position).map(String::as_str));
    }
    if let Some(decimals) = decimals.filter(|&decimals| decimals > 0) {
        code += &format!(".{:#<decimals$}", "0".repeat(count("min-decimal-places").unwrap_or(decimals)));
    }
    let thousands = number.number::<u64>("display-factor").and_then(u64::checked_ilog10).unwrap_or(0) / 3;
    code + &",".repeat(thousands as usize)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\\\"\""))
}
