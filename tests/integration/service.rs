//! `headwater watch` as a service: health, figures and alerts. `tests/mcp` has its MCP server.

use std::{
    fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use headwater_services::{Relay, Reply, embeddings, free_port};
use serde_json::{Value, json};

use crate::{
    support::{Scratch, assert_has, binary, hw, json_lines, samples, until},
    watching::Watching,
};

const TOKEN: &str = "Authorization: Bearer s3cret\r\n";

pub(crate) struct Service {
    port: u16,
    watching: Watching,
}

impl Service {
    fn start(s: &Scratch, options: &[&str]) -> Self {
        Self::by(s.command(&binary()), options)
    }

    pub(crate) fn by(mut command: Command, options: &[&str]) -> Self {
        let port = free_port();
        command.env("TOKEN", "s3cret");
        let watching = Watching::with(command, &[&["--listen", &port.to_string()], options].concat());
        until("the port to open", || TcpStream::connect(("127.0.0.1", port)).ok());
        Self { port, watching }
    }

    pub(crate) fn ask(&self, request: &str, headers: &str) -> (u16, String) {
        let (mut socket, mut answer) = (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), String::new());
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        write!(socket, "{request} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n").unwrap();
        socket.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    pub(crate) fn health_becomes(&self, status: u16) -> Value {
        let answer = || Some(self.ask("GET /healthz", "")).filter(|(now, _)| *now == status);
        json_lines(&until("a change of health", answer).1).remove(0)
    }

    fn metrics_with(&self, line: &str) -> String {
        until(line, || Some(self.ask("GET /metrics", "").1).filter(|text| text.lines().any(|one| one == line)))
    }
}

#[test]
fn figures_count_documents_by_state_and_name_none() {
    let s = Scratch::with(&[("zqnamex.txt", "Prime the impeller."), ("zqbadx.pdf", samples::BROKEN_PDF)]);
    hw!(s, "add", s.docs, "--watch", "--name", "say \"hi\" \\").succeeded();
    hw!(s, "add", s.path("zqnamex.txt"), "--watch", "--collection", "other").succeeded();
    hw!(s, "destination", "add", s.base.join("archive")).succeeded();
    let service = Service::start(&s, &[]);
    service.metrics_with(r#"headwater_documents{connector="say \"hi\" \\",state="failed"} 1.0"#);
    service.metrics_with(r#"headwater_run_duration_seconds_count{trigger="schedule",outcome="ok"} 2"#);
    let figures = service.metrics_with(r#"headwater_destination_backlog{destination="archive"} 0.0"#);
    assert_eq!(figures.matches("state=\"current\"} 1.0").count(), 2);
    assert_eq!(figures.matches("\nheadwater_last_success_timestamp_seconds{").count(), 2);
    assert!(!figures.contains("zq") && !figures.contains("impeller"), "{figures}");
    assert_eq!(service.health_becomes(200), json!({"ok": true, "failing": []}));
}

#[test]
fn health_fails_while_a_model_or_a_destination_cannot_work() {
    let (s, model) = (Scratch::with(&[("a.txt", "Prime the impeller.")]), embeddings::start());
    hw!(s, "model", "set", "embeddings", "openai", "--url", format!("{}/v1", model.url()), "--model", "m").succeeded();
    hw!(s, "destination", "add", s.base.join("archive")).succeeded();
    s.ingest(&["--watch"]);
    let service = Service::start(&s, &[]);
    model.answer(|_| Some(Reply::new(401, &[], "")));
    s.write("b.txt", "Grease the bearing.");
    assert_has!(service.health_becomes(503), failing: [{"kind": "model", "name": "embeddings", "code": "credentials"}]);
    service.metrics_with(r#"headwater_failing{kind="model",name="embeddings"} 1.0"#);
    hw!(s, "config", "export", s.base.join("set-up.toml")).succeeded();
    hw!(s, "config", "apply", s.base.join("set-up.toml")).succeeded();
    assert_eq!(service.ask("GET /healthz", "").0, 503);
    model.answer(embeddings::answer);
    service.health_becomes(200);

    fs::rename(s.base.join("archive"), s.base.join("away")).unwrap();
    s.write("c.txt", "Close the bypass.");
    assert_has!(service.health_becomes(503)["failing"][0], kind: "destination", name: "archive");
    fs::rename(s.base.join("away"), s.base.join("archive")).unwrap();
    service.health_becomes(200);
}

#[test]
fn health_fails_while_a_drive_has_left_only_its_mount_point() {
    let s = Scratch::numbered(2);
    s.ingest(&["--watch"]);
    fs::rename(&s.docs, s.base.join("away")).and_then(|()| fs::create_dir(&s.docs)).unwrap();
    let service = Service::start(&s, &[]);
    assert_has!(service.health_becomes(503)["failing"][0], kind: "connector", code: "root_unavailable");
    fs::rename(s.base.join("away"), &s.docs).unwrap();
    service.health_becomes(200);
}

#[test]
fn health_fails_while_the_library_cannot_even_record_a_failure() {
    let s = Scratch::numbered(1);
    s.ingest(&["--watch"]);
    let service = Service::start(&s, &[]);
    service.watching.next();
    s.database().execute_batch("CREATE TRIGGER full BEFORE INSERT ON runs BEGIN SELECT RAISE(FAIL, 'full'); END; CREATE TRIGGER fuller BEFORE UPDATE ON connectors BEGIN SELECT RAISE(FAIL, 'full'); END").unwrap();
    s.write("b.txt", "Grease the bearing.");
    assert_has!(service.health_becomes(503)["failing"][0], kind: "connector");
    s.database().execute_batch("DROP TRIGGER full; DROP TRIGGER fuller").unwrap();
    s.sync();
    service.health_becomes(200);
}

#[test]
fn an_outage_is_logged_behind_a_refused_passage_and_outlasts_a_forget() {
    let (s, model) = (Scratch::with(&[]), embeddings::start());
    hw!(s, "model", "set", "embeddings", "openai", "--url", format!("{}/v1", model.url()), "--model", "m").succeeded();
    s.ingest(&["--watch"]);
    let service = Service::start(&s, &[]);
    let logged = |code: &str| {
        until(code, || fs::read_to_string(s.library.join("headwater.log")).ok().filter(|log| log.contains(code)))
    };
    model.answer(|asked| match asked.json().to_string().contains("impeller") {
        true => Some(Reply::new(400, &[], "")),
        false => embeddings::answer(asked),
    });
    s.write("a.txt", "Prime the impeller.");
    logged("rejected");
    model.answer(|_| Some(Reply::json(401, &json!({"error": {"message": "Not for the impeller"}}))));
    s.write("b.txt", "Grease the bearing.");
    logged("credentials");
    until("the second file", || (s.state_of("b.txt") == "current").then_some(()));
    drop(service);
    hw!(s, "forget", s.path("a.txt")).succeeded();
    assert_has!(hw!(s, "model", "list").one()["error"], code: "credentials");
    assert!(!s.library_holds(b"impeller"));
}

#[test]
fn the_time_of_the_last_good_run_outlasts_a_long_outage() {
    let s = Scratch::numbered(1);
    hw!(s, "settings", "--runs-kept", "2").succeeded();
    s.ingest(&[]);
    fs::rename(&s.docs, s.base.join("away")).unwrap();
    (0..3).for_each(|_| drop(hw!(s, "sync")));
    assert_eq!(s.count("runs WHERE error IS NOT NULL"), 2);
    assert!(Service::start(&s, &[]).ask("GET /metrics", "").1.contains("\nheadwater_last_success_timestamp_seconds{"));
}

#[test]
fn a_webhook_hears_when_the_library_cannot_be_read() {
    let (s, hook, (heard, calls)) = (Scratch::numbered(1), Relay::start(None), mpsc::channel());
    s.ingest(&["--watch"]);
    hook.answer(move |asked| heard.send(asked.json()).ok().map(|()| Reply::new(204, &[], "")));
    let service = Service::start(&s, &["--notify", &hook.url()]);
    service.watching.next();
    for (from, to, state) in [("models", "away", "failing"), ("away", "models", "recovered")] {
        s.database().execute_batch(&format!("ALTER TABLE {from} RENAME TO {to}")).unwrap();
        assert_has!(until(state, || calls.try_recv().ok()), state: state, kind: "library");
    }
}

#[test]
fn a_webhook_hears_once_of_a_failure_and_of_its_end_through_a_restart_and_its_own_outage() {
    let (s, hook) = (Scratch::numbered(1), Relay::start(None));
    s.ingest(&["--watch", "--name", "<!channel>"]);
    let ((heard, calls), is_up) = (mpsc::channel(), AtomicBool::new(false));
    hook.answer(move |asked| {
        let was_up = is_up.swap(true, Ordering::Relaxed);
        was_up.then(|| heard.send(asked.json()).unwrap());
        Some(Reply::new(if was_up { 204 } else { 503 }, &[], ""))
    });
    let options = ["--notify", &format!("{}/zqsecretx", hook.url())];
    let service = Service::start(&s, &options);
    fs::rename(&s.docs, s.base.join("away")).unwrap();
    let failure = until("the alert", || calls.try_recv().ok());
    assert_has!(failure, state: "failing", kind: "connector", name: "<!channel>", code: "root_unavailable");
    assert!(failure["text"].as_str().unwrap().contains("“&lt;!channel&gt;” cannot work"));
    until("its note", || s.library.join("alerts.json").exists().then_some(()));

    drop(service);
    let service = Service::start(&s, &options);
    service.health_becomes(503);
    assert!(calls.recv_timeout(Duration::from_secs(4)).is_err());
    hw!(s, "edit", "<!channel>", "--name", "renamed").succeeded();
    assert!(calls.recv_timeout(Duration::from_secs(7)).is_err());
    fs::rename(s.base.join("away"), &s.docs).unwrap();
    assert_has!(until("the recovery", || calls.try_recv().ok()), state: "recovered", name: "<!channel>");
    assert!(!s.library_holds(b"zqsecretx"));
}

#[test]
fn mcp_needs_the_token_and_no_other_site_gets_in() {
    let s = Scratch::with(&[]);
    let (open, guarded) = (Service::start(&s, &[]), Service::start(&s, &["--token-env", "TOKEN"]));
    assert_eq!(
        [open.ask("POST /mcp", TOKEN).0, guarded.ask("POST /mcp", "").0, guarded.ask("POST /mcp/", "").0],
        [401; 3]
    );
    assert_eq!(guarded.ask("POST /mcp", &format!("{TOKEN}Origin: https://example.org\r\n")).0, 403);
    let renamed = "Host: example.org\r\n";
    assert_eq!(
        [guarded.ask("GET /metrics", renamed).0, guarded.ask("GET /metrics", &[renamed, TOKEN].concat()).0],
        [401, 200]
    );
    assert_eq!([open.ask("GET /", "").0, open.ask("POST /healthz", "").0], [404, 405]);
}

#[test]
fn a_service_that_could_not_work_does_not_start() {
    let (s, taken) = (Scratch::with(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    hw!(s, "watch", "--listen", taken.local_addr().unwrap().to_string()).refused(1, "io");
    hw!(s, "watch", "--listen", free_port().to_string(), "--token-env", "NOT_SET").refused(2, "invalid_argument");
    hw!(s, "watch", "--listen", free_port().to_string(), "--collection", "typo").refused(1, "not_found");
    assert!(!hw!(s, "watch", "--notify", "zqsecretx").refused(2, "invalid_argument").to_string().contains("zqsecretx"));
}

#[test]
fn the_unit_applies_its_set_up_file_only_after_a_change() {
    let (s, unit) = (Scratch::numbered(2), include_str!("../../packaging/headwater.service"));
    let script = unit.split_once("ExecStartPre=/bin/sh -c '").unwrap().1.split_once('\'').unwrap().0.replace("$$", "$");
    let paths = [("/usr/bin/headwater", &binary()), ("/etc/headwater", &s.base), ("/var/lib/headwater", &s.library)];
    let script = paths.iter().fold(script, |script, (from, to)| script.replace(from, to.to_str().unwrap()));
    let start = |set_up: String| {
        fs::write(s.base.join("headwater.toml"), set_up).unwrap();
        assert!(
            Command::new("sh")
                .args(["-c", &script])
                .env("HEADWATER_LIBRARY", &s.library)
                .output()
                .unwrap()
                .status
                .success()
        );
        hw!(s, "connectors").column("name")
    };
    let set_up = format!("[[connectors]]\nname = 'docs'\nroot = '{}'\n", s.docs.display());
    assert_eq!(start(set_up.clone()), ["docs"]);
    hw!(s, "remove", "docs", "--purge").succeeded();
    assert!(start(set_up.clone()).is_empty());
    assert_eq!(start(set_up + "watch = true"), ["docs"]);
}
