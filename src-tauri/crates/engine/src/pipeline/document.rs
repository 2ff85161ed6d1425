//! Builds a document from a source's name and its content.

use headwater_connectors::Root;
use headwater_convert::ConversionKey;
use headwater_document::{Content, DocHash, Document, Metadata, RawHash, limits};

/// `made` is `None` for a source that was refused before any conversion.
pub(crate) fn document(root: &Root, key: &str, content: Content, made: Option<(&ConversionKey, RawHash)>) -> Document {
    let Content { text, layout, title, canonical_url, reader, diagnostics, keywords: _ } = content;
    let source = root.source_id(key);
    Document {
        doc_sha256: DocHash::of(&text),
        text,
        layout,
        metadata: Metadata {
            origin_uri: source.clone(),
            display_name: root.file_name(key).to_owned(),
            title,
            canonical_url,
            tags: Vec::new(),
            content_type: made.and_then(|(conversion_key, _)| conversion_key.content_type()),
            reader,
        },
        fingerprint_inputs: made
            .map(|(conversion_key, raw)| conversion_key.fingerprint_inputs(raw))
            .unwrap_or_default(),
        diagnostics: diagnostics.into_iter().map(|diagnostic| diagnostic.about(&source)).collect(),
        source,
    }
}

/// Returns the tags within the limits, as sorted `key=value`, and how many were dropped.
pub(crate) fn tags(pairs: Vec<(String, String)>) -> (Vec<String>, u64) {
    let all = pairs.len();
    let mut tags: Vec<String> = pairs
        .into_iter()
        .map(|(key, value)| format!("{key}={value}"))
        .filter(|tag| tag.len() <= limits::TAG_BYTES)
        .collect();
    tags.sort();
    tags.truncate(limits::TAGS);
    let dropped = (all - tags.len()) as u64;
    (tags, dropped)
}
