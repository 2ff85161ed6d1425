//! Going through problems and history, and the library's settings.

use std::fs;

use crate::support::{Scratch, assert_has, hw};

#[test]
fn problems_are_exported_so_that_no_cell_is_a_formula() {
    let s = Scratch::with(&[("=1+1, é.pdf", "%PDF-1.7")]);
    s.ingest(&[]);
    assert_has!(hw!(s, "problems", "--csv", s.base.join("out.csv")).one(), problems: 1);
    let csv = fs::read_to_string(s.base.join("out.csv")).unwrap();
    assert!(csv.starts_with("\u{feff}\"connector\",") && csv.contains("\r\n\"docs\",\"'=1+1, é.pdf\","), "{csv}");
}

#[test]
fn a_problem_is_new_only_once() {
    let s = Scratch::with(&[("bad.pdf", "%PDF-1.7"), ("film.mp4", "x")]);
    assert_has!(s.ingest(&[]), new_problems: 1);
    assert_has!(hw!(s, "sync", "--retry-failed").one(), failed: 1, new_problems: 0);
    assert_eq!(hw!(s, "events", "1", "--phase", "failed").column("name"), ["bad.pdf"]);
}

#[test]
fn lists_and_searches_can_be_kept_to_one_format() {
    let s = Scratch::with(&[("a.md", "Prime the impeller."), ("b.txt", "Prime the pump."), ("bad.pdf", "%PDF-1.7")]);
    s.ingest(&[]);
    assert_eq!(hw!(s, "list", "--format", "pdf").column("name"), ["bad.pdf"]);
    assert_eq!(hw!(s, "search", "prime", "--format", "text").column("name"), ["b.txt"]);
}

#[test]
fn settings_bound_history_and_give_new_connectors_their_limits() {
    let s = Scratch::with(&[("a.md", "Prime the impeller.")]);
    hw!(s, "settings", "--runs-kept", "1").refused(2, "invalid_argument");
    hw!(s, "settings", "--runs-kept", "3", "--events-kept", "2", "--max-file-bytes", "5").succeeded();
    for _ in 0..5 {
        assert_has!(s.ingest(&[]), failed: 1);
    }
    assert_eq!((s.count("runs"), s.count("events")), (3, 2));
}

#[test]
fn a_collection_is_renamed_with_its_documents_and_never_merged_by_accident() {
    let s = Scratch::with(&[("a.md", "Prime the impeller.")]);
    s.ingest(&[]);
    s.ingest(&["--collection", "old"]);
    hw!(s, "collections", "--rename", "old", "default").refused(1, "already_exists");
    assert_eq!(hw!(s, "collections", "--rename", "old", "new").column("name"), ["default", "new"]);
    assert_eq!(hw!(s, "search", "impeller", "--collection", "new").rows.len(), 1);
}
