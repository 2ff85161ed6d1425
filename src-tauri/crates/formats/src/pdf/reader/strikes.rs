//! Finds the text that a drawn line or an annotation strikes out.

use std::{collections::HashSet, ops::Range};

use crate::pdf::{
    geometry::Bounds,
    page::{Colour, Glyph, Page},
};

/// A strike runs this many ems above the baseline: over an underline, and under the tops of small letters.
const HEIGHTS: Range<f32> = 0.15..0.48;
/// A thicker line, in ems, is a bar behind the text.
const MAX_THICKNESS: f32 = 0.2;
/// A strike ends within this many ems of its text. A table's rule or a chart's grid line runs on.
const MAX_OVERHANG: f32 = 1.0;
/// A line through fewer glyphs than this may be a mark of a chart, and one through large or pale type a rule under a
/// watermark. Either must end within so many ems of the text.
const MIN_SURE_GLYPHS: usize = 3;
const EXACT_FIT: f32 = 0.12;
/// Type over this size, in points, may be a stamp's.
const LARGE: f32 = 24.0;
/// Pieces of one line are this near each other, in points.
const TOUCHING: f32 = 0.5;
/// These limits bound the work on a page of hatching or of annotations.
const MAX_LINES_AT_HEIGHT: usize = 64;
const MAX_AREAS: usize = 500;

/// Strikes out the glyphs in the areas of `StrikeOut` annotations.
pub(super) fn by_areas(page: &mut Page, areas: impl Iterator<Item = Bounds>) {
    for area in areas.take(MAX_AREAS) {
        page.glyphs.iter_mut().for_each(|glyph| glyph.struck |= area.contains(glyph.middle()));
    }
}

/// Strikes out the glyphs that horizontal lines run through. Those lines are then no rules.
pub(super) fn by_lines(page: &mut Page, mut pieces: Vec<Bounds>) {
    if pieces.is_empty() {
        return;
    }
    pieces.sort_by(|a, b| height(a).total_cmp(&height(b)).then(a.left.total_cmp(&b.left)));
    let joined: Vec<&[Bounds]> =
        pieces.chunk_by(|a, b| height(a) == height(b) && b.left < a.right + TOUCHING).collect();
    let lines: Vec<Bounds> = joined.iter().map(|pieces| Bounds::around(pieces.iter().copied())).collect();
    let key = |rule: &Bounds| [rule.left, rule.top, rule.right].map(f32::to_bits);
    let mut strikes = HashSet::new();
    for crossed in crossings(&page.glyphs, &lines).chunk_by(|a, b| a.0 == b.0) {
        let line = crossed[0].0;
        if is_strike(page, lines[line], crossed.iter().map(|&(_, glyph)| &page.glyphs[glyph])) {
            crossed.iter().for_each(|&(_, glyph)| page.glyphs[glyph].struck = true);
            strikes.extend(joined[line].iter().map(key));
        }
    }
    page.rules.retain(|rule| !strikes.contains(&key(rule)));
}

fn height(line: &Bounds) -> f32 {
    line.centre().1
}

/// Returns the index of a line and of a glyph wherever the one runs through the other, sorted by line.
fn crossings(glyphs: &[Glyph], lines: &[Bounds]) -> Vec<(usize, usize)> {
    let (mut found, mut start) = (Vec::new(), 0);
    for run in glyphs.chunk_by(|a, b| a.origin.1 == b.origin.1 && a.size == b.size) {
        let above = |ems: f32| lines.partition_point(|line| height(line) < run[0].origin.1 - ems * run[0].size);
        for line in (above(HEIGHTS.end)..above(HEIGHTS.start)).take(MAX_LINES_AT_HEIGHT) {
            // The text layer of a scan is not placed exactly enough to tell.
            let is_crossed = |glyph: &Glyph| {
                (lines[line].left..lines[line].right).contains(&glyph.middle().0)
                    && glyph.direction.1 == 0.0
                    && glyph.ink.colour != Colour::Invisible
            };
            found.extend((start..).zip(run).filter(|(_, glyph)| is_crossed(glyph)).map(|(glyph, _)| (line, glyph)));
        }
        start += run.len();
    }
    found.sort_unstable();
    found
}

fn is_strike<'p>(page: &Page, line: Bounds, glyphs: impl Iterator<Item = &'p Glyph> + Clone) -> bool {
    let size = glyphs.clone().map(|glyph| glyph.size).fold(0.0, f32::max);
    let left = glyphs.clone().map(|glyph| glyph.origin.0).fold(f32::MAX, f32::min);
    let right = glyphs.clone().map(|glyph| glyph.origin.0 + glyph.advance).fold(f32::MIN, f32::max);
    let (before, after) = (left - line.left, line.right - right);
    let fits = if glyphs.clone().count() < MIN_SURE_GLYPHS || size > LARGE || glyphs.clone().any(Glyph::is_pale) {
        before.abs().max(after.abs()) < EXACT_FIT * size
    } else {
        before.max(after) < MAX_OVERHANG * size
    };
    let mut letters = glyphs.flat_map(|glyph| page.text_of(glyph).chars()).filter(|c| c.is_alphanumeric());
    // A bar through one letter makes another letter, as in ħ.
    let is_text = letters.next().is_some_and(|first| first.is_numeric() || letters.next().is_some());
    is_text && line.height() < MAX_THICKNESS * size && fits
}
