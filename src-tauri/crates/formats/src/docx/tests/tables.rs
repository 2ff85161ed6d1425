use headwater_document::LocatorKind;

use super::*;
use crate::ooxml::tests::located;

fn table(rows: &[&[&str]]) -> String {
    let row = |cells: &&[&str]| format!("<w:tr><w:tc>{}</w:tc></w:tr>", cells.join("</w:tc><w:tc>"));
    format!("<w:tbl>{}</w:tbl>", rows.iter().map(row).collect::<String>())
}

#[test]
fn merged_cells_keep_the_other_cells_in_their_columns() {
    let body = table(&[
        &[r#"<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{[Wide]}"#, "{[C]}"],
        &[r#"<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>{[Tall]}"#, "{[1]}", "{[2]}"],
        &["<w:tcPr><w:vMerge/></w:tcPr>{}", "{[3]}", "{[4]}"],
    ]);
    assert_eq!(text(&body, &[]), "| Wide |  | C |\n| --- | --- | --- |\n| Tall | 1 | 2 |\n|  | 3 | 4 |");
}

#[test]
fn rows_in_content_controls_are_read_and_deleted_rows_are_not() {
    let body = r#"<w:tbl><w:sdt><w:sdtContent><w:tr><w:tc>{[A]}</w:tc><w:sdt><w:sdtContent><w:tc>{[B]}</w:tc>
        </w:sdtContent></w:sdt></w:tr></w:sdtContent></w:sdt><w:tr><w:trPr><w:del/></w:trPr><w:tc>{[Gone]}</w:tc></w:tr>
        <w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr><w:tc>{[Late]}</w:tc></w:tr></w:tbl>"#;
    assert_eq!(text(body, &[]), "| A | B |\n| --- | --- |\n|  | Late |");
}

#[test]
fn a_nested_table_follows_its_table_under_a_number_of_its_own() {
    let outer = table(&[&["{[A]}", "{[B]}"], &["{[C]}", &table(&[&["{[Inner]}"]])]]);
    let content = read(&format!("{}{{[Between]}}{outer}{{[After]}}", table(&[&["{[First]}"]])), &[]);
    let expected = [
        ("1", "| First |\n| --- |"),
        ("2", "| A | B |\n| --- | --- |\n| C | [table 2.1] |"),
        ("2.1", "| Inner |\n| --- |"),
    ];
    assert_eq!(located(&content, LocatorKind::Table), expected);
    assert!(content.text.ends_with("| Inner |\n| --- |\n\nAfter"));
}

#[test]
fn a_table_that_only_frames_the_page_reads_as_its_content() {
    let inside = format!("{}{}{{[End]}}", styled("Heading1", "News"), table(&[&["{[Inner]}"]]));
    let content = read(&table(&[&[&inside]]), &[]);
    assert_eq!(located(&content, LocatorKind::Table), [("1", "# News"), ("1.1", "| Inner |\n| --- |"), ("1", "End")]);
}

#[test]
fn tables_nested_as_deep_as_is_allowed_are_read() {
    let body = (0..80).fold("{[Core]}".to_owned(), |inner, _| table(&[&["{[A]}", "{[B]}"], &["{[C]}", &inner]]));
    assert!(text(&body, &[]).ends_with("| C | Core |"));
}

#[test]
fn an_absurd_span_costs_nothing() {
    let body = table(&[&[r#"<w:tcPr><w:gridSpan w:val="4000000000"/></w:tcPr>{[A]}"#, "{[B]}"]]);
    assert_eq!(text(&body, &[]), "| A | B |\n| --- | --- |");
}
