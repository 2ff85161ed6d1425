//! Tables whose cells are drawn. Each takes its words out of the frame and stands there as one word.

use super::{
    frames::Frame,
    lines,
    rows::{Row, extent, rows},
    table,
    words::Word,
};
use crate::pdf::{
    geometry::{Bounds, median, share},
    script,
};

/// Rules this many points apart are one rule, or meet.
const SNAP: f32 = 2.5;
/// More rules than this are a drawing, and would be slow to cross with each other.
const MOST_RULES: usize = 1500;
const MOST_CELLS: usize = 20_000;
/// A chart's grid is emptier than this.
const LEAST_FILLED: f32 = 0.25;
/// A gap this wide, in ems, inside a cell is a column that has no rule.
const INNER_GUTTER: f32 = 1.5;

/// A level or upright line: where it lies, and how far it runs.
#[derive(Clone, Copy, Debug)]
struct Rule {
    at: f32,
    from: f32,
    to: f32,
}

impl Rule {
    fn reaches(&self, place: f32) -> bool {
        self.from - SNAP <= place && place <= self.to + SNAP
    }
}

struct Grid {
    level: Vec<Rule>,
    upright: Vec<Rule>,
    xs: Vec<f32>,
    ys: Vec<f32>,
}

pub(super) fn extract(frames: &mut [Frame]) {
    let Some((frame, others)) = frames.split_first_mut() else { return };
    let mut grids = grids(&std::mem::take(&mut frame.rules));
    grids.sort_by(|a, b| a.bounds().area().total_cmp(&b.bounds().area()));
    for grid in grids {
        let bounds = grid.bounds();
        let turned: Vec<Word> = others.iter().flat_map(|other| turned_words(frame, other, bounds)).collect();
        let inside: Vec<&Word> = frame.words.iter().filter(|word| bounds.contains(word.bounds.centre())).collect();
        let Some(table) = grid.read(&inside, &turned) else { continue };
        let size = median(inside.iter().map(|word| word.size)).unwrap_or(1.0);
        let order = inside[inside.len() / 2].order;
        frame.words.retain(|word| !bounds.contains(word.bounds.centre()));
        for other in others.iter_mut() {
            let area = other.adopt(frame, bounds);
            other.words.retain(|word| !area.contains(word.bounds.centre()));
        }
        frame.words.push(Word {
            bounds,
            baseline: bounds.top + size,
            size,
            order,
            table: Some(table),
            ..Word::default()
        });
    }
}

