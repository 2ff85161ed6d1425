//! Secrets in URLs, and those that an earlier release left in a library.

use std::{fs, path::Path};

#[cfg(unix)]
use headwater_services::{KEY_ID, SECRET, opensearch};

use super::*;
use crate::support::{assert_has, files_under, site::*};

const HUSH: &str = "hush4711";

fn folder_holds(folder: &Path) -> bool {
    let holds = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(HUSH);
    files_under(folder).iter().any(|path| holds(path.as_os_str().as_encoded_bytes()) || holds(&fs::read(path).unwrap()))
}

/// Also where it is compressed.
fn assert_clean(s: &Scratch) {
    assert!(!folder_holds(&s.library));
    let db = s.database();
    let mut frames = db.prepare("SELECT value FROM notes UNION ALL SELECT details FROM versions").unwrap();
    for frame in frames.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap() {
        assert!(!String::from_utf8(zstd::decode_all(&frame.unwrap()[..]).unwrap()).unwrap().contains(HUSH));
    }
}

fn guarded() -> Site {
    let site = Site::with([("/d/b", html_with_canonical())]);
    let if_signed =
        |reply: Reply| move |asked: &Asked| if asked.path.contains(HUSH) { reply.clone() } else { status(404) };
    site.on("/d/", if_signed(page("index", &["a?v=1&jwt=hush4711", "b"]).with("ETag", "\"1\"")));
    site.on("/d/a", if_signed(page("pump", &[])));
    site
}

fn html_with_canonical() -> Reply {
    file("text/html", "<link rel=canonical href='/best?v=2&pwd=hush4711'><p>Close the valve.")
}

