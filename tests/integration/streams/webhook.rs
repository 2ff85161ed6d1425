//! A webhook under `watch`, spoken to over plain sockets.

mod queue;
mod requests;

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::Command,
    time::Duration,
};

use serde_json::Value;

use crate::{
    support::{Ran, Scratch, assert_has, binary, files_under, hw, text, until},
    watching::Watching,
};

const SECRET: &str = "hush4711";

/// A connector named `hook`. Only `add` and `watch` are given its secret.
struct Hook {
    s: Scratch,
    port: u16,
}

/// A request that is under way.
struct Call(BufReader<TcpStream>);

#[derive(Debug)]
struct Answer {
    status: u16,
    head: String,
    body: Value,
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn with_secret(s: &Scratch, secret: &str) -> Command {
    let mut command = s.command(&binary());
    command.env("HOOK_SECRET", secret);
    command
}

fn run_with_secret(s: &Scratch, secret: &str, arguments: &[&str]) -> Ran {
    with_secret(s, secret).args(arguments).arg("--json").output().unwrap().into()
}

impl Hook {
    fn added(options: &[&str]) -> Self {
        let (s, port) = (Scratch::with(&[]), free_port());
        let add = ["add", &format!("webhook://127.0.0.1:{port}"), "--name", "hook", "--secret-env", "HOOK_SECRET"];
        assert_eq!(run_with_secret(&s, SECRET, &[&add, options].concat()).succeeded().stderr, "");
        Self { s, port }
    }

    fn start(&self) -> Watching {
        Watching::by(with_secret(&self.s, SECRET))
    }

    /// Once it listens.
    fn watch(&self) -> Watching {
        let watching = self.start();
        assert_has!(watching.next(), error: null);
        watching
    }

    fn connect(&self) -> Option<Call> {
        let socket = TcpStream::connect(("127.0.0.1", self.port)).ok()?;
        socket.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Some(Call(BufReader::new(socket)))
    }

    /// Each header ends its own line.
    fn begin(&self, route: &str, headers: &str) -> Call {
        let head = format!("{route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {SECRET}\r\n{headers}\r\n");
        self.connect().unwrap().send(head)
    }

    /// Its sender waits to be asked for the body.
    fn offer(&self, id: &str, bytes: u64) -> Call {
        self.begin(&format!("PUT /documents/{id}"), &format!("Content-Length: {bytes}\r\nExpect: 100-continue\r\n"))
    }

    fn put_with(&self, id: &str, headers: &str, body: impl AsRef<[u8]>) -> Answer {
        let headers = format!("{headers}Content-Length: {}\r\n", body.as_ref().len());
        self.begin(&format!("PUT /documents/{id}"), &headers).send(body).answer()
    }

    fn put(&self, id: &str, body: impl AsRef<[u8]>) {
        assert_eq!(self.put_with(id, "", body).status, 202);
    }

    fn delete(&self, id: &str) {
        assert_eq!(self.begin(&format!("DELETE /documents/{id}"), "").answer().status, 202);
    }

    fn queued(&self) -> Vec<PathBuf> {
        files_under(&self.s.library.join("queues"))
    }

    fn drain(&self) {
        until("an empty queue", || self.queued().is_empty().then_some(()));
    }

    /// Nothing is committed, and so nothing leaves the queue, until this is dropped.
    fn hold_commits(&self) -> rusqlite::Connection {
        let db = self.s.database();
        db.execute_batch("BEGIN IMMEDIATE").unwrap();
        db
    }

    fn versions(&self, id: &str) -> usize {
        hw!(self.s, "versions", format!("webhook:hook/{id}")).succeeded().rows.len()
    }

    fn doctor(&self, secret: &str) -> Value {
        let checks = run_with_secret(&self.s, secret, &["doctor"]).rows;
        checks.into_iter().find(|check| check["check"] == "connector hook").unwrap()
    }
}

impl Call {
    fn send(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
        self
    }

    fn answer(&mut self) -> Answer {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert!(self.0.read_line(&mut head).unwrap() > 0, "closed after {head:?}");
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        self.0.read_exact(&mut body).unwrap();
        Answer { status: head[9..12].parse().unwrap(), head, body: serde_json::from_slice(&body).unwrap_or_default() }
    }

