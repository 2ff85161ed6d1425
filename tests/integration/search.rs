//! Search and citations.

use sha2::{Digest, Sha256};

use crate::support::{Scratch, assert_has, hw, samples, text};

#[test]
fn a_hit_carries_its_place_and_a_citation_into_the_snapshot() {
    let s = Scratch::with(&[("a.md", "# Über\n\nIntro.\n\n## Größe\n\nThe impeller turns."), ("b.md", "Other.")]);
    s.ingest(&[]);
    let (hit, document) = (hw!(s, "search", "impeller").one(), hw!(s, "show", s.path("a.md")).one());
    let whole = text(&document["text"]);
    let citation = format!("{}:{}-{}", hex::encode(Sha256::digest(whole)), whole.find("## ").unwrap(), whole.len());
    assert_has!(hit, source: (s.path("a.md")), state: "current", text: "## Größe\n\nThe impeller turns.", citation: (citation),
        section: "Über > Größe", locator: null, paragraph: 3);
    let cited = hw!(s, "cite", citation).one();
    assert_has!(cited, text: (hit["text"]), section: "Über > Größe");
    assert_has!(cited["sources"][0], source: (s.path("a.md")), connector: "docs", collection: "default", current: true);
}

#[test]
fn a_hit_in_a_pdf_names_its_page_and_the_document_its_boxes() {
    let s = Scratch::with(&[]);
    s.write("a.pdf", samples::pdf(&["Unpack the crate with care.", "Prime the impeller first."]));
    s.ingest(&[]);
    assert_has!(hw!(s, "search", "impeller").one(), text: "Prime the impeller first.", locator: {"kind": "page", "value": "2"});
    let rect = hw!(s, "show", s.path("a.pdf")).one()["boxes"][1]["rect"].take();
    let (left, baseline) = (72.0 / 612.0, 1.0 - 500.0 / 792.0);
    let edge = |name: &str| rect[name].as_f64().unwrap();
    assert!((edge("left") - left).abs() < 0.01 && edge("top") < baseline && baseline <= edge("bottom"), "{rect}");
}

#[test]
fn search_takes_what_people_type() {
    let s = Scratch::with(&[
        ("a.txt", "The café’s C++ guide, rev. AB-12, is not near the Straße."),
        ("b.txt", "東京都の水道局は漏水を調査した。"),
        ("c.txt", "서울에서 누수를 조사했다."),
    ]);
    s.ingest(&[]);
    for query in [
        "CAFE",
        "café's",
        "c++ guide",
        "ab-12",
        "\"guide",
        "guide)",
        "-guide",
        "NOT NEAR",
        "guide*",
        "strasse",
        "rev:ab",
    ] {
        assert_eq!(s.found(query), ["a.txt"], "{query}");
    }
    for (query, name) in [("漏水", "b.txt"), ("東京 調査", "b.txt"), ("누수", "c.txt")] {
        assert_eq!(s.found(query), [name], "{query}");
    }
    for query in ["", "*", "\"\"", "AB-13", "水漏", "\"guide café\"", "guide 漏水", "'; DROP TABLE chunks; --"] {
        assert!(s.found(query).is_empty(), "{query}");
    }
    assert_eq!(hw!(s, "search", "guide", "漏水").rows.len(), 2);
}

#[test]
fn the_breadcrumb_can_supply_a_word_but_not_all() {
    let s = Scratch::with(&[(
        "a.md",
        "# Manual\n\nAll.\n\n# Pumps\n\nGeneral.\n\n## Care\n\nChange the seal.\n\n# Valves\n\nChange the seal.",
    )]);
    s.ingest(&[]);
    assert_has!(hw!(s, "search", "pumps seal", "--all").one(), section: "Pumps > Care");
    assert_has!(hw!(s, "search", "pumps").one(), section: "Pumps");
}

#[test]
fn the_best_hits_come_first_up_to_the_limit() {
    let s = Scratch::numbered(30);
    (0..12).for_each(|n| {
        s.write(&format!("more{n}.txt"), "A long note that mentions the seal once, among many other words.")
    });
    s.write("best.txt", "Seal, seal and seal.");
    s.ingest(&[]);
    let hits = hw!(s, "search", "seal").rows;
    assert_eq!((hits.len(), text(&hits[0]["name"])), (10, "best.txt"));
    assert!(hits[0]["score"].as_f64() > hits[1]["score"].as_f64());
}

#[test]
fn a_search_never_crosses_collections() {
    let s = Scratch::with(&[("open/a.txt", "Pump prices."), ("legal/b.txt", "Pump lawsuit.")]);
    hw!(s, "ingest", s.path("open")).succeeded();
    hw!(s, "ingest", s.path("legal"), "--collection", "legal").succeeded();
    assert_eq!(s.found("pump"), ["a.txt"]);
    assert_eq!(hw!(s, "search", "pump", "--collection", "legal").column("name"), ["b.txt"]);
    hw!(s, "search", "pump", "--collection", "legl").refused(1, "not_found");
}

#[test]
fn a_file_in_two_connectors_is_one_hit_and_must_be_named_with_one() {
    let s = Scratch::with(&[("sub/a.txt", "Prime the impeller.")]);
    assert_eq!(hw!(s, "ingest", s.docs, s.path("sub")).column("connector"), ["docs", "sub"]);
    assert_has!(hw!(s, "search", "impeller").one(), source: (s.path("sub/a.txt")));
    hw!(s, "show", s.path("sub/a.txt")).refused(2, "ambiguous_source");
    assert_has!(hw!(s, "show", s.path("sub/a.txt"), "--connector", "sub").one(), text: "Prime the impeller.");
}

#[test]
fn a_citation_that_does_not_fit_is_refused() {
    let s = Scratch::with(&[("a.txt", "Über")]);
    s.ingest(&[]);
    let hash = hw!(s, "list").column("doc_sha256").remove(0);
    assert_has!(hw!(s, "cite", format!("{hash}:2-5")).one(), text: "ber");
    for wrong in [format!("{hash}:1-5"), format!("{hash}:0-6"), format!("{}:0-1", "0".repeat(64))] {
        hw!(s, "cite", wrong).refused(1, "not_found");
    }
    hw!(s, "cite", "page 12").refused(2, "invalid_argument");
}
