//! Finds the separate tables of a sheet. Blank rows and columns are also used for spacing inside one
//! table, so they divide only where what follows has a header or labels of its own.

use std::collections::BTreeMap;

use super::{
    Row,
    header::{self, is_labels, is_text, names_values},
};
use crate::sheet::grid::Area;

/// How often a part that stands beside another is divided again.
const MAX_DEPTH: usize = 3;
/// Each table beside another costs a pass over their rows.
const MAX_TABLES_ABREAST: usize = 32;
/// With nothing but words to go by, a longer cell is not taken for a column's name.
const NAME_BYTES: usize = 40;

/// Each region is some titles and at most one table, in reading order.
pub(super) fn split<'a>(rows: &[Row<'a>], delimited: bool) -> Vec<Vec<Row<'a>>> {
    if delimited {
        return stacked(rows, false).into_iter().map(<[_]>::to_vec).collect();
    }
    let mut regions = Vec::new();
    divide(rows, MAX_DEPTH, &mut regions);
    regions
}

pub(super) fn gap(above: Row<'_>, below: Row<'_>) -> u32 {
    below[0].row - above[0].row - 1
}

fn divide<'a>(rows: &[Row<'a>], depth: usize, regions: &mut Vec<Vec<Row<'a>>>) {
    for part in stacked(rows, true) {
        let edges = if depth == 0 { Vec::new() } else { left_edges(part) };
        if edges.len() < 2 {
            regions.push(part.to_vec());
            continue;
        }
        for (index, &edge) in edges.iter().enumerate() {
            let before = |row: Row<'_>, edge: u32| row.partition_point(|cell| cell.column < edge);
            let end = |row: Row<'_>| edges.get(index + 1).map_or(row.len(), |&next| before(row, next));
            let side = part.iter().map(|&row| &row[before(row, edge)..end(row)]).filter(|row| !row.is_empty());
            divide(&side.collect::<Vec<_>>(), depth - 1, regions);
        }
    }
}

/// The table that the next rows may belong to.
struct Open<'a> {
    area: Area,
    widest: usize,
    last: Row<'a>,
    /// The index after the table's last row.
    end: usize,
}

/// Cuts at blank rows. Lone cells between two tables go with the second, as its titles. Spacing
/// and width are signs of a new table only on a sheet that someone `arranged` by eye.
fn stacked<'r, 'a>(rows: &'r [Row<'a>], arranged: bool) -> Vec<&'r [Row<'a>]> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    let mut open: Option<Open<'a>> = None;
    for band in rows.chunk_by(|a, b| gap(a, b) == 0) {
        end += band.len();
        let full = || band.iter().copied().filter(|row| row.len() > 1);
        let Some(last) = full().next_back() else { continue };
        let (area, widest) = (Area::around(full().flatten()), full().map(<[_]>::len).max().unwrap_or(0));
        let mut next = Open { area, widest, last, end };
        if let Some(table) = open {
            let first = end - band.len() + header::start(band);
            let looks_apart = gap(rows[first - 1], rows[first]) > 1 || widest < table.last.len();
            let set_apart = first > table.end || (arranged && looks_apart);
            if starts_table(&table, &next, &rows[first..end], set_apart) {
                parts.push(&rows[start..table.end]);
                start = table.end;
            } else {
                (next.area, next.widest) = (area.with(table.area), widest.max(table.widest));
            }
        }
        open = Some(next);
    }
    let cut = open.map_or(start, |table| table.end);
    parts.extend([&rows[start..cut], &rows[cut..]]);
    parts
}

fn starts_table(above: &Open<'_>, band: &Open<'_>, rows: &[Row<'_>], set_apart: bool) -> bool {
    let first = rows[0];
    if band.area.left > above.area.right || band.area.right < above.area.left || first.len() > 2 * above.widest {
        return true;
    }
    let below = rows.get(1).copied().unwrap_or(above.last);
    if !is_labels(first, below) {
        return false;
    }
    let has_names =
        rows.len() > 1 && first.len() == band.widest && first.iter().all(|cell| cell.text.len() <= NAME_BYTES);
    // A value comes again in its column, and a column's name does not.
    let repeats = |other: Row<'_>| first.iter().zip(other).any(|(a, b)| a.column == b.column && a.text == b.text);
    let is_under_header = above.area.top == above.area.bottom && band.area.right <= above.area.right;
    names_values(first, below)
        || names_values(first, above.last)
        || band.area.right > above.area.right
        || (has_names && !is_under_header && set_apart && !repeats(below) && !repeats(above.last))
}

/// Columns with no blank one between them.
#[derive(Clone, Copy)]
struct Strip {
    left: u32,
    right: u32,
    columns: usize,
    has_labels: bool,
}

/// Returns the first column of each table in these rows.
fn left_edges(rows: &[Row<'_>]) -> Vec<u32> {
    // For each column: how far its cells reach, and how many are words and values.
    let mut columns: BTreeMap<u32, (u32, usize, usize)> = BTreeMap::new();
    for cell in rows.iter().filter(|row| row.len() > 1).copied().flatten() {
        let (reach, words, values) = columns.entry(cell.column).or_default();
        *reach = cell.last_column.max(*reach);
        *(if is_text(cell) && cell.text.contains(char::is_alphabetic) { words } else { values }) += 1;
    }
    let mut strips: Vec<Strip> = Vec::new();
    for (column, (reach, words, values)) in columns {
        let has_labels = words > 1 && words > 2 * values;
        match strips.last_mut().filter(|strip| column <= strip.right.saturating_add(1)) {
            Some(strip) => {
                (strip.right, strip.columns) = (strip.right.max(reach), strip.columns + 1);
                strip.has_labels |= has_labels;
            }
            None => strips.push(Strip { left: column, right: reach, columns: 1, has_labels }),
        }
    }
    let (mut edges, mut columns_before) = (vec![0], 0);
    for strip in strips {
        if columns_before > 1 && strip.columns > 1 && strip.has_labels && edges.len() < MAX_TABLES_ABREAST {
            edges.push(strip.left);
        }
        columns_before += strip.columns;
    }
    edges
}
