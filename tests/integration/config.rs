//! The set-up as a file.

use std::fs;

use crate::support::{Ran, Scratch, assert_has, hw, text};

/// Files that people keep in git. What this says must go on meaning the same.
const FILE: &str = r#"[settings]
runs_kept = 50

[settings.defaults]
ocr = "tesseract"

[[connectors]]
name = "manuals"
root = "docs"
collection = "work"
exclude = ["drafts/"]
keep_originals = true
max_file_bytes = 1000
on_delete = "retract"
watch = true

[[connectors]]
name = "wiki"
root = """
https://wiki.example/a/
https://wiki.example/b/"""
crawl = 2
cron = "30 7 * * 1-5"
header_env = ["Cookie=WIKI"]

[[connectors]]
name = "archive"
root = "s3://archive/2026"
endpoint = "http://127.0.0.1:9"
every = "1h"
paused = true
"#;

fn apply(s: &Scratch, file: &str) -> Ran {
    fs::write(s.base.join("set-up.toml"), file).unwrap();
    hw!(s, "config", "apply", s.base.join("set-up.toml"), "--yes")
}

#[test]
fn a_file_that_is_applied_is_exported_as_it_was() {
    let s = Scratch::with(&[]);
    assert_eq!(
        apply(&s, &format!("\u{feff}{}", FILE.replace('\n', "\r\n"))).column("outcome"),
        ["added", "added", "added", "changed"]
    );
    let exported = s.for_people(&["config", "export"]);
    // An export always says what becomes of deletions, what reads scans, and whether data files are read.
    let is_policy =
        |line: &str| ["on_delete =", "ocr = \"auto", "data_files ="].iter().any(|start| line.starts_with(start));
    let root = if cfg!(windows) { format!("'{}'", s.docs.display()) } else { format!("{:?}", s.docs) };
    let without_policy = |file: &str| file.lines().filter(|line| !is_policy(line)).collect::<Vec<_>>().join("\n");
    assert_eq!(without_policy(&exported), without_policy(&FILE.replace("\"docs\"", &root)));
    assert_eq!(exported.matches("on_delete").count(), 3);
    assert_eq!(apply(&s, &exported).column("outcome"), ["unchanged"; 3]);
}

#[test]
fn an_option_that_leaves_the_file_goes_back_to_its_default_and_other_connectors_stay() {
    let s = Scratch::with(&[("a.md", "Prime the impeller.")]);
    apply(&s, FILE).succeeded();
    hw!(s, "sync", "manuals").succeeded();
    let outcomes = apply(&s, "[[connectors]]\nname = 'manuals'\nroot = 'docs'").column("outcome");
    assert_eq!(outcomes, ["changed", "not_in_file", "not_in_file"]);
    assert_has!(hw!(s, "connectors").rows[0], watch: false, exclude: [], collection: "default", ocr: "auto");
    assert_eq!(apply(&s, "[[connectors]]\nname = 'renamed'\nroot = 'docs'").column("outcome")[0], "changed");
    assert_has!(hw!(s, "sync", "renamed").one(), unchanged: 1);
}

#[test]
fn a_destination_that_gets_a_new_address_warns_of_the_old_one() {
    let s = Scratch::with(&[("a.md", "Prime the impeller.")]);
    let at = |folder| apply(&s, &format!("[[destinations]]\nname = 'kept'\nurl = '{folder}'")).succeeded();
    assert!(at("first").stderr.is_empty() && at("first").stderr.is_empty());
    s.ingest(&[]);
    let moved = at("second");
    assert!(moved.stderr.contains("first holds stays there"), "{}", moved.stderr);
    assert_eq!(moved.rows.last().unwrap()["left_behind"]["code"], "left_behind");
}

#[test]
fn a_file_with_a_fault_changes_nothing_and_its_secrets_are_not_repeated() {
    let s = Scratch::with(&[]);
    for (last, cause) in [
        ("wacth = true", "line 32: unknown field `wacth`"),
        ("on_error = 'hush4711'", "line 32: The option on_error takes one of skip, fail"),
        ("token = hush4711", "line 32"),
        ("[[destinations]]\nname = 'x'\nurl = 'x'\nregoin = 'hush4711'", "line 35: unknown field `regoin`"),
        ("[models.chat]\nprovider = 'ollama'\nmodel = 4711", "line 34: The option model takes a text"),
        (
            "[[connectors]]\nname = 'x'\nroot = 'https://a.example/?token=hush4711'",
            "Connector 4 of the file: It holds a secret",
        ),
        ("[[connectors]]\nname = 'x'\nroot = 'https://a.example/'\nevery = 'often'", "not an interval"),
        ("[[connectors]]\nname = 'wiki'\nroot = 'https://a.example/'", "used twice"),
    ] {
        let error = apply(&s, &format!("{FILE}{last}")).refused(2, "invalid_argument");
        assert!(text(&error["message"]).contains(cause) && !error.to_string().contains("hush4711"), "{error}");
        assert_eq!(s.count("connectors"), 0);
    }
}

