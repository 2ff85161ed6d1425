//! The fields of hits and exported lines, and the filters on them.

use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use serde_json::Value;

use crate::support::{Scratch, assert_has, hw, json_lines, samples, text};

pub(crate) const DATED: [(&str, &str); 4] = [
    (
        "Fee rules/2024/a.md",
        "---\ntitle: Fees\nauthor: Accounts\ndate: 2024-03-01\n---\nThe fee is in [the list](../list.md).",
    ),
    ("Fee rules/b.md", "---\ndate: 2023-12-31T23:59:59Z\n---\nThe fee was lower."),
    (
        "Fee rules old/c.eml",
        "From: Desk <desk@example.org>\nDate: 5 Jun 2019 10:00 +0000\nSubject: Bill\n\nA fee is due.",
    ),
    ("d.txt", "No fee applies."),
];

/// Each filter, with the first letters of the files of [`DATED`] that it leaves.
pub(crate) const FILTERS: [(&[&str], &str); 9] = [
    (&["--under", "Fee rules"], "ab"),
    (&["--under", "Fee rules/2024/"], "a"),
    (&["--under", "d.txt"], "d"),
    (&["--under", "Fee"], ""),
    (&["--after", "2024-03-01"], "ad"),
    (&["--before", "2024"], "bc"),
    (&["--after", "2020", "--before", "2024-03-01"], "b"),
    (&["--format", "email,.txt"], "cd"),
    (&["--format", "md", "--after", "2024", "--connector", "docs"], "a"),
];

pub(crate) fn initials(rows: &[Value]) -> String {
    let mut letters: Vec<&str> = rows.iter().map(|row| &text(&row["name"]).rsplit('/').next().unwrap()[..1]).collect();
    letters.sort();
    letters.concat()
}

pub(crate) fn price_list() -> String {
    let rows: String = (0..200).map(|n| format!("| Widget{n} | {n}.50 |\n")).collect();
    format!("# Prices\n\n| Part | Net price |\n| --- | --- |\n{rows}")
}

fn exported(s: &Scratch) -> Vec<Value> {
    let summary = hw!(s, "export", s.base.join("out"), "--format", "jsonl").one();
    json_lines(&fs::read_to_string(text(&summary["path"])).unwrap())
}

#[test]
fn a_hit_an_exported_line_and_a_listed_document_say_the_same() {
    let s = Scratch::with(&DATED[..1]);
    s.ingest(&["--link-base", "https://files.example.org/docs"]);
    let (hit, line) = (hw!(s, "search", "fee").one(), exported(&s).remove(0));
    for row in [&hit, &line, &hw!(s, "list").one()] {
        assert_has!(row, title: "Fees", author: "Accounts", connector: "docs", state: "current", format: "markdown",
            date: "2024-03-01T00:00:00.000Z", folder: "Fee rules/2024",
            link: "https://files.example.org/docs/Fee%20rules/2024/a.md");
    }
    for row in [hit, line] {
        assert_has!(row, position: 0, context: null, text: "The fee is in the list.",
            links: [{"text": "the list", "url": "https://files.example.org/docs/Fee%20rules/list.md"}]);
    }
    hw!(s, "edit", "docs", "--link-base", "https://example.org/open?path=").succeeded();
    assert_has!(hw!(s, "search", "fee").one()["links"][0], url: "https://example.org/open?path=Fee%20rules/list.md");
    hw!(s, "edit", "docs", "--link-base", "https://ann:hush@example.org/").refused(2, "invalid_argument");
}

#[test]
fn a_link_loses_its_secrets() {
    let s = Scratch::with(&[("a.md", "[Fee](//ann:hush@example.org/a) and [more](b?token=hush&page=2).")]);
    s.ingest(&[]);
    assert_has!(hw!(s, "search", "fee").one(),
        links: [{"text": "Fee", "url": "https://example.org/a"}, {"text": "more", "url": "b?page=2"}]);
}

#[test]
fn a_document_with_no_date_of_its_own_has_that_of_its_file() {
    let s = Scratch::with(&[("a.txt", "Fee.")]);
    for (days, date) in [(1, "1970-01-02T00:00:00.000Z"), (365, "1971-01-01T00:00:00.000Z")] {
        let file = File::options().write(true).open(s.path("a.txt")).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(days * 86_400)).unwrap();
        s.ingest(&[]);
        assert_has!(hw!(s, "search", "fee").one(), date: date, folder: "", link: null);
    }
}

#[test]
fn a_new_date_alone_makes_no_version() {
    let s = Scratch::with(&DATED[1..2]);
    s.ingest(&[]);
    s.write(DATED[1].0, "---\ndate: 2025-01-01\n---\nThe fee was lower.");
    s.sync();
    assert_eq!(s.versions_of(DATED[1].0).len(), 1);
    assert_has!(hw!(s, "search", "fee", "--after", "2025").one(), date: "2025-01-01T00:00:00.000Z");
}

#[test]
fn search_and_list_filter_by_folder_date_and_format() {
    let s = Scratch::with(&DATED);
    s.ingest(&[]);
    for (filter, left) in FILTERS {
        for command in [&["search", "fee"][..], &["list"]] {
            let arguments: Vec<_> = command.iter().chain(filter).map(AsRef::as_ref).collect();
            assert_eq!(initials(&s.run(&arguments).succeeded().rows), left, "{arguments:?}");
        }
    }
    assert_eq!(initials(&hw!(s, "search", "fee", "--under", s.path("Fee rules")).rows), "ab");
    assert_eq!(initials(&hw!(s, "search", "fee", "--under", s.base).rows), "abcd");
    hw!(s, "search", "fee", "--format", "wrod").refused(2, "invalid_argument");
    hw!(s, "search", "fee", "--after", "1.3.2024").refused(2, "invalid_argument");
}

#[test]
fn an_empty_result_says_why() {
    let s = Scratch::with(&[DATED[0], DATED[3], ("e.pdf", samples::BROKEN_PDF)]);
    s.ingest(&[]);
    for (arguments, reason) in [
        (&["fee", "--before", "2000"][..], "the filters leave none"),
        (&["applies", "--format", "md"], "only in documents that the filters leave out"),
        (&["applies list", "--all"], "No passage holds all the words"),
        (&["wombat"], "1 file could not be read"),
    ] {
        let said = s.for_people(&[&["search"], arguments].concat());
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn a_hit_in_a_table_names_its_row_and_carries_the_header() {
    let s = Scratch::with(&[("a.md", &price_list())]);
    s.ingest(&[]);
    let hit = hw!(s, "search", "the price of widget150").rows.remove(0);
    assert_has!(hit, context: "| Part | Net price |", position: 1, paragraph: 1, row: 151);
    assert_has!(hw!(s, "cite", text(&hit["best"])).one(), text: "| Widget150 | 150.50 |");
    let snippet: String = hit["snippet"].as_array().unwrap().iter().map(|part| text(&part["text"])).collect();
    assert_eq!(snippet, "Widget150 · 150.50");
}
