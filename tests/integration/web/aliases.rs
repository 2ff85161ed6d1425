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
    for reply in [with_canonical("pump", "/a"), status(500)] {
        site.set("/a", reply);
        site.set("/print", with_canonical("pump", "/a#new-bytes"));
        s.sync();
        assert!(s.found("pump").is_empty());
    }
}

#[test]
fn pages_that_an_earlier_release_stored_with_tracking_parameters_keep_their_standing() {
    let site = Site::with([("/", page("start", &["/a", "/b"])), ("/a", page("pump", &[])), ("/b", page("valve", &[]))]);
    let (s, _) = ingest(&site.url("/"), &["--crawl", "1"]);
    hw!(s, "forget", site.url("/a")).succeeded();
    let sql = "UPDATE sources SET key = key || '?utm_source=nav' WHERE key != '/'; UPDATE library SET url_secrets = 'unchecked'";
    s.database().execute_batch(sql).unwrap();
    site.set("/a", page("new pump", &[]));
    site.set("/b", page("new valve", &[]));
    assert_has!(s.sync(), deleted_detected: 0);
    assert!(s.found("pump").is_empty());
    assert_eq!(hw!(s, "versions", site.url("/b")).rows.len(), 2);
}

#[test]
fn a_folder_of_a_site_is_named_and_filtered_as_it_reads() {
    let site = Site::with([("/", page("start", &["/Fee rules/a"])), ("/Fee%20rules/a", page("pump", &[]))]);
    let (s, _) = ingest(&site.url("/"), &["--crawl", "1"]);
    assert_has!(hw!(s, "search", "upkeep", "--under", "Fee rules").one(), folder: "Fee rules");
}