    fn assert_unanswered(&mut self) {
        let patience = self.0.get_ref().read_timeout().unwrap();
        self.0.get_ref().set_read_timeout(Some(Duration::from_millis(500))).unwrap();
        assert!(self.0.fill_buf().is_err());
        self.0.get_ref().set_read_timeout(patience).unwrap();
    }
}

impl Answer {
    #[track_caller]
    fn refused(self, status: u16, code: &str) -> Self {
        let error = &self.body["error"];
        assert!(self.status == status && error["code"] == code, "{self:?}");
        assert!(text(&error["message"]).ends_with('.') && text(&error["remedy"]).ends_with('.'));
        self
    }
}

#[test]
fn a_document_is_put_replaced_and_deleted_and_the_same_bytes_make_no_version() {
    let hook = Hook::added(&[]);
    let _watching = hook.watch();
    for (body, versions) in [("Prime the impeller.", 1), ("Prime the impeller.", 1), ("Grease the bearing.", 2)] {
        hook.put("notes/a.md", body);
        hook.drain();
        assert_eq!(hook.versions("notes/a.md"), versions);
    }
    assert_has!(hw!(hook.s, "search", "bearing").one(), source: "webhook:hook/notes/a.md");
    hook.put("notes", "Another bearing.");
    hook.delete("notes");
    hook.delete("never-sent");
    hook.drain();
    assert_eq!(hook.s.found("bearing"), ["notes/a.md"]);
    hook.delete("notes/a.md");
    hook.drain();
    assert_eq!(hook.s.state_of("notes/a.md"), "retracted");
    hook.put("notes/a.md", "Grease the bearing.");
    hook.drain();
    assert_eq!(hook.s.found("bearing"), ["notes/a.md"]);
    assert!(!hook.s.library_holds(SECRET.as_bytes()));
}

#[test]
fn sending_again_retries_a_failure() {
    let hook = Hook::added(&[]);
    let _watching = hook.watch();
    // A failure that is only repeated from memory names no parser in its event.
    for tries in 1..=2 {
        hook.put("a.pdf", "%PDF-1.7 and no more");
        hook.drain();
        assert_eq!(hook.s.count("events WHERE parser = 'pdf'"), tries);
    }
    assert_has!(hw!(hook.s, "problems").one(), source: "webhook:hook/a.pdf", code: "corrupt");
}

#[test]
fn a_missing_or_empty_secret_is_refused_when_the_webhook_is_added() {
    let s = Scratch::with(&[]);
    let add = ["add", "webhook://8750", "--secret-env", "HOOK_SECRET"];
    run_with_secret(&s, SECRET, &add[..2]).refused(2, "invalid_argument");
    s.run(&add.map(OsStr::new)).refused(1, "credentials");
    run_with_secret(&s, " ", &add).refused(1, "credentials");
    assert!(hw!(s, "connectors").rows.is_empty());
    assert_has!(run_with_secret(&s, SECRET, &add).one(), root: "webhook://127.0.0.1:8750");
    hw!(s, "edit", "webhook", "--secret-env", "").refused(2, "invalid_argument");
    assert_has!(Watching::by(s.command(&binary())).next()["error"], code: "credentials");
}

#[test]
fn add_and_doctor_say_that_an_address_which_others_can_reach_is_plain_http() {
    let s = Scratch::with(&[]);
    let added = run_with_secret(&s, SECRET, &["add", "webhook://192.0.2.7:8750", "--secret-env", "HOOK_SECRET"]);
    assert!(added.stderr.contains("plain HTTP"));
    // With a follower's lock held, `doctor` does not try the address.
    let lock = s.library.join(format!("locks/{}-stream", text(&added.one()["uuid"])));
    fs::create_dir_all(lock.parent().unwrap()).unwrap();
    let lock = File::create(lock).unwrap();
    lock.lock().unwrap();
    assert!(hw!(s, "doctor").succeeded().column("message").concat().contains("plain HTTP"));
}

#[test]
fn a_taken_port_has_a_remedy_and_is_listened_on_once_it_is_free() {
    let hook = Hook::added(&[]);
    assert_has!(hook.doctor(SECRET), ok: true);
    assert_has!(hook.doctor(""), ok: false);
    let squatter = TcpListener::bind(("127.0.0.1", hook.port)).unwrap();
    assert!(text(&hook.doctor(SECRET)["remedy"]).contains("another port"));
    let watching = hook.start();
    assert!(text(&watching.next()["error"]["message"]).contains("the port is taken"));
    drop(squatter);
    assert_has!(watching.next(), error: null);
    hook.put("a", "Prime the impeller.");
    assert_has!(hook.doctor(""), ok: true);
}

#[test]
fn a_sync_passes_over_a_live_webhook_and_takes_a_paused_one() {
    let hook = Hook::added(&[]);
    let _watching = hook.watch();
    assert_has!(hw!(hook.s, "sync").succeeded().one()["warnings"][0], code: "live_elsewhere");
    hw!(hook.s, "pause", "hook").succeeded();
    until("the port to close", || hook.connect().is_none().then_some(()));
    until("a sync of its own", || hook.s.sync()["warnings"][0].is_null().then_some(()));
    hw!(hook.s, "resume", "hook").succeeded();
    until("the port to open", || hook.connect());
    hook.put("a", "Prime the impeller.");
    hook.drain();
    assert_eq!(hook.s.found("impeller"), ["a"]);
}

#[test]
fn a_renamed_webhook_keeps_its_history_and_what_it_forgot() {
    let hook = Hook::added(&[]);
    let watching = hook.watch();
    hook.put("a", "Prime the impeller.");
    hook.put("b", "The password is xylophone.");
    hook.drain();
    hw!(hook.s, "forget", "webhook:hook/b").succeeded();
    drop(watching);
    hw!(hook.s, "edit", "hook", "--name", "tickets").succeeded();
    let _watching = hook.watch();
    hook.put("a", "Grease the bearing.");
    hook.put("b", "The password is still xylophone.");
    hook.drain();
    assert_eq!(hw!(hook.s, "versions", "webhook:tickets/a").rows.len(), 2);
    assert!(hook.s.found("xylophone").is_empty() && !hook.s.library_holds(b"xylophone"));
}

#[test]
fn the_file_that_was_sent_is_there_later_only_if_originals_are_kept() {
    let (plain, keeping) = (Hook::added(&[]), Hook::added(&["--keep-originals"]));
    let original = |hook: &Hook| {
        let _watching = hook.watch();
        hook.put("a.md", "Prime the impeller.");
        hook.drain();
        hw!(hook.s, "original", "webhook:hook/a.md", hook.s.path("a.md"))
    };
    assert!(text(&original(&plain).refused(1, "original_unavailable")["remedy"]).starts_with("Send it again"));
    original(&keeping).succeeded();
    assert_eq!(fs::read(keeping.s.path("a.md")).unwrap(), b"Prime the impeller.");
}

#[test]
fn an_archive_of_an_earlier_release_loses_nothing_to_globs_and_its_mail_gets_dates() {
    let hook = Hook::added(&[]);
    let (archive, watching) = (hook.s.base.join("archive"), hook.watch());
    hook.put("a.eml", "From: ops@example.org\nDate: Tue, 3 Mar 2020 10:00:00 +0000\nSubject: Seals\n\nA gasket.");
    hook.drain();
    drop(watching);
    hw!(hook.s, "destination", "add", archive).succeeded();
    hw!(hook.s, "backfill", "archive").succeeded();
    let edit = |path: &PathBuf, change: fn(&mut Value)| {
        let mut value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        change(&mut value);
        fs::write(path, value.to_string()).unwrap();
    };
    edit(&archive.join("archive.headwater.json"), |manifest| {
        manifest.as_object_mut().unwrap().remove("generation").unwrap();
        manifest["connectors"][0]["options"]["exclude"] = vec!["*.eml"].into();
    });
    edit(&files_under(&archive.join("history/sources"))[0], |entry| {
        entry["versions"][0].as_object_mut().unwrap().remove("date").unwrap();
    });
    let s = Scratch::with(&[]);
    hw!(s, "restore", archive).succeeded();
    assert_eq!(hw!(s, "search", "gasket", "--before", "2021-01-01").succeeded().column("name"), ["a.eml"]);
}

#[test]
fn its_globs_come_back_from_an_archive_that_is_still_empty() {
    let (hook, s) = (Hook::added(&["--exclude", "private/**"]), Scratch::with(&[]));
    hw!(hook.s, "destination", "add", s.base.join("archive")).succeeded();
    hw!(hook.s, "backfill", "archive").succeeded();
    hw!(s, "restore", s.base.join("archive")).succeeded();
    assert_has!(hw!(s, "connectors").one(), exclude: ["private/**"]);
}
