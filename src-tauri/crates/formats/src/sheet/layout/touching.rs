//! Parts tables that have no blank row between them. A label alone does not, since it may name a group of rows.

use super::{
    Row,
    header::{is_labels, names_values},
};

/// A table has a header and at least one row of values.
const MIN_ROWS: usize = 2;
const MISSING: [&str; 9] = ["n/a", "#n/a", "na", "n.a.", "none", "null", "nil", "tbd", "x"];

/// The lone cells between two tables go with the second, as its titles.
pub(super) fn split<'r, 'a>(rows: &'r [Row<'a>]) -> Vec<&'r [Row<'a>]> {
    let (mut parts, mut start, mut last, mut count) = (Vec::new(), 0, 0, 0);
    for index in (0..rows.len()).filter(|&index| rows[index].len() > 1) {
        if count >= MIN_ROWS && starts_table(rows[last], &rows[index..], index > last + 1) {
            parts.push(&rows[start..=last]);
            (start, count) = (last + 1, 0);
        }
        (last, count) = (index, count + 1);
    }
    parts.push(&rows[start..]);
    parts
}

/// A header shows itself in three ways, and any two will do: a label above it, bold type, and numbers under its words.
fn starts_table(above: Row<'_>, rows: &[Row<'_>], has_label: bool) -> bool {
    let [header, first, rest @ ..] = rows else { return false };
    let is_bold = |row: Row<'_>| row.iter().all(|cell| cell.bold);
    let stands_out = is_bold(header) && !is_bold(above) && !is_bold(first);
    if !(has_label || stands_out) || header.len() < first.len() || first.len() < 2 || !is_labels(header, first) {
        return false;
    }
    // A row of “n/a” stands over numbers too, but names differ from each other.
    let differs = header.windows(2).all(|pair| pair[0].text != pair[1].text);
    // Under the name of a group, one word among the values of the table above makes no header.
    let is_new = || {
        let fits_above = header.len() == above.len() && names_values(header, above);
        let heads_two = rest.first().is_some_and(|second| names_values(header, second));
        stands_out || (!fits_above && heads_two && has_only_names(header, first))
    };
    (has_label && stands_out) || (differs && names_values(header, first) && is_new())
}

/// Whether no name in `header` is also a value of `first`, and none is a word for a missing value.
fn has_only_names(header: Row<'_>, first: Row<'_>) -> bool {
    let is_missing = |text: &str| MISSING.iter().any(|word| word.eq_ignore_ascii_case(text));
    header.iter().zip(first).all(|(name, value)| {
        name.text != value.text && !is_missing(&name.text) && name.text.contains(char::is_alphanumeric)
    })
}
