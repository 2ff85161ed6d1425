//! Recognises what highlighters add to a listing: its language, its lines and their numbers.

use scraper::node::Element;

use super::element::{Node, attribute, element, has_word, is};

/// How far above a `pre` a highlighter's wrapper may name the language.
const LANGUAGE_WRAPPERS: usize = 2;
const NUMBER_NAMES: &[&str] = &["line-num", "linenum", "lineNum", "line-no", "ln-num", "gutter"];

pub(super) fn language(pre: Node<'_>) -> Option<&str> {
    let near = pre.first_child().into_iter().chain([pre]).chain(pre.ancestors().take(LANGUAGE_WRAPPERS));
    near.filter_map(|node| attribute(element(node)?, "class"))
        .flat_map(str::split_ascii_whitespace)
        .find_map(|class| ["language-", "lang-", "highlight-"].iter().find_map(|prefix| class.strip_prefix(prefix)))
        .filter(|name| !matches!(*name, "default" | "none"))
}

/// Whether the element is a line that only a style sheet may set below the one before.
pub(super) fn is_line(element: &Element) -> bool {
    has_word(element, "class", &["line", "code-line", "token-line", "cm-line"])
        || attribute(element, "data-line").is_some()
}

/// Whether a `code` element with no `pre` around it holds whole lines.
pub(super) fn holds_lines(code: Node<'_>) -> bool {
    code.children().filter_map(element).filter(|child| child.name() == "div" || is_line(child)).nth(1).is_some()
}

pub(super) fn is_line_number(node: Node<'_>, own: &Element) -> bool {
    let is_named = |class: &str| matches!(class, "ln" | "lnt") || NUMBER_NAMES.iter().any(|name| class.contains(name));
    let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace());
    matches!(own.name(), "span" | "div" | "td" | "a")
        && attribute(own, "class").is_some_and(is_named)
        && node.descendants().filter_map(|inner| inner.value().as_text()).all(|text| is_number(text))
        && node.ancestors().chain(node.children()).any(|near| is(near, &["pre", "code"]))
}
