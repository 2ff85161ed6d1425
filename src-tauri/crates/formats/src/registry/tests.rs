use headwater_document::Code;

use super::*;
use crate::package::tests::zip;

fn reader(name: &str, bytes: &[u8]) -> Result<&'static str, Diagnostic> {
    Ok(confirm(pick(name, None)?, bytes)?.describe().name)
}

#[test]
fn the_extension_picks_before_the_content_type() {
    let name = |name, content_type| pick(name, Some(content_type)).unwrap().describe().name;
    assert_eq!(name("NOTES.MD", "text/plain"), "markdown");
    assert_eq!(name("index.php", "Text/HTML; charset=utf-8"), "html");
}

#[test]
fn an_unsupported_file_is_told_what_to_become() {
    for (name, cause, remedy) in [
        ("a.DOC", ".doc ", ".docx"),
        ("a.pptm", ".pptm", ".pptx"),
        ("a.tar.gz", "archive", "Unpack"),
        ("a.xyz", ".xyz", "PDF"),
        ("v1.2/README", "no extension", ".txt"),
    ] {
        let refusal = reader(name, b"x").unwrap_err();
        assert_eq!(refusal.code, Code::UnsupportedFormat);
        assert!(refusal.message.contains(cause) && refusal.remedy.contains(remedy), "{refusal:?}");
    }
}

#[test]
fn a_misnamed_file_is_read_as_what_it_is() {
    assert_eq!(reader("a.pdf", b"\n<!DOCTYPE html><p>Log in"), Ok("html"));
    assert_eq!(reader("a.docx", b"<html xmlns:w='word'><p>Hi"), Ok("html"));
    assert_eq!(reader("a.txt", b"<html><p>Hi</html>\n"), Ok("html"));
    assert_eq!(reader("a.html", b"%PDF-1.7\n"), Ok("pdf"));
    assert_eq!(reader("a.pdf", &zip(&[("word/document.xml", "")])), Ok("docx"));
}

#[test]
fn a_misnamed_file_that_no_format_reads_is_named() {
    for (name, bytes, cause) in [
        ("a.docx", &b"{\\rtf1"[..], "Rich Text"),
        ("a.pdf", b"GIF89a", "image"),
        ("a.txt", b"PK\x03\x04", "archive"),
        ("a.pdf", b"\xd0\xcf\x11\xe0", "Office"),
    ] {
        assert!(reader(name, bytes).unwrap_err().message.contains(cause), "{cause}");
    }
}

#[test]
fn office_containers_and_notes_about_formats_keep_their_format() {
    assert_eq!(reader("a.docx", b"\xd0\xcf\x11\xe0"), Ok("docx"));
    assert_eq!(reader("a.pptx", b"PK\x03\x04"), Ok("pptx"));
    assert_eq!(reader("a.txt", b"%PDF-1.7 opens every such file."), Ok("text"));
    assert_eq!(reader("a.md", b"<html> is the root element."), Ok("markdown"));
}

#[test]
fn a_file_of_no_bytes_is_empty() {
    assert_eq!(reader("a.pdf", b"").unwrap_err().code, Code::Empty);
}
