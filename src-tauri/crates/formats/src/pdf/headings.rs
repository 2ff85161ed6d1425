//! Finds the headings: by the outline where there is one, and by type size and weight.

use std::collections::HashMap;

use super::{
    block::{BOLDER, Block, Kind, differ_in_weight},
    captions, code,
    geometry::{share, weighted_median},
    hyphens,
    outline::Entry,
    script,
};

/// Type this much larger than the body's is a heading's; bold type need only be no smaller than this.
const LARGER: f32 = 1.14;
const NO_SMALLER: f32 = 0.94;
const MAX_LINES: usize = 3;
const MAX_CHARACTERS: usize = 160;
/// A page with this much text sets its own body size, if that is larger than the document's.
const PAGE_BODY_BYTES: usize = 400;
/// More headings than this in a row, all alike, are a list or the labels of a figure.
const MAX_RUN: usize = 3;
/// The most that a heading may have before the outline's title, such as “Chapter 12”.
const MAX_LABEL_BYTES: usize = 12;
/// An outline entry may point this far below the top of its text, as a part of the page.
const TARGET_SLACK: f32 = 0.005;
const MAX_LEVEL: u8 = 6;

#[derive(Clone, Copy)]
struct Body {
    size: f32,
    weight: f32,
    fixed_width: bool,
}

impl Body {
    fn of<'a>(blocks: impl Iterator<Item = &'a Block> + Clone) -> Self {
        let typical = |measure: fn(&Block) -> f32| {
            let known = blocks.clone().filter(|block| measure(block) > 0.0);
            weighted_median(known.map(|block| (measure(block), block.text.len()))).unwrap_or(f32::MAX)
        };
        Self {
            size: typical(|block| block.size),
            weight: typical(|block| block.weight),
            fixed_width: code::is_typewritten(blocks.clone()),
        }
    }

    /// Ranks a block that looks like a heading. A greater rank is a higher heading.
    fn rank(self, block: &Block) -> Option<u32> {
        // Fixed-width fonts are heavy without being bold.
        let bold = block.weight > BOLDER * self.weight && (self.fixed_width || !block.fixed_width);
        let text = block.text.as_str();
        let is_sentence = text.ends_with(['.', ',', ';', '。']) || script::starts_lowercase(text);
        let stands_out = if block.size > LARGER * self.size {
            !is_sentence || block.lines == 1 && block.size > LARGER * LARGER * self.size
        } else {
            bold && block.size > NO_SMALLER * self.size && !is_sentence && block.lines < MAX_LINES
        };
        (stands_out && could_be_heading(block)).then(|| block.size.round() as u32)
    }
}

fn could_be_heading(block: &Block) -> bool {
    let text = block.text.as_str();
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    block.is_prose()
        && !block.aside
        && !captions::is_caption(text)
        && !captions::is_contents_line(block)
        && block.lines <= MAX_LINES
        && (2..=MAX_CHARACTERS).contains(&letters)
        && (letters > 2 || !text.is_ascii())
        && !matches!(block.kind, Kind::Item(length) if !text[..length].contains(char::is_alphanumeric))
        && text.matches('\n').count() < MAX_LINES - 1
        && share(text.chars().filter(|c| !c.is_whitespace()), char::is_alphabetic) >= 0.5
}

pub(super) fn detect(pages: &mut [Vec<Block>]) {
    let body = Body::of(pages.iter().flatten());
    let mut ranks: Vec<Vec<Option<u32>>> = pages.iter_mut().map(|page| rank_page(page, body)).collect();
    if let Some(first) = pages.iter().position(|page| !page.is_empty()) {
        let later = pages[first + 1..].iter().flatten().zip(ranks[first + 1..].iter().flatten());
        let later: Vec<&Block> = later.filter_map(|(block, rank)| rank.and(Some(block))).collect();
        captions::bylines(&pages[first], &ranks[first], &later)
            .into_iter()
            .for_each(|index| ranks[first][index] = None);
    }
    let all = pages.iter_mut().flatten().zip(ranks.into_iter().flatten());
    let found: Vec<(&mut Block, u32)> = all.filter_map(|(block, rank)| Some((block, rank?))).collect();
    // A level is one deeper than the nearest heading above that outranks it, so that the sizes used
    // only on a cover do not push every other heading down.
    let mut open: Vec<(u32, usize, u8)> = Vec::new();
    let tagged = |block: &Block| if let Kind::Heading(level) = block.kind { Some(level) } else { None };
    let levels: HashMap<u32, u8> = found.iter().filter_map(|(block, rank)| Some((*rank, tagged(block)?))).collect();
    for (block, rank) in found {
        let depth = number_depth(&block.text);
        open.retain(|&(above, above_depth, _)| above > rank || above == rank && (1..depth).contains(&above_depth));
        let below = open.last().map_or(1, |&(.., above)| MAX_LEVEL.min(above + 1));
        // Tags give the level, also of an untagged heading in the same type.
        let level = tagged(block).or(levels.get(&rank).copied()).unwrap_or(below);
        open.push((rank, depth, level));
        block.kind = Kind::Heading(level);
    }
}

