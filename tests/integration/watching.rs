//! `headwater watch`, on real folders with the system's own watcher.

#[cfg(target_os = "linux")]
mod fallbacks;
mod schedules;
mod sharing;

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    process::{Child, Command},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Scratch, assert_has, binary, hw, samples, until};

pub(crate) struct Watching {
    process: Child,
    reports: Receiver<Value>,
}

impl Watching {
    fn start(s: &Scratch) -> Self {
        Self::by(s.command(&binary()))
    }

    pub(crate) fn by(command: Command) -> Self {
        Self::with(command, &[])
    }

    pub(crate) fn with(mut command: Command, options: &[&str]) -> Self {
        let mut process = command.args(["watch", "--json"]).args(options).spawn().unwrap();
        let (lines, (sender, reports)) = (BufReader::new(process.stdout.take().unwrap()).lines(), mpsc::channel());
        thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { process, reports }
    }

    /// The limit only keeps a broken test from hanging.
    pub(crate) fn next(&self) -> Value {
        self.reports.recv_timeout(Duration::from_secs(120)).expect("a run")
    }

    /// Asserts that the next run is the one that a new file starts, and so that nothing else started one.
    fn assert_at_rest(&self, s: &Scratch) {
        // Longer than any wait before a run, so that one that was due comes first.
        thread::sleep(Duration::from_secs(2));
        s.write("sentinel.txt", format!("Sentinel {}.", s.count("runs")));
        assert_has!(self.next(), trigger: "watch", imported: 1, unchanged: 0, deleted_detected: 0);
    }

