//! WebDAV shares, against `rclone serve webdav`. A relay in front of it provokes the failures.

use std::{fs, ops::Deref};

use headwater_services::{KEY_ID, Rclone, Relay, Reply, SECRET};
use serde_json::Value;

use crate::support::{Ran, Scratch, assert_has, binary, hw, text};

struct Share {
    s: Scratch,
    relay: Relay,
    _server: Rclone,
}

impl Deref for Share {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.s
    }
}

impl Share {
    fn with(files: &[(&str, &str)]) -> Self {
        let s = Scratch::with(files);
        let server = Rclone::serve("webdav", &s.docs);
        Self { s, relay: Relay::start(Some(server.port())), _server: server }
    }

    fn address(&self) -> String {
        self.relay.url().replace("http://", &format!("webdav+http://{KEY_ID}@"))
    }

    fn hw(&self, arguments: &[&str]) -> Ran {
        self.command(&binary())
            .env("PASSWORD", SECRET)
            .env("WRONG", "hush")
            .args(arguments)
            .arg("--json")
            .output()
            .unwrap()
            .into()
    }

    fn first(&self, options: &[&str]) -> Value {
        self.hw(&[&["ingest", &self.address(), "--secret-env", "PASSWORD", "--name", "dav"], options].concat()).one()
    }

    fn again(&self) -> Value {
        self.hw(&["sync"]).one()
    }

    /// The names of the documents that a search finds.
    fn names(&self, query: &str) -> Vec<String> {
        let mut names = hw!(self, "search", query).column("name");
        names.sort();
        names
    }

    fn downloads(&self) -> Vec<String> {
        self.relay.take().into_iter().filter(|asked| asked.method == "GET").map(|asked| asked.target).collect()
    }

    /// Gives the files times in the past, as if they had lain there for a while.
    fn age(&self) {
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
        for path in crate::support::files_under(&self.docs) {
            fs::File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
        }
    }
}

#[test]
fn a_share_is_followed_and_an_unchanged_pass_fetches_nothing() {
    let share = Share::with(&[
        ("a.txt", "valve"),
        ("R&D/é +100%#?.md", "valve gasket"),
        ("c.txt", "bearing"),
        (".hidden.txt", "valve"),
    ]);
    share.age();
    assert_has!(share.first(&[]), imported: 3, error: null);
    assert_eq!(share.names("valve"), ["R&D/é +100%#?.md", "a.txt"]);
    share.relay.take();
    assert_has!(share.again(), unchanged: 3);
    assert_eq!(share.downloads(), [""; 0]);

    share.write("a.txt", "rotor");
    share.delete("c.txt");
    share.rename("R&D/é +100%#?.md", "moved.md");
    assert_has!(share.again(), moved: 1, retracted: 1);
    assert_eq!(
        [share.names("rotor"), share.names("gasket"), share.names("bearing")],
        [vec!["a.txt"], vec!["moved.md"], vec![]]
    );
    let copy = share.library.with_file_name("copy.txt");
    share.hw(&["original", &format!("{}/a.txt", share.address()), copy.to_str().unwrap()]).succeeded();
    assert_eq!(fs::read(copy).unwrap(), b"rotor");
    assert!(!share.library_holds(SECRET.as_bytes()));
}

#[test]
fn the_charset_that_the_server_guesses_is_not_believed() {
    let share = Share::with(&[]);
    share.write("menu.txt", b"Le caf\xe9 du march\xe9 est ferm\xe9 pendant l'\xe9t\xe9.");
    let document = share.hw(&["convert", &format!("{}/menu.txt", share.address()), "--secret-env", "PASSWORD"]).one();
    assert_has!(document, text: "Le café du marché est fermé pendant l'été.");
}

#[test]
fn what_is_left_out_is_never_fetched_and_leaves_search() {
    let share =
        Share::with(&[("a.txt", "valve"), ("Private/b.txt", "valve"), ("sub/c.txt", "valve"), ("sub/d.txt", "valve")]);
    share.first(&["--exclude", "private/"]);
    assert!(share.downloads().iter().all(|target| !target.contains("Private")));
    share.write("sub/.headwaterignore", "c.txt");
    assert_has!(share.again(), left_out: 1);
    share.hw(&["edit", "dav", "--exclude", "a.txt"]).succeeded();
    assert_eq!(share.names("valve"), ["sub/d.txt"]);
}

