//! The fields that a hit, an exported line and a destination's record have in common. Other programs read these names.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Time;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DocumentFields {
    pub author: Option<String>,
    /// The parser's name, such as `pdf`.
    pub format: Option<String>,
    /// The document's own date, else the source's modification time, else when its text was read.
    pub date: Option<Time>,
    /// The folder below the connector's root. It is empty for a document in the root.
    pub folder: String,
    /// Where a colleague opens the document.
    pub link: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ChunkFields {
    /// The chunk's place in its document, from 0.
    pub position: usize,
    /// The header row of the table that the chunk starts in, unless the chunk holds it.
    pub context: Option<String>,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Link {
    pub text: String,
    pub url: String,
}
