use headwater_document::{Citation, Error, Locator, Rect};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ChunkFields, DocumentFields, SourceFilter, SourceState};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SearchRequest {
    /// Plain words. Words in double quotes must occur as a phrase.
    pub query: String,
    /// With no collection, that of the destination or else `default` is searched.
    #[serde(default)]
    pub filter: SourceFilter,
    pub limit: Option<u32>,
    /// If false, a passage needs every word. By default those with every word come first.
    pub any_word: Option<bool>,
    /// If true, the last word may be unfinished.
    pub as_you_type: Option<bool>,
    /// The default is hybrid once an embedding model is set.
    pub mode: Option<SearchMode>,
    /// The name of an index to search instead of the built-in one, in that destination's own collection.
    pub destination: Option<String>,
    /// By default a reranker that is set is used, unless `mode` is `keyword`.
    pub rerank: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SearchMode {
    Keyword,
    Semantic,
    Hybrid,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SearchResults {
    pub hits: Vec<Hit>,
    /// The mode that was really used, which may differ from the one asked for.
    pub mode: SearchMode,
    /// The number of passages that have no vectors yet, and so could be found only by their words.
    pub unembedded: u64,
    /// The search was by words alone, and no passage has all of them.
    pub lacks_words: bool,
    /// Why there is no hit, and what to try.
    pub why_empty: Option<Error>,
    /// Failures that did not stop the search, such as a model that did not respond.
    pub warnings: Vec<Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Hit {
    pub source: String,
    pub name: String,
    pub connector: String,
    pub state: SourceState,
    pub title: Option<String>,
    pub label: Option<String>,
    #[serde(flatten)]
    pub document: DocumentFields,
    #[serde(flatten)]
    pub chunk: ChunkFields,
    pub text: String,
    pub citation: Citation,
    pub section: Option<String>,
    pub locator: Option<Locator>,
    /// Higher is better. Scores of different searches do not compare.
    pub score: f64,
    /// The paragraph of the document that matches best.
    pub paragraph: usize,
    /// The row that matches best, if that paragraph is a table. Its header is row 0.
    pub row: Option<usize>,
    /// The citation of just that paragraph or row.
    pub best: Citation,
    /// Where it stands on the locator's page.
    pub boxes: Vec<Rect>,
    /// The part of `text` around the words that were found.
    pub snippet: Vec<SnippetPart>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct SnippetPart {
    pub text: String,
    pub marked: bool,
}

/// The text that a citation resolves to. `section` and `locator` come from the snapshot's earliest version.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Passage {
    pub citation: Citation,
    pub text: String,
    /// The paragraph in which the text starts.
    pub paragraph: usize,
    pub section: Option<String>,
    pub locator: Option<Locator>,
    pub sources: Vec<PassageSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PassageSource {
    pub source: String,
    pub name: String,
    pub title: Option<String>,
    pub connector: String,
    pub collection: String,
    pub state: SourceState,
    /// Whether the cited snapshot is still this source's text.
    pub current: bool,
    pub section: Option<String>,
    pub locator: Option<Locator>,
}
