use headwater_document::{Citation, DocHash, Locator};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Time;

/// The label or section name that is used when nothing else fits.
pub const UNCATEGORIZED: &str = "uncategorized";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Classify,
    Split,
    Extract,
}

impl Operation {
    pub const ALL: [Self; 3] = [Self::Classify, Self::Split, Self::Extract];

    pub fn name(self) -> &'static str {
        match self {
            Self::Classify => "classify",
            Self::Split => "split",
            Self::Extract => "extract",
        }
    }
}

/// A label or a section's name for the model to choose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Term {
    pub name: String,
    #[serde(default)]
    pub description: String,
}

/// How the documents of one collection are classified, split and extracted from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// If the list is empty, the model names the type itself.
    pub labels: Vec<Term>,
    /// If the list is empty, the model names the sections itself.
    pub sections: Vec<Term>,
    /// The text of a JSON Schema.
    pub schema: Option<String>,
    /// The operations that run on each new version. Existing documents are left alone.
    pub automatic: Vec<Operation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CollectionRules {
    pub collection: String,
    #[serde(flatten)]
    pub rules: Rules,
    pub pending: u64,
}

/// An omitted field is taken from the rules of the source's collection.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct OperationRequest {
    pub operation: Operation,
    /// The labels, or the names of sections. An empty list leaves the naming to the model.
    pub terms: Option<Vec<Term>>,
    /// The text of a JSON Schema.
    pub schema: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct OperationResult {
    pub source: String,
    pub name: String,
    pub connector: String,
    pub doc_sha256: DocHash,
    pub operation: Operation,
    pub model: String,
    pub created_at: Time,
    /// True if the result was already stored, so the model was not asked.
    pub reused: bool,
    /// The source's label, which for `classify` is also the `value`.
    pub label: Option<String>,
    /// A label; a list of `name`, `first_paragraph` and `last_paragraph`; or what fills the schema.
    #[ts(type = "unknown")]
    pub value: Value,
    /// Where an extracted value departs from the schema, as when the document lacks a required field.
    pub misfit: Option<String>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Finding {
    /// `label`, `section`, or a path such as `lines[0].price`.
    pub field: String,
    /// Null if the document lacks the field.
    #[ts(type = "string | number | boolean | null")]
    pub value: Value,
    /// The words that the model quoted as evidence. For a section, its opening words.
    pub quote: Option<String>,
    /// Whether the quote is in the text. Null for a section, and for a field that the document lacks.
    pub supported: Option<bool>,
    /// The citation of the quote or the section. An unsupported label cites the part that was read, and an unsupported
    /// value cites nothing.
    pub citation: Option<Citation>,
    pub section: Option<String>,
    pub locator: Option<Locator>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct LabelCount {
    pub label: String,
    pub documents: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ResultsFormat {
    Json,
    Csv,
}
