mod headings;
mod lists;
mod looks;
mod parts;
mod tables;
mod text;

use headwater_document::Content;

use super::Docx;
use crate::{
    ooxml::tests::{convert, links},
    package::tests::zip,
};

/// `[words]` stands for a run of text, and `{…}` for a paragraph.
fn expand(source: &str) -> String {
    let runs = source.replace('[', "<w:r><w:t>").replace(']', "</w:t></w:r>");
    runs.replace('{', "<w:p>").replace('}', "</w:p>")
}

/// Each of `parts` is a kind of link, which also names the part, and what is inside its root.
fn package(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let mut entries = vec![
        ("_rels/.rels".to_owned(), links(&[("officeDocument", "/text/main.xml")])),
        ("text/main.xml".into(), format!("<w:document><w:body>{}</w:body></w:document>", expand(body))),
        ("text/_rels/main.xml.rels".into(), links(&parts.iter().map(|part| (part.0, part.0)).collect::<Vec<_>>())),
    ];
    entries.extend(parts.iter().map(|(kind, xml)| (format!("text/{kind}"), format!("<root>{}</root>", expand(xml)))));
    zip(&entries)
}

fn read(body: &str, parts: &[(&str, &str)]) -> Content {
    convert(&Docx, &package(body, parts))
}

/// Returns the text of a body, and asserts that there is no diagnostic.
fn text(body: &str, parts: &[(&str, &str)]) -> String {
    let content = read(body, parts);
    assert_eq!(content.diagnostics, []);
    content.text
}

fn styled(style: &str, text: &str) -> String {
    format!(r#"{{<w:pPr><w:pStyle w:val="{style}"/></w:pPr>[{text}]}}"#)
}

/// A run with the given properties.
fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn field(code: &str, result: Option<&str>) -> String {
    let mark = |kind: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let result = result.map(|result| mark("separate") + result).unwrap_or_default();
    format!("{}<w:r><w:instrText>{code}</w:instrText></w:r>{result}{}", mark("begin"), mark("end"))
}
