//! Reads the few rules of a style sheet that change what text says: those that hide it, strike it out or raise it.
//! Only a rule for a single class or id counts, and only if no other rule can undo it.

use std::collections::HashMap;

use scraper::node::Element;

use super::element::attribute;

/// Each property, with the value that matters.
const DECLARATIONS: [(&str, &str); 3] =
    [("display", "none"), ("text-decoration", "line-through"), ("vertical-align", "super")];

/// The bit of the first of [`DECLARATIONS`].
const HIDES: u8 = 1;

/// A bit for each of [`DECLARATIONS`].
#[derive(Clone, Copy, Default)]
struct Effects {
    set: u8,
    undone: u8,
}

/// The effects of selectors such as `.old`, `span.old` and `#old`.
#[derive(Default)]
pub(crate) struct StyleSheet(HashMap<String, Effects>);

impl StyleSheet {
    /// If `always` is not set, the rules hold only for some media.
    pub(crate) fn add(&mut self, css: &str, always: bool) {
        let mut pieces = css.split("/*");
        let first = pieces.next();
        let css: String = first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1))).collect();
        let (mut depth, mut selectors) = (0usize, "");
        for piece in css.split_inclusive(['{', '}']) {
            if let Some(before) = piece.strip_suffix('{') {
                selectors = before.rsplit(';').next().unwrap_or(before).trim().trim_start_matches("<!--");
                depth += 1;
            } else {
                self.add_rule(std::mem::take(&mut selectors), piece, always && depth == 1);
                depth = depth.saturating_sub(1);
            }
        }
    }

    fn add_rule(&mut self, selectors: &str, body: &str, always: bool) {
        let mut effects = Effects::default();
        for (name, value) in body.split(';').filter_map(|declaration| declaration.split_once(':')) {
            let name = name.trim().trim_end_matches("-line");
            if let Some(index) = DECLARATIONS.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) {
                *(if value.contains(DECLARATIONS[index].1) { &mut effects.set } else { &mut effects.undone }) |=
                    1 << index;
            }
        }
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '\\');
        for selector in selectors.split(',').map(str::trim).filter(|_| effects.set | effects.undone != 0) {
            if always && effects.set != 0 && matches!(&*selector.replace(is_in_name, ""), "." | "#") {
                self.0.entry(selector.replace('\\', "")).or_default().set |= effects.set;
            }
            // An escaped colon is part of a name, as in `.md\:block`.
            let subject = selector.rsplit([' ', '>', '+', '~']).next().unwrap_or("").replace("\\:", "\0");
            // A rule such as `input:checked + div` opens a panel with no script.
            if effects.undone != 0 && selector.contains(':') && subject.chars().all(char::is_alphanumeric) {
                self.0.entry(subject.clone()).or_default().undone |= effects.undone;
            }
            for (at, sign) in subject.match_indices(['.', '#']).filter(|_| effects.undone != 0) {
                let name = subject[at + 1..].split(|c| !is_in_name(c) && c != '\0').next().unwrap_or("");
                self.0.entry([sign, &name.replace('\0', ":")].concat()).or_default().undone |= effects.undone;
            }
        }
    }
}

/// Returns what the sheets declare for the element, as it would stand in a `style` attribute.
pub(super) fn declarations(sheets: &[&StyleSheet], element: &Element, may_hide: bool) -> String {
    let (mut all, mut selector) = (Effects { set: 0, undone: if may_hide { 0 } else { HIDES } }, String::new());
    for sheet in sheets.iter().filter(|sheet| !sheet.0.is_empty()) {
        all.undone |= sheet.0.get(element.name()).map_or(0, |effects| effects.undone);
        let classes = attribute(element, "class").unwrap_or("").split_ascii_whitespace().map(|class| (".", class));
        for (sign, name) in classes.chain(attribute(element, "id").map(|id| ("#", id))) {
            selector.clear();
            selector.extend([element.name(), sign, name]);
            for effects in [&selector, &selector[element.name().len()..]].iter().filter_map(|key| sheet.0.get(*key)) {
                all = Effects { set: all.set | effects.set, undone: all.undone | effects.undone };
            }
        }
    }
    let holding = DECLARATIONS.iter().enumerate().filter(|(index, _)| all.set & !all.undone & (1 << index) != 0);
    holding.flat_map(|(_, (name, value))| [";", name, ":", value]).collect()
}
