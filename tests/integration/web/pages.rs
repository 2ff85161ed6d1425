//! Single URLs and lists of them.

use std::{
    fs,
    sync::Mutex,
    time::{Duration, Instant},
};

use super::*;
use crate::support::{assert_has, json_lines, samples, site::*};

#[test]
fn secrets_are_never_stored_when_a_url_or_its_redirect_holds_them() {
    let site = Site::with([
        ("/old", redirect(302, "/new?v=2&X-Amz-Signature=hush4711")),
        ("/new", file("text/html", "<link rel=canonical href='/best?sig=hush4711'><p>Prime the impeller.")),
    ]);
    let (s, report) = ingest(&site.url("/old?token=hush4711#part").replace("//", "//ann:hush4711@"), &[]);
    let asked = site.asked();
    assert_eq!(asked[0].path, "/old?token=hush4711");
    assert_eq!(asked[0].headers["authorization"], "Basic YW5uOmh1c2g0NzEx");
    assert!(asked[0].headers["user-agent"].starts_with("Headwater/") && !asked[1].headers.contains_key("referer"));
    let document = hw!(s, "show", site.url("/new?v=2&token=other")).one();
    assert_has!(document, source: (site.url("/new?v=2")));
    assert_has!(document["metadata"], canonical_url: (site.url("/best")));

    site.set("/new", status(500));
    let events = s.base.join("events.jsonl");
    let said = [
        report.to_string(),
        s.for_people(&["sync", "--events", events.to_str().unwrap()]),
        s.for_people(&["convert", &site.url("/old?token=hush4711"), "http://[hush4711", PRIVATE]),
        s.for_people(&["show", &site.url("/none?token=hush4711")]),
        s.for_people(&["doctor"]),
        fs::read_to_string(events).unwrap(),
    ];
    assert!(!said.concat().contains("hush4711") && !s.library_holds(b"hush4711"), "{said:?}");
}

#[test]
fn an_unchanged_page_is_not_sent_twice() {
    for (name, value) in [("ETag", "W/\"1\""), ("Last-Modified", "Mon, 02 Mar 2026 10:00:00 GMT")] {
        let site = Site::with([("/a", page("pump", &[]).with(name, value))]);
        let (s, _) = ingest(&site.url("/a"), &[]);
        site.asked();
        assert_has!(hw!(s, "sync", "--dry-run").one(), parsed: 1, deleted_detected: 0);
        assert!(site.asked().is_empty());
        assert_has!(s.sync(), unchanged: 1);
        assert_eq!(site.answered(304), ["/a"]);
    }
}

#[test]
fn a_page_with_no_validators_is_converted_only_when_its_bytes_change() {
    let site = Site::with([("/a", page("pump", &[]))]);
    let (s, _) = ingest(&site.url("/a"), &[]);
    assert_has!(s.sync(), unchanged: 1);
    site.set("/a", page("valve", &[]));
    assert_has!(s.sync(), imported: 1);
    assert!(s.found("valve") == ["a"] && s.found("pump").is_empty());
}

#[test]
fn doubt_means_redo_even_when_the_server_says_not_modified() {
    let site = Site::with([("/a", page("pump", &[]).with("ETag", "\"1\""))]);
    let (s, _) = ingest(&site.url("/a"), &[]);
    s.database().execute("UPDATE recipes SET parser_version = 0", []).unwrap();
    site.asked();
    assert_has!(s.sync(), imported: 1);
    assert_eq!(site.asked().iter().map(|one| one.status).collect::<Vec<_>>(), [304, 200]);
}

#[test]
fn the_content_type_picks_the_format_and_the_charset() {
    let pdf = samples::pdf(&["Prime the impeller before each start."]);
    let site = Site::with([
        ("/get.php", file("application/pdf", &pdf)),
        ("/blob", file("application/octet-stream", &pdf)),
        (
            "/export",
            file("application/octet-stream", "a,b\n1,2").with("Content-Disposition", "attachment; filename=\"t.csv\""),
        ),
        ("/page.pdf", file("text/html; charset=koi8-r", b"<p>\xc4\xc1")),
        ("/packed", file("text/plain", gzip("Packed words.")).with("Content-Encoding", "gzip")),
    ]);
    for (path, parser) in [("/get.php", "pdf"), ("/blob", "pdf"), ("/export", "csv")] {
        assert_has!(convert(&site.url(path))["fingerprint_inputs"], parser: parser);
    }
    assert_has!(convert(&site.url("/page.pdf")), text: "да");
    assert_has!(convert(&site.url("/packed")), text: "Packed words.");
}