#[test]
fn secrets_are_never_stored_in_an_export() {
    let s = Scratch::with(&[]);
    hw!(s, "add", "https://ann:hush4711@a.example/?token=hush4711").succeeded();
    assert!(s.for_people(&["config", "export"]).contains("root = \"https://a.example/\"\n"));
}

fn set_up(s: &Scratch, text: &str) -> std::path::PathBuf {
    let path = s.base.join("set-up.toml");
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn a_dry_run_names_each_change_and_makes_none() {
    let s = Scratch::with(&[("a.txt", "Impeller.")]);
    s.ingest(&["--on-delete", "report"]);
    let file =
        set_up(&s, "[settings]\nruns_kept = 5\n[[connectors]]\nname = \"manuals\"\nroot = \"docs\"\nevery = \"1h\"");
    let (before, rows) =
        (hw!(s, "config", "export").one(), hw!(s, "config", "apply", file, "--dry-run").succeeded().rows);
    let changes = rows.iter().flat_map(|row| row["changes"].as_array().unwrap());
    let mut fields: Vec<&str> = changes.map(|change| text(&change["field"])).collect();
    fields.sort_unstable();
    assert_eq!(fields, ["every", "name", "runs_kept"]);
    assert_eq!(hw!(s, "config", "export").one(), before);
    assert_eq!(hw!(s, "config", "apply", file).succeeded().rows, rows);
    // A file that says nothing of deletions changes no connector's policy.
    assert_has!(hw!(s, "connectors").one(), name: "manuals", on_delete: "report");
}

#[test]
fn a_file_that_shows_more_text_to_more_places_needs_a_yes() {
    let connector = |name: &str, more: &str| format!("[[connectors]]\nname = \"{name}\"\nroot = \"docs\"\n{more}\n");
    let private = "collection = \"private\"\nexclude = [\"pay*\"]";
    for (file, named) in [
        (connector("docs", "exclude = [\"pay*\"]"), "collection"),
        (connector("docs", "collection = \"private\""), "exclude"),
        (connector("docs", private) + &connector("second", ""), "second"),
        ("[[destinations]]\nname = \"out\"\nurl = \"out\"\ncollection = \"private\"".into(), "destination"),
        ("[models.chat]\nprovider = \"openai\"\nmodel = \"m\"".into(), "model"),
    ] {
        let s = Scratch::with(&[("a.txt", "Impeller.")]);
        s.ingest(&["--collection", "private", "--exclude", "pay*"]);
        let (path, before) = (set_up(&s, &file), hw!(s, "config", "export").one());
        assert!(text(&hw!(s, "config", "apply", path).refused(1, "not_accepted")["message"]).contains(named), "{file}");
        assert_eq!(hw!(s, "config", "export").one(), before);
        hw!(s, "config", "apply", path, "--yes").succeeded();
        assert_ne!(hw!(s, "config", "export").one(), before);
    }
}

#[test]
fn left_out_is_out_as_soon_as_a_file_says_so() {
    let s = Scratch::with(&[("a.txt", "Impeller."), ("pay.txt", "Bonus.")]);
    hw!(s, "destination", "add", s.base.join("archive")).succeeded();
    s.ingest(&[]);
    let file = set_up(&s, "[[connectors]]\nname = \"docs\"\nroot = \"docs\"\nexclude = [\"pay*\"]");
    hw!(s, "config", "apply", file).succeeded();
    assert!(s.found("bonus").is_empty() && !s.base.join("archive/current/docs/pay.txt.md").exists());
    assert!(s.base.join("archive/current/docs/a.txt.md").exists());
}

#[test]
fn left_out_is_out_under_a_new_name_when_the_file_is_applied_again() {
    let s = Scratch::with(&[("a.txt", "Impeller."), ("hr/pay.txt", "Bonus.")]);
    let file = set_up(&s, "[[connectors]]\nname = \"docs\"\nroot = \"docs\"\nexclude = [\"hr/\"]");
    hw!(s, "config", "apply", file).succeeded();
    s.rename("hr", "people");
    s.sync();
    assert_has!(hw!(s, "config", "apply", file, "--yes").one(), outcome: "unchanged");
    assert_has!(s.sync(), imported: 0);
}
