//! Tells a table's header from the titles above it and the data below it.

use super::Row;
use crate::sheet::grid::Cell;

/// How many rows with several cells may stand above a header, and show how wide its table is.
const OPENING_ROWS: usize = 20;
const MAX_HEADER_ROWS: usize = 3;
/// Room for a unit or an exponent after a number.
const UNIT_LETTERS: usize = 3;
const YEARS: std::ops::RangeInclusive<u32> = 1900..=2100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    /// A year or a date, which can name a column or fill one.
    Period,
    Number,
}

/// Classifies a cell by its text alone, so that every kind of file gives the same layout.
fn kind(cell: &Cell) -> Kind {
    let text = cell.text.trim_start_matches('~');
    let starts_as_number = text.chars().find(|c| c.is_alphanumeric()).is_some_and(|c| c.is_ascii_digit());
    if !starts_as_number || text.chars().filter(|c| c.is_alphabetic()).nth(UNIT_LETTERS).is_some() {
        return Kind::Text;
    }
    match text.split_at_checked(4) {
        Some((year, rest))
            if year.parse().is_ok_and(|year| YEARS.contains(&year))
                && !rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',')) =>
        {
            Kind::Period
        }
        _ => Kind::Number,
    }
}

pub(super) fn is_text(cell: &Cell) -> bool {
    kind(cell) == Kind::Text
}

fn kind_at(row: Row<'_>, column: u32) -> Option<Kind> {
    row.binary_search_by_key(&column, |cell| cell.column).ok().map(|index| kind(&row[index]))
}

/// Whether each cell could name the column that `other` has a cell in.
pub(super) fn is_labels(row: Row<'_>, other: Row<'_>) -> bool {
    let has_periods = || row.iter().filter(|cell| kind(cell) == Kind::Period);
    row.iter().all(|cell| kind(cell) != Kind::Number)
        && (has_periods().next().is_none()
            || has_periods().any(|cell| kind_at(other, cell.column) != Some(Kind::Period)))
}

/// Whether most columns in which `other` has a number or a date have a name in `row`.
pub(super) fn names_values(row: Row<'_>, other: Row<'_>) -> bool {
    let (mut named, mut unnamed) = (0, 0);
    // A dash stands for a missing value.
    for cell in row.iter().filter(|cell| cell.text.contains(char::is_alphanumeric)) {
        match (kind(cell), kind_at(other, cell.column)) {
            (Kind::Text, Some(Kind::Number | Kind::Period)) | (Kind::Period, Some(Kind::Number)) => named += 1,
            (Kind::Number | Kind::Period, Some(Kind::Number | Kind::Period)) => unnamed += 1,
            _ => {}
        }
    }
    named > unnamed
}

/// Returns the index of the table's first row. The rows before it are titles.
pub(super) fn start(rows: &[Row<'_>]) -> usize {
    let Some(first) = rows.iter().position(|row| row.len() > 1) else { return rows.len() };
    let opening = &rows[first..rows.len().min(first + OPENING_ROWS)];
    let width = opening.iter().map(|row| row.len()).max().unwrap_or(0);
    let is_wide = |index: &usize| {
        let row = rows[*index];
        let is_caption = || {
            let [_, next, data, ..] = rows[*index..] else { return false };
            let is_packed_left = row[row.len() - 1].column < next[0].column.saturating_add(row.len() as u32);
            row.len() < next.len()
                && is_packed_left
                && is_labels(next, data)
                && (names_values(next, data) || row[0].text.ends_with(':'))
        };
        let has_groups = row.len() > 1 && row.iter().any(|cell| cell.last_column > cell.column);
        (row.len() * 2 > width && !is_caption()) || (has_groups && !row[0].text.ends_with(':'))
    };
    let wide = (first..first + opening.len()).find(is_wide).unwrap_or(first);
    let is_header = |index: usize| rows.get(index + 1).is_some_and(|next| is_labels(rows[index], next));
    // Names over numbers, across the whole table, outweigh any notes above them.
    let full = first + opening.iter().position(|row| row.len() == width).unwrap_or(0);
    let is_sure = is_header(full) && names_values(rows[full], rows[full + 1]);
    match rows[..first].last() {
        // This is the header of a table of two columns, with nothing in its corner.
        Some([cell]) if width == 2 && cell.column == rows[first][1].column && !is_header(first) => first - 1,
        _ if is_sure && wide + height(&rows[wide..]) <= full => full,
        _ if is_header(wide) => wide,
        _ => first,
    }
}

/// Counts the header's rows: none when the table starts with data, several when columns are grouped or have units.
pub(super) fn height(rows: &[Row<'_>]) -> usize {
    let [first, second, ..] = rows else { return 0 };
    if !is_labels(first, second) && !names_values(first, second) {
        return 0;
    }
    let divides = |run: &&[Row<'_>]| {
        let under = |group: &Cell| {
            run[1].partition_point(|cell| cell.column <= group.last_column)
                - run[1].partition_point(|cell| cell.column < group.column)
        };
        let fills_in = run[0].len() < run[1].len() || run[0][0].column < run[1][0].column;
        run[0][0].row + 1 == run[1][0].row
            && is_labels(run[1], run[2])
            && (run[0].iter().any(|group| under(group) > 1) || (fills_in && names_values(run[1], run[2])))
    };
    1 + rows.windows(3).take(MAX_HEADER_ROWS - 1).take_while(divides).count()
}
