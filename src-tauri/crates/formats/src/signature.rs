//! What a file's first and last bytes say that it is. Nothing here parses.

/// Far enough to reach the end of an Office file's list of parts.
const ZIP_TAIL_BYTES: usize = 64 * 1024;
/// How much may stand before a page's first tag, or after its last.
const MARGIN_BYTES: usize = 1024;

const MAGIC: &[(&[u8], &str)] = &[
    (b"{\\rtf", "rtf"),
    (b"\x89PNG\r\n", "png"),
    (b"\xff\xd8\xff", "jpg"),
    (b"GIF87a", "gif"),
    (b"GIF89a", "gif"),
    (b"II*\0", "tiff"),
    (b"MM\0*", "tiff"),
    (b"\x1f\x8b\x08", "gz"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07", "rar"),
];

pub(crate) enum Signature {
    /// The usual extension of such a file.
    Of(&'static str),
    /// A zip archive, with the extension that the names of its parts suggest.
    Zip(&'static str),
    /// The container of both legacy and password-protected Office files.
    Compound,
    /// It opens as HTML does; `closed` when it also ends so, which a note about HTML does not.
    Html { closed: bool },
}

pub(crate) fn signature(bytes: &[u8]) -> Option<Signature> {
    if let Some((_, extension)) = MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Some(Signature::Of(extension));
    }
    match bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start() {
        [b'%', b'P', b'D', b'F', b'-', _, b'.', _, rest @ ..] if !starts_a_word(rest) => Some(Signature::Of("pdf")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Signature::Compound),
        [b'P', b'K', 3, 4, ..] => Some(Signature::Zip(zipped(bytes))),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Signature::Of("webp")),
        [0, 0, 0, _, b'f', b't', b'y', b'p', b'h', b'e', b'i', ..] => Some(Signature::Of("heic")),
        text => page(text),
    }
}

fn starts_a_word(rest: &[u8]) -> bool {
    matches!(rest, [b' ', b'a'..=b'z', ..])
}

fn zipped(bytes: &[u8]) -> &'static str {
    let parts = [("word/document", "docx"), ("ppt/slides/", "pptx"), ("xl/workbook", "xlsx")];
    parts.into_iter().find(|(part, _)| holds(tail(bytes, ZIP_TAIL_BYTES), part)).map_or("zip", |(_, kind)| kind)
}

fn page(text: &[u8]) -> Option<Signature> {
    let start = &text[..text.len().min(MARGIN_BYTES)];
    if start.starts_with(b"<") && ["<!doctype html", "<html", "<head>", "<body"].iter().any(|tag| holds(start, tag)) {
        return Some(Signature::Html { closed: holds(tail(text, MARGIN_BYTES), "</html>") && !holds(start, "```") });
    }
    let is_mime = [&b"MIME-Version:"[..], b"From: <Saved by"].iter().any(|header| start.starts_with(header));
    (is_mime && holds(start, "multipart/related")).then_some(Signature::Of("mhtml"))
}

fn tail(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(length)..]
}

fn holds(bytes: &[u8], word: &str) -> bool {
    bytes.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}
