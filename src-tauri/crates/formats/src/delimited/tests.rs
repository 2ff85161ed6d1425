use proptest::{prelude::*, test_runner::RngSeed};

use super::{CSV, TSV, records::Fields};
use crate::{
    ooxml::tests::{convert, left_out},
    sheet::tests::{assert_sound, ranges},
};

fn read(text: &str) -> Vec<String> {
    let content = convert(&CSV, text.as_bytes());
    assert_eq!(content.diagnostics, []);
    ranges(&content)
}

#[test]
fn every_separator_gives_the_same_table() {
    let expected = ["Sheet1!A1:B3 | Part | Price |\n| Valve, brass | 1,50 |\n| 007 | 2,00 |"];
    for separator in [";", "\t", "|"] {
        assert_eq!(read(&"Part~Price\r\nValve, brass~1,50\r\n007~2,00\r\n".replace('~', separator)), expected);
    }
    assert_eq!(read("Part,Price\n\"Valve, brass\", \"1,50\"\n007,\"2,00\""), expected);
    assert_eq!(read("\u{feff}sep=:\nPart:Price\nValve, brass:1,50\n007:2,00"), expected);
}

#[test]
fn opening_comments_are_plain_lines_and_no_line_is_a_heading() {
    assert_eq!(
        read("# Exported: 3 May, 09:00\n# of parts,Price\n2,9\n\n# End"),
        [
            "Sheet1!A1:A1 Exported: 3 May, 09:00",
            "Sheet1!A2:B3 | # of parts | Price |\n| 2 | 9 |",
            "Sheet1!A5:A5 \\# End"
        ]
    );
}

#[test]
fn a_tsv_that_was_saved_with_commas_is_a_table() {
    let content = convert(&TSV, b"Part,Note\nValve,\"a\tb\"\nPump,c");
    assert_eq!(ranges(&content), ["Sheet1!A1:B3 | Part | Note |\n| Valve | a b |\n| Pump | c |"]);
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_numbers_them() {
    assert_eq!(
        read("Stock\n\nPart,Note,Count\nValve,\"two\n\nlines, \"\"quoted\"\"\",1\n\nPump,5\" pipe\n"),
        [
            "Sheet1!A1:A1 Stock",
            "Sheet1!A3:C6 | Part | Note | Count |\n| Valve | two lines, \"quoted\" | 1 |\n| Pump | 5\" pipe |  |"
        ]
    );
}

#[test]
fn blank_rows_do_not_make_a_header_of_the_next() {
    assert_eq!(read("Name,Role,Town\nAnn,Fitter,Ayr\n\n\nBo,Driver,\nCy,Cook,").len(), 1);
}

#[test]
fn one_column_is_not_split_at_its_commas() {
    assert_eq!(read("Price\n1,5\n2,25"), ["Sheet1!A1:A3 | Price |\n| 1,5 |\n| 2,25 |"]);
    assert_eq!(read("Part\nValve, brass\nPump, small"), ["Sheet1!A1:A3 | Part |\n| Valve, brass |\n| Pump, small |"]);
}

#[test]
fn a_tsv_is_split_at_tabs_however_many_commas_it_has() {
    assert_eq!(ranges(&convert(&TSV, b"a,b\tc\nd,e\nf,g\th")), ["Sheet1!A1:B3 | a,b | c |\n| d,e |  |\n| f,g | h |"]);
}

#[test]
fn an_unclosed_quote_is_named_and_swallows_nothing() {
    for last in ["Pipe", "\"Pipe\"", "Pipe 5\""] {
        let content = convert(&CSV, format!("Part,Count\n\"Valve,1\nPump,2\n{last},3\n").as_bytes());
        assert!(content.text.contains("| \"Valve | 1 |\n| Pump | 2 |\n| Pipe"), "{}", content.text);
        assert!(left_out(&content).contains("row 2"));
    }
}

#[test]
fn quotes_around_part_of_a_cell_are_text() {
    assert_eq!(read("Part,Count\n\"Big\" valve,1"), ["Sheet1!A1:B2 | Part | Count |\n| \"Big\" valve | 1 |"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_text_or_a_diagnostic(text in "(sep=.\n)?[aé1,;|\t\"\n\r ]{0,60}") {
        assert_sound(&convert(&CSV, text.as_bytes()));
    }

    #[test]
    fn what_a_csv_writer_writes_is_read_back(rows in prop::collection::vec(prop::collection::vec("[aé,\"\n ]{0,6}", 3), 1..6)) {
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let fields: Vec<String> = Fields::new(&text, b',').map(|field| field.text.into()).collect();
        prop_assert_eq!(fields, rows.concat());
    }
}
