//! What becomes of requests between their answer and their commit.

use std::{
    collections::BTreeMap,
    fs,
    net::{Shutdown, TcpListener},
    thread,
    time::Duration,
};

#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use super::{Hook, SECRET, run_with_secret};
use crate::support::{Scratch, assert_has, hw, text, until};

/// Room for four empty requests, or for three small ones.
fn small(backpressure: &str) -> Hook {
    Hook::added(&["--max-queue-bytes", "16384", "--backpressure", backpressure])
}

fn fill(hook: &Hook) -> rusqlite::Connection {
    let held = hook.hold_commits();
    ["a", "b", "c"].iter().for_each(|id| hook.put(id, format!("Gasket {id}.")));
    held
}

/// Kills `watch` with whatever `send` sent still in the queue.
fn leave_queued(hook: &Hook, send: impl FnOnce()) {
    let watching = hook.watch();
    hook.drain();
    let _held = hook.hold_commits();
    send();
    drop(watching);
}

#[test]
fn wait_holds_the_sender_until_there_is_room_unless_there_never_will_be() {
    let hook = small("wait");
    let _watching = hook.watch();
    let held = fill(&hook);
    let mut call = hook.begin("PUT /documents/d", "Content-Length: 9\r\n").send("Gasket d.");
    call.assert_unanswered();
    hook.offer("e", 16384).answer().refused(413, "too_large");
    drop(held);
    assert_eq!(call.answer().status, 202);
    hook.drain();
    assert_eq!(hook.s.found("gasket"), ["a", "b", "c", "d"]);
}

#[test]
fn reject_asks_for_a_retry_and_an_upload_takes_room_until_it_breaks_off() {
    let hook = small("reject");
    let _watching = hook.watch();
    let mut upload = hook.offer("large", 12000);
    assert_eq!(upload.answer().status, 100);
    assert!(hook.put_with("a", "", "Gasket.").refused(503, "queue_full").head.contains("retry-after: 1\r\n"));
    let mut upload = upload.send("Gasket, cut");
    upload.0.get_ref().shutdown(Shutdown::Write).unwrap();
    upload.answer().refused(400, "bad_request");
    hook.put("a", "Gasket.");
    hook.drain();
    assert_eq!(hook.s.found("gasket"), ["a"]);
}

#[test]
fn drop_tells_the_sender_and_counts_and_reports() {
    let hook = small("drop");
    let watching = hook.watch();
    let held = fill(&hook);
    for id in ["d", "e"] {
        hook.put_with(id, "", "Gasket.").refused(507, "dropped");
    }
    drop(held);
    let warning = until("the warning", || watching.next()["warnings"].get(0).cloned());
    assert!(warning["code"] == "dropped" && text(&warning["message"]).contains("2 requests"), "{warning}");
    until("the count", || (hw!(hook.s, "connectors").one()["stream"]["lag"]["dropped"] == 2).then_some(()));
    assert_eq!(hook.s.found("gasket"), ["a", "b", "c"]);
}

#[test]
fn a_sync_takes_what_a_kill_left_with_no_port_and_no_secret() {
    let hook = Hook::added(&[]);
    let mut unfinished = None;
    leave_queued(&hook, || {
        (0..12).for_each(|n| hook.put("a", format!("Gasket draft{n}.")));
        hook.put("b", "Gasket b.");
        hook.delete("b");
        hook.delete("c");
        hook.put("c", "Gasket c.");
        assert_eq!(unfinished.insert(hook.offer("d", 99)).answer().status, 100);
    });
    assert_eq!(hook.queued().len(), 17);
    #[cfg(unix)]
    assert!(hook.queued().iter().all(|file| file.metadata().unwrap().permissions().mode() & 0o077 == 0));
    let _squatter = TcpListener::bind(("127.0.0.1", hook.port)).unwrap();
    assert_has!(hw!(hook.s, "sync", "--dry-run").succeeded().one(), deleted_detected: 0);
    assert_eq!(hook.queued().len(), 17);
    assert_has!(hook.s.sync(), imported: 2, error: null);
    assert!(hook.queued().is_empty());
    for option in ["--dry-run", "--verify", "--retry-failed"] {
        assert_has!(hw!(hook.s, "sync", option).succeeded().one(), deleted_detected: 0, retracted: 0);
    }
    assert_eq!((hook.s.found("gasket"), hook.s.found("draft11")), (vec!["a".into(), "c".into()], vec!["a".into()]));
}

#[test]
fn a_replay_changes_nothing_and_a_damaged_request_blocks_no_other() {
    let hook = Hook::added(&[]);
    leave_queued(&hook, || ["a", "b"].iter().for_each(|id| hook.put(id, format!("Gasket {id}."))));
    let files = hook.queued();
    let second = fs::read(&files[1]).unwrap();
    fs::write(&files[0], [0; 64]).unwrap();
    let report = hook.s.sync();
    assert_has!(report, imported: 1);
    assert_has!(report["warnings"][0], code: "dropped");
    fs::write(&files[1], second).unwrap();
    assert_has!(hook.s.sync(), imported: 0, unchanged: 1);
    assert!(hook.queued().is_empty() && hook.versions("b") == 1);
}

