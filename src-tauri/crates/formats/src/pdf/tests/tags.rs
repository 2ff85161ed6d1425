//! Files with a structure tree.

use lopdf::{Dictionary, Object, dictionary};

use super::file::{File, line};

const FIRST: &str = "The mill stands where the river leaves the gorge and";
const SECOND: &str = "turns on every working day.";

/// Shows `text` as the marked content `id`.
fn marked(id: u8, x: u16, y: u16, text: &str) -> String {
    format!("/P <</MCID {id}>> BDC BT /F1 10 Tf {x} {y} Td ({text}) Tj ET EMC ")
}

fn element(role: &str, kids: impl IntoIterator<Item = impl Into<Object>>) -> Dictionary {
    dictionary! { "S" => role, "K" => kids.into_iter().map(Into::into).collect::<Vec<Object>>() }
}

fn tagged(content: &[String], elements: impl IntoIterator<Item = Dictionary>) -> File {
    let mut file = File::new(&[&content.concat()]);
    let mut document = element("Document", elements);
    document.set("Pg", file.pages[0]);
    let root = dictionary! { "K" => document, "RoleMap" => dictionary! { "Subhead" => "H2" } };
    file.document.catalog_mut().unwrap().set("StructTreeRoot", root);
    file
}

fn read(content: &[String], elements: impl IntoIterator<Item = Dictionary>) -> String {
    tagged(content, elements).read().text
}

#[test]
fn tags_give_the_order_of_blocks_that_stand_side_by_side() {
    let content = [(0, 60, 700, "Then"), (1, 60, 688, "this."), (2, 300, 700, "Read"), (3, 300, 688, "first.")];
    let content = content.map(|(id, x, y, text)| marked(id, x, y, text));
    assert_eq!(read(&content, [element("P", [2, 3]), element("P", [0, 1])]), "Read first.\n\nThen this.");
}

#[test]
fn tags_part_paragraphs_that_no_gap_parts() {
    let lines = [
        FIRST,
        "stops. The miller lives beside it with his two daughters",
        "Ann keeps the books of the mill and of the farm, and",
        SECOND,
    ];
    let content: Vec<String> =
        lines.iter().zip(0..).map(|(line, id)| marked(id, 60, 700 - 12 * u16::from(id), line)).collect();
    let text = read(&content, [element("P", [0, 1]), element("P", [2, 3])]);
    assert_eq!(text, format!("{} {}\n\n{} {}", lines[0], lines[1], lines[2], lines[3]));
}

#[test]
fn a_tagged_heading_has_its_level_whatever_its_type() {
    let content = [marked(0, 60, 700, "Mills"), marked(1, 60, 670, "Wheels"), marked(2, 60, 640, "They turn.")];
    let text = read(&content, [element("H1", [0]), element("Subhead", [1]), element("P", [2])]);
    assert_eq!(text, "# Mills\n\n## Wheels\n\nThey turn.");
}

#[test]
fn a_list_is_nested_and_labelled_as_its_tags_say() {
    let content =
        [marked(0, 60, 700, "A."), marked(1, 80, 700, "Grain"), marked(2, 60, 688, "B."), marked(3, 80, 688, "Rye")];
    let item = |label: i32, more: Option<Dictionary>| {
        element("LI", [element("Lbl", [label]), element("LBody", [element("P", [label + 1])].into_iter().chain(more))])
    };
    let text = read(&content, [element("L", [item(0, Some(element("L", [item(2, None)])))])]);
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!((lines[0], lines[1].trim_start(), lines.len()), ("A. Grain", "B. Rye", 2));
    assert!(lines[1].starts_with("  "), "{text}");
}

