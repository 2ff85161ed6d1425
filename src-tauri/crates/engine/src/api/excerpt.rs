//! Parts of a document, for a reader that can take only so much at once.

use std::ops::RangeInclusive;

use headwater_document::{Citation, Diagnostic, DocHash, Locator};
use serde::Serialize;

use super::SourceState;

#[derive(Clone, Debug)]
pub struct ExcerptRequest {
    /// A section's breadcrumb, or the end of one. Subsections are included.
    pub section: Option<String>,
    /// A range of pages or slides, counted from 1.
    pub pages: Option<RangeInclusive<u32>>,
    /// The `next_cursor` of the previous excerpt.
    pub cursor: Option<String>,
    pub max_bytes: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Excerpt {
    #[serde(flatten)]
    pub document: DocumentSummary,
    pub passages: Vec<ExcerptPassage>,
    /// Null once all that was asked for has been given.
    pub next_cursor: Option<Citation>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DocumentSummary {
    pub source: String,
    pub title: Option<String>,
    pub state: SourceState,
    pub doc_sha256: DocHash,
    pub text_bytes: usize,
    /// The number of pages or slides.
    pub page_count: Option<u32>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ExcerptPassage {
    pub text: String,
    pub citation: Citation,
    pub section: Option<String>,
    pub locator: Option<Locator>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Outline {
    #[serde(flatten)]
    pub document: DocumentSummary,
    pub sections: Vec<OutlineEntry>,
    /// The number of sections in the whole document.
    pub total: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct OutlineEntry {
    pub section: String,
    pub locator: Option<Locator>,
    /// The length of the section's own text, without its subsections.
    pub bytes: usize,
}

/// Cuts a text and its citation down to `max_bytes`, and cites what was cut off.
pub fn clip(text: &mut String, citation: &mut Citation, max_bytes: usize) -> Option<Citation> {
    (text.len() > max_bytes).then(|| {
        text.truncate(text.floor_char_boundary(max_bytes));
        let rest = Citation { start: citation.start + text.len(), ..*citation };
        citation.end = rest.start;
        rest
    })
}
