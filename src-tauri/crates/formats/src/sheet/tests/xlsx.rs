use headwater_document::{Code, Content};

use super::ranges;
use crate::{
    ooxml::tests::{convert, left_out, links},
    package::tests::zip,
    sheet::XLSX,
};

const PARTS: &str = "<sheet name='Parts' r:id='one.xml'/>";

/// `settings` go in the workbook, and `parts` replace those of the same name.
pub(super) fn workbook(settings: &str, sheet: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let main = format!("<workbook>{settings}<sheets>{PARTS}</sheets></workbook>");
    let list = links(&[("worksheet", "one.xml"), ("sharedStrings", "strings.xml"), ("styles", "styles.xml")]);
    let sheet = format!("<worksheet>{sheet}</worksheet>");
    let styles = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='000'/></numFmts>\
        <cellXfs><xf/><xf numFmtId='14'/><xf numFmtId='164'/></cellXfs></styleSheet>";
    let mut all = vec![
        ("xl/workbook.xml", &*main),
        ("xl/_rels/workbook.xml.rels", &list),
        ("xl/one.xml", &sheet),
        ("xl/strings.xml", "<sst><si><r><t>Val</t></r><r><t>ve_x000D_</t></r><rPh><t>reading</t></rPh></si></sst>"),
        ("xl/styles.xml", styles),
    ];
    all.retain(|(name, _)| parts.iter().all(|(other, _)| other != name));
    zip(&[&all, parts].concat())
}

fn row(cells: &str) -> String {
    format!("<sheetData><row>{cells}</row></sheetData>")
}

pub(super) fn sample() -> Vec<u8> {
    workbook("", &row("<c t='s'><v>0</v></c>"), &[])
}

fn read(settings: &str, cells: &str) -> Content {
    convert(&XLSX, &workbook(settings, &row(cells), &[]))
}

#[test]
fn each_kind_of_cell_reads_as_it_shows() {
    let cells = "<c t='s'><v>0</v></c><c s='1'><v>43890</v></c><c s='2'><v>7</v></c><c t='b'><v>1</v></c>\
        <c t='e'><f>1/0</f><v>#DIV/0!</v></c><c t='inlineStr'><is><t>a_xb</t></is></c><c t='str'><f>A9</f><v/></c>\
        <c t='d'><v>2024-03-01T08:00:00Z</v></c>";
    let content = read("<workbookPr date1904='1'/>", cells);
    assert_eq!(
        ranges(&content),
        ["Parts!A1:H1 Valve | 2024-03-01 | 007 | TRUE | #DIV/0! | a_xb | 2024-03-01 08:00:00"]
    );
    assert_eq!((content.layout.section_at(1), content.diagnostics.len()), (Some("Parts"), 0));
}

#[test]
fn a_formula_with_no_result_is_named() {
    let recalculates = "<calcPr fullCalcOnLoad='1'/>";
    for content in [read("", "<c r='B2'><f>1+1</f><v/></c>"), read(recalculates, "<c r='B2'><f>1+1</f><v>0</v></c>")] {
        assert_eq!(ranges(&content), ["Parts!B2:B2 =1+1"]);
        assert!(left_out(&content).contains("1 formula (Parts!B2)"));
    }
    let calculated = read(recalculates, "<c><f>1-1</f><v>0</v></c><c><f>1+1</f><v>2</v></c>");
    assert_eq!(ranges(&calculated), ["Parts!A1:B1 0 | 2"]);
}

#[test]
fn the_far_corners_of_a_sheet_cost_only_their_cells() {
    let content = read("", "<c r='A1'><v>1</v></c><c r='XFD1048576'><v>2</v></c>");
    assert_eq!(ranges(&content), ["Parts!A1:A1 1", "Parts!XFD1048576:XFD1048576 2"]);
}

#[test]
fn a_string_repeated_past_the_limit_is_refused() {
    let strings = format!("<sst><si><t>{}</t></si></sst>", "a".repeat(30_000));
    let bytes = workbook("", &row(&"<c t='s'><v>0</v></c>".repeat(300)), &[("xl/strings.xml", &strings)]);
    assert!(convert(&XLSX, &bytes).has(Code::ContentTooLarge));
}

#[test]
fn a_hidden_sheet_is_read_and_a_missing_one_is_named() {
    let main = "<workbook><sheets><sheet name='Lost' r:id='none'/><sheet name='Old' state='hidden' r:id='one.xml'/>\
        </sheets></workbook>";
    let content = convert(&XLSX, &workbook("", &row("<c><v>1</v></c>"), &[("xl/workbook.xml", main)]));
    assert_eq!(content.text, "# Old (hidden sheet)\n\n1");
    assert!(left_out(&content).contains("“Lost”"));
}

#[test]
fn comments_text_boxes_and_chart_titles_follow_the_cells() {
    let drawing = "<wsDr><twoCellAnchor><from><col>1</col><row>3</row></from><to><col>2</col><row>5</row></to>\
        <sp><txBody><p><r><t>Draft</t></r></p></txBody></sp><chart r:id='chart.xml'/></twoCellAnchor></wsDr>";
    let parts = [
        (
            "xl/_rels/one.xml.rels",
            &*links(&[("drawing", "d.xml"), ("comments", "c.xml"), ("threadedComment", "t.xml")]),
        ),
        (
            "xl/c.xml",
            "<comments><comment ref='A1'><text><t>Upgrade</t></text></comment><comment ref='B1'><text><t>Check</t></text></comment></comments>",
        ),
        ("xl/t.xml", "<all><threadedComment ref='A1'><text>Why?</text></threadedComment></all>"),
        ("xl/d.xml", drawing),
        ("xl/_rels/d.xml.rels", &links(&[("chart", "chart.xml")])),
        ("xl/chart.xml", "<chartSpace><chart><title><tx><v>Sales</v></tx></title></chart></chartSpace>"),
    ];
    assert_eq!(
        ranges(&convert(&XLSX, &workbook("", "<drawing r:id='d.xml'/>", &parts))),
        [
            "Parts!A1:A1 Comment on A1: Why?",
            "Parts!B1:B1 Comment on B1: Check",
            "Parts!B4:C6 Draft",
            "Parts!B4:C6 Chart: Sales"
        ]
    );
}
