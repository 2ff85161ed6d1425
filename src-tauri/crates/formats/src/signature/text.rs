//! Tells text from binary data, and one kind of text from another. The crate takes only UTF-8 for text.

use encoding_rs::Encoding;
use file_format::FileFormat;

use super::{Signature, holds, tail};

/// How much may stand before a page's first tag, or after its last.
const MARGIN_BYTES: usize = 1024;
/// Backspace, the end mark of DOS and escape, which text from old programs and terminals holds.
const TEXT_CONTROLS: &[u8] = b"\x08\x1a\x1b";

pub(super) fn signature(bytes: &[u8]) -> Signature {
    let start = opening(bytes);
    let format = FileFormat::from_bytes(&start);
    // Many kinds of XML have an element that is named `head` or `body`.
    let is_xml = format == FileFormat::ExtensibleMarkupLanguage;
    let tags: &[&str] = if is_xml { &["<html"] } else { &["<!doctype html", "<html", "<head>", "<body"] };
    if start.starts_with(b"<") && tags.iter().any(|tag| holds(&start, tag)) {
        return Signature::Html { closed: holds(tail(bytes, MARGIN_BYTES), "</html>") && !holds(&start, "```") };
    }
    match format {
        _ if !is_text(bytes) => Signature::Binary,
        FileFormat::ExtensibleMarkupLanguage => Signature::Text("xml"),
        FileFormat::SubripText | FileFormat::WebVideoTextTracks => Signature::Text("srt"),
        _ => Signature::Text("txt"),
    }
}

pub(super) fn is_text(bytes: &[u8]) -> bool {
    let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace() && !TEXT_CONTROLS.contains(byte);
    is_wide(bytes) || !opening(bytes).iter().any(is_binary)
}

/// Programs and private keys often have no extension, and neither belongs in a library.
pub(crate) fn is_script_or_key(bytes: &[u8]) -> bool {
    let start = opening(bytes);
    start.starts_with(b"#!") || holds(&start, "PRIVATE KEY-----") || holds(&start, "PRIVATE KEY BLOCK-----")
}

/// Web programs export text and markup under a workbook's name, since Excel opens those too.
pub(crate) fn exported_sheet(text: &[u8]) -> Option<&'static str> {
    let start = opening(text);
    match start.first()? {
        b'<' if holds(&start, "<workbook") => Some("xmlss"),
        b'<' if holds(&start, "<office:document") => Some("fods"),
        b'<' => Some("html"),
        _ => start.iter().any(|byte| b"\t,;".contains(byte)).then_some("csv"),
    }
}

/// Returns the first characters, with those of ASCII as one byte each even in UTF-16 and UTF-32.
fn opening(bytes: &[u8]) -> Vec<u8> {
    let start = &bytes[..bytes.len().min(MARGIN_BYTES)];
    // Without its first two bytes, the big-endian mark of UTF-32 is that of UTF-16.
    let start = start.strip_prefix(b"\0\0").filter(|_| is_wide(bytes)).unwrap_or(start);
    let mark = Encoding::for_bom(start).map_or(0, |(_, length)| length);
    let mut narrow = start[mark..].to_vec();
    if is_wide(bytes) {
        narrow.retain(|&byte| byte != 0);
    }
    narrow.trim_ascii_start().to_vec()
}

fn is_wide(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 0, 0xfe, 0xff, ..])
}
