//! Sitemaps.

use super::*;
use crate::support::{assert_has, site::*};

fn map(root: &str, entry: &str, urls: &[&str]) -> String {
    let entries: String = urls.iter().map(|url| format!("<{entry}><loc>{url}</loc></{entry}>")).collect();
    format!("<?xml version='1.0'?><{root} xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{entries}</{root}>")
}

fn mapped() -> Site {
    let site = Site::with([
        (
            "/sitemap.xml",
            file("text/xml", map("sitemapindex", "sitemap", &["maps/1.xml.gz", "/maps/2.xml", "/sitemap.xml"])),
        ),
        ("/maps/1.xml.gz", file("application/gzip", gzip(map("urlset", "url", &["../docs/a", "/docs/b"])))),
        ("/docs/a", page("pump", &["unlisted"])),
        ("/docs/b", page("valve", &[])),
        ("/docs/unlisted", page("gasket", &[])),
        ("/blog/c", page("gauge", &[])),
    ]);
    site.set("/maps/2.xml", file("text/xml", map("urlset", "url", &[&site.url("/blog/c")])));
    site
}

#[test]
fn nested_gzipped_and_relative_entries_are_read_and_links_are_not_followed() {
    let site = mapped();
    for start in ["/sitemap.xml", "/"] {
        let (s, _) = ingest(&site.url(start), &["--sitemap"]);
        assert_eq!(states(&s), ["blog/c current", "docs/a current", "docs/b current"]);
    }
    assert_has!(ingest(&site.url("/"), &["--sitemap", "--crawl", "1"]).1, imported: 4);
}

#[test]
fn a_part_of_a_site_takes_its_own_pages_from_the_sitemap_that_robots_txt_names() {
    let site = mapped();
    site.set(
        "/robots.txt",
        file("text/plain", format!("Sitemap: {}\nUser-agent: *\nDisallow: /docs/b", site.url("/all"))),
    );
    site.set("/all", file("text/xml", map("urlset", "url", &["/docs/a", "/docs/b", "/blog/c"])));
    assert_eq!(states(&ingest(&site.url("/docs/"), &["--sitemap"]).0), ["docs/a current"]);
}

#[test]
fn unseen_is_not_deleted_when_a_sitemap_fails_but_a_page_that_leaves_it_is() {
    let site = mapped();
    let (s, _) = ingest(&site.url("/sitemap.xml"), &["--sitemap"]);
    for broken in [status(500), status(404), page("maintenance", &[]), file("text/xml", "<urlset><url>")] {
        site.set("/maps/2.xml", broken);
        assert_has!(s.sync(), unchanged: 3, failed: 1, deleted_detected: 0);
    }
    site.set("/maps/2.xml", file("text/xml", map("urlset", "url", &[])));
    assert_has!(s.sync(), unchanged: 2, failed: 0, retracted: 1);
    assert!(hw!(s, "problems").rows.is_empty());
}

#[test]
fn entries_on_other_sites_are_left_out_and_counted() {
    let (site, other) = (mapped(), mapped());
    site.set("/maps/2.xml", file("text/xml", map("urlset", "url", &[&other.url("/blog/c")])));
    let (_, report) = ingest(&site.url("/"), &["--sitemap"]);
    assert!(text(&report["warnings"][0]["message"]).contains("1 page on other sites") && other.asked().is_empty());
}

#[test]
fn a_site_with_no_sitemap_says_so() {
    let (s, _) = ingest(&Site::with([("/", page("pump", &[]))]).url("/"), &["--sitemap"]);
    assert!(text(&hw!(s, "problems").one()["remedy"]).contains("crawl"));
}

#[test]
fn a_start_that_redirects_takes_the_pages_where_it_ends_and_a_start_with_none_says_so() {
    let site = mapped();
    site.set("/start", redirect(301, "/docs/"));
    site.set("/docs/", page("index", &[]));
    assert_has!(ingest(&site.url("/start"), &["--sitemap"]).1, imported: 2);
    assert!(
        text(&hw!(ingest(&site.url("/other/"), &["--sitemap"]).0, "problems").one()["message"])
            .contains("no page under")
    );
}
