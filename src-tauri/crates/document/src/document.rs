use serde::Serialize;
use ts_rs::TS;

use crate::{Diagnostic, DocHash, Layout, OptionsDigest, RawHash, Time};

/// A converted source, as `convert` and `show` print it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Document {
    pub source: String,
    pub text: String,
    pub doc_sha256: DocHash,
    #[serde(flatten)]
    pub layout: Layout,
    pub metadata: Metadata,
    pub fingerprint_inputs: FingerprintInputs,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Metadata {
    pub origin_uri: String,
    pub display_name: String,
    pub title: Option<String>,
    pub author: Option<String>,
    pub date: Option<Time>,
    pub canonical_url: Option<String>,
    pub tags: Vec<String>,
    pub content_type: Option<String>,
    /// Which reader made the text, for a format that has more than one.
    pub reader: Option<String>,
}

/// What the text depends on. A field is null when the file was refused before that step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct FingerprintInputs {
    pub raw_content_sha256: Option<RawHash>,
    pub parser: Option<String>,
    pub parser_version: Option<String>,
    pub parse_options_digest: Option<OptionsDigest>,
}