#[test]
fn a_failure_that_stops_a_run_does_not_block_the_queue() {
    let hook = Hook::added(&["--on-error", "fail"]);
    leave_queued(&hook, || {
        hook.put("a.pdf", "%PDF-1.7 and no more");
        hook.put("b", "Gasket b.");
    });
    assert_has!(hook.s.sync(), failed: 1, imported: 0, interrupted: true);
    assert_has!(hook.s.sync(), imported: 1, interrupted: false);
    assert!(hook.queued().is_empty());
}

#[test]
fn a_request_that_cannot_be_stored_is_not_accepted() {
    let hook = Hook::added(&[]);
    let _watching = hook.watch();
    fs::remove_dir_all(hook.s.library.join("queues")).unwrap();
    hook.put_with("a", "", "Gasket.").refused(500, "not_stored");
}

#[test]
fn purging_a_removed_connector_removes_its_queue() {
    let hook = Hook::added(&[]);
    leave_queued(&hook, || hook.put("a", "The password is xylophone."));
    assert!(hook.s.library_holds(b"xylophone"));
    hw!(hook.s, "remove", "hook").succeeded();
    hw!(hook.s, "remove", "hook", "--purge").succeeded();
    assert_eq!(fs::read_dir(hook.s.library.join("queues")).unwrap().count(), 0);
}

#[test]
fn through_kills_the_last_request_for_each_id_wins() {
    let (hook, mut expected) = (Hook::added(&[]), BTreeMap::new());
    for round in 0..10 {
        let _watching = hook.start();
        until("the port to open", || hook.connect());
        for n in round * 60..(round + 1) * 60 {
            let id = (n * n % 47).to_string();
            if n % 5 == 0 {
                hook.delete(&id);
                expected.remove(&id);
            } else {
                hook.put(&id, format!("Gasket item{n}."));
                expected.insert(id, format!("Gasket item{n}."));
            }
        }
        thread::sleep(Duration::from_millis(round * round * 3));
    }
    hook.s.sync();
    let hits = hw!(hook.s, "search", "gasket", "--limit", "1000");
    assert_eq!(hits.column("name").into_iter().zip(hits.column("text")).collect::<BTreeMap<_, _>>(), expected);
}

#[test]
fn erasure_is_owed_to_the_queue_even_for_a_document_that_is_only_there() {
    let hook = Hook::added(&[]);
    leave_queued(&hook, || {
        hook.put("pay.txt", "The bonus is zqxjkvw.");
        hook.put("a.txt", "Impeller.");
    });
    hw!(hook.s, "forget", "webhook:hook/pay.txt").succeeded();
    assert!(!hook.s.library_holds(b"zqxjkvw"));
    let report = hook.s.sync();
    assert_has!(report, imported: 1);
    assert!(text(&report["warnings"][0]["message"]).contains("webhook:hook/pay.txt"));
}

#[test]
fn an_accepted_request_is_kept_in_a_backup() {
    let hook = Hook::added(&[]);
    leave_queued(&hook, || hook.put("a.txt", "Impeller."));
    let (there, backup) = (Scratch::with(&[]), hook.s.base.join("backup.db"));
    assert_has!(hw!(hook.s, "backup", backup).one(), queued_requests: 1);
    hw!(there, "restore", backup).succeeded();
    assert_has!(there.sync(), imported: 1);
    assert_eq!(there.found("impeller"), ["a.txt"]);
    for library in [&hook.s, &there] {
        assert_has!(hw!(library, "forget", "webhook:hook/a.txt").one(), saved_copies: [backup]);
    }
}

#[test]
fn an_accepted_request_is_kept_after_a_removal_and_named_by_a_purge() {
    let hook = Hook::added(&[]);
    leave_queued(&hook, || hook.put("a.txt", "Impeller."));
    assert_has!(hw!(hook.s, "remove", "hook").succeeded().one(), queued: ["a.txt"]);
    let add = ["add", &format!("webhook://127.0.0.1:{}", hook.port), "--name", "hook", "--secret-env", "HOOK_SECRET"];
    run_with_secret(&hook.s, SECRET, &add).succeeded();
    assert_has!(hook.s.sync(), imported: 1);

    leave_queued(&hook, || hook.put("b.txt", "Bearing."));
    assert_has!(hw!(hook.s, "remove", "hook", "--purge").succeeded().one(), queued: ["b.txt"]);
    assert!(!hook.s.library_holds(b"Bearing"));
}

#[test]
fn left_out_is_out_of_a_webhook_and_its_sender_is_told() {
    let hook = Hook::added(&[]);
    leave_queued(&hook, || hook.put("hr/old.txt", "Bonus."));
    hook.s.sync();
    leave_queued(&hook, || hook.put("hr/queued.txt", "Bonus."));
    hw!(hook.s, "edit", "hook", "--exclude", "hr/").succeeded();
    assert!(text(&hook.s.sync()["warnings"][0]["message"]).contains("hr/queued.txt"));
    assert!(hook.s.found("bonus").is_empty());
    let _watching = hook.watch();
    assert_eq!(hook.put_with("hr/new.txt", "", "Bonus.").status, 422);
}
