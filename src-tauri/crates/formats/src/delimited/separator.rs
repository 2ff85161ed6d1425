//! Detects the character that separates a file's cells.

use std::collections::BTreeMap;

use super::records::{Field, Fields};

/// A tie goes to the later candidate, since commas are the commonest inside cells.
const CANDIDATES: [u8; 4] = *b",|;\t";
/// The separator of a file with one column.
const NONE: u8 = b'\n';
const SAMPLE_ROWS: u32 = 500;
const SAMPLE_FIELDS: usize = 100_000;
/// This many rows of this many cells are a table, however much prose stands around them.
const SURE_TABLE: usize = 3;

pub(super) fn find(text: &str, expected: Option<u8>) -> (u8, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', stated, padding @ ..] = first.trim_matches('"').as_bytes()
        && stated.is_ascii()
        && padding.iter().all(|byte| byte == stated || *byte == b' ')
    {
        return (*stated, rest);
    }
    let likeliest = || {
        let scores = CANDIDATES.into_iter().filter_map(|candidate| Some((score(text, candidate)?, candidate)));
        scores.max_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
    };
    // A file that was saved with commas can still have a tab in a cell.
    let expected = expected.filter(|&expected| text.contains(char::from(expected)));
    let fitting = expected.filter(|&expected| first.contains(char::from(expected)) || score(text, expected).is_some());
    (fitting.or_else(likeliest).or(expected).unwrap_or(NONE), text)
}

/// Scores a separator by how many rows it divides, and how evenly. Returns `None` if it makes no table.
fn score(text: &str, candidate: u8) -> Option<usize> {
    let sample = Fields::new(text.trim_start_matches('\n'), candidate).take_while(|field| field.row < SAMPLE_ROWS);
    let fields: Vec<Field<'_>> = sample.take(SAMPLE_FIELDS).collect();
    let is_blank = |row: &&[Field<'_>]| matches!(row, [only] if only.text.trim().is_empty());
    let rows: Vec<&[Field<'_>]> = fields.chunk_by(|a, b| a.row == b.row).filter(|row| !is_blank(row)).collect();
    let divided: Vec<&[Field<'_>]> = rows.iter().copied().filter(|row| row.len() > 1).collect();
    let mut widths: BTreeMap<usize, usize> = BTreeMap::new();
    for row in &divided {
        *widths.entry(row.len()).or_default() += 1;
    }
    let (width, alike) = widths.into_iter().max_by_key(|(_, rows)| *rows)?;
    let is_table = rows[0].len() > 1 || divided.len() * 2 >= rows.len() || width.min(alike) >= SURE_TABLE;
    let is_one_column = candidate == b',' && rows[0].len() == 1 && divided.iter().all(|row| is_one_value(row));
    // A mark that is left in a cell suggests that this separator cut through a quotation.
    let cut = divided.iter().filter(|row| row.iter().any(|field| field.stray_quote)).count();
    (is_table && !is_one_column && cut < divided.len()).then_some(divided.len() + alike - cut)
}

/// Whether a row is really one value: a number with a decimal comma, or words with commas between them.
fn is_one_value(row: &[Field<'_>]) -> bool {
    let is_figure = |field: &Field<'_>| {
        field.text.contains(|c: char| c.is_ascii_digit()) && !field.text.contains(char::is_alphabetic)
    };
    (row.len() == 2 && row.iter().all(is_figure) && !row[1].text.contains('.'))
        || row[1..].iter().all(|field| field.text.starts_with(' '))
}
