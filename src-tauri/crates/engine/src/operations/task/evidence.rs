//! Finds a model's quotes in the text.

use std::{iter, ops::Range};

use headwater_document::Content;

use crate::store::results::Place;

/// A text in which every run of white space is one space.
pub(super) struct Quotable {
    collapsed: String,
    /// Pairs of an offset in `collapsed` and the same offset in the text, one wherever their distance grows.
    shifts: Vec<(usize, usize)>,
    paragraph_ends: Vec<usize>,
    line_starts: Vec<usize>,
}

impl Quotable {
    pub(super) fn new(text: &str) -> Self {
        let (mut collapsed, mut shifts, mut dropped) = (String::with_capacity(text.len()), vec![(0, 0)], 0);
        for (at, c) in text.char_indices() {
            if !c.is_whitespace() {
                if at - collapsed.len() != dropped {
                    dropped = at - collapsed.len();
                    shifts.push((collapsed.len(), at));
                }
                collapsed.push(c);
            } else if !collapsed.ends_with(' ') {
                collapsed.push(' ');
            }
        }
        let line_starts = iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let paragraph_ends = Content::paragraph_spans(text).map(|span| span.end).collect();
        Self { collapsed, shifts, paragraph_ends, line_starts }
    }

    /// Finds the quote's first occurrence from the offset `from` on, or else before that.
    pub(super) fn find(&self, quote: &str, from: usize) -> Option<Place> {
        self.places(quote, self.in_collapsed(from)).next().or_else(|| self.places(quote, 0).next())
    }

    /// Returns the start of each occurrence of the quote within this part of the text.
    pub(super) fn starts(&self, quote: &str, within: Range<usize>) -> impl Iterator<Item = usize> {
        let starts = self.places(quote, self.in_collapsed(within.start)).map(|place| place.span.start);
        starts.take_while(move |&start| start < within.end)
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&line| line <= offset) - 1
    }

    /// Finds the quote from an offset in the collapsed text on. A part of a word or of a number does not count.
    fn places(&self, quote: &str, from: usize) -> impl Iterator<Item = Place> {
        let quote = quote.split_whitespace().collect::<Vec<_>>().join(" ");
        let (text, mut from) = (&self.collapsed, from);
        iter::from_fn(move || {
            loop {
                let start = from + text[from..].find(&quote).filter(|_| !quote.is_empty())?;
                let end = start + quote.len();
                from = text.ceil_char_boundary(start + 1);
                if !continues_past_edge(quote.chars(), text[..start].chars().rev())
                    && !continues_past_edge(quote.chars().rev(), text[end..].chars())
                {
                    return Some(self.place(self.in_text(start)..self.in_text(end - 1) + 1));
                }
            }
        })
    }

    pub(super) fn place(&self, span: Range<usize>) -> Place {
        Place { paragraph: self.paragraph_ends.partition_point(|&end| end <= span.start), span }
    }

    fn in_collapsed(&self, offset: usize) -> usize {
        let next = self.shifts.partition_point(|shift| shift.1 <= offset);
        let (there, here) = self.shifts[next - 1];
        let limit = self.shifts.get(next).map_or(self.collapsed.len(), |shift| shift.0);
        self.collapsed.floor_char_boundary(limit.min(there + offset - here))
    }

    fn in_text(&self, offset: usize) -> usize {
        let (there, here) = self.shifts[self.shifts.partition_point(|shift| shift.0 <= offset) - 1];
        here + offset - there
    }
}

/// Returns true if a word or a number goes on past an edge of a quote. Both iterators lead away from that edge. Scripts
/// from Thai (U+0E00) on may have no spaces.
fn continues_past_edge(mut within: impl Iterator<Item = char>, mut beyond: impl Iterator<Item = char>) -> bool {
    let is_letter = |c: char| c.is_alphabetic() && c < '\u{e00}';
    match (within.next(), beyond.next()) {
        (Some('.' | ','), Some('0'..='9')) => within.next().is_some_and(|c| c.is_ascii_digit()),
        (Some('0'..='9'), Some('.' | ',')) => beyond.next().is_some_and(|c| c.is_ascii_digit()),
        (Some('0'..='9'), Some(next)) => next.is_ascii_digit(),
        (Some(edge), Some(next)) => is_letter(edge) && is_letter(next),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_cannot_end_at_a_numbers_point() {
        let text = Quotable::new("total 40.50, or 7.");
        let is_found = |quote| text.find(quote, 0).is_some();
        assert_eq!(["total 40.", ".50", "40.50,", "or 7."].map(is_found), [false, false, true, true]);
    }
}
