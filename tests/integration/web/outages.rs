//! Sites that answer 200 with something else than their pages, and other ways in which a page can only seem gone.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::*;
use crate::support::{assert_has, hw, site::*};

const PAGES: [(&str, &str); 4] = [("/d/a", "pump"), ("/d/b", "valve"), ("/d/c", "gauge"), ("/d/d", "gasket")];
const PATHS: [&str; 5] = ["/d/", "/d/a", "/d/b", "/d/c", "/d/d"];
/// It has none of the usual words of a notice.
const CLOSED: &str = "<h1>Suljettu</h1><p>Palaamme pian asiaan.";

fn html(markup: impl AsRef<str>) -> Reply {
    file("text/html", markup.as_ref())
}

fn restore(site: &Site) {
    site.set("*", status(404));
    site.set("/d/", page("index", &["a", "b", "c", "d"]));
    PAGES.iter().for_each(|(path, word)| site.set(path, page(word, &[])));
    site.set("/map.txt", file("text/plain", PATHS.map(|path| site.url(path)).join("\n")));
}

fn working() -> Site {
    let site = Site::with([]);
    restore(&site);
    site
}

fn crawl(site: &Site) -> Scratch {
    ingest(&site.url("/d/"), &["--crawl", "2"]).0
}

fn assert_says_down(report: &Value) {
    assert_has!(report, imported: 0, deleted_detected: 0);
    assert_has!(report["warnings"][0], code: "unreachable");
    let warning = &report["warnings"][0];
    assert!(text(&warning["message"]).contains("is down") && text(&warning["remedy"]).contains("sync again"));
}

/// For a crawl, a sitemap and a list.
fn assert_outage_changes_nothing(begin: impl Fn(&Site)) {
    let site = working();
    let list = PATHS.map(|path| site.url(path)).join("\n");
    let all = [crawl(&site), ingest(&site.url("/map.txt"), &["--sitemap"]).0, ingest(&list, &[]).0];
    begin(&site);
    for s in &all {
        (0..2).for_each(|_| assert_says_down(&s.sync()));
        assert_eq!(s.found("kept").len(), 5);
    }
    restore(&site);
    for s in &all {
        assert_has!(s.sync(), failed: 0, deleted_detected: 0, warnings: []);
        assert_eq!(states(s), PATHS.map(|path| format!("{} current", &path[1..])));
        assert_eq!(s.count("versions"), 5);
    }
}

fn answer_known(site: &Site, answer: impl Fn(&Asked) -> Reply + Clone + Send + Sync + 'static) {
    PATHS.iter().chain(&["/map.txt"]).for_each(|path| site.on(path, answer.clone()));
}

#[test]
fn unseen_is_not_deleted_while_every_page_is_one_page() {
    assert_outage_changes_nothing(|site| answer_known(site, |_| html(CLOSED)));
    assert_outage_changes_nothing(|site| answer_known(site, |_| file("text/plain", "Suljettu")));
}

#[test]
fn unseen_is_not_deleted_when_that_page_repeats_the_address_a_time_or_a_count() {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    assert_outage_changes_nothing(|site| {
        answer_known(site, |asked| {
            let count = COUNT.fetch_add(1, SeqCst);
            html(format!("{CLOSED} {} 10:15:{count:02} nro {count}", asked.path))
        });
    });
    assert_outage_changes_nothing(|site| {
        let echo = |asked: &Asked| html(format!("{CLOSED} “{}”", asked.path.rsplit('/').next().unwrap()));
        answer_known(site, echo);
        site.on("*", echo);
    });
}

#[test]
fn unseen_is_not_deleted_when_that_page_comes_by_a_redirect() {
    for code in [301, 302] {
        let elsewhere = Site::with([("*", html(CLOSED))]);
        assert_outage_changes_nothing(|site| {
            let to = elsewhere.url("/lander");
            answer_known(site, move |asked| redirect(code, &format!("{to}?from={}", asked.path)));
        });
        assert_outage_changes_nothing(|site| {
            site.set("/d/closed", html(CLOSED));
            answer_known(site, move |_| redirect(code, "/d/closed"));
        });
    }
}

#[test]
fn unseen_is_not_deleted_behind_a_captive_portal() {
    let portal = Site::with([("*", html("<p>Room number<input type=password>"))]);
    assert_outage_changes_nothing(|site| {
        let to = portal.url("/login");
        answer_known(site, move |_| redirect(302, &to));
    });
}

