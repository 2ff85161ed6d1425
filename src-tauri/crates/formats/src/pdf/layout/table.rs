//! Finds tables that only white space holds together.

use std::ops::Range;

use super::{
    columns::{self, Column},
    lines, markers,
    rows::{Row, extent},
    words::Word,
};
use crate::pdf::{
    block::{Block, Table},
    geometry::{Bounds, median, share},
    script,
};

/// A line this near the one above, in ems of white, may be the rest of its cells.
const WRAPPED_LINE: f32 = 0.5;
/// Lines that overlap by this many ems are one row, whose shorter cells are centred.
const SHARED_HEIGHT: f32 = 0.25;
/// A gap of this many ems is never inside one row.
const BLANK_ROW: f32 = 2.0;
/// Two columns are a table only when the gutter is this many times a space.
const GUTTER_OVER_SPACE: f32 = 2.0;

/// Returns the table in some rows, and which of them it takes: a caption or a note has just one cell.
pub(super) fn unruled(rows: &[Row<'_>]) -> Option<(Range<usize>, Block)> {
    if rows.iter().any(Row::has_table) {
        return None;
    }
    let right_to_left = lines::reads_right_to_left(rows);
    let records = records(rows);
    let has_cells = |record: &Range<usize>| !columns::gutters(&rows[record.clone()], right_to_left).is_empty();
    let mut range =
        records.iter().find(|record| has_cells(record))?.start..records.iter().rfind(|record| has_cells(record))?.end;
    let finishes_cell = |at: &usize| {
        let (above, row) = (&rows[at - 1], &rows[*at]);
        is_near(above, row)
            && (script::starts_lowercase(&row.words[0].text)
                || row.bounds.left > rows[range.start].words[0].bounds.right)
    };
    range.end += (range.end..rows.len()).take_while(finishes_cell).count();
    let rows = &rows[range.clone()];
    let gutters = gutters(rows, right_to_left);
    let cells = cells(rows, &gutters);
    if !is_table(rows, &columns::between(rows, &gutters), &cells) {
        return None;
    }
    let bounds = Bounds::around(rows.iter().map(|row| row.bounds));
    Some((range, Block::table(read(&cells, right_to_left), bounds)))
}

pub(super) fn read(cells: &[Vec<Vec<&Word>>], right_to_left: bool) -> Table {
    let mut used = used_columns(cells);
    if right_to_left {
        used.reverse();
    }
    Table {
        rows: cells.iter().map(|row| used.iter().map(|&column| lines::text(&row[column])).collect()).collect(),
        extents: cells.iter().map(|row| extent(&row.concat())).collect(),
    }
}

pub(super) fn used_columns(cells: &[Vec<Vec<&Word>>]) -> Vec<usize> {
    let width = cells.first().map_or(0, Vec::len);
    (0..width).filter(|&column| cells.iter().any(|row| !row[column].is_empty())).collect()
}

/// Counts the cells of a row that hold something.
pub(super) fn filled(row: &[Vec<&Word>]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

/// Groups the rows that were painted together, cell by cell, and so are the lines of one row of the table.
fn records(rows: &[Row<'_>]) -> Vec<Range<usize>> {
    let cuts = columns::clean_cuts(rows);
    // A table that is painted column by column has no cuts, and tells nothing this way.
    let by_columns = cuts.iter().filter(|&&clean| clean).count() * 8 < cuts.len() || !cuts.contains(&true);
    let apart = |at: usize| rows[at - 1].bounds.bottom - rows[at].bounds.top < SHARED_HEIGHT * rows[at].size;
    let starts = (1..rows.len())
        .filter(|&at| apart(at) && (cuts[at - 1] || by_columns || is_new_record(&rows[at - 1], &rows[at])));
    let edges: Vec<usize> = [0].into_iter().chain(starts).chain([rows.len()]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Figures do not wrap, so figures under figures are another row however they were painted.
fn is_new_record(above: &Row<'_>, row: &Row<'_>) -> bool {
    let is_figure = |words: &&[&Word]| words.iter().all(|word| script::is_numeric(&word.text));
    let stacked = |words: &&[&Word]| {
        above.phrases().filter(is_figure).any(|other| extent(other).intersection(extent(words)).width() > 0.0)
    };
    row.bounds.top - above.bounds.bottom > BLANK_ROW * row.size
        || row.phrases().filter(is_figure).filter(stacked).count() >= 2
}

fn gutters(rows: &[Row<'_>], right_to_left: bool) -> Vec<f32> {
    let mut gutters = columns::gutters(rows, right_to_left);
    // A heading that is not over its figures looks like a column of its own.
    let columns = columns::between(rows, &gutters);
    let mut is_stray = columns
        .windows(2)
        .map(|pair| pair[0].shared_rows(&pair[1]) == 0 && pair[0].cells.len().min(pair[1].cells.len()) == 1);
    let mut merged = false;
    gutters.retain(|_| {
        merged = is_stray.next() == Some(true) && !merged;
        !merged
    });
    let hidden = hidden_gutters(rows, &gutters);
    gutters.extend(hidden);
    gutters.sort_by(f32::total_cmp);
    gutters
}

/// Finds the gutters that a few wide cells, such as a heading over two columns, lie across.
fn hidden_gutters(rows: &[Row<'_>], known: &[f32]) -> Vec<f32> {
    let phrases: Vec<Vec<Bounds>> = rows.iter().map(|row| row.phrases().map(extent).collect()).collect();
    let is_marker =
        |words: &[&Word]| matches!(words, [word] if markers::is_marker(&word.text) && !script::is_numeric(&word.text));
    let mut gaps: Vec<Range<f32>> = Vec::new();
    for (row, boxes) in rows.iter().zip(&phrases) {
        let pairs = boxes.windows(2).zip(row.phrases()).filter(|(_, first)| !is_marker(first));
        gaps.extend(
            pairs.map(|(pair, _)| pair[0].right..pair[1].left).filter(|gap| !known.iter().any(|x| gap.contains(x))),
        );
    }
    let mut found = Vec::new();
    loop {
        let support = |x: f32| gaps.iter().filter(|gap| gap.contains(&x)).count();
        let crossing = |x: f32| phrases.iter().flatten().filter(|phrase| phrase.left < x && x < phrase.right).count();
        let mut places: Vec<f32> = gaps.iter().map(|gap| gap.end.floor() - 0.5).collect();
        places.sort_by(f32::total_cmp);
        places.dedup();
        let scored = places.into_iter().map(|x| (x, support(x), crossing(x)));
        let sound =
            scored.filter(|&(_, support, crossing)| support >= 2 && support > crossing && 4 * support >= rows.len());
        let Some((x, ..)) = sound.max_by_key(|&(_, support, crossing)| support - crossing) else { return found };
        gaps.retain(|gap| !gap.contains(&x));
        found.push(x);
    }
}

pub(super) fn cells<'w>(rows: &[Row<'w>], gutters: &[f32]) -> Vec<Vec<Vec<&'w Word>>> {
    let mut table: Vec<Vec<Vec<&Word>>> = Vec::new();
    for record in records(rows) {
        let mut cells = vec![Vec::new(); gutters.len() + 1];
        for phrase in rows[record.clone()].iter().flat_map(Row::phrases) {
            // Figures may stand closer than a gutter, and still each in its own column.
            for part in phrase.chunk_by(|a, b| !(script::is_numeric(&a.text) && script::is_numeric(&b.text))) {
                cells[gutters.partition_point(|&x| x < part[0].bounds.left)].extend(part);
            }
        }
        let (upper, row) = (rows[..record.start].last(), &rows[record.start]);
        let white = |above: &Row<'_>, below: &Row<'_>| below.bounds.top - above.bounds.bottom;
        let leans_up = upper
            .zip(rows.get(record.end))
            .is_some_and(|(upper, next)| white(&rows[record.end - 1], next) > white(upper, row) + row.size / 4.0);
        let is_label = !cells[0].is_empty() && cells[1..].iter().all(Vec::is_empty);
        match table.last_mut().filter(|_| upper.is_some_and(|upper| is_near(upper, row))) {
            Some(above) if is_label && leans_up || wraps(above, &cells) => {
                above.iter_mut().zip(cells).for_each(|(cell, rest)| cell.extend(rest))
            }
            _ => table.push(cells),
        }
    }
    table
}

fn is_near(above: &Row<'_>, row: &Row<'_>) -> bool {
    row.bounds.top - above.bounds.bottom < WRAPPED_LINE * row.size
}

/// Whether a line only finishes the cells above it.
fn wraps(above: &[Vec<&Word>], line: &[Vec<&Word>]) -> bool {
    let runs_on = |cell: &[&Word]| cell.first().is_some_and(|word| script::starts_lowercase(&word.text));
    let is_label_alone = filled(above) == 1 && !above[0].is_empty();
    let continues = |(upper, cell): (&Vec<&Word>, &Vec<&Word>)| {
        cell.is_empty()
            || !upper.is_empty()
                && (runs_on(cell) || line[0].is_empty() && upper.len() > 2 && !script::is_numeric(&cell[0].text))
    };
    is_label_alone && runs_on(&line[0]) || filled(line) < filled(above) && above.iter().zip(line).all(continues)
}

fn is_table(rows: &[Row<'_>], columns: &[Column<'_, '_>], cells: &[Vec<Vec<&Word>>]) -> bool {
    let full = cells.iter().filter(|row| filled(row) > 1).count();
    if full < 2 || 5 * full < 2 * cells.len() || share(columns, Column::is_aligned) < 0.6 {
        return false;
    }
    let words = || rows.iter().flat_map(|row| &row.words);
    if is_formula(words().copied()) {
        return false;
    }
    let [left, right] = columns else { return true };
    let gap = |a: &Word, b: &Word| b.bounds.left - a.bounds.right;
    let spaces =
        left.cells.iter().chain(&right.cells).flat_map(|(_, words)| words.windows(2)).map(|pair| gap(pair[0], pair[1]));
    let across =
        left.cells.iter().filter_map(|(row, words)| Some(gap(words.last()?, rows[*row].words.get(words.len())?)));
    let is_wide = median(across) > median(spaces).map(|space| GUTTER_OVER_SPACE * space);
    // Numbers before text are those of notes, clauses or lines; markers after it are those of equations.
    let is_numbered = left.cells.iter().all(|(_, words)| words.len() == 1 && words[0].text.len() < 4)
        && left.is_numeric()
        && !right.is_numeric();
    let is_code = rows.iter().all(|row| lines::pitch(&row.words).is_some()) && !right.is_numeric();
    is_wide && !is_code && !is_numbered && !right.is_markers()
}

/// Formulas and the labels of diagrams line up too, but are mostly single letters and signs.
pub(super) fn is_formula<'w>(words: impl Iterator<Item = &'w Word>) -> bool {
    let is_word =
        |text: &str| text.chars().filter(|c| c.is_alphabetic()).count() > 1 || text.contains(script::is_unspaced);
    share(words, |word| is_word(&word.text) || script::is_numeric(&word.text)) < 0.5
}
