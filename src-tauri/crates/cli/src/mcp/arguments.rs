//! What the tools take. The comments on fields are what an agent reads, and no name may change.

use headwater_engine::{Error, ExcerptRequest, Page, Result, SearchMode, SearchRequest, SourceFilter, SourceRef};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    /// Plain words. Those in double quotes must stand together.
    query: String,
    #[serde(flatten)]
    filter: Filter,
    /// How many passages: 1 to 50, and 10 if left out.
    limit: Option<u32>,
    /// If left out, `hybrid` when the library has embeddings, else `keyword`.
    #[schemars(with = "Option<String>", extend("enum" = ["keyword", "semantic", "hybrid", null]))]
    mode: Option<SearchMode>,
    /// If false, a keyword match needs every word. By default those with every word come first.
    any_word: Option<bool>,
    /// Asks this destination's index instead of the built-in one.
    destination: Option<String>,
    /// Also puts the query, as a question, to this one of `list_databases`. Each result then has an `origin`.
    pub(super) database: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// The collection, as `list_connectors` names it; the first that is served if left out.
    collection: Option<String>,
    /// Only this connector's documents.
    connector: Option<String>,
    /// Only this folder or document: its `source`, or a `folder` as hits and `list_documents` give it.
    under: Option<String>,
    /// Only documents of this date or later, such as `2024-03-31`, `2024-03` or `2024`.
    after: Option<String>,
    /// Only documents from before this date.
    before: Option<String>,
    /// Only this format, such as `pdf`, `word`, `excel` or `email`. Commas separate several.
    format: Option<String>,
    /// Only documents that were classified as this type, as a hit's `label` names it.
    label: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Documents {
    #[serde(flatten)]
    filter: Filter,
    /// Only documents whose path holds this text.
    name: Option<String>,
    /// How many documents to pass over.
    offset: Option<u32>,
    /// How many documents: 1 to 200, and 50 if left out.
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Cite {
    /// `<doc_sha256>:<start>-<end>`, as `search` and `read` give it.
    pub(super) citation: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Outline {
    /// The document's `source`, as a hit gives it.
    source: String,
    /// Needed only when two connectors have the source.
    connector: Option<String>,
    /// How many sections to pass over.
    offset: Option<u32>,
    /// How many sections: 1 to 500, and 100 if left out.
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Read {
    /// The document's `source`, as a hit gives it.
    source: String,
    /// Needed only when two connectors have the source.
    connector: Option<String>,
    /// A section as a hit or the outline names it, or just its heading. Its subsections come with it.
    section: Option<String>,
    /// A page or slide, from 1.
    page: Option<u32>,
    /// Reads from `page` up to and including this one.
    last_page: Option<u32>,
    /// The `next_cursor` of the answer before. Keep the other arguments the same.
    cursor: Option<String>,
    /// The most text to return: 1000 to 100000, and 20000 if left out.
    max_bytes: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Problems {
    /// Only this connector's problems.
    pub(super) connector: Option<String>,
    /// How many problems to pass over.
    offset: Option<u32>,
    /// How many problems: 1 to 100, and 25 if left out.
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SyncConnector {
    /// A name that `list_connectors` gives.
    pub(super) connector: String,
}

impl From<Filter> for SourceFilter {
    fn from(Filter { collection, connector, under, after, before, format, label }: Filter) -> Self {
        Self { collection, connector, under, after, before, format, label, ..Self::default() }
    }
}

impl Search {
    pub(super) fn request(self) -> Result<SearchRequest> {
        let Self { query, filter, limit, mode, any_word, destination, database: _ } = self;
        let (filter, limit) = (filter.into(), Some(within("limit", limit.unwrap_or(10), 1, 50)?));
        Ok(SearchRequest { query, filter, limit, mode, any_word, destination, ..SearchRequest::default() })
    }
}

impl Documents {
    pub(super) fn request(self) -> Result<(SourceFilter, Page)> {
        let filter = SourceFilter { name: self.name, is_searchable: Some(true), ..self.filter.into() };
        Ok((filter, page(self.offset, self.limit.unwrap_or(50), 200)?))
    }
}

impl Outline {
    pub(super) fn request(self) -> Result<(SourceRef, Page)> {
        let Self { source, connector, offset, limit } = self;
        Ok((SourceRef { source, connector }, page(offset, limit.unwrap_or(100), 500)?))
    }
}

impl Read {
    pub(super) fn request(self) -> Result<(SourceRef, ExcerptRequest)> {
        let Self { source, connector, section, page, last_page, cursor, max_bytes } = self;
        let pages = last_page.or(page).map(|last| page.unwrap_or(1)..=last);
        let max_bytes = within("max_bytes", max_bytes.unwrap_or(20_000), 1000, 100_000)? as usize;
        Ok((SourceRef { source, connector }, ExcerptRequest { section, pages, cursor, max_bytes }))
    }
}

impl Problems {
    pub(super) fn page(&self) -> Result<Page> {
        page(self.offset, self.limit.unwrap_or(25), 100)
    }
}

fn page(offset: Option<u32>, limit: u32, most: u32) -> Result<Page> {
    Ok(Page { offset: offset.unwrap_or(0), limit: within("limit", limit, 1, most)? })
}

pub(super) fn within(name: &str, value: u32, least: u32, most: u32) -> Result<u32> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    let remedy = format!("Give a number from {least} to {most}.");
    Err(Error::invalid(format!("`{name}` cannot be {value}."), remedy))
}
