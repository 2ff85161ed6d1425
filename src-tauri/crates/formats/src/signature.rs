//! Identifies a file by its first and last bytes. Nothing here unpacks or recurses.

mod zip;

use encoding_rs::Encoding;

pub(crate) use zip::OPEN_DOCUMENT;

/// Relays put many headers before those that the sender wrote.
const HEADER_BYTES: usize = 64 * 1024;
const MAIL_HEADERS: &[&str] =
    &["from", "to", "cc", "subject", "date", "received", "message-id", "mime-version", "content-type"];
/// A text with fewer mail headers could be a memo.
const SURE_MAIL_HEADERS: usize = 4;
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
    (b"II+\0", "tiff"),
    (b"MM\0+", "tiff"),
    (b"\x1f\x8b\x08", "gz"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07", "rar"),
];

pub(crate) enum Signature {
    /// A file with this usual extension.
    Of(&'static str),
    /// A zip archive, with the extension that its parts call for, if they tell.
    Zip(Option<&'static str>),
    /// The container of both legacy and password-protected Office files.
    Compound,
    /// The file opens as HTML does. It is `closed` if it also ends so, which a note about HTML does not.
    Html {
        closed: bool,
    },
    Mail,
    /// A page or a workbook that is saved in the form of a message (MHTML).
    WebArchive,
}

pub(crate) fn signature(bytes: &[u8]) -> Option<Signature> {
    if let Some((_, extension)) = MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Some(Signature::Of(extension));
    }
    match bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start() {
        [b'%', b'P', b'D', b'F', b'-', _, b'.', _, rest @ ..] if !starts_a_word(rest) => Some(Signature::Of("pdf")),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(Signature::Compound),
        [b'P', b'K', 3, 4, ..] => Some(Signature::Zip(zip::kind(bytes))),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Signature::Of("webp")),
        [0, 0, 0, _, b'f', b't', b'y', b'p', b'h', b'e', b'i', ..] => Some(Signature::Of("heic")),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Some(Signature::Of("bmp")),
        text => page(text).or_else(|| message(text)),
    }
}

fn starts_a_word(rest: &[u8]) -> bool {
    matches!(rest, [b' ', b'a'..=b'z', ..])
}

fn page(text: &[u8]) -> Option<Signature> {
    let start = opening(text);
    let is_page =
        start.starts_with(b"<") && ["<!doctype html", "<html", "<head>", "<body"].iter().any(|tag| holds(&start, tag));
    is_page.then(|| Signature::Html { closed: holds(tail(text, MARGIN_BYTES), "</html>") && !holds(&start, "```") })
}

fn message(text: &[u8]) -> Option<Signature> {
    if is_mail(text, SURE_MAIL_HEADERS) && !text.starts_with(b"From: <Saved by") {
        return Some(Signature::Mail);
    }
    (is_mail(text, 1) && holds(&opening(text), "multipart/related")).then_some(Signature::WebArchive)
}

/// Whether the bytes open with a block of headers, of which at least `least` are those of a message.
pub(crate) fn is_mail(bytes: &[u8], least: usize) -> bool {
    let lines = bytes[..bytes.len().min(HEADER_BYTES)].split(|&byte| byte == b'\n');
    // A mailbox puts a line of its own before each message.
    let lines = lines.skip(usize::from(bytes.starts_with(b"From "))).take_while(|line| !matches!(line, [] | [b'\r']));
    let mut names = lines.filter(|line| !matches!(line, [b' ' | b'\t', ..])).map(|line| {
        let name = line[..line.iter().position(|&byte| byte == b':')?].trim_ascii_end();
        name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).then_some(name)
    });
    let Some(Some(first)) = names.next() else { return false };
    let is_known = |name: &&[u8]| MAIL_HEADERS.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(name));
    std::iter::once(first).chain(names.flatten()).filter(is_known).nth(least - 1).is_some()
}

/// Web programs export text and markup under a workbook's name, since Excel opens those too.
pub(crate) fn exported_sheet(bytes: &[u8]) -> Option<&'static str> {
    let start = opening(bytes);
    if start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) && !is_utf16(bytes) {
        return None;
    }
    match start.first()? {
        b'<' if holds(&start, "<workbook") => Some("xmlss"),
        b'<' => Some("html"),
        _ => start.iter().any(|byte| b"\t,;".contains(byte)).then_some("csv"),
    }
}

/// Returns the first characters, with those of ASCII as one byte each even in UTF-16.
fn opening(bytes: &[u8]) -> Vec<u8> {
    let start = &bytes[..bytes.len().min(MARGIN_BYTES)];
    let mark = Encoding::for_bom(start).map_or(0, |(_, length)| length);
    let narrow = start[mark..].iter().copied().filter(|&byte| byte != 0 || !is_utf16(bytes));
    narrow.skip_while(u8::is_ascii_whitespace).collect()
}

fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

fn tail(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(length)..]
}

fn holds(bytes: &[u8], word: &str) -> bool {
    bytes.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
}