/// A library as a release leaves it that did not know these secrets. `deliver` fills its destinations.
fn earlier_library(site: &Site, deliver: impl FnOnce(&Scratch)) -> Scratch {
    let (s, _) = ingest(&site.url("/d/?private_token=hush4711"), &["--crawl", "2"]);
    let db = s.database();
    db.execute_batch(
        r#"UPDATE connectors SET root = root || '?private_token=hush4711', options = json_set(options, '$.secrets', NULL);
           UPDATE sources SET key = key || '?private_token=hush4711' WHERE key = '/d/';
           UPDATE sources SET key = key || '&jwt=hush4711' WHERE key = '/d/a?v=1';
           UPDATE notes SET name = name || '?private_token=hush4711' WHERE name = '/d/';
           UPDATE events SET key = (SELECT key FROM sources WHERE id = source_id);
           UPDATE runs SET error = json_object('code', 'unreachable', 'remedy', 'Wait.',
               'message', 'No answer from "' || (SELECT root FROM connectors) || '".');"#,
    )
    .unwrap();
    for (table, column, old, new) in
        [("versions", "details", "/best?v=2", "&pwd=hush4711"), ("notes", "value", "/d/a?v=1", "&jwt=hush4711")]
    {
        let mut all = db.prepare(&format!("SELECT rowid, {column} FROM {table}")).unwrap();
        let rows: Vec<(i64, Vec<u8>)> = all.query_map([], |row| row.try_into()).unwrap().flatten().collect();
        for (id, frame) in rows {
            let json = String::from_utf8(zstd::decode_all(&frame[..]).unwrap()).unwrap();
            let frame = zstd::encode_all(json.replace(old, &[old, new].concat()).as_bytes(), 0).unwrap();
            db.execute(&format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"), (frame, id)).unwrap();
        }
    }
    fs::write(s.library.join("headwater.log.1"), format!("\"{}\"\n", site.url("/d/?private_token=hush4711"))).unwrap();
    deliver(&s);
    db.execute("UPDATE library SET url_secrets = 'unchecked'", []).unwrap();
    s
}

fn add_archive(s: &Scratch) {
    hw!(s, "destination", "add", s.base.join("copy"), "--name", "copy").succeeded();
    hw!(s, "backfill", "copy").succeeded();
    assert!(folder_holds(&s.base.join("copy")));
}

#[test]
fn secrets_are_never_stored_from_a_list_a_link_a_redirect_or_a_sitemap() {
    let site = Site::with([
        ("/d/;jsessionid=hush4711", page("index", &["a;jsessionid=hush4711", "old?X-Api-Key=hush4711"])),
        ("/d/a;jsessionid=hush4711", page("pump", &[])),
        ("/d/old", redirect(302, "b?PHPSESSID=hush4711")),
        ("/d/b", html_with_canonical()),
        ("/map.xml", file("text/xml", "<urlset><url><loc>/d/b?client_secret=hush4711</loc></url></urlset>")),
    ]);
    let s = Scratch::with(&[]);
    let said = [
        s.for_people(&["ingest", &site.url("/d/;jsessionid=hush4711"), "--crawl", "1", PRIVATE]),
        s.for_people(&["ingest", &site.url("/map.xml?password=hush4711"), "--sitemap", PRIVATE]),
        s.for_people(&[
            "ingest",
            &["/d/b?apiKey=hush4711", "/x?pwd=hush4711"].map(|at| site.url(at)).join("\n"),
            PRIVATE,
        ]),
        s.for_people(&["config", "export"]),
        s.for_people(&["problems"]),
    ];
    assert!(!said.concat().contains(HUSH), "{said:?}");
    assert_eq!(states(&s), ["d/ current", "d/a current", "d/b current", "d/b current", "d/b current", "x failed"]);
    assert_clean(&s);
}

#[test]
fn pages_that_differ_by_an_ordinary_parameter_stay_apart() {
    let site = Site::with([]);
    site.on("/a", |asked| page(&asked.path, &[]));
    let names = ["page_token", "next_token", "keyword", "author", "key", "code", "session"];
    let urls: Vec<String> =
        names.iter().flat_map(|name| [1, 2].map(|n| site.url(&format!("/a?{name}=202{n}")))).collect();
    assert_has!(ingest(&urls.join("\n"), &[]).1, imported: 14, warnings: []);
}

// It needs a system with no keyring.
#[cfg(target_os = "linux")]
#[test]
fn secrets_are_never_stored_once_an_earlier_library_is_opened() {
    let (site, mut citation) = (guarded(), String::new());
    let s = earlier_library(&site, |s| {
        add_archive(s);
        citation = hw!(s, "search", "pump").column("citation").remove(0);
    });
    assert_eq!(states(&s), ["d/ current", "d/a?v=1 current", "d/b current"]);
    assert_clean(&s);
    assert!(!folder_holds(&s.base.join("copy")) && files_under(&s.base.join("copy/current")).len() == 3);
    assert_has!(hw!(s, "cite", citation).one()["sources"][0], source: (site.url("/d/a?v=1")));
    assert_has!(hw!(s, "show", site.url("/d/b")).one()["metadata"], canonical_url: (site.url("/best?v=2")));
    assert_has!(hw!(s, "runs").one()["error"], message: (format!("No answer from \"{}\".", site.url("/d/"))));
    let report = s.sync();
    assert_has!(report, deleted_detected: 0);
    assert_has!(report["warnings"][0], code: "no_keyring");
}

#[cfg(target_os = "linux")]
#[test]
fn secrets_are_never_stored_and_the_keyring_keeps_an_earlier_connector_working() {
    use crate::support::{
        keyring::{Desktop, on_bus},
        until,
    };

    let (site, other) = (guarded(), Scratch::with(&[]));
    let (s, desktop) = (earlier_library(&site, |_| {}), Desktop::start(&other));
    let signed = ["ingest", &site.url("/d/b?sig=1"), PRIVATE];
    until("the keyring", || on_bus(&other, &desktop.address, &signed, "").one()["warnings"][0].is_null().then_some(()));
    for _ in 0..2 {
        assert_has!(on_bus(&s, &desktop.address, &["sync"], "").one(), unchanged: 3, failed: 0, warnings: []);
    }
    assert_clean(&s);
}

#[cfg(unix)]
#[test]
fn secrets_are_never_stored_in_an_index_or_an_archive_that_catches_up_later() {
    let (index, key) = (opensearch::stand_in(), [("KEY", SECRET)]);
    let url = format!("opensearch+http://{KEY_ID}@127.0.0.1:{}/docs", index.port);
    let s = earlier_library(&guarded(), |s| {
        add_archive(s);
        with_env(s, &key, &["destination", "add", &url, "--name", "index", "--key-env", "KEY"]).succeeded();
        with_env(s, &key, &["backfill", "index"]).succeeded();
    });
    let held = || {
        let mut sources =
            with_env(&s, &key, &["search", "pump", "--destination", "index"]).succeeded().column("source");
        assert_eq!(sources.len(), 1);
        sources.remove(0)
    };
    fs::rename(s.base.join("copy"), s.base.join("away")).unwrap();
    assert!(held().contains(HUSH));
    assert_clean(&s);
    fs::rename(s.base.join("away"), s.base.join("copy")).unwrap();
    with_env(&s, &key, &["sync"]);
    assert!(held().ends_with("/d/a?v=1") && !folder_holds(&s.base.join("copy")));
    assert_clean(&s);
}

#[test]
fn secrets_are_never_stored_after_a_restore_of_an_earlier_backup_or_archive() {
    let old = earlier_library(&guarded(), add_archive);
    old.database().execute("VACUUM INTO ?", [old.base.join("backup.db").to_str()]).unwrap();
    for origin in ["backup.db", "copy"] {
        let s = Scratch::with(&[]);
        assert_has!(hw!(s, "restore", old.base.join(origin)).one(), documents: 3);
        assert_clean(&s);
        assert_eq!(s.found("pump"), ["d/a?v=1"]);
    }
    assert!(folder_holds(&old.base.join("copy")), "a restore only reads");
}

#[test]
fn secrets_are_never_stored_and_a_page_under_several_sessions_becomes_one() {
    let site = Site::with([("/1", page("pump", &[])), ("/2", page("valve", &[]))]);
    let (s, _) = ingest(&["/1", "/2"].map(|path| site.url(path)).join("\n"), &[]);
    let citation = hw!(s, "search", "pump").column("citation").remove(0);
    let sql = "UPDATE sources SET absence = iif(key = '/1', 'missing', NULL), key = '/a;jsessionid=hush4711' || id;
               UPDATE library SET url_secrets = 'unchecked'";
    s.database().execute_batch(sql).unwrap();
    assert_eq!(states(&s), ["a current"]);
    assert!(s.found("valve") == ["a"] && s.found("pump").is_empty());
    assert_eq!(hw!(s, "versions", site.url("/a")).rows.len(), 2);
    assert!(text(&hw!(s, "cite", citation).one()["text"]).contains("pump"));
    assert_clean(&s);
    hw!(s, "doctor", "--verify").succeeded();
}

#[test]
fn secrets_are_never_stored_in_the_name_that_a_connector_got_from_its_path() {
    let site = Site::with([("/a", page("pump", &[]))]);
    let (s, _) = ingest(&site.url("/a"), &[]);
    let sql = "UPDATE connectors SET name = 'a;jsessionid=hush4711', root = root || ';jsessionid=hush4711'";
    s.database().execute(sql, []).unwrap();
    add_archive(&s);
    s.database().execute("UPDATE library SET url_secrets = 'unchecked'", []).unwrap();
    fs::rename(s.base.join("copy"), s.base.join("away")).unwrap();
    assert_has!(hw!(s, "connectors").one(), name: "a");
    assert_clean(&s);
    fs::rename(s.base.join("away"), s.base.join("copy")).unwrap();
    hw!(s, "sync");
    assert!(!folder_holds(&s.base.join("copy")));
}

#[test]
fn secrets_are_never_stored_in_the_copy_from_before_an_upgrade_which_otherwise_stays() {
    for (query, stays) in [("?page_token=2", true), ("?auth_token=hush4711", false)] {
        let sql = "DELETE FROM destinations; UPDATE connectors SET root = root || '{}' WHERE kind = 'web'";
        let s = Scratch::released(2, &sql.replace("{}", query));
        hw!(s, "connectors").succeeded();
        assert_eq!(s.library.join("before-upgrade-2.db").exists(), stays);
        assert_clean(&s);
    }
}
