//! Works on a text alone: its chunks, its words, and how two versions differ.

pub(crate) mod chunk;
pub(crate) mod diff;
pub(crate) mod language;
pub(crate) mod snapshot;
pub(crate) mod words;

/// The index of the paragraph at `offset`. An offset between two paragraphs counts as the start of the second.
pub(crate) fn paragraph_at(text: &str, offset: usize) -> usize {
    let start = text.len() - text[offset..].trim_start_matches('\n').len();
    text[..start].matches("\n\n").count()
}