#[test]
fn left_out_is_out_after_a_rename_until_the_exclude_is_taken_off() {
    let files = [
        ("a.txt", "valve"),
        ("HR/2024/pay.txt", "salary one"),
        ("plan.txt", "salary two."),
        ("Board/b.txt", "salary three"),
    ];
    let share = Share::with(&files);
    share.first(&["--exclude", "HR/", "--exclude", "plan.txt"]);
    share.hw(&["edit", "dav", "--exclude", "Board/"]).succeeded();
    [("HR", "People"), ("plan.txt", "idea.txt"), ("Board", "Directors")]
        .iter()
        .for_each(|(from, to)| share.rename(from, to));
    share.write("New/c.txt", "valve");
    let report = share.again();
    assert_eq!((&report["imported"], report["warnings"].as_array().unwrap().len()), (&1.into(), 3), "{report}");
    share.rename("People", "Staff");
    share.again();
    share.again();
    assert_eq!(share.names("salary"), [""; 0]);
    share.hw(&["edit", "dav", "--unexclude", "path:Staff/"]).succeeded();
    share.again();
    assert_eq!(share.names("salary"), ["Staff/2024/pay.txt"]);
}

#[test]
fn a_set_up_file_cannot_widen_the_root_past_its_excludes_or_send_another_variable_unasked() {
    let (share, apply) =
        (Share::with(&[("docs/HR/pay.txt", "salary")]), |share: &Share, root: &str, variable: &str, flags: &[&str]| {
            let file = share.library.with_file_name("set-up.toml");
            let entry = format!(
                "name = 'dav'\nroot = '{}{root}'\nexclude = ['path:HR/']\nsecret_env = '{variable}'",
                share.address()
            );
            fs::write(&file, format!("[[connectors]]\n{entry}")).unwrap();
            share.hw(&[&["config", "apply", file.to_str().unwrap()], flags].concat())
        });
    apply(&share, "/docs", "PASSWORD", &["--yes"]).succeeded();
    apply(&share, "", "PASSWORD", &["--yes"]).refused(2, "invalid_argument");
    apply(&share, "/docs", "WRONG", &[]).refused(1, "not_accepted");
}

#[test]
fn a_login_page_is_no_file_even_where_the_server_gives_no_sizes() {
    let share = Share::with(&[]);
    share.relay.answer(|asked| {
        let response = |href: &str, property: &str| format!("<response><href>{href}</href><propstat><prop>{property}</prop><status>HTTP/1.1 200 OK</status></propstat></response>");
        let folder = if asked.target == "/" { response("/", "<resourcetype><collection/></resourcetype>") } else { String::new() };
        let listing = format!("<multistatus>{folder}{}</multistatus>", response("/a.txt", "<getetag>1</getetag>"));
        Some(if asked.method == "GET" { Reply::new(200, &[("content-type", "text/html")], "Sign in") } else { Reply::new(207, &[], &listing) })
    });
    assert_has!(share.first(&[]), imported: 0, failed: 1);
}

#[test]
fn each_failure_of_the_root_has_its_remedy_and_withdraws_nothing() {
    let share = Share::with(&[("a.txt", "valve")]);
    share.first(&[]);
    let empty = r#"<multistatus xmlns="DAV:"><response><href>/</href><propstat><prop><resourcetype><collection/></resourcetype></prop><status>HTTP/1.1 200 OK</status></propstat></response></multistatus>Internal Server Error"#;
    for (status, header, body, code, words) in [
        (401, ("www-authenticate", "Basic realm=x"), "", "credentials", "app password"),
        (401, ("www-authenticate", "Digest realm=x"), "", "credentials", "Basic authentication"),
        (403, ("x", ""), "", "access_denied", "shared with the user"),
        (404, ("x", ""), "", "root_unavailable", "letter case"),
        (405, ("x", ""), "", "bad_answer", "/remote.php/dav"),
        (200, ("content-type", "text/html"), "<html>Log in</html>", "bad_answer", "WebDAV address"),
        (207, ("x", ""), empty, "bad_answer", "WebDAV address"),
        (302, ("location", "/login?token=hush"), "", "root_unavailable", "login page"),
        (503, ("x", ""), "", "unreachable", "later"),
    ] {
        share.relay.answer(move |_| Some(Reply::new(status, &[header], body)));
        let report = share.again();
        assert_has!(report["error"], code: code);
        assert!(text(&report["error"]["remedy"]).contains(words) && !report.to_string().contains("hush"), "{report}");
        assert_eq!(share.names("valve"), ["a.txt"]);
    }
}

