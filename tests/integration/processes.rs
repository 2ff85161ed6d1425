//! Signals, kills and runs side by side. Workers are found through `/proc`.

use std::{fs, process::Child};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Ran, Scratch, assert_has, binary, hw, samples, text, until};

fn start_sync(s: &Scratch) -> Child {
    s.command(&binary()).args(["sync", "--json"]).spawn().unwrap()
}

fn report_of(child: Child) -> Value {
    Ran::from(child.wait_with_output().unwrap()).one()
}

fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// The fields of `/proc/PID/stat` after the name: state, parent, and so on.
fn stat(pid: u32) -> Vec<String> {
    let line = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    line.rsplit_once(") ").map_or(Vec::new(), |(_, rest)| rest.split(' ').map(str::to_owned).collect())
}

const NICE: usize = 16;

/// A worker that has started up, which shows in its lowered priority.
fn worker_of(parent: &Child) -> u32 {
    let own = stat(parent.id());
    until("a worker", || {
        let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        pids.into_iter().find(|&pid| {
            let fields = stat(pid);
            fields.get(1) == Some(&parent.id().to_string()) && (fields[NICE] != own[NICE] || own[NICE] == "19")
        })
    })
}

/// One page that keeps a worker busy for long enough to be caught at it, and one plain file.
fn with_slow_page(options: &[&str]) -> Scratch {
    let s = Scratch::with(&[("a.txt", "Plain note.")]);
    s.write("slow.html", samples::html(&"A <b>slow</b> <i>page</i>. ".repeat(30_000)));
    s.for_people(&[&["add", s.docs.to_str().unwrap()], options].concat());
    s
}

/// A sync that stays in the middle of its run, since its worker is frozen.
fn stalled(s: &Scratch) -> (Child, u32) {
    let sync = start_sync(s);
    let worker = worker_of(&sync);
    signal(worker, Signal::STOP);
    (sync, worker)
}

#[test]
fn a_bad_file_costs_one_document_when_its_worker_crashes() {
    let s = with_slow_page(&[]);
    let sync = start_sync(&s);
    signal(worker_of(&sync), Signal::KILL);
    assert_has!(report_of(sync), imported: 1, failed: 1, error: null);
    assert_has!(hw!(s, "problems").one(), code: "converter_failed", name: "slow.html");
    assert_has!(s.sync(), imported: 1, failed: 0);
}

#[test]
fn a_bad_file_costs_one_document_when_its_worker_hangs() {
    let s = with_slow_page(&["--max-convert-seconds", "3"]);
    let (sync, worker) = stalled(&s);
    assert_has!(report_of(sync), imported: 1, failed: 1);
    assert!(text(&hw!(s, "problems").one()["message"]).contains("3 seconds"));
    assert!(stat(worker).is_empty());
}

#[test]
fn a_worker_ends_with_its_parent() {
    let s = with_slow_page(&[]);
    let mut sync = start_sync(&s);
    let worker = worker_of(&sync);
    sync.kill().unwrap();
    sync.wait().unwrap();
    until("the worker to end", || stat(worker).first().is_none_or(|state| state == "Z").then_some(()));
    assert_has!(hw!(s, "runs").one(), interrupted: true, running: false);
}

#[test]
fn a_stop_commits_what_is_in_hand_and_detects_no_deletion() {
    let s = with_slow_page(&["--exclude", "slow.html", "--on-delete", "retract"]);
    s.write("gone.txt", "Deleted note.");
    s.sync();
    s.delete("gone.txt");
    s.write("b.txt", "New note.");
    hw!(s, "edit", "docs", "--exclude", "").succeeded();
    let (sync, _) = stalled(&s);
    until("the quick file", || (s.found("new") == ["b.txt"]).then_some(()));
    signal(sync.id(), Signal::INT);
    assert_has!(report_of(sync), interrupted: true, imported: 1, discovered: 1, failed: 0, deleted_detected: 0);
    assert_has!(s.sync(), interrupted: false, imported: 1, unchanged: 2, retracted: 1);
}

