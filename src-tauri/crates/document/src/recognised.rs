//! The output of OCR, shared by OCR adapters and formats.

use serde::{Deserialize, Serialize};

use crate::Rect;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecognisedPage {
    /// The page number, from 1.
    pub page: u32,
    pub paragraphs: Vec<RecognisedParagraph>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecognisedParagraph {
    /// The lines as they stand on the page, so that the format can rejoin hyphenated words.
    pub lines: Vec<String>,
    /// The paragraph's box, if the adapter gives positions.
    pub rect: Option<Rect>,
}
