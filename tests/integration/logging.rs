//! The log says what failed, and holds no document's text and no secret.

use std::fs;

use headwater_services::{Reply, embeddings, free_port};
use serde_json::json;

use crate::support::{Scratch, binary, json_lines};

const TEXT: &str = "The zeugma of the director’s salary.";
const KEY: &str = "sk-hush4711hush";

/// Returns standard output and standard error.
fn run(s: &Scratch, line: &str, variables: &[(&str, &str)]) -> (String, String) {
    let mut command = s.command(&binary());
    let output = command
        .args(line.split(' '))
        .env_remove("RUST_LOG")
        .env("KEY", KEY)
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn library_log(s: &Scratch) -> String {
    fs::read_to_string(s.library.join("headwater.log")).unwrap()
}

#[test]
fn the_log_is_silent_until_it_is_asked_for() {
    let s = Scratch::with(&[("a.html", TEXT)]);
    s.ingest(&[]);
    assert_eq!(run(&s, "sync --json", &[]).1, "");
    for (line, variables) in [("sync --json -v", &[][..]), ("sync --json", &[("RUST_LOG", "info")])] {
        let (report, log) = run(&s, line, variables);
        assert!(log.contains("a run ended") && !log.contains("DEBUG"), "{log}");
        assert_eq!(json_lines(&report).len(), 1);
    }
    s.write("b.html", "<p>Other words.</p>");
    let events = json_lines(&run(&s, "sync --json -vv --log-json", &[]).1);
    assert!(events.iter().any(|event| event["message"] == "converted" && event["parser"] == "html"), "{events:?}");
}

#[test]
fn a_failing_model_and_destination_are_in_the_log_and_in_problems_without_text_or_keys() {
    for status in [400, 500] {
        let (s, server) = (Scratch::with(&[("a.html", TEXT)]), embeddings::start());
        server.answer(move |_| Some(Reply::json(status, &json!({"error": {"message": format!("Bad: {TEXT} {KEY}")}}))));
        run(&s, &format!("model set embeddings openai --url {}/v1 --key-env KEY", server.url()), &[]);
        run(&s, &format!("destination add s3://vault --endpoint http://127.0.0.1:{} --name vault", free_port()), &[]);
        run(&s, &format!("add {}", s.docs.display()), &[]);
        let variables = [
            ("RUST_LOG", "trace"),
            ("AWS_ACCESS_KEY_ID", "id"),
            ("AWS_SECRET_ACCESS_KEY", KEY),
            ("AWS_REGION", "eu-west-1"),
        ];
        let lines = json_lines(&run(&s, "sync --json --log-json", &variables).1);
        let terminal = json!(lines.iter().filter(|line| line["level"].is_string()).collect::<Vec<_>>()).to_string();
        for log in [terminal, library_log(&s)] {
            assert!(log.contains("a model is failing") && log.contains("a destination is failing"), "{log}");
            assert!(!log.contains("zeugma") && !log.contains("hush4711"), "{log}");
        }
        let problems = s.for_people(&["problems"]);
        assert!(
            problems.contains("The embeddings model is stuck.") && problems.contains("“vault” is behind"),
            "{problems}"
        );
        assert_eq!(json_lines(&run(&s, "problems --json", &[]).1).len(), 2);
    }
}

#[test]
fn a_worker_that_fails_is_in_the_log() {
    let s = Scratch::with(&[("a.html", &"<p>The zeugma.</p>".repeat(50_000))]);
    run(&s, &format!("ingest {} --max-convert-memory-mib 1", s.docs.display()), &[]);
    let log = library_log(&s);
    assert!(
        log.contains("a conversion worker failed") && log.contains("of memory") && !log.contains("zeugma"),
        "{log}"
    );
}
