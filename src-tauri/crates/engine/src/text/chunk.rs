//! Cuts a document into the passages that are searched and cited.
//!
//! A chunk is a run of whole paragraphs with one section and one locator, so its citation names one
//! place. Only a paragraph larger than a chunk is cut, and a table only between its rows.

use std::ops::Range;

use headwater_document::{Content, Error, ErrorCode, Layout, Locator, Result};

/// About 500 tokens of English.
pub(crate) const DEFAULT_BYTES: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chunk {
    pub(crate) span: Range<usize>,
    pub(crate) section: Option<String>,
    pub(crate) locator: Option<Locator>,
}

impl Chunk {
    pub(crate) fn text<'a>(&self, whole: &'a str) -> Result<&'a str> {
        slice(whole, self.span.clone())
    }
}

pub(crate) fn slice(whole: &str, span: Range<usize>) -> Result<&str> {
    whole.get(span).ok_or_else(|| {
        Error::new(
            ErrorCode::LibraryDamaged,
            "A chunk lies outside its text.",
            "Rebuild the index with `headwater backfill`.",
        )
    })
}

pub(crate) fn chunks(text: &str, layout: &Layout, max_bytes: usize) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = Vec::new();
    let mut sections = layout.sections.iter().peekable();
    for (paragraph, span) in Content::paragraph_spans(text).enumerate() {
        let mut starts_section = sections.next_if(|section| section.paragraph == paragraph).is_some();
        let locator = layout.locator_at(paragraph);
        for piece in pieces(text, span, max_bytes) {
            let joins = |last: &Chunk| last.locator.as_ref() == locator && piece.end - last.span.start <= max_bytes;
            match chunks.last_mut() {
                Some(last) if !starts_section && joins(last) => last.span.end = piece.end,
                _ => chunks.push(Chunk {
                    span: piece,
                    section: layout.section_at(paragraph).map(str::to_owned),
                    locator: locator.cloned(),
                }),
            }
            starts_section = false;
        }
    }
    chunks
}

/// The paragraph whole, or in the smallest parts that it may be cut into.
fn pieces(text: &str, paragraph: Range<usize>, max_bytes: usize) -> Vec<Range<usize>> {
    if paragraph.len() <= max_bytes {
        return vec![paragraph];
    }
    let is_table = text[paragraph.clone()].lines().take(2).filter(|line| line.starts_with("| ")).count() == 2;
    let mut pieces = Vec::new();
    let mut start = paragraph.start;
    for line in text[paragraph].split('\n') {
        let end = start + line.len();
        while start < end {
            let rest = &text[start..end];
            let part = if is_table { rest } else { &rest[..cut(rest, max_bytes)] };
            if !part.trim().is_empty() {
                pieces.push(start..start + part.trim_end().len());
            }
            start += part.len();
        }
        start = end + 1;
    }
    pieces
}

/// Where the first piece of a line ends: after a sentence if it can, else after a word.
fn cut(line: &str, max_bytes: usize) -> usize {
    if line.len() <= max_bytes {
        return line.len();
    }
    let window = &line[..line.floor_char_boundary(max_bytes)];
    let after_last = |marks: &[&str]| {
        let ends = marks.iter().filter_map(|mark| Some(window.rfind(mark)? + mark.len()));
        ends.max().filter(|&end| end > max_bytes / 2)
    };
    after_last(&[". ", "? ", "! ", "。", "？", "！", "। "])
        .or_else(|| after_last(&[" ", "\t", "，", "、"]))
        .unwrap_or(window.len())
}

#[cfg(test)]
mod tests;
