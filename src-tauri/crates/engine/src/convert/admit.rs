//! Which format reads an item, or why it is not worth fetching. None of it needs the content.

use std::sync::Arc;

use headwater_connectors::{Admit, ConnectorKind, Root};
use headwater_document::{Cause, Code, Diagnostic, Label, Remedy, limits};
use headwater_formats::{Format, is_known_by_name};

use crate::api::ReadOptions;

/// What servers say when they do not know.
const VAGUE_TYPES: &[&str] = &["", "application/octet-stream", "binary/octet-stream", "application/force-download"];

pub(crate) fn format_for(label: &Label, options: &ReadOptions) -> Result<&'static dyn Format, Diagnostic> {
    readable(by_label(label)?, options)
}

pub(super) fn by_label(label: &Label) -> Result<&'static dyn Format, Diagnostic> {
    let content_type = label.content_type.as_deref();
    let by_name_first = headwater_formats::pick(&label.name, content_type);
    if !label.is_url {
        return by_name_first;
    }
    match &*content_type.and_then(|value| value.split(';').next()).unwrap_or("").trim().to_ascii_lowercase() {
        // Markdown and CSV are often served so.
        "text/plain" => by_name_first,
        // The text format gives way to whatever signature the bytes turn out to have.
        media if VAGUE_TYPES.contains(&media) && !label.name.contains('.') => {
            headwater_formats::pick("", Some("text/plain"))
        }
        _ => headwater_formats::pick("", content_type).or(by_name_first),
    }
}

fn readable(format: &'static dyn Format, options: &ReadOptions) -> Result<&'static dyn Format, Diagnostic> {
    if format.is_only_pictures() && options.ocr.is_none() {
        let remedy = Remedy::by("Turn on OCR for the connector", "--ocr tesseract").then(", or exclude pictures.");
        let why = Diagnostic::new(Code::UnsupportedFormat, "A picture is read only when OCR is on.", remedy);
        return Err(why.because(Cause::OcrIsOff));
    }
    Ok(format)
}

/// For a connector to ask once it has an item's headers.
pub(crate) fn by_headers(options: &ReadOptions) -> Admit {
    let options = options.clone();
    Arc::new(move |label| Ok(options.max_bytes(format_for(label, &options)?)))
}

/// From what a listing shows. `None` when only a fetch can tell the format.
pub(crate) fn by_listing(
    root: &Root,
    key: &str,
    label: Option<&Label>,
    bytes: u64,
    options: &ReadOptions,
) -> Result<Option<&'static dyn Format>, Diagnostic> {
    let name = root.file_name(key);
    let format = match (label, root.kind) {
        (Some(label), _) => Some(format_for(label, options)?),
        (None, ConnectorKind::Web) => None,
        (None, ConnectorKind::Bucket) if !is_known_by_name(name) => None,
        (None, _) => Some(readable(headwater_formats::pick(name, None)?, options)?),
    };
    let length = root.source_id_len(key);
    if length > limits::SOURCE_ID_BYTES {
        let (what, remedy) = match root.kind {
            ConnectorKind::Web => ("address", "Use a shorter address for it, or exclude it."),
            ConnectorKind::Postgresql => ("row’s key", "Give the row a shorter key."),
            _ => ("path", "Shorten the names of the file and its folders, or move it higher up."),
        };
        let message = format!("The {what} is {length} bytes long, and the limit is {}.", limits::SOURCE_ID_BYTES);
        return Err(Diagnostic::new(Code::SourceIdTooLong, message, remedy));
    }
    let limit = format.map_or(options.max_file_bytes.unwrap_or(limits::RAW_BYTES), |format| options.max_bytes(format));
    if bytes > limit { Err(Diagnostic::file_too_large(bytes, limit)) } else { Ok(format) }
}

/// The part of a content type that can change the text of the same bytes in the same format.
pub(crate) fn charset(label: Option<&Label>) -> Option<String> {
    let content_type = label?.content_type.as_ref()?.to_ascii_lowercase();
    Some(content_type.split_once("charset")?.1.to_owned())
}

/// Whether the same bytes give the same text under both labels.
pub(crate) fn read_alike(one: Option<&Label>, other: Option<&Label>) -> bool {
    let format = |label: Option<&Label>| Some(by_label(label?).ok()?.describe().name);
    format(one) == format(other) && charset(one) == charset(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(name: &str, content_type: &str, is_url: bool) -> &'static str {
        let label = Label { name: name.into(), content_type: Some(content_type.into()), is_url };
        by_label(&label).map_or("none", |format| format.describe().name)
    }

    #[test]
    fn an_object_goes_by_its_extension_and_a_url_by_its_content_type() {
        assert_eq!([picked("a.md", "text/html", false), picked("a.md", "text/html", true)], ["markdown", "html"]);
        assert_eq!([picked("a", "text/html", false), picked("get.php", "application/pdf", true)], ["html", "pdf"]);
    }

    #[test]
    fn a_content_type_that_says_little_leaves_it_to_the_name() {
        assert_eq!(picked("a.md", "text/plain; charset=utf-8", true), "markdown");
        assert_eq!(picked("a.pdf", "application/octet-stream", true), "pdf");
        assert_eq!(picked("a.exe", "application/octet-stream", true), "none");
    }
}
