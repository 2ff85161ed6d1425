//! Reads the text of a cell. What the file shows is rounded and in its writer's locale, so the value is used.

use super::styles::{LOCAL_CURRENCY, Styles};
use crate::{
    odt::styles::Style,
    sheet::{
        font,
        format::{DAY_SECONDS, NumberFormat, boolean_text, iso_date},
    },
    xml::{Element, Piece},
};

/// Returns `None` for a cell with neither a value nor any text.
pub(super) fn read(
    cell: Element<'_>,
    format: Option<&NumberFormat>,
    styles: &Styles<'_>,
    style: &Style,
) -> Option<String> {
    let shown = || cell.child("p").map(|_| styled_paragraphs(cell, styles, style));
    let show = |number: f64, otherwise: &str| match format {
        Some(format) => with_local_currency(format.show(number, false), cell),
        None => NumberFormat::parse(otherwise).show(number, false),
    };
    let typed = || match &*cell.attribute("value-type")? {
        // A formula's error or truth value can be saved as a number.
        _ if cell.attribute("formula").is_some() && is_constant(&paragraphs(cell)) => None,
        "float" => Some(show(cell.number("value")?, "General")),
        "percentage" => Some(show(cell.number("value")?, "General%")),
        "currency" => {
            Some(show(cell.number("value")?, &format!("0.00\" {}\"", cell.attribute("currency").unwrap_or_default())))
        }
        "boolean" => Some(boolean_text(matches!(&*cell.attribute("boolean-value")?, "true" | "1")).into()),
        "date" => Some(iso_date(&cell.attribute("date-value")?, format.is_some_and(NumberFormat::shows_milliseconds))),
        "time" => {
            let days = seconds(&cell.attribute("time-value")?)? / DAY_SECONDS;
            let clock = NumberFormat::parse("h:mm");
            Some(format.filter(|format| format.is_temporal()).unwrap_or(&clock).show(days, false))
        }
        _ => cell.child("p").is_none().then(|| cell.attribute("string-value").unwrap_or_default().into()),
    };
    typed().map(|text| font::Font { format: style.format(), ..Default::default() }.show(&text)).or_else(shown)
}

fn with_local_currency(text: String, cell: Element<'_>) -> String {
    if !text.contains(LOCAL_CURRENCY) {
        return text;
    }
    let shown = paragraphs(cell);
    let mut words = shown.split(|c: char| c.is_numeric() || c.is_whitespace() || "()+-−.,'’".contains(c));
    text.replacen(LOCAL_CURRENCY, words.find(|word| !word.is_empty()).unwrap_or(""), 1)
}

fn is_constant(text: &str) -> bool {
    matches!(text.trim(), "TRUE" | "FALSE")
        || text.starts_with("Err:")
        || text.strip_prefix('#').is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// Parses a duration such as `PT36H15M00S`.
fn seconds(duration: &str) -> Option<f64> {
    let parts = duration.trim_start_matches('-').strip_prefix('P')?.replace('T', "");
    let mut sum = 0.0;
    for part in parts.split_inclusive(['D', 'H', 'M', 'S']) {
        let units = [('D', DAY_SECONDS), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
        sum += units.iter().find_map(|(mark, unit)| Some(part.strip_suffix(*mark)?.parse::<f64>().ok()? * unit))?;
    }
    Some(if duration.starts_with('-') { -sum } else { sum })
}

pub(super) fn paragraphs(owner: Element<'_>) -> String {
    styled_paragraphs(owner, &Styles::default(), &Style::default())
}

fn styled_paragraphs(owner: Element<'_>, styles: &Styles<'_>, style: &Style) -> String {
    let mut text = String::new();
    for child in owner.children().filter(|child| matches!(child.name(), "p" | "h" | "list")) {
        inline(child, styles, style, &mut text);
    }
    text
}

fn inline(element: Element<'_>, styles: &Styles<'_>, style: &Style, out: &mut String) {
    for piece in element.pieces() {
        match piece {
            Piece::Text(text) => font::push(&text, style.format(), out),
            Piece::Element(child) => match child.name() {
                "s" | "tab" => out.push(' '),
                "line-break" => out.push('\n'),
                "ruby-text" => {}
                "span" => inline(child, styles, &styles.of_span(child, style), out),
                _ => inline(child, styles, style, out),
            },
        }
    }
    if element.is("p") || element.is("h") {
        out.push('\n');
    }
}