#[test]
fn the_size_cap_holds_while_streaming_and_after_unpacking() {
    let large = "word ".repeat(4000);
    let site = Site::with([
        ("/announced", file("text/plain", "").with("Content-Length", "900000000000")),
        ("/streamed", file("text/plain", &large)),
        ("/packed", file("text/plain", gzip(&large)).with("Content-Encoding", "gzip")),
    ]);
    for path in ["/announced", "/streamed", "/packed"] {
        let document = hw!(Scratch::with(&[]), "convert", site.url(path), PRIVATE, "--max-file-bytes", "5000").one();
        assert_has!(document["diagnostics"][0], code: "content_too_large");
    }
}

#[test]
fn an_answer_that_cannot_be_trusted_gives_no_text_and_names_the_cause() {
    let site = Site::with([
        ("/cut", file("text/plain", "Half of it").with("Content-Length", "100")),
        ("/brotli", file("text/plain", "xyz").with("Content-Encoding", "br")),
        ("/circle", redirect(302, "/circle")),
        ("/local", redirect(302, "file:///etc/hostname")),
        ("/shell", file("text/html", "<div id=app>Loading…</div><script src=app.js></script>")),
    ]);
    let causes =
        [("/cut", "broke off"), ("/brotli", "with br"), ("/circle", "circle"), ("/local", "not a web address")];
    for (path, cause) in causes.into_iter().chain([("/shell", "JavaScript"), ("/none", "404")]) {
        let document = convert(&site.url(path));
        assert!(document["text"] == "" && complaint(&document).contains(cause), "{document}");
    }
}

#[test]
fn unseen_is_not_deleted_in_an_outage_but_a_404_or_410_is() {
    for gone in [404, 410] {
        let site = Site::with([("/a", redirect(301, "/b")), ("/b", page("pump", &[]))]);
        let (s, _) = ingest(&site.url("/a"), &[]);
        site.set("/a", status(503));
        assert_has!(hw!(s, "sync").exited(3).one(), failed: 1, deleted_detected: 0);
        assert!(states(&s) == ["b stale"] && s.found("pump") == ["b"]);
        site.set("/a", status(gone));
        assert_has!(s.sync(), failed: 0, retracted: 1);
        assert!(s.found("pump").is_empty());
    }
}

#[test]
fn a_url_that_was_never_there_is_a_problem() {
    let (s, report) = ingest(&Site::with([]).url("/typo"), &[]);
    assert_has!(report, failed: 1);
    assert!(text(&hw!(s, "problems").one()["message"]).contains("404"));
}

#[test]
fn a_page_that_moves_keeps_its_history() {
    let site = Site::with([("/a", page("pump", &[]))]);
    let (s, _) = ingest(&site.url("/a"), &[]);
    site.set("/a", redirect(301, "/b"));
    site.set("/b", page("pump", &[]));
    assert_has!(s.sync(), imported: 1, moved: 1, deleted_detected: 0);
    assert_eq!(states(&s), ["b current"]);
}

#[test]
fn a_site_with_a_new_root_converts_nothing_again() {
    let [old, new] = [(); 2].map(|()| Site::with([("/a", page("pump", &[]))]));
    let (s, _) = ingest(&old.url("/a"), &[]);
    hw!(s, "edit", "site", "--root", new.url("/a")).succeeded();
    assert_has!(s.sync(), unchanged: 1);
    assert_has!(hw!(s, "list").one(), source: (new.url("/a")));
}

#[test]
fn two_urls_of_a_list_that_end_as_one_source_give_an_event_and_change_no_count() {
    let site = Site::with([("/a", page("pump", &[])), ("/alias", redirect(301, "/a")), ("/b", page("valve", &[]))]);
    let list = ["/a", "/alias", "/b"].map(|path| site.url(path)).join("\r\n");
    let (s, _) = ingest(&list, &[]);
    let events = s.base.join("events.jsonl");
    let report = hw!(s, "ingest", list, "--events", events).succeeded().one();
    let events = json_lines(&fs::read_to_string(events).unwrap());
    assert_has!(report, connector: "site", unchanged: 2, skipped: 0, events: (events.len()));
    let duplicates: Vec<&Value> =
        events.iter().filter(|event| event["diagnostic"]["code"] == "duplicate_source").collect();
    assert!(duplicates.len() == 1 && duplicates[0]["source"] == site.url("/a") && hw!(s, "problems").rows.is_empty());
}

#[test]
fn retry_after_is_honoured() {
    let (site, refused_at) = (Site::with([]), Mutex::new(None::<Instant>));
    site.on("/busy", move |_| match refused_at.lock().unwrap().replace(Instant::now()) {
        None => status(429).with("Retry-After", "2"),
        Some(then) if then.elapsed() < Duration::from_secs(2) => status(400),
        Some(_) => page("pump", &[]),
    });
    assert!(text(&convert(&site.url("/busy"))["text"]).contains("pump"));

    site.set("/closed", status(503).with("Retry-After", "3600"));
    assert!(complaint(&convert(&site.url("/closed"))).contains("60 minutes"));
    assert_eq!(site.answered(503), ["/closed"]);
}
