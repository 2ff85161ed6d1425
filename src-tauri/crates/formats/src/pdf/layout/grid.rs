//! Extracts tables whose cells are drawn. Each takes its words out of the frame and stands there as one word.

use super::{
    columns,
    frames::Frame,
    lines,
    rows::{Row, extent, rows},
    rules::{Grid, grids},
    table::{self, filled},
    words::Word,
};
use crate::pdf::{
    block::Table,
    geometry::{Bounds, median, share},
    script,
};

/// A chart's grid is emptier than this; one that holds no words must be fuller.
const MIN_FILLED: f32 = 0.25;
const MIN_FILLED_WITH_SIGNS: f32 = 0.7;
/// A table with no more ruled rows than this may rule off only its head and its foot.
const MIN_RULED_ROWS: usize = 3;
/// With so few rows, a cell of more words than this is a frame around a page's text.
const MAX_CELL_WORDS: usize = 250;
/// A gap this wide, in ems, inside a cell is a column that has no rule.
const INNER_GUTTER: f32 = 1.5;

pub(super) fn extract(frames: &mut [Frame]) {
    let Some((frame, others)) = frames.split_first_mut() else { return };
    let mut grids = grids(&std::mem::take(&mut frame.rules));
    grids.sort_by(|a, b| a.bounds().area().total_cmp(&b.bounds().area()));
    for grid in grids {
        let bounds = grid.bounds();
        let turned: Vec<Word> = others.iter().flat_map(|other| turned_words(frame, other, bounds)).collect();
        let inside: Vec<&Word> = frame.words.iter().filter(|word| bounds.contains(word.bounds.centre())).collect();
        let Some(table) = read(&grid, &inside, &turned).filter(|_| !cuts_phrases(&frame.words, &grid)) else {
            continue;
        };
        let size = median(inside.iter().map(|word| word.size)).unwrap_or(1.0);
        let order = inside[inside.len() / 2].order;
        let mark = inside.iter().map(|word| word.mark).min().unwrap_or_default();
        frame.words.retain(|word| !bounds.contains(word.bounds.centre()));
        for other in others.iter_mut() {
            let area = other.adopt(frame, bounds);
            other.words.retain(|word| !area.contains(word.bounds.centre()));
        }
        frame.words.push(Word::of_table(table, bounds, size, order, mark));
    }
}

/// Returns the phrases of another frame that lie in a table, as headings of narrow columns do.
fn turned_words(frame: &Frame, other: &Frame, table: Bounds) -> Vec<Word> {
    let area = other.adopt(frame, table);
    let rows = rows(other.words.iter().filter(|word| area.contains(word.bounds.centre())));
    let phrases = rows.iter().flat_map(Row::phrases).zip(0..);
    let as_word = |(phrase, line): (&[&Word], u16)| {
        let (bounds, size) = (frame.adopt(other, extent(phrase)), phrase[0].size);
        // Each phrase is given a line of its own, to keep them in their order.
        Word {
            text: lines::text(phrase),
            bounds,
            baseline: table.bottom + size * f32::from(line),
            size,
            ..Word::default()
        }
    };
    phrases.map(as_word).collect()
}

fn read(grid: &Grid, words: &[&Word], turned: &[Word]) -> Option<Table> {
    if words.is_empty() || words.iter().any(|word| word.table.is_some()) {
        return None;
    }
    let inner = &grid.xs[1..grid.xs.len() - 1];
    let mut cells = vec![vec![Vec::new(); grid.xs.len() - 1]; grid.ys.len() - 1];
    for word in words.iter().copied().chain(turned) {
        let (row, column) = grid.cell(word.bounds.centre());
        cells[row][column].push(word);
    }
    cells.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    cells.iter_mut().for_each(|row| spread(row, inner));
    let few_rules = cells.len() <= MIN_RULED_ROWS;
    let frames_text = few_rules && cells.iter().flatten().any(|cell| cell.len() > MAX_CELL_WORDS);
    if frames_text || !is_table(&cells) || has_unruled_columns(&cells) {
        return None;
    }
    let cells: Vec<_> = cells.into_iter().flat_map(|row| unruled_rows(row, inner, few_rules)).collect();
    Some(table::read(&cells, script::reads_right_to_left(words.iter().map(|word| word.text.as_str()))))
}

