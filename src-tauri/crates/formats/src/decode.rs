//! Bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use headwater_document::{Builder, Code, Diagnostic};

const COLOUR_START: &str = "\u{1b}[";

/// The text, with `\n` for every line end. A byte order mark wins over `declared`, and that over
/// the detector's guess. Bytes that the encoding lacks are reported to `out`.
pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    declared: Option<&'static Encoding>,
    out: &mut Builder,
) -> Result<Cow<'a, str>, Diagnostic> {
    // The detector would say the same, far more slowly; and editors leave old declarations behind.
    let utf8 = (!bytes.is_ascii() && str::from_utf8(bytes).is_ok()).then_some(UTF_8);
    let (text, encoding, malformed) = utf8.or(declared).unwrap_or_else(|| guess(bytes)).decode(bytes);
    if text.trim_end_matches('\0').contains('\0') {
        return Err(Diagnostic::new(
            Code::Corrupt,
            "The file holds NUL bytes, as binary data does, and UTF-16 with no byte order mark.",
            "Save it as UTF-8 text, or exclude it if it is not text.",
        ));
    }
    if malformed {
        out.warn(Diagnostic::new(
            Code::PartialExtraction,
            format!("Some bytes are not valid {}, and stand as “�” in the text.", encoding.name()),
            "Open the file in an editor, mend those characters and save it as UTF-8.",
        ));
    }
    let text = if text.contains(COLOUR_START) { without_colours(&text).into() } else { text };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

/// The encoding that a content type's `charset` parameter names.
pub(crate) fn charset(content_type: Option<&str>) -> Option<&'static Encoding> {
    let (_, label) = content_type?
        .split(';')
        .filter_map(|parameter| parameter.split_once('='))
        .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
    Encoding::for_label_no_replacement(label.trim().trim_matches(['"', '\'']).as_bytes())
}

/// Saved terminal output holds colour codes, whose remains would stick to the words they mark.
fn without_colours(text: &str) -> String {
    let mut runs = text.split(COLOUR_START);
    let first = runs.next();
    let rest = runs.map(|run| {
        let after_numbers = run.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        after_numbers.strip_prefix(['m', 'K']).unwrap_or(run)
    });
    first.into_iter().chain(rest).collect()
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], content_type: Option<&str>) -> Result<(String, bool), Code> {
        let mut out = Builder::new();
        let text = decode(bytes, charset(content_type), &mut out).map_err(|diagnostic| diagnostic.code)?;
        Ok((text.into_owned(), out.finish().has(Code::PartialExtraction)))
    }

    fn utf16(text: &str) -> Vec<u8> {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn the_usual_encodings_give_the_same_text() {
        let text = "Die Größe der Düse prüfen";
        let legacy = encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
        let marked = format!("\u{feff}{text}");
        for bytes in [text.into(), legacy, utf16(&marked), marked.into()] {
            assert_eq!(read(&bytes, None), Ok((text.into(), false)));
        }
    }

    #[test]
    fn a_declared_charset_wins_over_a_guess_but_not_over_valid_utf8() {
        let declared = Some("text/plain; Charset=\"ISO-8859-15\"");
        assert_eq!(read(b"5 \xa4", declared), Ok(("5 €".into(), false)));
        assert_eq!(read("5 €".as_bytes(), declared), Ok(("5 €".into(), false)));
    }

    #[test]
    fn terminal_colours_are_dropped() {
        assert_eq!(read(b"a \x1b[1;32mvalve\x1b[0m", None), Ok(("a valve".into(), false)));
    }

    #[test]
    fn malformed_bytes_are_reported() {
        assert_eq!(read(b"\xef\xbb\xbfvalve \xff", None), Ok(("valve �".into(), true)));
    }

    #[test]
    fn nul_bytes_are_refused_unless_they_only_pad_the_end() {
        assert_eq!(read(&utf16("valve"), None), Err(Code::Corrupt));
        assert!(read(b"valve\0\0", None).is_ok());
    }
}