/// The phrases of another frame that lie in a table, as headings of narrow columns do.
fn turned_words(frame: &Frame, other: &Frame, table: Bounds) -> Vec<Word> {
    let area = other.adopt(frame, table);
    let rows = rows(other.words.iter().filter(|word| area.contains(word.bounds.centre())));
    let phrases = rows.iter().flat_map(Row::phrases).zip(0..);
    let as_word = |(phrase, line): (&[&Word], u16)| {
        let (bounds, size) = (frame.adopt(other, extent(phrase)), phrase[0].size);
        // Each is given a line of its own, to keep them in their order.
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

/// Each set of rules that cross each other.
fn grids(rules: &[Bounds]) -> Vec<Grid> {
    let (level, upright): (Vec<Bounds>, Vec<Bounds>) = rules.iter().partition(|rule| rule.width() > rule.height());
    let mut level = join(level.iter().map(|rule| Rule { at: rule.centre().1, from: rule.left, to: rule.right }));
    let mut upright = join(upright.iter().map(|rule| Rule { at: rule.centre().0, from: rule.top, to: rule.bottom }));
    let mut grids = Vec::new();
    while level.len() + upright.len() <= MOST_RULES
        && let Some(seed) = upright.pop()
    {
        let (mut own_level, mut own_upright) = (Vec::new(), vec![seed]);
        let (mut seen_level, mut seen_upright) = (0, 0);
        let crosses =
            |rule: &Rule, others: &[Rule]| others.iter().any(|other| rule.reaches(other.at) && other.reaches(rule.at));
        while seen_upright < own_upright.len() {
            own_level.extend(level.extract_if(.., |rule| crosses(rule, &own_upright[seen_upright..])));
            seen_upright = own_upright.len();
            own_upright.extend(upright.extract_if(.., |rule| crosses(rule, &own_level[seen_level..])));
            seen_level = own_level.len();
        }
        grids.extend(Grid::new(own_level, own_upright));
    }
    grids
}

/// Makes one rule of the pieces that lie end to end.
fn join(pieces: impl Iterator<Item = Rule>) -> Vec<Rule> {
    let mut pieces: Vec<Rule> = pieces.collect();
    pieces.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut rules: Vec<Rule> = Vec::new();
    let mut rest = pieces.as_mut_slice();
    while let Some(&Rule { at, .. }) = rest.first() {
        let count = rest.partition_point(|piece| piece.at <= at + SNAP).max(1);
        let (line, further) = rest.split_at_mut(count);
        line.sort_by(|a, b| a.from.total_cmp(&b.from));
        for piece in line {
            match rules.last_mut() {
                Some(rule) if rule.at == at && rule.reaches(piece.from) => rule.to = rule.to.max(piece.to),
                _ => rules.push(Rule { at, ..*piece }),
            }
        }
        rest = further;
    }
    rules
}

impl Grid {
    fn new(mut level: Vec<Rule>, mut upright: Vec<Rule>) -> Option<Self> {
        // The ends of the rules close a table that has no outer border.
        let places = |own: &[Rule], across: &[Rule]| {
            let ends = [
                across.iter().map(|rule| rule.from).reduce(f32::min)?,
                across.iter().map(|rule| rule.to).reduce(f32::max)?,
            ];
            let mut places: Vec<f32> = own.iter().map(|rule| rule.at).collect();
            let beyond: Vec<f32> =
                ends.into_iter().filter(|end| places.iter().all(|at| (at - end).abs() > 2.0 * SNAP)).collect();
            places.extend(beyond);
            places.sort_by(f32::total_cmp);
            places.dedup();
            Some(places)
        };
        let (xs, ys) = (places(&upright, &level)?, places(&level, &upright)?);
        level.sort_by(|a, b| a.at.total_cmp(&b.at));
        upright.sort_by(|a, b| a.at.total_cmp(&b.at));
        (xs.len() > 2 && ys.len() > 2 && xs.len() * ys.len() <= MOST_CELLS).then_some(Self { level, upright, xs, ys })
    }

    fn bounds(&self) -> Bounds {
        Bounds::new(self.xs[0], self.ys[0], self.xs[self.xs.len() - 1], self.ys[self.ys.len() - 1])
    }

    /// The row and column of the cell around a point; for a merged cell, those of its top left corner.
    fn cell(&self, (x, y): (f32, f32)) -> (usize, usize) {
        let before = |rules: &[Rule], places: &[f32], along: f32, across: f32| {
            let nearer = &rules[..rules.partition_point(|rule| rule.at <= along)];
            let wall = nearer.iter().rfind(|rule| rule.from <= across && across <= rule.to);
            wall.map_or(0, |wall| places.partition_point(|&place| place < wall.at).min(places.len() - 2))
        };
        (before(&self.level, &self.ys, y, x), before(&self.upright, &self.xs, x, y))
    }

    fn read(&self, words: &[&Word], turned: &[Word]) -> Option<Vec<Vec<String>>> {
        if words.is_empty() || words.iter().any(|word| word.table.is_some()) {
            return None;
        }
        let mut cells = vec![vec![Vec::new(); self.xs.len() - 1]; self.ys.len() - 1];
        for word in words.iter().copied().chain(turned) {
            let (row, column) = self.cell(word.bounds.centre());
            cells[row][column].push(word);
        }
        cells.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let filled = |row: &Vec<Vec<&Word>>| row.iter().filter(|cell| !cell.is_empty()).count();
        let used = (0..self.xs.len() - 1).filter(|&column| cells.iter().any(|row| !row[column].is_empty())).count();
        let is_sparse = (cells.iter().map(filled).sum::<usize>() as f32) < LEAST_FILLED * (used * cells.len()) as f32;
        let is_table = cells.len() > 1 && cells.iter().any(|row| filled(row) > 1) && !is_sparse;
        if !is_table || has_unruled_columns(&cells) {
            return None;
        }
        let right_to_left = script::reads_right_to_left(words.iter().map(|word| word.text.as_str()));
        Some(table::texts(&cells.into_iter().flat_map(unruled_rows).collect::<Vec<_>>(), right_to_left))
    }
}

/// The rules frame groups of columns, or a whole page; the white space says more.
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

/// Splits a ruled row that holds many rows of figures with no rules between them.
fn unruled_rows(cells: Vec<Vec<&Word>>) -> Vec<Vec<Vec<&Word>>> {
    let figures = |cell: &Vec<&Word>| {
        let is_figures = share(cell, |word| script::is_numeric(&word.text)) > 0.8;
        if is_figures { rows(cell.iter().copied()).len() } else { 0 }
    };
    let stacks: Vec<usize> = cells.iter().map(figures).filter(|&lines| lines > 1).collect();
    let first_lines = cells.iter().find(|cell| !cell.is_empty()).map_or(0, |cell| rows(cell.iter().copied()).len());
    if first_lines < 2 || stacks.iter().sum::<usize>() < 3 {
        return vec![cells];
    }
    let lines = rows(cells.iter().flatten().copied());
    let mut table = vec![vec![Vec::new(); cells.len()]; lines.len()];
    for (column, cell) in cells.iter().enumerate() {
        for word in cell {
            let line = lines.partition_point(|line| line.baseline < word.baseline - word.size / 2.0);
            table[line.min(lines.len() - 1)][column].push(*word);
        }
    }
    table
}
