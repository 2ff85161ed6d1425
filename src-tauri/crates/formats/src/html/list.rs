//! Reads a list's numbering, and the lists that Word saves as paragraphs with typed markers.

use headwater_document::ListItem;
use scraper::node::Element;

use super::element::{Node, attribute, element, style};
use crate::flow::Counter;

/// How many nodes into its paragraph a typed marker may end.
const MARKER_NODES: usize = 12;

/// Returns `None` for a list of bullets.
pub(super) fn counter(node: Node<'_>, list: &Element) -> Option<Counter> {
    if list.name() != "ol" {
        return None;
    }
    let format = match style(list, "list-style-type").or_else(|| style(list, "list-style")).or(attribute(list, "type"))
    {
        Some("a" | "lower-alpha" | "lower-latin") => "lowerLetter",
        Some("A" | "upper-alpha" | "upper-latin") => "upperLetter",
        Some("i" | "lower-roman") => "lowerRoman",
        Some("I" | "upper-roman") => "upperRoman",
        _ => "decimal",
    };
    let items = node.children().filter_map(element).filter(|child| child.name() == "li");
    let (first, step) = if attribute(list, "reversed").is_some() { (items.count() as i64, -1) } else { (1, 1) };
    Some(Counter { next: number(list, "start").unwrap_or(first), step, format })
}

pub(super) fn number(element: &Element, name: &str) -> Option<i64> {
    attribute(element, name)?.trim().parse().ok()
}

/// Word labels the marker; in a filtered page, only the tiny spaces after it are left to tell by.
pub(super) fn is_typed_item(node: Node<'_>, paragraph: &Element) -> bool {
    let is_marker = |span: &Element| {
        style(span, "mso-list") == Some("Ignore") || style(span, "font").is_some_and(|font| font.starts_with("7.0pt"))
    };
    paragraph.name() == "p" && node.descendants().take(MARKER_NODES).filter_map(element).any(is_marker)
}

pub(super) fn typed_item(paragraph: &Element, text: &str) -> ListItem {
    let (marker, rest) = text.trim().split_once(char::is_whitespace).unwrap_or(("", text));
    // Bullets are letters of symbol fonts, and each of the first three levels has its own.
    let (marker, usual_depth) = match marker {
        "o" => ("-", 1),
        "§" | "\u{f0a7}" => ("-", 2),
        "·" | "•" | "Ø" | "ü" | "v" | "q" | "n" | "l" => ("-", 0),
        _ if marker.starts_with(|c| ('\u{f000}'..='\u{f0ff}').contains(&c)) => ("-", 0),
        _ => (marker, 0),
    };
    let level = style(paragraph, "mso-list")
        .and_then(|list| list.split_whitespace().find_map(|word| word.strip_prefix("level")?.parse::<usize>().ok()));
    ListItem {
        depth: level.map_or(usual_depth, |level| level.saturating_sub(1)),
        marker: marker.into(),
        text: rest.into(),
    }
}
