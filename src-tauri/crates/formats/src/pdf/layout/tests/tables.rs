use crate::pdf::sketch::{PROSE, Sketch};

const XS: [f32; 3] = [50.0, 200.0, 300.0];
const ROWS: [[&str; 3]; 4] =
    [["Part", "Count", "Price"], ["Oak paddle", "24", "18.50"], ["Iron hoop", "2", "140.00"], ["Wedge", "48", "0.75"]];
const TABLE: &str = "| Part | Count | Price |\n| --- | --- | --- |\n| Oak paddle | 24 | 18.50 |\n| Iron hoop | 2 | 140.00 |\n| Wedge | 48 | 0.75 |";

fn with_rows(sketch: Sketch, top: f32) -> Sketch {
    ROWS.iter().zip(0u8..).fold(sketch, |page, (row, at)| page.row(&XS, top + 14.0 * f32::from(at), row))
}

#[test]
fn aligned_cells_with_no_rules_are_a_table_without_its_caption() {
    assert_eq!(
        with_rows(Sketch::new().text(50.0, 284.0, "Spare parts."), 300.0).read(),
        format!("Spare parts.\n\n{TABLE}")
    );
}

#[test]
fn a_table_painted_column_by_column_is_still_read_across() {
    let column = |page: Sketch, at: usize| page.lines(XS[at], 300.0, &ROWS.map(|row| row[at]));
    assert_eq!((0..3).fold(Sketch::new(), column).read(), TABLE);
}

#[test]
fn a_cell_that_wraps_stays_in_its_row() {
    let sketch = Sketch::new()
        .row(&XS, 286.0, &ROWS[0])
        .lines(50.0, 300.0, &["Paddle made of", "English oak"])
        .row(&XS[1..], 300.0, &["24", "18.50"])
        .row(&XS, 326.0, &ROWS[2]);
    assert_eq!(sketch.read().lines().nth(2), Some("| Paddle made of English oak | 24 | 18.50 |"));
}

#[test]
fn rules_decide_the_cells_and_keep_an_empty_one_in_place() {
    let sketch = Sketch::new()
        .grid(&[45.0, 195.0, 295.0, 395.0], &[288.0, 304.0, 332.0])
        .row(&XS, 300.0, &ROWS[0])
        .row(&XS, 315.0, &["Brass", "", "9.00"])
        .text(50.0, 327.0, "Bearing");
    assert_eq!(sketch.read(), "| Part | Count | Price |\n| --- | --- | --- |\n| Brass Bearing |  | 9.00 |");
}

#[test]
fn rows_of_figures_inside_one_ruled_row_are_rows() {
    assert_eq!(
        with_rows(Sketch::new().grid(&[45.0, 195.0, 295.0, 395.0], &[288.0, 304.0, 350.0]), 300.0).read(),
        TABLE
    );
}

#[test]
fn a_turned_heading_belongs_to_its_ruled_cell() {
    let sketch = Sketch::new()
        .grid(&[45.0, 195.0, 225.0], &[250.0, 304.0, 320.0])
        .text(50.0, 300.0, "Part")
        .row(&XS, 315.0, &["Oak paddle", "24"])
        .direction(0.0, -1.0)
        .text(212.0, 300.0, "Count");
    assert_eq!(sketch.read(), "| Part | Count |\n| --- | --- |\n| Oak paddle | 24 |");
}

#[test]
fn a_border_around_text_is_no_table() {
    assert_eq!(Sketch::new().grid(&[40.0, 400.0], &[280.0, 380.0]).lines(50.0, 300.0, &PROSE).read(), PROSE.join(" "));
}

#[test]
fn a_table_beside_a_column_of_text_takes_none_of_it() {
    let text = with_rows(Sketch::new(), 300.0).lines(380.0, 300.0, &PROSE).read();
    assert_eq!(text, format!("{TABLE}\n\n{}", PROSE.join(" ")));
}

#[test]
fn dot_leaders_give_way_to_columns() {
    let entry = |page: Sketch, y: f32, title: &str, number: &str| {
        page.text(50.0, y, &format!("{title} {}", ". ".repeat(20))).text(220.0, y, number)
    };
    let sketch =
        entry(entry(entry(Sketch::new(), 300.0, "The weir", "3"), 312.0, "The race", "8"), 324.0, "The wheel", "21");
    assert_eq!(sketch.read(), "| The weir | 3 |\n| --- | --- |\n| The race | 8 |\n| The wheel | 21 |");
}

#[test]
fn a_rule_parts_two_cells_that_nearly_touch() {
    let sketch = Sketch::new()
        .grid(&[45.0, 100.5, 200.0], &[288.0, 304.0, 320.0])
        .row(&[50.0, 105.0], 300.0, &["Count", "Unit"])
        .row(&[90.0, 101.0], 316.0, &["24", "sacks"]);
    assert_eq!(sketch.read(), "| Count | Unit |\n| --- | --- |\n| 24 | sacks |");
}

#[test]
fn figures_centred_beside_a_wrapped_label_are_in_its_row() {
    let sketch = Sketch::new()
        .row(&XS, 284.0, &ROWS[0])
        .text(50.0, 300.0, "Paddle of")
        .row(&XS[1..], 306.0, &["24", "18.50"])
        .text(50.0, 312.0, "English oak")
        .row(&XS, 328.0, &ROWS[2]);
    assert_eq!(sketch.read().lines().nth(2), Some("| Paddle of English oak | 24 | 18.50 |"));
}

#[test]
fn a_last_row_that_is_one_wide_cell_stays_in_the_table() {
    let text = with_rows(Sketch::new(), 300.0).text(200.0, 356.0, "Carriage is charged separately").read();
    assert_eq!(text, format!("{TABLE}\n|  | Carriage is charged separately |  |"));
}

#[test]
fn rows_far_apart_are_not_merged_however_they_were_painted() {
    let xs = [50.0, 200.0, 300.0];
    let page = Sketch::new()
        .row(&xs, 100.0, &["Grain", "Sacks", "Price"])
        .row(&xs, 114.0, &["Rye", "4", "9"])
        .text(50.0, 128.0, "Total")
        .row(&xs, 160.0, &["Flour", "Bags", "Cost"])
        .row(&xs[1..], 128.0, &["4", "9"])
        .row(&xs, 174.0, &["Fine", "2", "7"]);
    let text = page.read();
    assert!(text.contains("| Total | 4 | 9 |"), "{text}");
}
