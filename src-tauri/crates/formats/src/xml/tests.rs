use super::{
    parse::{MAX_DEPTH, XmlError},
    *,
};

fn text(bytes: impl Into<Vec<u8>>) -> Result<String, XmlError> {
    Xml::parse(bytes.into()).map(|xml| xml.root().text().into_owned())
}

#[test]
fn names_match_under_any_prefix() {
    let xml = Xml::parse(br#"<x:a xmlns:id="u" id="1" y:id='2 &amp; 3'><b/><x:c><b/></x:c></x:a>"#.into()).unwrap();
    let root = xml.root();
    assert_eq!(root.children().map(Element::name).collect::<Vec<_>>(), ["b", "c"]);
    assert_eq!((root.number("id"), root.prefixed_attribute("id").as_deref()), (Some(1), Some("2 & 3")));
}

#[test]
fn text_joins_references_and_cdata() {
    assert_eq!(text("<a>R&amp;D &#x263A;<!-- no --><b><![CDATA[<&amp;>]]></b></a>").unwrap(), "R&D ☺<&amp;>");
}

#[test]
fn every_encoding_reads_the_same() {
    let units = |source: &str| source.encode_utf16().collect::<Vec<u16>>().into_iter();
    let encodings: [Vec<u8>; 6] = [
        "\u{feff}<a>café</a>".into(),
        units("\u{feff}<a>café</a>").flat_map(u16::to_le_bytes).collect(),
        units("\u{feff}<a>café</a>").flat_map(u16::to_be_bytes).collect(),
        units("<a>café</a>").flat_map(u16::to_le_bytes).collect(),
        b"<?xml version='1.0' encoding='ISO-8859-1'?><a>caf\xe9</a>".into(),
        "<?xml version='1.0' encoding='utf-16'?><a>café</a>".into(),
    ];
    for bytes in encodings {
        assert_eq!(text(bytes).unwrap(), "café");
    }
}

#[test]
fn a_repeated_byte_order_mark_shifts_nothing() {
    assert_eq!(text("\u{feff}\u{feff}<a>café</a>").unwrap(), "café");
}

#[test]
fn broken_xml_is_refused() {
    for source in ["", "<a><b>cut", "<a></b>", "</a>", "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>"] {
        assert_eq!(text(source), Err(XmlError::Malformed), "{source}");
    }
}

#[test]
fn nesting_is_limited() {
    let nested = |depth: usize| format!("{}x{}", "<a>".repeat(depth), "</a>".repeat(depth));
    assert_eq!(text(nested(MAX_DEPTH)).unwrap(), "x");
    assert_eq!(text(nested(MAX_DEPTH + 1)), Err(XmlError::TooDeep));
}

#[test]
fn pieces_keep_text_and_elements_in_order() {
    let xml = Xml::parse("<a>1<b>no</b>&lt;<c/>2</a>".into()).unwrap();
    let shown = xml.root().pieces().map(|piece| match piece {
        Piece::Element(element) => element.name().into(),
        Piece::Text(text) => text,
    });
    assert_eq!(shown.collect::<String>(), "1b<c2");
}
