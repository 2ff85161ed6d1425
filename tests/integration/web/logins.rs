//! Sites behind a login.

use super::*;
use crate::support::{assert_has, site::*};

/// Without the cookie, every page answers with `refusal`.
fn wiki(refusal: impl Fn(&str) -> Reply + Send + Sync + 'static) -> Site {
    let site = Site::with([("/robots.txt", status(404))]);
    site.on("*", move |asked| match asked.headers.get("cookie").map(String::as_str) {
        Some("id=hush4711") => page("pump", &["a", "b", "c"]),
        _ => refusal(&asked.path),
    });
    site
}

fn assert_an_expired_login_loses_nothing(site: &Site) {
    let (s, start) = (Scratch::with(&[]), site.url("/wiki/"));
    let ingest = ["ingest", &start, "--crawl", "2", "--on-delete", "retract", "--header-env", "Cookie=WIKI", PRIVATE];
    assert_has!(with_env(&s, &[("WIKI", "id=hush4711")], &ingest).one(), imported: 4);
    assert_has!(with_env(&s, &[("WIKI", "id=old")], &["sync"]).one(), imported: 0, failed: 4, deleted_detected: 0);
    assert_eq!(hw!(s, "problems").column("code"), ["login_required"; 4]);
    assert!(s.found("pump").len() == 4 && !s.library_holds(b"hush4711"));
    with_env(&s, &[("WIKI", "id=hush4711")], &["sync"]).succeeded();
    assert!(hw!(s, "problems").rows.is_empty());
}

#[test]
fn a_401_keeps_the_good_text() {
    assert_an_expired_login_loses_nothing(&wiki(|_| status(401)));
}

#[test]
fn a_redirect_to_a_login_page_keeps_the_good_text_whatever_that_page_is_called() {
    for gate in ["/login", "/gate", "/wiki/gate"] {
        let site = wiki(move |path| redirect(302, &format!("{gate}?back={path}&nonce={}", path.replace('/', "7"))));
        site.set(gate, page("welcome", &[]));
        assert_an_expired_login_loses_nothing(&site);
    }
}

#[test]
fn a_login_form_in_place_of_a_page_keeps_the_good_text() {
    assert_an_expired_login_loses_nothing(&wiki(|_| file("text/html", "<p>Who are you?<input type=password>")));
}

#[test]
fn one_url_that_leads_to_a_login_page_is_not_read_as_that_page() {
    let site = Site::with([("/a", redirect(302, "/users/sign_in")), ("/users/sign_in", page("welcome", &[]))]);
    let document = convert(&site.url("/a"));
    assert_has!(document, source: (site.url("/a")), text: "");
    assert_has!(document["diagnostics"][0], code: "login_required");
}

#[test]
fn ordinary_pages_are_not_taken_for_login_pages() {
    let prose = "<p>How single sign-on is set up for the pump.".repeat(30);
    let site = Site::with([
        ("/docs/", page("index", &["1", "2", "3", "guide", "boxed", "logout"])),
        ("/docs/new", page("pump", &["child"])),
        ("/docs/child", page("valve", &[])),
        ("/docs/guide", redirect(302, "sso")),
        ("/docs/sso", file("text/html", &prose)),
        ("/docs/boxed", file("text/html", &prose)),
        ("/docs/logout", page("command", &[])),
    ]);
    ["/docs/1", "/docs/2", "/docs/3"].iter().for_each(|alias| site.set(alias, redirect(302, "new")));
    let (s, report) = ingest(&site.url("/docs/"), &["--crawl", "3"]);
    assert_has!(report, imported: 6, failed: 0);
    site.set("/docs/boxed", file("text/html", prose + "<input type=password>"));
    assert_has!(s.sync(), failed: 0);
}

#[test]
fn a_link_that_has_always_needed_a_login_stops_no_deletion() {
    let site = Site::with([("/", page("index", &["a", "admin"])), ("/a", page("pump", &[])), ("/admin", status(401))]);
    let (s, _) = ingest(&site.url("/"), &["--crawl", "2"]);
    site.set("/a", status(404));
    assert_has!(s.sync(), failed: 1, retracted: 1);
}

#[test]
fn a_crawl_that_is_signed_in_follows_no_link_that_would_sign_it_out() {
    let site = Site::with([("/", page("index", &["logout", "user?action=sign-out"]))]);
    let arguments = ["ingest", &site.url("/"), "--crawl", "1", "--header-env", "Cookie=WIKI", PRIVATE];
    with_env(&Scratch::with(&[]), &[("WIKI", "id=1")], &arguments).succeeded();
    assert_eq!(site.answered(404), ["/robots.txt"]);
}