    #[cfg(unix)]
    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// After its first pass.
fn watched(s: &Scratch) -> Watching {
    hw!(s, "add", s.docs, "--watch", "--on-delete", "retract").succeeded();
    let watching = Watching::start(s);
    assert_has!(watching.next(), trigger: "schedule", error: null);
    watching
}

#[test]
fn the_scan_decides_and_a_change_syncs_only_the_paths_named() {
    let s = Scratch::numbered(30);
    let watching = watched(&s);
    s.write("7.txt", "Grease the bearing.");
    assert_has!(watching.next(), trigger: "watch", imported: 1, unchanged: 0, events: 4);
    s.write("new/deep/a.txt", "Prime the impeller.");
    until("the new folder", || (s.found("impeller") == ["new/deep/a.txt"]).then_some(()));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_in_good_order() {
    let s = Scratch::numbered(1);
    let mut watching = watched(&s);
    watching.signal(Signal::TERM);
    assert!(watching.process.wait().unwrap().success());
}

#[test]
fn a_save_by_rename_is_one_new_version_and_no_deletion() {
    let s = Scratch::with(&[("a.md", "First draft."), ("b.md", "Other notes.")]);
    let watching = watched(&s);
    s.rename("a.md", "a.md~");
    thread::sleep(Duration::from_millis(500));
    s.write("a.md.4913", "Second draft.");
    s.rename("a.md.4913", "a.md");
    s.delete("a.md~");
    assert_has!(watching.next(), imported: 1, deleted_detected: 0, moved: 0);
    watching.assert_at_rest(&s);
    assert_eq!(s.versions_of("a.md").len(), 2);
}

#[test]
fn a_renamed_file_or_folder_keeps_its_history() {
    let s = Scratch::with(&[
        ("old/a.md", "Prime the impeller."),
        ("old/b.md", "Grease the bearing."),
        ("old 2.md", "Notes."),
    ]);
    let watching = watched(&s);
    s.rename("old", "new");
    assert_has!(watching.next(), moved: 2, deleted_detected: 0, unchanged: 0);
    s.rename("new/a.md", "a.md");
    assert_has!(watching.next(), moved: 1, deleted_detected: 0);
    s.write("new/b.md", "Oil the bearing.");
    assert_has!(watching.next(), imported: 1);
    assert_eq!(s.found("oil"), ["new/b.md"]);
}

#[test]
fn a_half_written_file_is_waited_for() {
    let s = Scratch::with(&[]);
    let watching = watched(&s);
    let pdf = samples::pdf(&["Prime the impeller before each start."]);
    let mut note = File::create(s.path("held open.txt")).unwrap();
    note.write_all(b"The first half").unwrap();
    s.write("copied.pdf", &pdf[..pdf.len() / 2]);
    thread::sleep(Duration::from_millis(if cfg!(target_os = "linux") { 1500 } else { 100 }));
    note.write_all(b" and the second.").unwrap();
    drop(note);
    s.write("copied.pdf", &pdf);
    until("both files", || (s.found("second").len() + s.found("impeller").len() == 2).then_some(()));
    assert_eq!(s.versions_of("held open.txt").len(), 1);
    assert!(watching.reports.try_iter().all(|report| report["failed"] == 0));
}

#[test]
fn our_own_reads_and_writes_and_files_that_are_passed_over_start_no_run() {
    let mut s = Scratch::with(&[("a.md", "Prime the impeller."), (".headwaterignore", "drafts/")]);
    s.library = s.path("library");
    let watching = watched(&s);
    hw!(s, "sync", "--verify").succeeded();
    for name in [".git/index", "~$a.docx", "drafts/deep/b.md", "node_modules/c.md"] {
        s.write(name, "Not a document.");
    }
    watching.assert_at_rest(&s);
    s.write(".headwaterignore", "");
    until("what is no longer ignored", || (s.found("document") == ["drafts/deep/b.md"]).then_some(()));
}

#[test]
fn watched_deletions_add_up_until_they_are_held() {
    let s = Scratch::numbered(20);
    let watching = watched(&s);
    let delete = |range: std::ops::Range<usize>| range.for_each(|n| s.delete(&format!("{n}.txt")));
    let standing = || hw!(s, "connectors").one();
    delete(0..8);
    until("eight withdrawals", || (standing()["documents"] == 12).then_some(()));
    delete(8..16);
    until("the hold", || (standing()["state"] == "needs_approval").then_some(()));
    assert!(standing()["documents"].as_u64() >= Some(10));
    drop(watching);
    s.database().execute("UPDATE sources SET absent_at = 0", []).unwrap();
    assert_has!(s.sync(), retracted: 0);
    hw!(s, "edit", "docs", "--withdraw-missing").succeeded();
    assert_has!(s.sync(), unchanged: 4);
    assert_has!(standing(), documents: 4, deletions_held: 0);
}

#[test]
fn a_drive_that_returns_is_picked_up_and_watched_again() {
    let s = Scratch::numbered(3);
    let watching = watched(&s);
    fs::rename(&s.docs, s.base.join("away")).unwrap();
    assert_has!(watching.next()["error"], code: "root_unavailable");
    fs::write(s.base.join("away/new.txt"), "Prime the impeller.").unwrap();
    fs::rename(s.base.join("away"), &s.docs).unwrap();
    until("its return", || (s.found("impeller") == ["new.txt"]).then_some(()));
    s.write("0.txt", "Grease the bearing.");
    until("a later change", || (s.found("bearing") == ["0.txt"]).then_some(()));
    assert!(watching.reports.try_iter().all(|report| report["deleted_detected"] == 0));
}

#[test]
fn a_single_file_is_watched_through_saves_by_rename() {
    let s = Scratch::with(&[("a.md", "First draft."), ("b.md", "Other notes.")]);
    hw!(s, "add", s.path("a.md"), "--watch").succeeded();
    let watching = Watching::start(&s);
    watching.next();
    for draft in ["Second draft.", "Third draft."] {
        s.write("b.md", draft);
        s.rename("b.md", "a.md");
        assert_has!(watching.next(), imported: 1);
    }
    assert_eq!(s.found("third"), ["a.md"]);
}

#[test]
fn one_process_tends_a_library_and_another_takes_over() {
    let s = Scratch::numbered(1);
    let (first, second) = (watched(&s), Watching::start(&s));
    first.assert_at_rest(&s);
    assert!(second.reports.try_recv().is_err());
    drop(first);
    assert_has!(second.next(), trigger: "schedule", unchanged: 2);
    second.assert_at_rest(&s);
}

#[test]
fn a_connector_that_is_added_or_resumed_is_taken_up_and_a_paused_one_is_left_alone() {
    let s = Scratch::numbered(1);
    hw!(s, "init").succeeded();
    let watching = Watching::start(&s);
    hw!(s, "add", s.docs, "--watch").succeeded();
    assert_has!(watching.next(), imported: 1);
    for (n, which) in [&["docs"][..], &[]].into_iter().enumerate() {
        s.for_people(&[&["pause"], which].concat());
        assert_has!(hw!(s, "connectors").one(), state: "paused", next_run: null);
        thread::sleep(Duration::from_secs(2));
        s.write(&format!("paused {n}.txt"), "Prime the impeller.");
        assert!(watching.reports.recv_timeout(Duration::from_secs(1)).is_err());
        s.for_people(&[&["resume"], which].concat());
        assert_has!(watching.next(), trigger: "schedule", imported: 1);
    }
}

#[test]
fn files_that_take_the_place_of_all_others_do_not_get_them_past_the_guard() {
    let s = Scratch::numbered(3);
    let watching = watched(&s);
    (0..3).for_each(|n| s.delete(&format!("{n}.txt")));
    s.write("new.txt", "Prime the impeller.");
    assert_has!(watching.next(), imported: 1, retracted: 0, deletions_held: 3);
}

#[test]
fn an_ignore_file_that_is_saved_by_rename_lets_nothing_in() {
    let s = Scratch::with(&[
        ("sub/.headwaterignore", "secret.md"),
        ("sub/secret.md", "The bonus."),
        ("sub/a.md", "Notes."),
    ]);
    let watching = watched(&s);
    s.rename("sub/.headwaterignore", "sub/.headwaterignore~");
    thread::sleep(Duration::from_millis(600));
    s.write("sub/.headwaterignore", "secret.md\n");
    assert_has!(watching.next(), trigger: "schedule", unchanged: 1, imported: 0);
}

#[test]
fn what_a_failure_kept_a_run_from_reaching_is_synced_once_it_is_mended() {
    let s = Scratch::with(&[("sub/a.docx", "junk"), ("sub/z.md", "Prime the impeller.")]);
    hw!(s, "add", s.docs, "--watch", "--on-error", "fail").succeeded();
    let watching = Watching::start(&s);
    assert_has!(watching.next(), interrupted: true, imported: 0);
    s.delete("sub/a.docx");
    assert_has!(watching.next(), imported: 1);
}

#[test]
fn left_out_is_out_when_a_watched_folder_is_renamed() {
    let s = Scratch::with(&[("Medical/a.txt", "Diagnosis."), ("b.txt", "Impeller.")]);
    hw!(s, "add", s.docs, "--watch", "--exclude", "path:Medical/").succeeded();
    let watching = Watching::start(&s);
    assert_has!(watching.next(), imported: 1);
    s.rename("Medical", "Medical 2026");
    assert_has!(watching.next()["warnings"][0], code: "still_left_out");
    s.write("c.txt", "Bearing.");
    until("later changes are read", || (!s.found("bearing").is_empty()).then_some(()));
    assert!(s.found("diagnosis").is_empty());
}

#[test]
fn left_out_is_out_when_it_appears_under_a_watchers_eyes_and_is_renamed() {
    let s = Scratch::with(&[("b.txt", "Impeller.")]);
    hw!(s, "add", s.docs, "--watch", "--exclude", "Medical/").succeeded();
    let watching = Watching::start(&s);
    assert_has!(watching.next(), imported: 1);
    s.write("Medical/a.txt", "Diagnosis.");
    until("the folder is noted", || (s.count("notes") > 0).then_some(()));
    s.rename("Medical", "Medical 2026");
    assert_has!(watching.next()["warnings"][0], code: "still_left_out");
    assert!(s.found("diagnosis").is_empty());
}
