use headwater_document::Content;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{assert_sound, ranges};
use crate::sheet::{Book, Sheet, grid::Area};

/// Rows of cells with commas between them.
fn lay_out(rows: &str, merges: &[&str]) -> Content {
    let mut sheet = Sheet::named("S", false);
    for (row, line) in (0..).zip(rows.lines()) {
        (0..).zip(line.split(',')).for_each(|(column, text)| sheet.put(row, column, text).unwrap());
    }
    sheet.merges = merges.iter().map(|merge| Area::parse(merge).unwrap()).collect();
    let mut book = Book::default();
    book.add(sheet).unwrap();
    book.finish().unwrap()
}

fn read(rows: &str) -> Vec<String> {
    ranges(&lay_out(rows, &[]))
}

#[test]
fn titles_and_footnotes_are_paragraphs() {
    assert_eq!(
        read("Stock\nCounted:,May\nPart,Bin,Count\nValve,A,4\n\nAll figures are estimates."),
        [
            "S!A1:A1 Stock",
            "S!A2:B2 Counted: May",
            "S!A3:C4 | Part | Bin | Count |\n| Valve | A | 4 |",
            "S!A6:A6 All figures are estimates."
        ]
    );
}

#[test]
fn notes_spread_over_many_cells_are_not_the_header() {
    let paragraphs = read("Plant,Ayr,,draft\nOwner,Ann\nPart,Bin,Count,Price\nValve,A,4,9.5");
    assert_eq!(paragraphs[2], "S!A3:D4 | Part | Bin | Count | Price |\n| Valve | A | 4 | 9.5 |");
}

#[test]
fn tables_above_and_beside_one_another_are_kept_apart() {
    assert_eq!(
        read("Part,Count,,Town,Staff\nValve,4,,Ayr,9\n\nYear,2023,2024\nSales,5,6"),
        [
            "S!A1:B2 | Part | Count |\n| Valve | 4 |",
            "S!D1:E2 | Town | Staff |\n| Ayr | 9 |",
            "S!A4:C5 | Year | 2023 | 2024 |\n| Sales | 5 | 6 |"
        ]
    );
}

#[test]
fn spacing_does_not_divide_a_table() {
    assert_eq!(
        read("Item,Note,,Plan,Actual\n\nRent,a,,5,6\n\nTravel\nRail,b,,7,8"),
        ["S!A1:E6 | Item | Note | Plan | Actual |\n| Rent | a | 5 | 6 |\n| Travel |  |  |  |\n| Rail | b | 7 | 8 |"]
    );
}

#[test]
fn a_table_of_words_ends_at_a_wide_gap_unless_its_values_go_on() {
    assert_eq!(read("Name,Town\nAnn,Ayr\n\n\nPart,Maker\nValve,Acme").len(), 2);
    assert_eq!(read("Name,Town\nAnn,Ayr\n\n\nBo,Ayr\nCy,Bath").len(), 1);
}

#[test]
fn merged_cells_name_the_columns_and_rows_that_they_span() {
    let content = lay_out("Region,Sales,,Rent\n,Plan,Actual\nNorth,1,2,9\n,3,4", &["A1:A2", "B1:C1", "A3:A4", "D3:D4"]);
    assert_eq!(
        ranges(&content),
        ["S!A1:D4 | Region | Sales / Plan | Sales / Actual | Rent |\n| North | 1 | 2 | 9 |\n| North | 3 | 4 |  |"]
    );
}

#[test]
fn a_long_table_is_cut_into_ranges_that_repeat_the_header() {
    let rows: String = (2..=500).map(|row| format!("row {row},{row}\n")).collect();
    let content = lay_out(&format!("Part,Count\n{rows}"), &[]);
    assert!(content.text.split("\n\n").all(|paragraph| paragraph.len() <= 2000));
    let mut next = 2;
    for range in read(&format!("Part,Count\n{rows}")) {
        let last = next + range.lines().count() - 2;
        let top = if next == 2 { 1 } else { next };
        assert!(range.starts_with(&format!("S!A{top}:B{last} | Part | Count |\n| row {next} |")), "{range}");
        next = last + 1;
    }
    assert_eq!(next, 501);
}

#[test]
fn a_first_row_of_data_is_not_repeated() {
    let rows: String = (1..=500).map(|row| format!("row {row},{row}\n")).collect();
    assert_eq!(lay_out(&rows, &[]).text.matches("| row 1 |").count(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_cell_stands_in_a_paragraph_whose_range_holds_it(
        grid in prop::collection::vec(prop::collection::vec(0..4u8, 0..7), 0..12),
        merges in prop::collection::vec("[A-G][1-9]:[A-G][1-9]", 0..3),
    ) {
        let text = |row: usize, column: usize| match grid[row][column] {
            0 => format!("w{row:02}{column}w"),
            1 => format!("7{row:02}{column}7"),
            _ => String::new(),
        };
        let line = |row: usize| (0..grid[row].len()).map(|column| text(row, column)).collect::<Vec<_>>().join(",");
        let rows: Vec<String> = (0..grid.len()).map(line).collect();
        let content = lay_out(&rows.join("\n"), &merges.iter().map(String::as_str).collect::<Vec<_>>());
        assert_sound(&content);
        let paragraphs = ranges(&content);
        for (row, cells) in grid.iter().enumerate() {
            for column in (0..cells.len()).filter(|&column| cells[column] < 2) {
                let holds = |paragraph: &String| {
                    let area = Area::parse(&paragraph[2..paragraph.find(' ').unwrap()]).unwrap();
                    paragraph.contains(&text(row, column)) && area.with(Area::cell(row as u32, column as u32)) == area
                };
                prop_assert!(paragraphs.iter().any(holds), "{row}, {column} in {paragraphs:?}");
            }
        }
    }
}
