use headwater_connectors::Root;
use headwater_document::{Diagnostic, Error};
use serde::Serialize;
use ts_rs::TS;

/// A preview of what a connector would read, made without saving or converting anything.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Inventory {
    #[serde(flatten)]
    pub root: Root,
    pub documents: u64,
    pub bytes: u64,
    /// The listing was cut short to stay quick, so the source holds more.
    pub partial: bool,
    /// The formats, most documents first. The name is empty for objects whose format only their content type will tell.
    pub formats: Vec<Share>,
    /// The folders at any depth that hold files, by their paths under the root.
    pub folders: Vec<Share>,
    pub examples: Vec<String>,
    /// The number of files of a kind that is not read.
    pub skipped: u64,
    /// The number of files that could not be reached, or are past a limit.
    pub failed: u64,
    /// The reasons for the first few failures.
    pub problems: Vec<Diagnostic>,
    pub warnings: Vec<Error>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Share {
    pub name: String,
    pub documents: u64,
    pub bytes: u64,
}
