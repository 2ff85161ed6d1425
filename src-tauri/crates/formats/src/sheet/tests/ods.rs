use headwater_document::{Code, Content};

use super::ranges;
use crate::{
    ooxml::tests::{convert, left_out},
    package::tests::zip,
    sheet::ODS,
};

pub(super) fn spreadsheet(styles: &str, rows: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let content = format!(
        "<content><automatic-styles>{styles}</automatic-styles>\
         <body><spreadsheet><table name='Parts'>{rows}</table></spreadsheet></body></content>"
    );
    zip(&[&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &*content)], parts]
        .concat())
}

pub(super) fn sample() -> Vec<u8> {
    spreadsheet("", "<table-row><table-cell><p>Valve</p></table-cell></table-row>", &[])
}

fn read(styles: &str, rows: &str) -> Content {
    convert(&ODS, &spreadsheet(styles, rows, &[]))
}

#[test]
fn values_read_the_same_in_any_locale() {
    let styles = "<currency-style name='N1'><number decimal-places='2'/><text> </text><currency-symbol>€</currency-symbol>\
        </currency-style><style name='money' family='table-cell' data-style-name='N1'/>\
        <style name='bold' family='table-cell' parent-style-name='money'/>";
    let rows = "<table-column default-cell-style-name='bold'/><table-row>\
        <table-cell value-type='currency' value='1234.5'><p>1.234,50 €</p></table-cell>\
        <table-cell value-type='percentage' value='0.07'/>\
        <table-cell value-type='date' date-value='2024-03-01T00:00:00'><p>01.03.24</p></table-cell>\
        <table-cell value-type='time' time-value='PT36H15M00S'/>\
        <table-cell value-type='boolean' boolean-value='true'><p>WAHR</p></table-cell>\
        <table-cell formula='of:=1/0' value-type='float' value='0'><p>#DIV/0!</p></table-cell>\
        <table-cell value-type='string'><annotation><creator>A</creator><p>Check</p></annotation><p>a<s/>b</p></table-cell>\
        </table-row>";
    assert_eq!(
        ranges(&read(styles, rows)),
        [
            "Parts!A1:G1 1234.50 € | 7% | 2024-03-01 | PT36H15M | TRUE | #DIV/0! | a b",
            "Parts!G1:G1 Comment on G1: Check"
        ]
    );
}

#[test]
fn what_only_the_shown_text_says_is_taken_from_it() {
    let styles = "<currency-style name='N1'><currency-symbol/><number decimal-places='2'/></currency-style>\
        <style name='money' family='table-cell' data-style-name='N1'/>";
    let cells = "<table-cell style-name='money' value-type='currency' value='-1234.5'><p>-£1,234.50</p></table-cell>\
        <table-cell formula='of:=TRUE()' value-type='float' value='1'><p>TRUE</p></table-cell>";
    assert_eq!(ranges(&read(styles, &format!("<table-row>{cells}</table-row>"))), ["Parts!A1:B1 -£1234.50 | TRUE"]);
}

#[test]
fn blank_repeats_are_passed_over_and_filled_ones_are_bounded() {
    let repeated = |text: &str| {
        let cell = format!("<table-cell number-columns-repeated='16384'><p>{text}</p></table-cell>");
        let last = "<table-row><table-cell number-columns-repeated='2'><p>a</p></table-cell></table-row>";
        read("", &format!("<table-row number-rows-repeated='1000000'>{cell}</table-row>{last}"))
    };
    assert_eq!(ranges(&repeated("")), ["Parts!A1000001:B1000001 a | a"]);
    assert!(repeated(&"full".repeat(20)).has(Code::ContentTooLarge));
}

#[test]
fn a_formula_with_no_result_is_named() {
    let content = read("", "<table-row><table-cell formula='of:=1+1'/></table-row>");
    assert_eq!(ranges(&content), ["Parts!A1:A1 =1+1"]);
    assert!(left_out(&content).contains("Parts!A1"));
}

#[test]
fn a_password_is_reported() {
    let manifest = ("META-INF/manifest.xml", "<manifest><file-entry><encryption-data/></file-entry></manifest>");
    assert!(convert(&ODS, &spreadsheet("", "", &[manifest])).has(Code::Encrypted));
}
