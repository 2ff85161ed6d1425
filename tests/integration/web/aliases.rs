//! One page under several addresses.

use super::*;
use crate::support::{assert_has, site::*};

fn with_canonical(word: &str, canonical: &str) -> Reply {
    file("text/html", format!("<link rel=canonical href='{canonical}'><p>How the {word} is kept in order."))
}

#[test]
fn a_page_is_one_document_under_its_best_address_at_every_sync() {
    let links = ["/a/index.html", "/a/?utm_source=mail", "/a/", "/a", "/print/7", "/b", "/b?from=menu"];
    let site = Site::with([("/", page("start", &links)), ("/b", with_canonical("valve", "/b"))]);
    site.set("/print/7", with_canonical("valve", "/b"));
    ["/a", "/a/", "/a/index.html"].iter().for_each(|path| site.set(path, page("pump", &[]).with("ETag", "\"1\"")));
    let (s, _) = ingest(&site.url("/"), &["--crawl", "2"]);
    for _ in 0..2 {
        assert_eq!(hw!(s, "search", "pump").column("source"), [site.url("/a")]);
        assert_eq!(hw!(s, "search", "valve").column("source"), [site.url("/b")]);
        assert_has!(s.sync(), unchanged: 3, imported: 0, deleted_detected: 0);
    }

    site.set("/a", status(404));
    s.sync();
    assert_eq!(hw!(s, "search", "pump").column("source"), [site.url("/a/")]);
    site.set("/print/7", with_canonical("gasket", "/b"));
    s.sync();
    assert_eq!(s.found("gasket"), ["print/7"]);
}

#[test]
fn pages_that_differ_stay_apart_whatever_their_canonical_link_says() {
    let site = Site::with([("/", page("start", &["/list?page=1", "/list?page=2"]))]);
    site.on("/list", |asked| with_canonical(if asked.path.ends_with('1') { "pump" } else { "valve" }, "/"));
    let (s, _) = ingest(&site.url("/"), &["--crawl", "1"]);
    assert_eq!([s.found("pump"), s.found("valve")], [["list?page=1"], ["list?page=2"]]);
}

#[test]
fn a_forgotten_page_does_not_come_back_under_another_address() {
    let site = Site::with([("/", page("start", &["/a", "/a/", "/print"])), ("/print", with_canonical("pump", "/a"))]);
    ["/a", "/a/"].iter().for_each(|path| site.set(path, with_canonical("pump", "/a")));
    let (s, _) = ingest(&site.url("/"), &["--crawl", "1"]);
    hw!(s, "forget", site.url("/a?utm_medium=chat")).succeeded();
    for _ in 0..2 {
        s.sync();
        assert!(s.found("pump").is_empty());
    }
}