#[test]
fn tagged_cells_make_a_table_with_its_spans_and_empty_cells() {
    let cells = [
        (60, 700, "Grain"),
        (90, 700, "Sacks"),
        (120, 700, "Price"),
        (60, 688, "Rye"),
        (120, 688, "9"),
        (90, 676, "4"),
        (120, 676, "7"),
    ];
    let content: Vec<String> = cells.iter().zip(0..).map(|(&(x, y, text), id)| marked(id, x, y, text)).collect();
    let cell = |ids: &[i32]| element("TD", ids.iter().copied());
    let mut tall = cell(&[3]);
    tall.set("A", dictionary! { "O" => "Table", "RowSpan" => 2 });
    let rows =
        [vec![cell(&[0]), cell(&[1]), cell(&[2])], vec![tall, cell(&[]), cell(&[4])], vec![cell(&[5]), cell(&[6])]];
    assert_eq!(
        read(&content, [element("Table", rows.map(|row| element("TR", row)))]),
        "| Grain | Sacks | Price |\n| --- | --- | --- |\n| Rye |  | 9 |\n| Rye | 4 | 7 |"
    );
}

#[test]
fn a_row_that_leaves_out_a_cell_does_not_shift_the_others() {
    let cells = [
        (60, 700, "Grain"),
        (160, 700, "Sacks"),
        (260, 700, "Price"),
        (60, 686, "Rye"),
        (260, 686, "9"),
        (60, 672, "Oats"),
        (160, 672, "4"),
        (260, 672, "7"),
    ];
    let content: Vec<String> = cells.iter().zip(0..).map(|(&(x, y, text), id)| marked(id, x, y, text)).collect();
    let rows = [0..3, 3..5, 5..8].map(|ids| element("TR", ids.map(|id| element("TD", [id]))));
    let text = read(&content, [element("Table", rows)]);
    assert!(text.contains("| Rye |  | 9 |"), "{text}");
}

#[test]
fn lines_that_are_each_tagged_as_a_paragraph_are_joined() {
    let content = [marked(0, 60, 700, FIRST), marked(1, 60, 688, SECOND)];
    assert_eq!(read(&content, [element("P", [0]), element("P", [1])]), format!("{FIRST} {SECOND}"));
}

#[test]
fn tags_that_run_up_the_page_are_not_followed() {
    let content = [marked(0, 60, 600, "Second."), marked(1, 60, 700, "First.")];
    assert_eq!(read(&content, [element("P", [0]), element("P", [1])]), "First.\n\nSecond.");
}

#[test]
fn text_that_the_tree_leaves_out_or_calls_an_artifact_is_kept_in_its_place() {
    let artifact = "/Artifact BMC BT /F1 10 Tf 60 600 Td (Aside.) Tj ET EMC ".to_owned();
    let content = [
        artifact,
        marked(0, 60, 700, FIRST),
        marked(1, 60, 688, SECOND),
        marked(2, 60, 500, "End."),
        marked(9, 60, 400, "Stray."),
    ];
    let text = read(&content, [element("P", [0, 1]), element("P", [2])]);
    assert_eq!(text, format!("{FIRST} {SECOND}\n\nAside.\n\nEnd.\n\nStray."));
}

#[test]
fn a_header_that_is_tagged_as_one_is_dropped_though_no_page_repeats_it() {
    let second =
        format!("/Artifact <</Type /Pagination>> BDC {} EMC {}", line(770, "Weirs"), marked(0, 60, 400, "Two."));
    let mut file = File::new(&[&line(400, "One."), &second]);
    let tree = dictionary! { "K" => dictionary! { "S" => "P", "Pg" => file.pages[1], "K" => 0 } };
    file.document.catalog_mut().unwrap().set("StructTreeRoot", tree);
    assert_eq!(file.read().text, "One.\n\nTwo.");
}

#[test]
fn an_element_may_give_the_text_that_its_glyphs_stand_for() {
    let mut span = element("Span", [0]);
    span.set("ActualText", Object::string_literal("Mill"));
    assert_eq!(read(&[marked(0, 60, 700, "M1ll")], [element("P", [span])]), "Mill");
}

#[test]
fn a_tree_that_loops_or_names_text_twice_doubles_nothing() {
    let mut file = tagged(&[marked(0, 60, 700, "Once.")], []);
    let id = file.document.new_object_id();
    let mut looped = element("P", [Object::from(0), id.into(), 0.into()]);
    looped.set("Pg", file.pages[0]);
    file.document.set_object(id, looped);
    file.document.catalog_mut().unwrap().set("StructTreeRoot", dictionary! { "K" => id });
    assert_eq!(file.read().text, "Once.");
}
