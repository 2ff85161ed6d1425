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

fn spaced(xs: &[f32], top: f32, rows: &[&[&str]]) -> Sketch {
    rows.iter().zip(0u8..).fold(Sketch::new(), |page, (row, at)| page.row(xs, top + 14.0 * f32::from(at), row))
}

#[test]
fn a_first_column_in_lower_case_stays_in_a_table_painted_column_by_column() {
    let text = Sketch::new()
        .lines(50.0, 300.0, &["part", "oak paddle", "iron hoop", "wedge"])
        .lines(200.0, 300.0, &["kept in", "the loft", "the yard", "the shed"])
        .lines(300.0, 300.0, &["count", "24", "2", "48"])
        .read();
    assert_eq!(text.lines().nth(3), Some("| iron hoop | the yard | 2 |"), "{text}");
}

#[test]
fn wrapped_cells_painted_column_by_column_stay_in_their_rows() {
    let column = |page: Sketch, x: f32, cells: [&str; 4]| {
        [286.0, 300.0, 326.0, 352.0]
            .iter()
            .zip(cells)
            .fold(page, |page, (&y, cell)| page.lines(x, y, &cell.split('/').collect::<Vec<_>>()))
    };
    let page = column(Sketch::new(), 50.0, ["Part", "Paddle", "Hoop", "Wedge"]);
    let page =
        column(page, 120.0, ["Use", "Takes the water from/the upper race", "Holds the staves of/the shaft", "Spare"]);
    let text = column(page, 300.0, ["Count", "24", "2", "48"]).read();
    assert_eq!(text.lines().nth(3), Some("| Hoop | Holds the staves of the shaft | 2 |"), "{text}");
}

#[test]
fn figures_closer_than_a_gutter_keep_their_columns() {
    let page =
        spaced(&[50.0, 163.0, 191.0], 300.0, &[&["Rye", "80", "96"], &["Oats", "16", "19"], &["Bran", "53", "64"]]);
    let text = page.row(&[50.0, 150.0, 178.0], 342.0, &["Wheat", "1,040", "1,120"]).read();
    assert!(text.ends_with("| Wheat | 1,040 | 1,120 |"), "{text}");
}

#[test]
fn currency_signs_and_brackets_stay_with_their_figures() {
    let rows: [&[&str]; 4] = [
        &["", "", "2023", "", "", "2022"],
        &["Sales", "$", "1,200", "", "$", "1,100"],
        &["Costs", "", "(1,300", ")", "", "1,000"],
        &["Result", "$", "(1,100", ")", "$", "1,100"],
    ];
    let text = spaced(&[50.0, 150.0, 180.0, 211.0, 225.0, 260.0], 300.0, &rows).read();
    assert!(text.ends_with("| Costs | (1,300) | 1,000 |\n| Result | $ (1,100) | $ 1,100 |"), "{text}");
}

#[test]
fn dots_for_missing_values_are_no_leader() {
    let text = spaced(
        &[50.0, 150.0, 200.0, 250.0],
        300.0,
        &[&["Rye", "1", "2", "3"], &["Oats", "..", "..", ".."], &["Bran", "4", "5", "6"]],
    )
    .read();
    assert!(text.contains("| Oats | .. | .. | .. |"), "{text}");
}

#[test]
fn the_labels_of_a_chart_are_no_table() {
    let axis = ["80", "60", "40", "20", "0"].iter().zip(0u8..);
    let page = axis.fold(Sketch::new(), |page, (tick, at)| page.text(50.0, 300.0 + 20.0 * f32::from(at), tick));
    let text = page
        .row(&[100.0, 160.0], 320.0, &["58", "62"])
        .row(&[100.0, 160.0], 350.0, &["31", "33"])
        .row(&[100.0, 160.0], 394.0, &["Rye", "Oats"])
        .read();
    assert!(!text.contains("| 60"), "{text}");
}

#[test]
fn years_that_count_down_beside_their_figures_are_a_table() {
    let rows: [&[&str]; 4] = [&["Year", "Sacks"], &["2022", "40"], &["2021", "75"], &["2020", "31"]];
    assert!(spaced(&XS, 300.0, &rows).read().ends_with("| 2020 | 31 |"));
}

#[test]
fn a_table_of_contents_reads_as_lines() {
    let rows: [&[&str]; 6] =
        [&["Weir", "3"], &["Race", "8"], &["Wheel", "8"], &["Stones", "21"], &["Loft", "30"], &["Index", "44"]];
    assert_eq!(spaced(&XS, 300.0, &rows).read(), "Weir 3\nRace 8\nWheel 8\nStones 21\nLoft 30\nIndex 44");
}
