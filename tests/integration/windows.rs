//! What only Windows gets wrong, and archives there.

use std::{fs, os::windows::fs::OpenOptionsExt};

use crate::support::{Scratch, assert_has, binary, files_under, hw, samples, text, until};

#[test]
fn an_archive_an_export_and_a_backup_take_paths_of_any_length() {
    let name = format!("{0}/{0}/{0}.md", "long".repeat(25));
    let s = Scratch::with(&[(&name, "Prime the impeller."), ("b.txt", "Grease the bearing.")]);
    let deep = s.base.join("deep".repeat(30)).join("deep".repeat(30));
    fs::create_dir_all(&deep).unwrap();
    hw!(s, "destination", "add", deep.join("archive")).succeeded();
    hw!(s, "ingest", s.docs).succeeded();
    hw!(s, "export", deep.join("export")).succeeded();
    hw!(s, "backup", deep.join("backup.db")).succeeded();
    assert_eq!(files_under(&deep.join("archive/current")).len(), 2);

    s.write("b.txt", "Oil the bearing.");
    s.rename(&name, "short.md");
    hw!(s, "sync").succeeded();
    for (from, word) in [("archive", "oil"), ("backup.db", "grease")] {
        let there = Scratch::with(&[]);
        hw!(there, "restore", deep.join(from)).succeeded();
        assert_eq!((there.found("impeller").len(), there.found(word).len()), (1, 1));
    }
    hw!(s, "forget", s.path("short.md")).succeeded();
    assert!(
        !files_under(&deep.join("archive")).iter().any(|file| fs::read_to_string(file).unwrap().contains("impeller"))
    );
}

#[test]
fn a_file_that_another_program_has_locked_is_read_once_it_is_free() {
    let s = Scratch::with(&[("a.txt", "Prime the impeller.")]);
    let lock = fs::File::options().write(true).share_mode(0).open(s.path("a.txt")).unwrap();
    assert_has!(s.ingest(&[]), imported: 0, failed: 1);
    assert!(text(&hw!(s, "problems").one()["remedy"]).ends_with('.'));
    drop(lock);
    assert_has!(s.sync(), imported: 1);
}

#[test]
fn a_name_that_changes_only_its_case_is_a_move() {
    let s = Scratch::with(&[("notes.txt", "Prime the impeller.")]);
    s.ingest(&[]);
    // Wine does not do that in one step.
    s.rename("notes.txt", "other.txt");
    s.rename("other.txt", "Notes.txt");
    assert_has!(s.sync(), moved: 1, deleted_detected: 0);
    assert_eq!(s.found("impeller"), ["Notes.txt"]);
}

#[test]
fn a_conversion_worker_that_takes_too_long_is_ended_and_one_ends_with_its_parent() {
    let s = Scratch::with(&[("a.txt", "Plain note.")]);
    s.write("slow.html", samples::html(&"A <b>slow</b> <i>page</i>. ".repeat(400_000)));
    assert_has!(s.ingest(&["--max-convert-seconds", "1"]), imported: 1, failed: 1);
    hw!(s, "edit", "docs", "--max-convert-seconds", "600").succeeded();
    // Windows deletes no program while a process runs it.
    let copy = s.base.join("copy.exe");
    fs::copy(binary(), &copy).unwrap();
    let mut sync = s.command(&copy).arg("sync").spawn().unwrap();
    until("the conversion", || {
        (hw!(s, "connectors").one()["progress"]["files"][0]["name"] == "slow.html").then_some(())
    });
    sync.kill().and_then(|()| sync.wait()).unwrap();
    until("the worker to end", || fs::remove_file(&copy).ok());
}

#[test]
fn a_secret_that_is_too_long_for_one_entry_of_the_keyring_comes_back_whole() {
    let s = Scratch::with(&[]);
    s.write("a.pdf", samples::locked_pdf("The salary table stands here.", "hush4711"));
    hw!(s, "add", s.docs).succeeded();
    for password in ["ü".repeat(900), "€".repeat(900), "hush4711".into()] {
        fs::write(s.base.join("typed"), password).unwrap();
        let mut add = s.command(&binary());
        add.args(["password", "add", "docs"]).stdin(fs::File::open(s.base.join("typed")).unwrap());
        assert!(add.status().unwrap().success());
    }
    let report = s.sync();
    hw!(s, "password", "clear", "docs").succeeded();
    assert_has!(report, imported: 1);
}
