//! What the viewer shows beside a document's text.

use headwater_document::Citation;
use serde::Serialize;
use ts_rs::TS;

/// The extent of one chunk, as search and destinations get it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ChunkSpan {
    pub citation: Citation,
    pub first_paragraph: usize,
    /// If an oversized paragraph was split, the next chunk starts in this same paragraph.
    pub last_paragraph: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PagePicture {
    /// A `data:` URL.
    pub url: String,
    pub page_count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Difference {
    pub change: Edit,
    pub parts: Vec<DifferencePart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct DifferencePart {
    /// A part is never `changed`.
    pub change: Edit,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Same,
    Added,
    Removed,
    Changed,
}