#[test]
fn unseen_is_not_deleted_when_that_page_keeps_the_menu_of_the_site() {
    assert_outage_changes_nothing(|site| answer_known(site, |_| page("site", &["a", "b", "c", "d"])));
}

#[test]
fn unseen_is_not_deleted_for_a_single_url_whose_site_is_down() {
    let site = working();
    let (s, _) = ingest(&site.url("/d/a"), &[]);
    site.set("/d/a", html("<h1>Back soon</h1>We are down for maintenance."));
    assert_says_down(&s.sync());
    ["/d/a", "*"].iter().for_each(|path| site.set(path, html(CLOSED)));
    assert_says_down(&s.sync());
    assert_eq!(s.found("pump"), ["d/a"]);
    site.set("*", status(404));
    assert_has!(s.sync(), imported: 1, warnings: []);
}

#[test]
fn unseen_is_not_deleted_when_only_a_notice_is_left_at_the_start() {
    let site = working();
    let s = crawl(&site);
    answer_known(&site, |_| status(404));
    site.set("/d/", html("<h1>Back soon</h1>"));
    assert_says_down(&s.sync());
}

#[test]
fn unseen_is_not_deleted_by_a_soft_404_until_nothing_links_to_it() {
    let site = working();
    let s = crawl(&site);
    ["/d/a", "*"].iter().for_each(|path| site.set(path, html(CLOSED)));
    site.set("/d/b", status(404));
    assert_has!(s.sync(), imported: 0, failed: 1, retracted: 1, warnings: []);
    assert_eq!(s.found("pump"), ["d/a"]);
    site.set("/d/", page("index", &["c", "d"]));
    assert_has!(s.sync(), failed: 0, retracted: 1);
}

#[test]
fn a_redesign_comes_through() {
    let site = working();
    let s = crawl(&site);
    site.set("/d/", html("<h1>Welcome</h1><a href=a>1</a><a href=b>2</a><a href=c>3</a>"));
    PAGES.iter().for_each(|(path, word)| site.set(path, html(format!("<h1>Fresh</h1>All about our {word}."))));
    assert_has!(s.sync(), imported: 4, retracted: 1, failed: 0, warnings: []);
}

#[test]
fn a_redesign_that_sends_every_old_address_to_its_new_start_page_comes_through() {
    let start = html("<h1>Welcome</h1><a href=x>1</a><a href=y>2</a>");
    for old in [redirect(301, "/d/"), start.clone()] {
        let site = working();
        let s = crawl(&site);
        PATHS.iter().chain(&["*"]).for_each(|path| site.set(path, old.clone()));
        site.set("/robots.txt", status(404));
        site.set("/d/", start.clone());
        site.set("/d/x", page("turbine", &[]));
        site.set("/d/y", page("boiler", &[]));
        assert_has!(s.sync(), imported: 3, retracted: 4, failed: 0, warnings: []);
    }
}

#[test]
fn pages_that_are_merged_or_come_to_say_the_same_come_through() {
    let site = working();
    let s = crawl(&site);
    ["/d/a", "/d/b"].iter().for_each(|path| site.set(path, html("<p>Release notes for spring.")));
    assert_has!(s.sync(), imported: 2, failed: 0, warnings: []);
    ["/d/a", "/d/b"].iter().for_each(|path| site.set(path, redirect(301, "/d/c")));
    assert_has!(s.sync(), retracted: 2, failed: 0, warnings: []);
}

#[test]
fn unseen_is_not_deleted_when_a_page_is_pushed_past_the_last_depth() {
    let site = working();
    let (s, _) = ingest(&site.url("/d/"), &["--crawl", "1"]);
    site.set("/d/", page("index", &["a", "older"]));
    site.set("/d/older", page("list", &["b", "oldest"]));
    site.set("/d/d", status(404));
    assert_has!(s.sync(), retracted: 1);
    assert!(s.found("valve") == ["d/b"] && s.found("gauge") == ["d/c"] && s.found("gasket").is_empty());
}

#[test]
fn a_crawl_that_is_made_shallower_loses_its_deep_pages() {
    let site = working();
    site.set("/d/", page("index", &["a"]));
    site.set("/d/a", page("pump", &["b"]));
    let s = crawl(&site);
    hw!(s, "edit", "site", "--crawl", "1").succeeded();
    assert_has!(s.sync(), retracted: 1);
}

