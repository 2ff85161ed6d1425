//! Finds the headings that an author made with bold or large type instead of a heading style.

mod candidates;
mod line;
mod numbers;

use std::collections::HashMap;

use candidates::Candidate;
pub(crate) use line::{Line, Type};

use super::blocks::Block;

/// An author who styled this many headings knows how, so the other bold lines count for less.
const STYLED_DOCUMENT: usize = 2;
/// This many lines of one look in a row are an address or a list.
const BLOCK_OF_LINES: usize = 3;
/// A shorter line with no full stop, such as a role under a signer's name, is not a section's text.
const SECTION_BYTES: usize = 40;

/// Makes headings in `body`. Each of `lines` describes the paragraph at an index of it.
pub(crate) fn infer(body: Vec<Block>, lines: &[(usize, Line)]) -> Vec<Block> {
    let is_styled = body.iter().filter(|block| matches!(block, Block::Heading(..))).count() >= STYLED_DOCUMENT;
    let found = candidates::find(&body, lines, is_styled);
    let mut headings = confirm(found, &body, is_styled).into_iter().peekable();
    let sizes: HashMap<usize, u16> = lines.iter().map(|(index, line)| (*index, line.size())).collect();
    let (mut out, mut outline, mut next) = (Vec::with_capacity(body.len()), Outline::default(), 0);
    for (index, block) in body.into_iter().enumerate() {
        if let Some(mut heading) = headings.next_if(|heading| heading.index == index) {
            next = heading.end;
            let (text, rest) = (std::mem::take(&mut heading.text), heading.rest.take());
            out.push(Block::Heading(outline.open_inferred(heading), text));
            out.extend(rest.map(Block::Paragraph));
        } else if index >= next {
            if let Block::Heading(level, _) = block {
                outline.open_styled(level, sizes.get(&index).copied().unwrap_or(u16::MAX));
            }
            out.push(block);
        }
    }
    out
}

/// Keeps the candidates that head something, and whose look the author uses for that purpose.
fn confirm(found: Vec<Candidate>, body: &[Block], is_styled: bool) -> Vec<Candidate> {
    let first_styled = body.iter().position(|block| matches!(block, Block::Heading(..))).filter(|_| is_styled);
    let largest = found.iter().map(|candidate| candidate.look.size).max();
    let (mut heads, mut counts, mut alike) = (Vec::new(), HashMap::new(), 1);
    for (place, candidate) in found.iter().enumerate() {
        let next = found.get(place + 1);
        let below = &body[candidate.end..next.map_or(body.len(), |next| next.index)];
        let has_text = candidate.rest.is_some()
            || below.iter().take_while(|block| !matches!(block, Block::Heading(..))).any(is_section_text);
        let adjoining = next.filter(|_| below.is_empty());
        let heads_text = has_text && (alike < BLOCK_OF_LINES || candidate.depth.is_some());
        let is_head = heads_text
            || (candidate.is_chapter() && !below.is_empty())
            || adjoining.is_some_and(|next| candidate.is_above(next));
        alike = if adjoining.is_some_and(|next| next.look == candidate.look) { alike + 1 } else { 1 };
        *counts.entry(candidate.look).or_insert(0) += usize::from(is_head);
        heads.push((is_head, heads_text));
    }
    let confirmed = found.into_iter().zip(heads).enumerate().filter(|(place, (candidate, (is_head, heads_text)))| {
        let is_title = *place == 0
            && candidate.end < body.len()
            && Some(candidate.look.size) == largest
            && (candidate.is_large || candidate.look.centred)
            && (candidate.index == 0 || (*is_head && !is_styled));
        // The lines of a cover page must not stand above the styled headings in every breadcrumb.
        let is_on_cover = first_styled.is_some_and(|first| candidate.index < first) && !candidate.is_chapter();
        let is_habit = *is_head && (counts[&candidate.look] > 1 || candidate.depth.is_some());
        is_title || (!is_on_cover && (is_habit || (*heads_text && candidate.is_large)))
    });
    confirmed.map(|(_, (candidate, _))| candidate).collect()
}

fn is_section_text(block: &Block) -> bool {
    match block {
        Block::Paragraph(text) => text.len() >= SECTION_BYTES || candidates::ends_sentence(text),
        _ => true,
    }
}

/// The headings that are open at a place in the document.
#[derive(Default)]
struct Outline {
    /// The level and the type size of each styled heading.
    styled: Vec<(u8, u16)>,
    inferred: Vec<Candidate>,
}

impl Outline {
    fn open_styled(&mut self, level: u8, size: u16) {
        self.styled.retain(|(open, _)| *open < level);
        self.styled.push((level, size));
        self.inferred.clear();
    }

    /// Returns the heading's level. It goes under the styled headings, except those that it is as large as.
    fn open_inferred(&mut self, heading: Candidate) -> u8 {
        while self.styled.pop_if(|(_, size)| heading.is_large && *size <= heading.look.size).is_some() {}
        while self.inferred.pop_if(|open| !open.is_above(&heading)).is_some() {}
        self.inferred.push(heading);
        let depth = u8::try_from(self.inferred.len()).unwrap_or(u8::MAX);
        self.styled.last().map_or(0, |(level, _)| *level).saturating_add(depth)
    }
}
