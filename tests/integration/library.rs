//! The library's own guarantees.

use std::fs;

use crate::support::{Scratch, assert_has, binary, files_under, hw, samples};

#[test]
fn one_commit() {
    let s = Scratch::with(&[("a.txt", "First draft.")]);
    s.ingest(&[]);
    s.write("a.txt", "Second draft.");
    s.write("b.txt", "Another note.");
    // The event is the last thing written for a document.
    s.database()
        .execute_batch("CREATE TRIGGER fault BEFORE INSERT ON events BEGIN SELECT raise(FAIL, 'fault'); END")
        .unwrap();
    assert_has!(hw!(s, "sync").exited(1).one(), imported: 0);
    for table in ["sources", "snapshots", "versions", "chunks", "keywords_0", "checkpoints"] {
        assert_eq!(s.count(table), 1, "{table}");
    }
    assert_eq!(s.found("first"), ["a.txt"]);
    s.database().execute_batch("DROP TRIGGER fault").unwrap();
    assert_has!(s.sync(), imported: 2);
}

#[test]
fn snapshots_are_the_truth() {
    let s = Scratch::with(&[("a.md", "# Pumps\n\nPrime the impeller."), ("out.txt", "A retracted impeller.")]);
    s.write("b.pdf", samples::pdf(&["Unpack the crate with care.", "The impeller is inside."]));
    s.ingest(&[]);
    hw!(s, "retract", s.path("out.txt")).succeeded();
    let places = || {
        hw!(s, "search", "impeller").rows.iter().map(|hit| format!("{} {}", hit["citation"], hit["locator"])).collect()
    };
    let before: Vec<String> = places();
    assert!(s.database().execute("UPDATE snapshots SET body = x'00'", []).is_err());

    s.database().execute_batch("DROP TABLE keywords_0; DELETE FROM chunks").unwrap();
    assert!(hw!(s, "doctor").exited(1).rows.iter().any(|check| check["remedy"].to_string().contains("backfill")));
    fs::remove_dir_all(&s.docs).unwrap();
    assert_has!(hw!(s, "backfill").one(), documents: 2, chunks: 3);
    assert_eq!((places(), before.len()), (before, 2));
}

#[test]
fn secrets_are_never_stored() {
    let s = Scratch::numbered(1);
    let (url, events) = ("ftp://me:hush4711@example.com/a.pdf?token=hush4711", s.base.join("events.jsonl"));
    for arguments in [
        &["add", url][..],
        &["convert", url],
        &["ingest", url, s.docs.to_str().unwrap(), "--events", events.to_str().unwrap()],
    ] {
        for printed in [s.for_people(arguments), s.for_people(&[arguments, &["--json"]].concat())] {
            assert!(printed.contains("ftp://") && !printed.contains("hush4711"), "{printed}");
        }
    }
    assert!(!s.library_holds(b"hush4711") && !fs::read_to_string(events).unwrap().contains("hush4711"));
}

#[test]
fn a_library_from_a_newer_release_is_refused_untouched() {
    let s = Scratch::numbered(1);
    s.ingest(&[]);
    s.database().pragma_update(None, "user_version", 9999).unwrap();
    let contents =
        || files_under(&s.library).into_iter().map(|path| (fs::read(&path).unwrap(), path)).collect::<Vec<_>>();
    let before = contents();
    for command in ["sync", "list", "init", "backfill"] {
        hw!(s, command).refused(1, "library_too_new");
    }
    assert!(contents() == before);
}

#[test]
fn a_file_that_is_no_library_is_refused_untouched() {
    let s = Scratch::with(&[]);
    fs::create_dir(&s.library).unwrap();
    s.database().execute_batch("CREATE TABLE recipes (dish TEXT)").unwrap();
    hw!(s, "list").refused(2, "invalid_argument");

    fs::write(s.library.join("library.db"), "not a database at all, however long one looks at it").unwrap();
    hw!(s, "list").refused(1, "library_damaged");
    assert_has!(hw!(s, "doctor").exited(1).one(), check: "library", ok: false);
    assert_eq!(files_under(&s.library).len(), 1);
}

#[test]
fn a_damaged_snapshot_is_an_error_and_never_wrong_text() {
    let s = Scratch::numbered(2);
    s.ingest(&[]);
    let swap = "DROP TRIGGER snapshots_are_never_rewritten; UPDATE snapshots SET body = (SELECT body FROM snapshots WHERE id = 1)";
    s.database().execute_batch(swap).unwrap();
    hw!(s, "search", "gasket").refused(1, "library_damaged");
}

#[test]
fn the_option_beats_the_variable_and_the_library_is_made_on_first_use() {
    let s = Scratch::with(&[]);
    let other = s.base.join("from/variable");
    assert!(s.command(&binary()).arg("init").env("HEADWATER_LIBRARY", &other).output().unwrap().status.success());
    assert!(s.library.join("library.db").is_file() && !other.exists());
    assert!(
        std::process::Command::new(binary())
            .arg("init")
            .env("HEADWATER_LIBRARY", &other)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(other.join("library.db").is_file());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&other.metadata().unwrap().permissions()) & 0o077, 0);
}