#[test]
fn headers_go_to_their_own_origin_only() {
    let other = Site::with([("/b", page("pump", &[]))]);
    let site = Site::with([("/a", redirect(302, &other.url("/b")))]);
    let arguments = ["convert", &site.url("/a"), "--header-env", "X-Api-Key=KEY", PRIVATE];
    with_env(&Scratch::with(&[]), &[("KEY", "hush4711\n")], &arguments).succeeded();
    assert_eq!(site.asked()[0].headers["x-api-key"], "hush4711");
    assert!(!other.asked()[0].headers.contains_key("x-api-key"));
}

#[test]
fn a_header_does_not_follow_its_connector_to_another_origin() {
    let s = Scratch::with(&[]);
    hw!(s, "add", "https://a.example/", "--name", "site", "--header-env", "Cookie=WIKI").succeeded();
    assert_has!(hw!(s, "edit", "site", "--root", "https://a.example/wiki/").one(), header_env: ["Cookie=WIKI"]);
    assert_has!(hw!(s, "edit", "site", "--root", "https://b.example/").one(), header_env: []);
}

#[test]
fn a_header_that_cannot_be_sent_is_an_error_that_does_not_repeat_it() {
    let (s, site) = (Scratch::with(&[]), wiki(|_| status(401)));
    for slip in ["Cookie=id=hush4711", "Cookie: hush4711", "Cookie hush4711=WIKI"] {
        let error = hw!(s, "add", site.url("/"), "--header-env", slip).refused(2, "invalid_argument");
        assert!(!error.to_string().contains("hush4711"));
    }
    let report = hw!(s, "ingest", site.url("/"), "--header-env", "Cookie=WIKI", PRIVATE).exited(1).one();
    assert!(text(&report["error"]["message"]).contains("WIKI"));
    let report = with_env(&s, &[("WIKI", "hush4711\r\nHost: other")], &["sync"]).exited(1).one();
    assert!(!report.to_string().contains("hush4711") && site.asked().is_empty());
}

#[cfg(target_os = "linux")]
mod keyring {
    use super::*;
    use crate::support::{
        keyring::{Desktop, on_bus},
        until,
    };

    fn signed() -> Site {
        let site = Site::with([]);
        site.on("/a", |asked| if asked.path.ends_with("hush4711") { page("pump", &[]) } else { status(404) });
        site
    }

    #[test]
    fn the_keyring_keeps_a_urls_secret_and_a_header_for_later_runs() {
        let (s, site) = (Scratch::with(&[]), signed());
        let desktop = Desktop::start(&s);
        let run = |arguments: &[&str], input| on_bus(&s, &desktop.address, arguments, input);
        let ingest = ["ingest", &site.url("/a?sig=hush4711"), "--name", "site", PRIVATE];
        until("the keyring", || (run(&ingest, "").one()["warnings"][0].is_null()).then_some(()));
        assert_has!(run(&["header", "add", "site", "Cookie"], "id=hush4711\n").one(), secrets: "keyring", secret_headers: ["Cookie"]);
        site.asked();
        assert_has!(run(&["sync"], "").one(), unchanged: 1, warnings: []);
        assert_eq!(site.asked()[0].headers["cookie"], "id=hush4711");
        assert!(!s.library_holds(b"hush4711"));

        run(&["header", "clear", "site"], "").succeeded();
        assert_has!(run(&["sync"], "").one(), unchanged: 1);
        assert!(!site.asked()[0].headers.contains_key("cookie"));

        run(&["header", "add", "site", "Cookie"], "id=hush4711\n").succeeded();
        assert_has!(run(&["edit", "site", "--root", &signed().url("/a")], "").one(), secrets: null, secret_headers: []);
    }

    #[test]
    fn with_no_keyring_it_says_so_and_later_runs_go_without_and_delete_nothing() {
        let site = signed();
        let (s, report) = ingest(&site.url("/a?sig=hush4711"), &[]);
        assert_has!(report, imported: 1);
        assert_has!(report["warnings"][0], code: "no_keyring");
        let report = s.sync();
        assert_has!(report, failed: 1, deleted_detected: 0);
        assert!(text(&report["warnings"][0]["message"]).contains("went without"));
        assert!(s.for_people(&["add", &site.url("/b?sig=hush4711")]).contains("no system keyring"));
    }
}
