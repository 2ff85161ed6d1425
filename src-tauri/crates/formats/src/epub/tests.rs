use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    ooxml::tests::{convert, left_out, located},
    package::tests::zip,
};

/// `spine` holds links from the package file in `book/`, which the manifest lists in reverse.
fn package(spine: &[&str], parts: &[(&str, &[u8])]) -> Vec<u8> {
    let kind = |link: &str| if link.ends_with(".svg") { "image/svg+xml" } else { "application/xhtml+xml" };
    let item = |link: &&str| format!(r#"<item id="{link}" href="{link}" media-type="{}"/>"#, kind(link));
    let items: String = spine.iter().rev().map(item).collect();
    let order: String = spine.iter().map(|link| format!(r#"<itemref idref="{link}"/>"#)).collect();
    let opf = format!(
        r#"<package><metadata><dc:title>Pumps</dc:title></metadata><manifest>{items}
        <item id="nav" href="nav.xhtml" properties="nav"/><item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
        </manifest><spine>{order}</spine></package>"#
    );
    let container = br#"<container><rootfiles><rootfile full-path="book/all.opf"/></rootfiles></container>"#;
    zip(&[&[("META-INF/container.xml", &container[..]), ("book/all.opf", opf.as_bytes())], parts].concat())
}

fn read(spine: &[&str], parts: &[(&str, &[u8])]) -> Content {
    convert(&Epub, &package(spine, parts))
}

fn chapter(markup: impl AsRef<[u8]>) -> Content {
    read(&["a"], &[("book/a", markup.as_ref())])
}

#[test]
fn chapters_come_once_in_the_order_of_the_spine() {
    let content =
        read(&["z%201.xhtml", "../a", "../a"], &[("a", b"<p>Second</p>"), ("book/z 1.xhtml", b"<p>First</p>")]);
    assert_eq!(located(&content, LocatorKind::Fragment), [("book/z 1.xhtml", "First"), ("a", "Second")]);
    assert_eq!((content.title.as_deref(), content.diagnostics.len()), (Some("Pumps"), 0));
}

#[test]
fn a_heading_is_located_by_the_nearest_anchor() {
    let content = chapter(
        r#"<body><h1 id="own">A</h1><section id="around"><h2>B</h2>b</section>c<h2><a id="inside"/>C</h2>
        <p><a name="before"/></p><h2>D</h2><h2>E</h2></body>"#,
    );
    let places: Vec<&str> =
        located(&content, LocatorKind::Fragment).iter().map(|(place, _)| &place["book/a".len()..]).collect();
    assert_eq!(places, ["#own", "#around", "#around", "#around", "#inside", "#before", "#before"]);
    assert_eq!(content.layout.section_at(2), Some("A > B"));
}

#[test]
fn a_heading_does_not_break_the_list_or_unhide_the_block_around_it() {
    let content = chapter("<ol><li>a</li><li><h3>H</h3></li><li>c</li></ol><div hidden=''><h2>No</h2>no</div>");
    assert_eq!(content.text, "1. a\n\n### H\n\n3. c");
}

#[test]
fn either_table_of_contents_names_the_sections_of_chapters_without_headings() {
    let nav = br#"<html><nav epub:type="toc"><ol><li><a href="a">One</a><ol><li><a href="a#s">Seals</a></li></ol></li></ol></nav></html>"#;
    let ncx = br#"<ncx><navMap><navPoint><navLabel><text>One</text></navLabel><content src="a"/>
        <navPoint><navLabel><text>Seals</text></navLabel><content src="a#s"/></navPoint></navPoint></navMap></ncx>"#;
    for contents in [("book/nav.xhtml", &nav[..]), ("book/toc.ncx", ncx)] {
        let content = read(&["a", "b"], &[contents, ("book/a", b"<p>x</p><p id='s'>y</p>"), ("book/b", b"<p>z</p>")]);
        assert_eq!([0, 1, 2].map(|at| content.layout.section_at(at).unwrap()), ["One", "One > Seals", "One > Seals"]);
        assert_eq!(content.layout.locator_at(1).unwrap().value, "book/a#s");
    }
}

#[test]
fn xhtml_reads_as_xml_does() {
    let content = chapter(
        "<!DOCTYPE html [<!ENTITY x 'y'>]><html><head><title/><script src='s'/><style/></head>
        <body><p><a id='x'/>a<br/>b<br></br><![CDATA[1 < 2]]>&nbsp;&amp;<span hidden=''/> c</p></body></html>",
    );
    assert_eq!(content.text, "a\nb\n1 < 2 & c");
}

#[test]
fn a_formula_keeps_its_structure() {
    let math = "<m:math><m:mfrac><m:mi>x</m:mi><m:mn>3</m:mn></m:mfrac><m:mo>&lt;</m:mo><m:mi>y</m:mi></m:math>";
    assert_eq!(chapter(format!("<p>If {math}, stop.</p>")).text, "If x/3<y, stop.");
}

#[test]
fn loose_html_reads_too() {
    assert_eq!(chapter("<P>R&D<P>1 < 2<BR>end <b").text, "R&D\n\n1 < 2\nend");
}

#[test]
fn page_numbers_go_and_note_marks_stand_apart() {
    let markup = r#"<p>The <span epub:type="pagebreak">12</span>seal<a epub:type="noteref" href="n">1</a></p>"#;
    assert_eq!(chapter(markup).text, "The seal[1]");
}

#[test]
fn a_declared_encoding_is_honoured() {
    assert_eq!(chapter(b"<?xml version='1.0' encoding='ISO-8859-15'?><p>5 \xa4</p>").text, "5 €");
    assert_eq!(chapter("\u{feff}<p>5 €</p>".encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()).text, "5 €");
}

#[test]
fn locked_chapters_are_encrypted_and_obfuscated_fonts_are_not() {
    let encrypting = |part: &str| {
        let list =
            format!(r#"<encryption><EncryptedData><CipherReference URI="{part}"/></EncryptedData></encryption>"#);
        read(&["a"], &[("book/a", b"<p>Text</p>"), ("META-INF/encryption.xml", list.as_bytes())])
    };
    assert!(encrypting("book/a").has(Code::Encrypted));
    assert_eq!(encrypting("book/font.otf").text, "Text");
    assert!(read(&["a"], &[("book/a", b"\x8f\x02k"), ("rights.xml", b"<r/>")]).has(Code::Encrypted));
}

#[test]
fn missing_chapters_are_named_and_the_rest_is_kept() {
    let content = read(&["a", "b", "c.svg"], &[("book/a", b"<p>Kept</p>")]);
    assert_eq!(content.text, "Kept");
    let named = "Left out: 1 chapter missing or damaged (book/b); 1 chapter stored as a picture (book/c.svg).";
    assert_eq!(left_out(&content), named);
    assert!(read(&["b"], &[]).has(Code::Corrupt));
}

#[test]
fn a_book_past_its_limits_is_refused() {
    assert!(chapter("<div>".repeat(600)).has(Code::ContentTooLarge));
    assert!(chapter(vec![b' '; MAX_MARKUP_BYTES as usize + 1]).has(Code::ContentTooLarge));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_chapter_gives_located_text_or_a_diagnostic(
        markup in r"(</?(h1|h2|p|a|ol|li|table|td|title|br|é:x|)( id='é'| hidden| epub:type='noteref')?/?>|<!\[CDATA\[|\]\]>|<!--|<\?|[a é&;<\u{feff}]{0,9}){0,30}"
    ) {
        let content = chapter(markup);
        prop_assert!(!content.text.is_empty() || !content.diagnostics.is_empty());
        prop_assert_eq!(content.layout.locators.len(), Content::paragraph_spans(&content.text).count());
    }

    #[test]
    fn a_changed_byte_gives_the_same_text_or_a_diagnostic(place: prop::sample::Index, byte: u8) {
        let mut bytes = package(&["a"], &[("book/a", b"<p>Sound</p>")]);
        *place.get_mut(&mut bytes) = byte;
        let content = convert(&Epub, &bytes);
        prop_assert!(content.text == "Sound" || !content.diagnostics.is_empty());
    }
}

#[test]
fn a_linked_style_sheet_strikes_and_hides_text_in_every_passage() {
    let markup = br#"<link rel="stylesheet" href="s.css"/>A<h2>B</h2><p class="old">9</p><p class="off">8</p>"#;
    let sheet = b".old { text-decoration: line-through } p.off { display: none }";
    assert_eq!(read(&["a"], &[("book/a", markup), ("book/s.css", sheet)]).text, "A\n\n## B\n\n~~9~~");
}