fn rank_page(page: &mut Vec<Block>, body: Body) -> Vec<Option<u32>> {
    let own = Body::of(page.iter());
    let is_long = page.iter().map(|block| block.text.len()).sum::<usize>() >= PAGE_BODY_BYTES;
    // On a slide, the large type under the title is the body.
    let has_title = page.iter().any(|block| block.size > LARGER * own.size);
    let body = if (is_long || has_title) && own.size > body.size { Body { size: own.size, ..body } } else { body };
    join_wrapped(page, body);
    let mut ranks: Vec<Option<u32>> = page.iter().map(|block| body.rank(block)).collect();
    ranks.chunk_by_mut(|a, b| a == b).filter(|run| run.len() > MAX_RUN).for_each(|run| run.fill(None));
    let tagged = |block: &Block| matches!(block.kind, Kind::Heading(_)).then(|| block.size.round() as u32);
    page.iter().zip(ranks).map(|(block, rank)| rank.or(tagged(block))).collect()
}

/// A heading's lines may be set too far apart, or too unevenly, to have been taken for one paragraph.
fn join_wrapped(page: &mut Vec<Block>, body: Body) {
    page.dedup_by(|next, last| {
        let (upper, lower) = (last.boxes[0], next.boxes[0]);
        let is_under = (0.0..upper.height() / last.lines as f32).contains(&(lower.top - upper.bottom))
            && upper.intersection(lower).width() > 0.0;
        let is_alike = last.size == next.size
            && !differ_in_weight(last.weight, next.weight)
            && body.rank(last).is_some()
            && body.rank(next).is_some();
        let wraps = last.open
            && last.lines + next.lines <= MAX_LINES
            && next.kind == Kind::Text
            && !next.text.starts_with(char::is_numeric);
        let joined = is_under && is_alike && wraps;
        if joined {
            hyphens::join(&mut last.text, &next.text);
            (last.boxes[0], last.lines, last.open) = (upper.union(lower), last.lines + next.lines, next.open);
        }
        joined
    });
}

/// Returns 2 for “3.1 Scope”. A heading with no number goes under any that has one.
fn number_depth(text: &str) -> usize {
    let number = text.split(' ').next().unwrap_or("").trim_end_matches('.');
    let is_part = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok();
    if number.split('.').all(is_part) { number.split('.').count() } else { usize::MAX }
}

#[derive(Debug, PartialEq)]
pub(super) struct Start<'o> {
    pub page: usize,
    pub block: usize,
    pub breadcrumb: Vec<&'o str>,
    pub level: u8,
    /// The block is the entry's own heading.
    pub titled: bool,
}

/// Finds each entry's block, in reading order, and marks it as a heading if it holds the title.
pub(super) fn anchor<'o>(pages: &mut [Vec<Block>], outline: &'o [Entry]) -> Vec<Start<'o>> {
    let mut by_page: Vec<(&Entry, Vec<&str>)> = Vec::new();
    let mut path: Vec<&Entry> = Vec::new();
    for entry in outline {
        path.retain(|above| above.level < entry.level);
        path.push(entry);
        by_page.push((entry, path.iter().map(|entry| entry.title.as_str()).collect()));
    }
    by_page.sort_by_key(|(entry, _)| entry.page);
    let mut starts = Vec::new();
    for entries in by_page.chunk_by(|a, b| a.0.page == b.0.page) {
        let page = entries[0].0.page;
        let Some(blocks) = pages.get_mut(page) else { continue };
        let key = |block: &Block| if block.lines <= MAX_LINES { script::key(&block.text) } else { String::new() };
        let mut keys: Vec<String> = blocks.iter().map(key).collect();
        for (entry, breadcrumb) in entries {
            let titled = find_title(blocks, &keys, entry);
            if let Some(index) = titled {
                blocks[index].kind = Kind::Heading(entry.level.min(MAX_LEVEL));
                keys[index].clear();
            }
            let below = || blocks.iter().position(|block| block.boxes[0].bottom > entry.top + TARGET_SLACK);
            let block = titled.or_else(below).unwrap_or(blocks.len());
            let breadcrumb = breadcrumb.clone();
            starts.push(Start { page, block, breadcrumb, level: entry.level, titled: titled.is_some() });
        }
    }
    starts.sort_by_key(|start| (start.page, start.block));
    starts
}

fn find_title(blocks: &[Block], keys: &[String], entry: &Entry) -> Option<usize> {
    let title = script::key(&entry.title);
    let labelled = |long: &str, short: &str| {
        !short.is_empty()
            && long.strip_suffix(short).is_some_and(|label| label.len() <= MAX_LABEL_BYTES.min(short.len()))
    };
    let distance = |index: &usize| (blocks[*index].boxes[0].top - entry.top).abs();
    let matches = (0..blocks.len()).filter(|&index| labelled(&keys[index], &title) || labelled(&title, &keys[index]));
    matches.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