#[test]
fn unseen_is_not_deleted_behind_a_page_that_stops_showing_its_links() {
    let no_follow = html("<meta name=robots content=nofollow><p>How the pump is kept in order.<a href=b>b</a>");
    for hub in [html("<p>Virhe tietokannassa."), no_follow, file("application/zip", "PK"), status(404)] {
        let site = working();
        site.set("/d/", page("index", &["a"]));
        site.set("/d/a", page("pump", &["b"]));
        let s = crawl(&site);
        site.set("/d/a", hub);
        for _ in 0..2 {
            s.sync();
            assert_eq!(s.state_of("d/b"), "current");
        }
        site.set("/d/b", status(404));
        assert_has!(s.sync(), retracted: 1);
    }
}

#[test]
fn unseen_is_not_deleted_when_a_crawl_lacks_a_secret() {
    let site = working();
    let with_token = |asked: &Asked| asked.path.ends_with("hush4711");
    site.on("/d/", move |asked| page("index", if with_token(asked) { &["a", "b"] } else { &["a"] }));
    let (s, _) = ingest(&site.url("/d/?private_token=hush4711"), &["--crawl", "2"]);
    assert_has!(s.sync(), deleted_detected: 0);

    site.set("/d/", page("index", &["b?token=hush4711"]));
    site.on("/d/b", move |asked| if with_token(asked) { page("valve", &[]) } else { status(404) });
    let s = crawl(&site);
    site.set("/d/", status(403));
    assert_has!(s.sync(), deleted_detected: 0);
}

// It needs a system with no keyring.
#[cfg(target_os = "linux")]
#[test]
fn a_refusal_with_status_200_to_a_request_without_its_secret_replaces_no_text() {
    let site = Site::with([]);
    site.on("/a", |asked| if asked.path.ends_with("hush4711") { page("pump", &[]) } else { html("<p>Bad key.") });
    let (s, _) = ingest(&site.url("/a?api-key=hush4711"), &[]);
    assert_has!(s.sync(), imported: 0, failed: 1);
    assert_eq!(s.found("pump"), ["a"]);
}

#[test]
fn an_outage_brings_back_no_page_that_was_deleted() {
    let site = working();
    let s = crawl(&site);
    site.set("/d/a", status(404));
    assert_has!(s.sync(), retracted: 1);
    answer_known(&site, |_| html(CLOSED));
    assert_says_down(&s.sync());
    assert_eq!(s.state_of("d/a"), "retracted");
}

#[test]
fn left_out_is_out_while_the_start_page_that_was_left_out_fails() {
    let site = working();
    let s = crawl(&site);
    hw!(s, "edit", text(&hw!(s, "connectors").one()["name"]), "--include", "/d/a").succeeded();
    site.set("/d/", status(500));
    assert_has!(hw!(s, "sync").exited(3).one()["warnings"][0], code: "unreachable");
    assert!(s.found("index").is_empty());
}

#[test]
fn left_out_is_out_behind_a_redirect_and_in_an_address_bars_spelling() {
    let site = working();
    site.set("/d/HR%20%5B1%5D/b", page("valve", &[]));
    let list = [site.url("/d/a"), site.url("/d/b")].join("\n");
    let (s, _) = ingest(&list, &["--exclude", &site.url("/d/HR%20%5B1%5D/")]);
    site.set("/d/b", redirect(301, "/d/HR%20%5B1%5D/b"));
    s.sync();
    assert_eq!((s.found("valve").len(), s.found("pump").len()), (0, 1));
}

#[test]
fn a_page_that_comes_to_need_a_login_stops_no_deletion_on_an_open_site() {
    let site = working();
    let s = crawl(&site);
    site.set("/d/a", status(401));
    site.set("/d/c", status(410));
    assert_has!(s.sync(), failed: 1, retracted: 1);
    assert_eq!((s.found("gauge").len(), s.found("pump").len()), (0, 1));
}

#[test]
fn an_outage_is_no_success_while_every_page_is_held() {
    let site = working();
    let s = crawl(&site);
    answer_known(&site, |_| status(404));
    assert_has!(s.sync(), deletions_held: 5);
    answer_known(&site, |_| status(500));
    assert_has!(hw!(s, "sync").exited(3).one()["warnings"][0], code: "unreachable");
}
