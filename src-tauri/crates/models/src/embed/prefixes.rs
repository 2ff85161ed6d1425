//! Some models were trained with a phrase before each question or passage, and find less without it.

use crate::ModelSetting;

const INSTRUCTION: &str =
    "Instruct: Given a web search query, retrieve relevant passages that answer the query\nQuery: ";
const REPRESENT: &str = "Represent this sentence for searching relevant passages: ";

pub(super) struct Prefixes {
    pub(super) query: String,
    pub(super) passage: String,
}

impl Prefixes {
    /// Prefixes that a local model declares take precedence.
    pub(super) fn of(setting: &ModelSetting, declared: Option<(String, String)>) -> Self {
        declared.map_or_else(|| Self::of_family(setting.short_name()), |(query, passage)| Self { query, passage })
    }

    /// Changing a prefix here invalidates the vectors that libraries already hold.
    fn of_family(name: &str) -> Self {
        let name = name.to_lowercase();
        let has = |word: &str| name.split(|c: char| !c.is_ascii_alphanumeric()).any(|part| part == word);
        let (query, passage) = match () {
            () if has("e5") && has("instruct") || has("qwen3") && has("embedding") => (INSTRUCTION, ""),
            () if has("e5") => ("query: ", "passage: "),
            () if has("nomic") && has("text") => ("search_query: ", "search_document: "),
            () if has("embeddinggemma") => ("task: search result | query: ", "title: none | text: "),
            () if has("arctic") && (has("embed2") || has("v2")) => ("query: ", ""),
            () if has("arctic") || has("mxbai") && has("large") => (REPRESENT, ""),
            () if has("bge") && !has("zh") && ["small", "base", "large"].into_iter().any(has) => (REPRESENT, ""),
            () => ("", ""),
        };
        Self { query: query.to_owned(), passage: passage.to_owned() }
    }
}
