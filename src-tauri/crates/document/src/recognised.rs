//! What OCR reads on a page: the one thing that an adapter and a format both know.

use serde::{Deserialize, Serialize};

use crate::Rect;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecognisedPage {
    /// From 1.
    pub page: u32,
    pub paragraphs: Vec<RecognisedParagraph>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecognisedParagraph {
    /// As they stand on the page, so that the format can mend words broken at a line's end.
    pub lines: Vec<String>,
    /// `None` from an adapter that gives only text.
    pub rect: Option<Rect>,
}