#[test]
fn a_login_that_is_missing_or_wrong_is_named() {
    let share = Share::with(&[("a.txt", "valve")]);
    let anonymous = share.relay.url().replace("http", "webdav+http");
    for (arguments, words) in [
        (vec![&*share.address()], "wants a password"),
        (vec![&*share.address(), "--secret-env", "WRONG"], "refused the user name or the password"),
        (vec![&*share.address(), "--secret-env", "UNSET"], "UNSET"),
        (vec![&*anonymous, "--secret-env", "PASSWORD"], "names no user"),
    ] {
        let error = &share.hw(&[&["ingest"], &arguments[..]].concat()).one()["error"];
        assert!(error["code"] == "credentials" && text(&error["message"]).contains(words), "{error}");
    }
}

#[test]
fn a_folder_or_a_file_that_fails_costs_only_itself_and_keeps_its_text() {
    let share = Share::with(&[("a.txt", "valve"), ("b.txt", "valve"), ("sub/c.txt", "valve"), ("d.txt", "valve")]);
    share.first(&[]);
    ["a.txt", "b.txt", "d.txt"].iter().for_each(|name| share.write(name, "rotor valve"));
    share.relay.answer(|asked| match (&*asked.method, &*asked.target) {
        (_, "/sub/") => Some(Reply::new(403, &[], "")),
        ("GET", "/a.txt") => Some(Reply::new(404, &[], "")),
        ("GET", "/b.txt") => Some(Reply::new(200, &[], "Please log in to the guest network.")),
        _ => None,
    });
    assert_has!(share.again(), imported: 1, failed: 3, retracted: 0, error: null);
    assert_eq!((share.names("valve").len(), share.names("guest").len()), (4, 0));
    share.relay.answer(|_| None);
    assert_has!(share.again(), imported: 2, failed: 0);
    assert!(hw!(share, "problems").rows.is_empty());
}

#[test]
fn the_password_goes_to_no_other_server() {
    let (share, storage) = (Share::with(&[("a.txt", "valve")]), Relay::start(None));
    storage.answer(|_| Some(Reply::new(200, &[], "valve")));
    let target = format!("{}/signed", storage.url());
    share.relay.answer(move |asked| (asked.method == "GET").then(|| Reply::new(302, &[("location", &target)], "")));
    assert_has!(share.first(&[]), imported: 1);
    let moved = storage.url().replace("http://", &format!("webdav+http://{KEY_ID}@"));
    assert_has!(share.hw(&["edit", "dav", "--root", &moved]).one(), secret_env: null);
    share.again();
    let asked = storage.take();
    assert!(asked.len() > 1 && asked.iter().all(|one| one.header("authorization").is_empty()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_password_in_the_address_goes_to_the_keyring() {
    use crate::support::keyring::{Desktop, on_bus};
    let share = Share::with(&[("a.txt", "valve")]);
    let (keyring, address) = (Desktop::start(&share), share.address().replace('@', &format!(":{SECRET}@")));
    let run = |arguments: &[&str]| on_bus(&share, &keyring.address, arguments, "").one();
    assert_has!(run(&["add", &address]), root: (share.address()), secret_in_keyring: true);
    assert_has!(run(&["sync"]), imported: 1);
    assert!(!share.library_holds(SECRET.as_bytes()));
}

#[test]
fn a_set_up_file_carries_it_and_a_restored_one_waits() {
    let share = Share::with(&[("a.txt", "valve")]);
    share.first(&["--every", "1h"]);
    let (file, backup) = (share.library.with_file_name("set-up.toml"), share.library.with_file_name("backup.db"));
    hw!(share, "config", "export", file).succeeded();
    hw!(share, "backup", backup).succeeded();
    let (applied, restored) = (Scratch::with(&[]), Scratch::with(&[]));
    hw!(applied, "config", "apply", file).succeeded();
    assert_has!(hw!(applied, "connectors").one(), kind: "webdav", every: "1h", secret_env: "PASSWORD");
    hw!(restored, "restore", backup).succeeded();
    share.relay.take();
    assert_has!(hw!(restored, "sync").one()["error"], code: "not_accepted");
    assert!(share.relay.take().is_empty());
}
