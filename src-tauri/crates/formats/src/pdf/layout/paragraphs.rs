//! Lines to paragraphs, list items and code.

use super::{
    lines::Line,
    markers::{self, Marker},
    regions::Region,
};
use crate::pdf::{
    block::{BOLDER, Block, Kind},
    geometry::{Bounds, median, ratio, weighted_median},
    hyphens, script,
};

/// Sizes within this factor are the same type.
const SAME_SIZE: f32 = 1.1;
/// From baseline to baseline: the usual step, the widest, and how much more than its own starts a paragraph.
const USUAL_LEADING: f32 = 1.3;
const WIDEST_LEADING: f32 = 2.7;
const PARAGRAPH_GAP: f32 = 0.25;
const INDENT: f32 = 0.7;
/// How much room a line may leave, beyond the next word, and still have been full.
const RAG: f32 = 1.5;
/// A column narrower than this holds labels, whose lines are not known to wrap.
const NARROWEST_MEASURE: f32 = 8.0;
/// How many notes, captions and tables may lie between the two parts of a paragraph.
const MOST_BETWEEN: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Join {
    Wrap,
    /// A new line in the same paragraph, as in an address.
    Line,
    Paragraph,
}

pub(super) fn blocks(regions: Vec<Region>) -> Vec<Block> {
    let leading = Leading::of(&regions);
    let mut blocks: Vec<Block> = Vec::new();
    for region in regions {
        match region {
            Region::Table(table) => blocks.push(table),
            Region::Text(lines) => {
                let mut own = Column::new(&lines, &leading).blocks().into_iter();
                let first = own.next().and_then(|first| resume(&mut blocks, first));
                blocks.extend(first.into_iter().chain(own));
            }
        }
    }
    blocks
}

/// Adds the first block of a column to the paragraph that the last column broke off, or gives it back.
fn resume(blocks: &mut [Block], next: Block) -> Option<Block> {
    let same_type = |block: &&mut Block| block.is_prose() && ratio(block.size, next.size) < 1.04;
    let Some(last) = blocks.iter_mut().rev().take(MOST_BETWEEN).find(same_type) else { return Some(next) };
    let (end, start) = (last.boxes[last.boxes.len() - 1], next.boxes[0]);
    let is_beside = start.top < end.bottom && end.intersection(start).width() < 0.0;
    let is_flush =
        next.lines > 1 && (next.indent - start.left).min(next.indent + start.right).abs() < INDENT * next.size;
    let runs_on = script::starts_lowercase(&next.text)
        || is_flush && last.lines > 1 && ratio(end.width(), start.width()) < SAME_SIZE;
    let fits = next.kind == Kind::Text
        && last.open
        && !script::ends_sentence(&last.text)
        && !differ_in_weight(last.weight, next.weight);
    if !(is_beside && runs_on && fits) {
        return Some(next);
    }
    hyphens::join(&mut last.text, &next.text);
    last.boxes.push(start);
    (last.lines, last.open) = (last.lines + next.lines, next.open);
    None
}

fn differ_in_weight(a: f32, b: f32) -> bool {
    a.min(b) > 0.0 && ratio(a, b) > BOLDER
}

/// The step between the lines of a paragraph, in ems, for each size of type on a page.
struct Leading(Vec<(f32, f32)>);

impl Leading {
    fn of(regions: &[Region]) -> Self {
        let mut steps: Vec<(f32, f32)> = Vec::new();
        for region in regions {
            let Region::Text(lines) = region else { continue };
            let edge = lines.iter().map(|line| line.end).fold(f32::MIN, f32::max);
            let wraps = |pair: &&[Line]| {
                let is_long = pair[0].end - pair[0].start > 0.7 * (edge - pair[0].start) && !pair[0].tabbed;
                is_long && !script::ends_sentence(&pair[0].text) && ratio(pair[0].size, pair[1].size) < SAME_SIZE
            };
            steps.extend(lines.windows(2).filter(wraps).map(|pair| (pair[1].size.round(), step(&pair[0], &pair[1]))));
        }
        steps.retain(|(_, step)| (0.8..WIDEST_LEADING).contains(step));
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let by_size = steps.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1 || group[0].1 < 1.6);
        Self(by_size.filter_map(|group| Some((group[0].0, median(group.iter().map(|(_, step)| *step))?))).collect())
    }

    fn at(&self, size: f32) -> f32 {
        self.0.iter().find(|(known, _)| *known == size.round()).map_or(USUAL_LEADING, |(_, step)| *step)
    }
}

fn step(above: &Line, line: &Line) -> f32 {
    (line.baseline - above.baseline) / above.size.max(line.size)
}

struct Column<'l> {
    lines: &'l [Line],
    leading: &'l Leading,
    start: f32,
    end: f32,
}

impl<'l> Column<'l> {
    fn new(lines: &'l [Line], leading: &'l Leading) -> Self {
        let start = lines.iter().map(|line| line.start).fold(f32::MAX, f32::min);
        Self { lines, leading, start, end: lines.iter().map(|line| line.end).fold(f32::MIN, f32::max) }
    }

    fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let (mut first, mut text) = (0, String::new());
        for (index, line) in self.lines.iter().enumerate() {
            match (index > first).then(|| self.join(first, index)) {
                Some(Join::Paragraph) => {
                    blocks.push(self.block(first, index, std::mem::replace(&mut text, line.text.clone())));
                    first = index;
                }
                Some(Join::Line) => text.extend(["\n", &line.text]),
                Some(Join::Wrap) | None => hyphens::join(&mut text, &line.text),
            }
        }
        blocks.extend((!text.is_empty()).then(|| self.block(first, self.lines.len(), text)));
        blocks
    }

    /// How line `index` follows the paragraph that started at line `first`.
    fn join(&self, first: usize, index: usize) -> Join {
        let (head, above, line) = (&self.lines[first], &self.lines[index - 1], &self.lines[index]);
        let (em, step) = (line.size, step(above, line));
        let full = self.is_full(index - 1, line.first_word);
        let ended = script::ends_sentence(&above.text);
        let marker = markers::leading(&line.text).map(|(marker, _)| marker);
        let runs_on = !ended && marker.is_none() && script::starts_lowercase(&line.text);
        let in_item = markers::leading(&head.text).is_some();
        let shift = (line.start - above.start) / em;

        let resized =
            ratio(above.size, em) > if full && runs_on { SAME_SIZE * SAME_SIZE * SAME_SIZE } else { SAME_SIZE };
        let is_code = |line: &Line| line.pitch.is_some();
        if resized || step > WIDEST_LEADING || marker == Some(Marker::Bullet) {
            return Join::Paragraph;
        }
        if full && runs_on && !(is_code(above) && is_code(line)) {
            return Join::Wrap;
        }
        let own_step = (index > first + 1).then(|| self::step(&self.lines[index - 2], above));
        if step
            > own_step.unwrap_or(0.0).max(1.0).max(if own_step.is_some() { 0.0 } else { self.leading.at(em) })
                + PARAGRAPH_GAP
        {
            return Join::Paragraph;
        }
        if is_code(head) && is_code(line) && !full {
            return Join::Line;
        }
        let next_item =
            in_item && (line.start - head.start) < INDENT * em && above.start > head.start + INDENT * em / 2.0;
        let starts_item = marker.is_some()
            && (!full
                || ended
                || above.text.ends_with([';', '；'])
                || next_item
                || in_item && index == first + 1 && shift.abs() < INDENT);
        if starts_item
            || differ_in_weight(above.weight, line.weight) && (!full || ended || index == first + 1)
            || is_code(above) != is_code(line) && !full
        {
            return Join::Paragraph;
        }
        let centred = (above.start + above.end - line.start - line.end).abs() < em && shift.abs() > INDENT / 2.0;
        // Only a paragraph's second line may start further in or out than the line above.
        if shift.abs() > INDENT && !centred && !(index == first + 1 && full && (shift < 0.0 || in_item || !ended)) {
            return if runs_on { Join::Wrap } else { Join::Paragraph };
        }
        match (full, ended) {
            (true, _) => Join::Wrap,
            (false, true) if !above.text.ends_with(':') || above.text.len() > 40 => Join::Paragraph,
            _ if runs_on && !above.tabbed && above.end - above.start > NARROWEST_MEASURE * em
                || above.text.ends_with('-') =>
            {
                Join::Wrap
            }
            _ => Join::Line,
        }
    }

    /// Whether a line ended because a word of this width did not fit.
    fn is_full(&self, index: usize, word: f32) -> bool {
        let line = &self.lines[index];
        let near = || {
            let others = index.saturating_sub(3)..self.lines.len().min(index + 4);
            others.map(|other| &self.lines[other]).filter(|other| ratio(other.size, line.size) < SAME_SIZE)
        };
        // Text may be narrower than its column: a quotation, an abstract, the lines beside a picture.
        let own_end = near().map(|other| other.end).fold(line.end, f32::max);
        let fills = |other: &&Line| own_end - other.end < 2.0 * RAG * line.size;
        let has_own_edge = own_end - self.start > 0.8 * (self.end - self.start)
            || near().filter(fills).count() >= 3 && own_end - line.start > 2.0 * NARROWEST_MEASURE * line.size;
        let is_long = line.end - line.start > NARROWEST_MEASURE * line.size;
        let is_justified = is_long
            && near()
                .filter(|other| {
                    (other.end - line.end).abs() < 0.02 * line.size
                        && (other.start - line.start).abs() < 2.0 * line.size
                })
                .count()
                >= 3;
        let room = if has_own_edge { own_end } else { self.end } - line.end;
        !line.tabbed && (is_justified || room < word + RAG * line.size && (is_long || line.text.ends_with('-')))
    }

    fn block(&self, first: usize, end: usize, text: String) -> Block {
        let lines = &self.lines[first..end];
        let typical = |measure: fn(&Line) -> f32| {
            weighted_median(lines.iter().map(|line| (measure(line), line.text.len()))).unwrap_or(0.0)
        };
        let kind = match markers::leading(&lines[0].text) {
            Some((_, length)) => Kind::Item(length),
            None => code(lines).map_or(Kind::Text, Kind::Code),
        };
        Block {
            kind,
            text,
            boxes: vec![Bounds::around(lines.iter().map(|line| line.bounds))],
            size: typical(|line| line.size),
            weight: typical(|line| line.weight),
            lines: lines.len(),
            indent: lines[0].start,
            open: self.is_full(end - 1, 3.0 * lines[0].size),
            aside: false,
        }
    }
}

/// The lines with their indentation, if they are set in a fixed-width font.
fn code(lines: &[Line]) -> Option<String> {
    let pitch = lines[0].pitch.filter(|_| {
        lines.len() > 1 && 4 * lines.iter().filter(|line| line.pitch.is_some()).count() >= 3 * lines.len()
    })?;
    let margin = lines.iter().map(|line| line.start).fold(f32::MAX, f32::min);
    let indented = |line: &Line| " ".repeat(((line.start - margin) / pitch).round().min(80.0) as usize) + &line.text;
    Some(lines.iter().map(indented).collect::<Vec<_>>().join("\n"))
}
