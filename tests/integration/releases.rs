//! A library of every format must open, whole, in this build.

#![cfg(unix)]

use std::{ffi::OsStr, fs, path::Path};

use serde_json::Value;

use crate::support::{Scratch, hw, json_lines, text};

/// Later releases may add fields, and cut a snippet elsewhere.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| key == "snippet" || holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

fn assert_reads_as(s: &Scratch, answers: &[Value]) {
    for answer in answers {
        let ask: Vec<&OsStr> = answer["ask"].as_array().unwrap().iter().map(|word| text(word).as_ref()).collect();
        let rows = Value::from(s.run(&ask).succeeded().rows);
        assert!(holds(&rows, &answer["rows"]), "{ask:?} gives {rows}");
    }
}

/// A release's library after `sql` has changed it, and a new library that was restored from a copy of that.
fn opened_and_restored(format: u64, sql: &str) -> [Scratch; 2] {
    let (opened, restored) = (Scratch::released(format, sql), Scratch::with(&[]));
    let backup = restored.base.join("backup.db");
    fs::copy(opened.library.join("library.db"), &backup).unwrap();
    let waiting = hw!(restored, "restore", backup).succeeded().one()["unaccepted"].take();
    // Its destinations are left waiting, since they are not on loopback.
    for name in waiting.as_array().unwrap().iter().filter_map(|one| one["connector"].as_str()) {
        hw!(restored, "accept", name, "--yes").succeeded();
    }
    [opened, restored]
}

fn forgotten(s: &Scratch) -> Vec<String> {
    hw!(s, "list", "--state", "forgotten").succeeded().column("source")
}

fn found(s: &Scratch, collection: &str) -> Vec<String> {
    hw!(s, "search", "gaskets", "--mode", "keyword", "--collection", collection).succeeded().column("name")
}

#[test]
fn an_upgrade_makes_one_page_of_two_whose_addresses_differ_by_a_secret() {
    let sql = "UPDATE sources SET key = '/docs/?auth_token=hush4711' WHERE key = '/docs/seals'";
    for s in opened_and_restored(2, sql) {
        assert_eq!(found(&s, "web"), ["docs/"]);
        assert!(!s.library_holds(b"hush4711"));
    }
}

#[test]
fn an_upgrade_keeps_a_page_forgotten_that_has_only_failed_under_another_secret() {
    let sql = "UPDATE sources SET connector_id = 3, key = '/docs/a?auth_token=' || id
               WHERE key IN ('forgotten.md', 'failed.pdf')";
    assert_eq!(forgotten(&Scratch::released(2, sql)), ["https://example.org/docs/a"]);
}

#[test]
fn a_damaged_page_with_a_secret_keeps_no_other_document_from_being_found() {
    let sql = "UPDATE sources SET key = '/docs/?auth_token=hush4711' WHERE key = '/docs/seals';
               DROP TRIGGER snapshots_are_never_rewritten;
               UPDATE snapshots SET body = x'00' WHERE id IN (
                   SELECT snapshot_id FROM versions v JOIN sources s ON s.version_id = v.id WHERE connector_id = 3)";
    let s = Scratch::released(2, sql);
    assert!(found(&s, "default").contains(&"edited.md".into()));
    assert!(!s.library_holds(b"hush4711"));
}

#[test]
fn an_upgrade_withdraws_nothing_for_the_globs_that_a_webhook_ignored() {
    let sql = "UPDATE connectors SET kind = 'webhook', root = 'webhook://127.0.0.1:7410', options = json_set(options,
                   '$.exclude', json_array('*.md'), '$.watch', json('false'), '$.secret_env', 'HOOK_SECRET')
               WHERE name = 'manuals'";
    assert_eq!(Scratch::released(2, sql).state_of("edited.md"), "current");
}

#[test]
fn an_upgrade_withdraws_what_was_excluded_after_it_was_read() {
    let folder = Scratch::with(&[]);
    let sql = format!(
        "UPDATE connectors SET root = '{}', options = json_set(options, '$.exclude', json_array('edited.md'))
         WHERE name = 'manuals'",
        folder.docs.display()
    );
    for s in [1, 2].into_iter().flat_map(|format| opened_and_restored(format, &sql)) {
        assert_eq!(found(&s, "default"), ["missing.md"]);
    }
}

#[test]
fn a_source_whose_text_was_damaged_before_the_upgrade_can_be_forgotten() {
    // The high id puts all new chunks into another shard of the index.
    let sql = "DELETE FROM destinations; DELETE FROM models; DELETE FROM chunk_vectors; PRAGMA foreign_keys = OFF;
               UPDATE chunks SET id = 70000 WHERE source_id = (SELECT id FROM sources WHERE key = 'missing.md');
               DROP TRIGGER snapshots_are_never_rewritten;
               UPDATE snapshots SET body = x'00' WHERE id = (
                   SELECT snapshot_id FROM versions v JOIN sources s ON s.version_id = v.id WHERE key = 'edited.md')";
    let s = Scratch::released(2, sql);
    assert_eq!(found(&s, "default"), ["missing.md"]);
    hw!(s, "forget", "/srv/manuals/edited.md").succeeded();
    assert_eq!(forgotten(&s), ["/srv/manuals/edited.md", "/srv/manuals/forgotten.md"]);
}

#[test]
fn a_library_of_each_format_opens_whole_and_restores_whole() {
    let newest = hw!(Scratch::with(&[]), "init").one()["format_version"].as_u64().unwrap();
    for format in 1..=newest {
        let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../fixtures/libraries/{format}"));
        let mut answers = json_lines(
            &fs::read_to_string(stem.with_extension("jsonl")).expect("scripts/make-library-fixture has been run"),
        );
        // Before format 3, new connectors had no OCR unless one was chosen.
        for answer in answers.iter_mut().filter(|answer| format < 3 && answer["ask"][0] == "settings") {
            answer["rows"][0]["defaults"]
                .get_mut("ocr")
                .filter(|ocr| ocr.is_null())
                .into_iter()
                .for_each(|ocr| *ocr = "auto".into());
        }
        let [opened, restored] = opened_and_restored(format, "");
        let mut after_restore = answers.clone();
        let rows = after_restore.iter_mut().flat_map(|answer| answer["rows"].as_array_mut().unwrap());
        rows.filter(|row| row["url"].is_string())
            .for_each(|row| drop(row.as_object_mut().unwrap().remove("unaccepted")));
        for (s, answers) in [(opened, answers), (restored, after_restore)] {
            assert_reads_as(&s, &answers);
            let without_vectors = s.count("chunks WHERE id NOT IN (SELECT chunk_id FROM chunk_vectors)");
            assert!(without_vectors == 0 || s.count("vectors") == 0, "old vectors must serve until there are new ones");
            hw!(s, "backfill").succeeded();
            assert_reads_as(&s, &answers);
            hw!(s, "original", "/srv/manuals/missing.md", s.path("kept.md")).succeeded();
            assert!(fs::read_to_string(s.path("kept.md")).unwrap().contains("This note is missing."));

            // It must also take new work. All that is not on loopback goes first.
            for name in hw!(s, "destination", "list").column("name") {
                hw!(s, "destination", "remove", name).succeeded();
            }
            for role in hw!(s, "model", "list").column("role") {
                hw!(s, "model", "unset", role).succeeded();
            }
            hw!(s, "remove", "site").succeeded();
            s.write("edited.md", "Edited again.");
            hw!(s, "edit", "manuals", "--root", s.docs).succeeded();
            s.sync();
            assert_eq!(s.versions_of("edited.md").len(), 3);
            hw!(s, "doctor", "--verify").succeeded();
        }
    }
}
