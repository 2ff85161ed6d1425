use headwater_document::{Code, Content, LocatorKind};

use super::{math, numerals::numeral, symbols};
use crate::{Format, Input, docx::Docx, package::tests::zip, xml::Xml};

/// A list of links, each a kind and a target. A link's id is its target.
pub(crate) fn links(links: &[(&str, &str)]) -> String {
    let link = |(kind, target): &(&str, &str)| {
        format!(
            r#"<Relationship Id="{target}" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/{kind}" Target="{target}"/>"#
        )
    };
    format!("<Relationships>{}</Relationships>", links.iter().map(link).collect::<String>())
}

pub(crate) fn convert(format: &dyn Format, bytes: &[u8]) -> Content {
    format.convert(&Input { bytes, ..Input::default() }).unwrap_or_else(Content::failed)
}

/// Each paragraph that has a locator of that kind, with the locator's value.
pub(crate) fn located(content: &Content, kind: LocatorKind) -> Vec<(&str, &str)> {
    let paragraphs: Vec<&str> = content.text.split("\n\n").collect();
    let of_kind = content.layout.locators.iter().filter(|entry| entry.locator.kind == kind);
    of_kind.map(|entry| (entry.locator.value.as_str(), paragraphs[entry.paragraph])).collect()
}

pub(crate) fn left_out(content: &Content) -> &str {
    assert_eq!(content.diagnostics.iter().map(|problem| problem.code).collect::<Vec<_>>(), [Code::PartialExtraction]);
    &content.diagnostics[0].message
}

/// `[x]` stands for a run of text.
fn equation(source: &str) -> String {
    let source = format!("<oMath>{}</oMath>", source.replace('[', "<r><t>").replace(']', "</t></r>"));
    math::text(Xml::parse(source.into()).unwrap().root())
}

#[test]
fn a_zip_of_another_kind_is_named_for_what_it_is() {
    let cases = [
        (zip(&[("xl/workbook.xml", "<workbook/>")]), "Excel workbook", ".xlsx"),
        (zip(&[("ppt/presentation.xml", "<presentation/>")]), "PowerPoint", ".pptx"),
        (zip(&[("mimetype", "application/vnd.oasis.opendocument.text")]), "OpenDocument text", ".odt"),
        (zip(&[("photo.jpg", "")]), "zip archive", ".zip"),
    ];
    for (bytes, kind, extension) in cases {
        let problem = &convert(&Docx, &bytes).diagnostics[0];
        assert_eq!(problem.code, Code::UnsupportedFormat);
        assert!(problem.message.contains(kind) && problem.remedy.contains(extension), "{problem:?}");
    }
}

#[test]
fn an_equation_keeps_its_structure() {
    let root = "<rad><deg/><e><sSup><e>[b]</e><sup>[2]</sup></sSup>[-4ac]</e></rad>";
    assert_eq!(equation(&format!("[𝑥=]<f><num>[-b±]{root}</num><den>[2a]</den></f>")), "x=(-b±√(b^2-4ac))/(2a)");
    let sum = r#"<nary><naryPr><chr val="∑"/></naryPr><sub>[i=1]</sub><sup>[n]</sup><e>[i]</e></nary>"#;
    assert_eq!(equation(sum), "∑_(i=1)^n i");
    assert_eq!(equation("[3]<f><num>[1]</num><den>[2]</den></f>[x]"), "3 1/2 x");
    assert_eq!(
        equation("<d><e><m><mr><e>[1]</e><e>[0]</e></mr><mr><e>[0]</e><e>[1]</e></mr></m></e></d>"),
        "(1, 0; 0, 1)"
    );
}

#[test]
fn counters_are_written_in_their_format() {
    let cases = [
        ("upperRoman", 1994, "MCMXCIV"),
        ("lowerLetter", 28, "bb"),
        ("decimalZero", 7, "07"),
        ("ordinal", 112, "112th"),
        ("chineseCounting", 21, "二十一"),
        ("decimalEnclosedCircle", 21, "21"),
        ("lowerLetter", 4_000_000_000, "4000000000"),
        ("lowerRoman", 0, "0"),
    ];
    for (format, number, expected) in cases {
        assert_eq!(numeral(format, number), expected);
    }
}

#[test]
fn symbol_codes_become_the_characters_they_show() {
    let shown =
        [0xF06D, 0x57, 0x7E, 0xF0A3, 0xF0B1, 0xD6, 0xE5, 0xF2].map(|code| symbols::coded("Symbol", code).unwrap());
    assert_eq!(String::from_iter(shown), "μΩ∼≤±√∑∫");
    assert_eq!(symbols::coded("Wingdings", 0xF0FC), Some('✓'));
}