/// Heads with no rules between them seem to share a cell; each goes to the column that it stands over.
fn spread(row: &mut [Vec<&Word>], gutters: &[f32]) {
    let column = |words: &[&Word]| gutters.partition_point(|&x| x < extent(words).centre().0);
    for own in 0..row.len().saturating_sub(1) {
        if row[own].len() < 2 || !row[own + 1].is_empty() {
            continue;
        }
        let lines = rows(row[own].iter().copied());
        let is_apart =
            |line: &Row<'_>| line.phrases().count() > 1 && line.phrases().map(column).is_sorted_by(|a, b| a < b);
        if lines.iter().any(is_apart) && lines.len() <= 2 {
            row[own].clear();
            lines.iter().flat_map(Row::phrases).for_each(|phrase| row[column(phrase)].extend(phrase));
        }
    }
}

fn is_table(cells: &[Vec<Vec<&Word>>]) -> bool {
    let used = table::used_columns(cells).len();
    let fill = cells.iter().map(|row| filled(row)).sum::<usize>() as f32 / (used * cells.len()) as f32;
    let words = || cells.iter().flatten().flatten().copied();
    let is_doubtful = table::is_formula(words()) || !words().any(|word| word.text.contains(char::is_alphabetic));
    cells.len() > 1
        && cells.iter().any(|row| filled(row) > 1)
        && fill >= if is_doubtful { MIN_FILLED_WITH_SIGNS } else { MIN_FILLED }
}

/// The boxes of a form may make a grid whose edge runs through its sentences.
fn cuts_phrases(words: &[Word], grid: &Grid) -> bool {
    let bounds = grid.bounds();
    let is_cut = |pair: &&[Word]| {
        pair[0].baseline == pair[1].baseline
            && (0.0..pair[0].size / 2.0).contains(&(pair[1].bounds.left - pair[0].bounds.right))
            && bounds.contains(pair[0].bounds.centre()) != bounds.contains(pair[1].bounds.centre())
    };
    2 * words.windows(2).filter(is_cut).count() >= grid.ys.len()
}

/// Whether the rules frame only groups of columns, or a whole page, so that the white space says more.
fn has_unruled_columns(cells: &[Vec<Vec<&Word>>]) -> bool {
    let is_split = |line: &Row<'_>| {
        let is_gutter = |pair: &[&Word]| {
            pair[1].bounds.left - pair[0].bounds.right > INNER_GUTTER * line.size && pair[0].text.chars().count() > 1
        };
        line.words.windows(2).any(is_gutter)
    };
    let lines = cells.iter().flatten().flat_map(|cell| rows(cell.iter().copied()));
    share(lines, |line| is_split(&line)) > 0.3
}

/// Splits a ruled row that holds many rows with no rules between them.
fn unruled_rows<'w>(cells: Vec<Vec<&'w Word>>, gutters: &[f32], few_rules: bool) -> Vec<Vec<Vec<&'w Word>>> {
    let lines = |cell: &Vec<&Word>| rows(cell.iter().copied()).len();
    let Some(first) = cells.iter().find(|cell| !cell.is_empty()).filter(|first| lines(first) > 1) else {
        return vec![cells];
    };
    let is_figures = |cell: &&Vec<&Word>| cell.iter().all(|word| script::is_numeric(&word.text));
    let stacked: usize = cells.iter().filter(is_figures).map(lines).filter(|&lines| lines > 1).sum();
    let is_tall = few_rules && lines(first) > MIN_RULED_ROWS && filled(&cells) > 1;
    let all = || rows(cells.iter().flatten().copied());
    let has_boxes =
        |cell: &&Vec<&Word>| rows(cell.iter().copied().filter(|word| matches!(&*word.text, "☐" | "☒"))).len() > 1;
    if stacked >= 3
        || cells.iter().filter(has_boxes).count() > 1
        || first.iter().filter(|word| word.has_leader).count() > 1
        || is_tall && columns::clean_cuts(&all()).contains(&true)
    {
        table::cells(&all(), gutters)
    } else {
        vec![cells]
    }
}
