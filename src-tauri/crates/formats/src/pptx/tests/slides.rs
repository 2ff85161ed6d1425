use headwater_document::{Code, LocatorKind};

use super::*;
use crate::ooxml::tests::{left_out, located};

fn titled(title: &str) -> String {
    page(&placeholder("type='title'", &format!("{{[{title}]}}")))
}

fn order(boxes: &[([u32; 4], &str)]) -> String {
    let shapes: String = boxes.iter().map(|(area, text)| text_box(*area, &format!("{{[{text}]}}"))).collect();
    slide(&shapes).text.replace("\n\n", " ")
}

#[test]
fn slides_and_their_notes_follow_the_order_of_the_show() {
    let notes = page(&[placeholder("type='body'", "{[Pause here]}"), placeholder("type='sldNum'", "{[1]}")].concat());
    let parts = [
        ("slide1", titled("End")),
        ("slide2", titled("Start")),
        ("_rels/slide1.rels", links(&[("notesSlide", "notes9")])),
        ("notes9", notes),
    ];
    let content = show(&["slide2", "slide1"], &parts);
    assert_eq!(located(&content, LocatorKind::Slide), [("1", "# Start"), ("2", "# End")]);
    assert_eq!(located(&content, LocatorKind::SpeakerNotes), [("2", "Pause here")]);
    assert_eq!((content.layout.section_at(2), content.title.as_deref()), (Some("End"), Some("Start")));
}

#[test]
fn a_slide_with_no_title_is_not_in_the_section_before() {
    let content = show(&["a", "b"], &[("a", titled("Start")), ("b", page(&placeholder("", "{[Loose]}")))]);
    assert_eq!((content.text.as_str(), content.layout.section_at(1)), ("# Start\n\nLoose", None));
}

#[test]
fn a_top_line_in_the_largest_type_stands_in_for_a_title() {
    let large = r#"{<a:r><a:rPr sz="4000"/><a:t>Costs</a:t></a:r>}"#;
    let content = slide(&[text_box([0, 20, 90, 50], "{[Low]}"), text_box([0, 0, 90, 10], large)].concat());
    assert_eq!((content.text.as_str(), content.layout.section_at(1)), ("# Costs\n\nLow", Some("Costs")));
}

#[test]
fn shapes_are_read_by_their_place_and_not_by_when_they_were_drawn() {
    let grid = [([50, 20, 40, 10], "d"), ([0, 20, 40, 10], "c"), ([50, 0, 40, 10], "b"), ([0, 1, 40, 10], "a")];
    assert_eq!(order(&grid), "a b c d");
    assert_eq!(order(&[([0, 0, 40, 10], "ב"), ([50, 0, 40, 10], "א")]), "א ב");
}

#[test]
fn columns_under_headings_are_read_one_at_a_time() {
    let columns =
        [([0, 0, 40, 10], "Pros"), ([50, 0, 40, 10], "Cons"), ([0, 12, 40, 60], "fast"), ([50, 12, 40, 60], "dear")];
    assert_eq!(order(&columns), "Pros fast Cons dear");
}

#[test]
fn a_group_is_read_as_a_whole() {
    let inside = [text_box([0, 900, 10, 10], "{[two]}"), text_box([0, 500, 10, 10], "{[one]}")].concat();
    let group = format!("<p:grpSp><p:grpSpPr>{}</p:grpSpPr>{inside}</p:grpSp>", frame([0, 0, 10, 10]));
    assert_eq!(slide(&(text_box([0, 50, 10, 10], "{[three]}") + &group)).text, "one\n\ntwo\n\nthree");
}

#[test]
fn bullets_come_from_the_master_and_its_fixed_text_is_read_once() {
    let style = "<p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar/></a:lvl1pPr></p:bodyStyle></p:txStyles></p:sld>";
    let body =
        placeholder("idx='1'", "{[Point]}{<a:pPr><a:buNone/></a:pPr>[goes on]}{<a:pPr><a:buNone/></a:pPr>[Plain]}");
    let parts = [
        ("slide", page(&(body + &placeholder("type='ftr'", "{[Spring meeting]}")))),
        ("_rels/slide.rels", links(&[("slideLayout", "layout")])),
        ("layout", page(&placeholder("idx='1'", "{[Click to edit]}"))),
        ("_rels/layout.rels", links(&[("slideMaster", "master")])),
        ("master", page(&text_box([0; 4], "{[Confidential]}")).replace("</p:sld>", style)),
    ];
    let body = "- Point\n  goes on\n\nPlain";
    assert_eq!(show(&["slide", "slide"], &parts).text, format!("{body}\n\nSpring meeting\n\nConfidential\n\n{body}"));
}

#[test]
fn a_typed_date_line_is_read_and_an_automatic_one_is_not() {
    let automatic = placeholder("type='dt'", "{<a:fld type='datetime1'><a:t>1/2/2020</a:t></a:fld>}");
    assert_eq!(slide(&(automatic + &placeholder("type='dt'", "{[Oslo, May]}"))).text, "Oslo, May");
}

#[test]
fn automatic_numbers_count_by_level() {
    let item = |level: u8, scheme: &str| format!("{{<a:pPr lvl='{level}'><a:buAutoNum {scheme}/></a:pPr>[x]}}");
    let (outer, inner) = (item(0, "type='arabicPeriod' startAt='3'"), item(1, "type='alphaLcParenR'"));
    let content = slide(&text_box([0; 4], &format!("{outer}{inner}{inner}{outer}{inner}")));
    assert_eq!(content.text, "3. x\n  a) x\n  b) x\n4. x\n  a) x");
}

#[test]
fn comments_are_read_with_their_slide() {
    let parts = [
        ("slide", titled("Plan")),
        ("_rels/slide.rels", links(&[("comments", "comments")])),
        ("comments", "<cmLst><cm><text>Older</text></cm><cm><txBody>{[Newer]}</txBody></cm></cmLst>".into()),
    ];
    assert_eq!(show(&["slide"], &parts).text, "# Plan\n\nComment: Older\n\nComment: Newer");
}

#[test]
fn slides_that_give_no_text_are_named_and_the_others_keep_their_numbers() {
    let hidden = text_box([0; 4], "{[Unseen]}").replace("<p:nvSpPr/>", "<p:nvSpPr><p:cNvPr hidden='1'/></p:nvSpPr>");
    let parts = [("cut", "<p:sld>".into()), ("photo", page(&(hidden + "<p:pic/>"))), ("good", titled("Kept"))];
    let content = show(&["cut", "missing", "photo", "good"], &parts);
    assert_eq!(located(&content, LocatorKind::Slide), [("4", "# Kept")]);
    assert_eq!(left_out(&content), "Left out: slides 1–2 (damaged or missing); hidden text; slide 3 (pictures only).");
}

#[test]
fn a_show_whose_slides_are_all_damaged_is_corrupt() {
    assert!(show(&["missing"], &[]).has(Code::Corrupt));
}