#[test]
fn another_process_sees_a_live_run_and_a_second_run_waits_its_turn() {
    let s = with_slow_page(&[]);
    let (first, worker) = stalled(&s);
    let in_hand = || hw!(s, "connectors").one()["progress"]["files"][0]["name"] == "slow.html";
    until("live progress", || in_hand().then_some(()));
    let second = start_sync(&s);
    assert_has!(hw!(s, "runs").one(), running: true, interrupted: false);
    signal(worker, Signal::CONT);
    assert_has!(report_of(first), imported: 2);
    assert_has!(report_of(second), imported: 0, unchanged: 2);
}

#[test]
fn removing_a_connector_stops_its_run_in_another_process() {
    let s = with_slow_page(&[]);
    let (sync, _) = stalled(&s);
    hw!(s, "remove", "docs").succeeded();
    assert_has!(report_of(sync), interrupted: true);
    assert_eq!(s.count("chunks"), 0);
}

#[test]
fn a_file_forgotten_while_it_is_converted_is_not_stored() {
    let s = with_slow_page(&["--max-file-bytes", "100"]);
    s.sync();
    hw!(s, "edit", "docs", "--max-file-bytes", "0").succeeded();
    let (sync, worker) = stalled(&s);
    hw!(s, "forget", s.path("slow.html")).succeeded();
    signal(worker, Signal::CONT);
    assert_has!(report_of(sync), imported: 0);
    assert!(s.found("slow").is_empty());
}

#[test]
fn a_root_that_vanishes_in_mid_run_is_one_error() {
    let s = with_slow_page(&["--on-error", "fail"]);
    s.write("z.txt", "Not reached.");
    let (sync, worker) = stalled(&s);
    fs::rename(&s.docs, s.base.join("away")).unwrap();
    signal(worker, Signal::CONT);
    let report = report_of(sync);
    assert_has!(report, imported: 2, failed: 0);
    assert_has!(report["error"], code: "root_unavailable");
}

#[test]
fn after_a_kill_the_next_run_goes_on_from_the_last_commit() {
    let s = with_slow_page(&[]);
    (0..200).for_each(|n| s.write(&format!("{n}.txt"), format!("Gasket item{n}.")));
    let (mut sync, worker) = stalled(&s);
    until("a commit", || (s.count("versions") == 201).then_some(()));
    sync.kill().unwrap();
    signal(worker, Signal::KILL);
    sync.wait().unwrap();
    assert_has!(hw!(s, "runs").one(), interrupted: true, imported: 201);
    assert_has!(s.sync(), unchanged: 201, imported: 1);
    assert_eq!(s.count("versions"), 202);
    s.assert_healthy();
}

#[test]
fn the_second_reader_gets_a_pdf_whose_worker_crashed() {
    let s = Scratch::with(&[]);
    let pages: Vec<String> = (0..300).map(|n| format!("Torque setting item{n} stands here.")).collect();
    s.write("long.pdf", samples::pdf(&pages.iter().map(String::as_str).collect::<Vec<_>>()));
    hw!(s, "add", s.docs).succeeded();
    let sync = start_sync(&s);
    signal(worker_of(&sync), Signal::KILL);
    assert_has!(report_of(sync), imported: 1);
    assert_has!(hw!(s, "show", s.path("long.pdf")).one()["metadata"], reader: "pdf-extract");
    assert_has!(hw!(s, "search", "item41").one(), locator: {"kind": "page", "value": "42"});
}

#[test]
fn a_large_file_that_hangs_holds_up_neither_small_files_nor_another_connector() {
    let s = Scratch::numbered(40);
    s.write("0 large.html", samples::html(&"A <b>slow</b> <i>page</i>. ".repeat(60_000)));
    hw!(s, "add", s.docs).succeeded();
    let (sync, worker) = stalled(&s);
    until("the small files", || (s.found("gasket").len() == 40).then_some(()));
    fs::write(s.base.join("other.html"), samples::html("Prime the impeller.")).unwrap();
    assert_has!(hw!(s, "ingest", s.base.join("other.html")).one(), imported: 1);
    signal(worker, Signal::CONT);
    assert_has!(report_of(sync), imported: 41);
}
