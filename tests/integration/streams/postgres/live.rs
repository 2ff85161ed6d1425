//! Under `watch`, while things break.

use std::{thread, time::Duration};

use headwater_services::TestDatabase;
use rustix::process::{Pid, Signal, kill_process};

use super::{Followed, NOTES};
use crate::{
    support::chaos::Dice,
    support::{Scratch, assert_has, until},
    watching::Watching,
};

#[test]
fn killed_at_random_during_ten_thousand_changes_it_ends_equal_to_the_table() {
    let f = Followed::new(&format!("{NOTES}; INSERT INTO notes SELECT n, 'old' FROM generate_series(3, 1000) n"));
    f.ingest_by_log("notes", &[]).succeeded();
    let write = || {
        let (db, mut dice, mut changes) = (f.db.connect(), Dice(1), 0);
        db.run("SET synchronous_commit = off").unwrap();
        while changes < 10_000 {
            let (id, other) = (dice.below(2000), dice.below(2000));
            let sql = match dice.below(10) {
                0..4 => format!("INSERT INTO notes VALUES ({id}, 'new {changes}') ON CONFLICT DO NOTHING"),
                4..7 => format!("UPDATE notes SET body = 'changed {changes}' WHERE id BETWEEN {id} AND {id} + 2"),
                7 => format!("UPDATE notes SET id = {other} WHERE id = {id} AND {other} NOT IN (SELECT id FROM notes)"),
                _ => format!("DELETE FROM notes WHERE id = {id}"),
            };
            changes += db.execute(&sql, &[]).unwrap();
            thread::sleep(Duration::from_millis(1));
        }
    };
    thread::scope(|scope| {
        let (writer, mut dice, mut kills) = (scope.spawn(write), Dice(2), 0);
        while !writer.is_finished() || kills < 10 {
            let _killed_when_dropped = Watching::by(f.command());
            thread::sleep(Duration::from_millis(50 + dice.below(2000) as u64));
            kills += 1;
        }
    });
    f.run(&["sync"]).succeeded();
    assert_eq!(f.library(), f.notes());
    assert_has!(f.run(&["sync", "--verify"]).succeeded().one(), imported: 0, retracted: 0);
    let checks = f.run(&["doctor"]).succeeded().rows;
    assert!(checks.iter().all(|check| check["ok"] == true), "{checks:?}");
}

#[test]
fn a_follower_that_starts_amid_changes_misses_none() {
    let f = Followed::new(NOTES);
    f.run(&["add", &f.db.url(), "--table", "notes"]).succeeded();
    let db = f.db.connect();
    let _watching = Watching::by(f.command());
    for id in 3..400 {
        db.run(&format!("INSERT INTO notes VALUES ({id}, 'new'); DELETE FROM notes WHERE id * 2 = {id}")).unwrap();
        thread::sleep(Duration::from_millis(5));
    }
    f.catches_up();
}

#[test]
fn whatever_may_have_hidden_a_change_from_a_follower_brings_a_new_copy() {
    let f = Followed::new(NOTES);
    let _watching = f.watch();
    let own = f.made().remove(1);
    for sql in [format!("DROP PUBLICATION {own}"), format!("DROP TABLE notes; {NOTES}")] {
        f.db.sql(&format!("{sql}; UPDATE notes SET id = id + 10, body = md5(random()::text)"));
        f.catches_up();
    }
}

#[test]
fn a_copy_and_a_transaction_may_both_be_larger_than_a_batch() {
    let f = Followed::new(&format!("{NOTES}; INSERT INTO notes SELECT n, 'old' FROM generate_series(3, 5100) n"));
    // A batch takes longer than this, so only the status updates keep the connection.
    f.db.sql(&format!("ALTER DATABASE {} SET wal_sender_timeout = '3s'", f.db.name));
    assert_has!(f.ingest_by_log("notes", &[]).succeeded().one(), imported: 5100);
    assert_has!(f.after("UPDATE notes SET body = 'new'"), imported: 5100);
    assert_eq!(f.library(), f.notes());
}

#[test]
fn it_shows_its_state_and_goes_on_after_dropped_connections_and_a_crash_of_the_server() {
    let f = Followed::on(TestDatabase::alone(&[]), NOTES);
    let _watching = f.watch();
    let stream_is = |state: &str| {
        until(state, || Some(f.run(&["connectors"]).one()["stream"].take()).filter(|stream| stream["state"] == state))
    };
    assert!(stream_is("live")["error"].is_null());
    assert_has!(f.run(&["sync"]).succeeded().one()["warnings"][0], code: "live_elsewhere");

    f.db.set_down(true);
    assert!(stream_is("reconnecting")["error"].is_object());
    f.db.set_down(false);
    f.db.sql("DELETE FROM notes WHERE id = 1");
    f.catches_up();

    // When one of its processes dies, the server starts again and recovers from its log.
    let db = f.db.connect();
    let pid = db.query("SELECT pg_backend_pid()", &[]).unwrap()[0].get(0);
    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
    stream_is("reconnecting");
    stream_is("live");
    f.db.sql("UPDATE notes SET id = 3");
    f.catches_up();
}

#[test]
fn a_table_is_compared_on_its_schedule_while_it_gets_no_stream() {
    let first = Followed::on(TestDatabase::alone(&["--max_wal_senders=1"]), NOTES);
    let _has_the_only_sender = first.watch();
    let f = Followed { s: Scratch::with(&[]), db: first.db };
    f.run(&["add", &f.db.url(), "--table", "notes", "--watch", "--every", "1s"]).succeeded();
    let _watching = Watching::by(f.command());
    f.catches_up();
    assert_has!(f.stream_error(), code: "unreachable");
}

#[test]
fn an_idle_slot_advances_and_leaves_no_runs() {
    let f = Followed::new(NOTES);
    let _watching = f.watch();
    let runs = f.s.count("runs");
    f.db.sql("CREATE TABLE other AS SELECT generate_series(1, 1000)");
    let end = f.db.sql("SELECT pg_current_wal_lsn()").remove(0);
    f.until_true(&format!(
        "SELECT confirmed_flush_lsn >= '{end}' FROM pg_replication_slots WHERE database = current_database()"
    ));
    assert_eq!(f.s.count("runs"), runs);
    assert_has!(f.run(&["connectors"]).one()["stream"]["lag"], bytes: 0, seconds: 0, warning: null);
}

#[test]
fn a_commit_that_is_logged_before_it_can_be_seen_is_waited_for() {
    let f =
        Followed::on(TestDatabase::alone(&["--synchronous_standby_names=away", "--synchronous_commit=local"]), NOTES);
    let _watching = f.watch();
    thread::scope(|scope| {
        scope.spawn(|| f.db.sql("SET synchronous_commit = on; UPDATE notes SET body = 'late'"));
        let waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        f.until_true(&format!("SELECT true {waiting}"));
        f.until_true("SELECT sent_lsn >= pg_current_wal_flush_lsn() FROM pg_stat_replication");
        // Time enough to read the old rows, were it not waiting.
        thread::sleep(Duration::from_secs(1));
        f.db.sql(&format!("SELECT pg_cancel_backend(pid) {waiting}"));
    });
    f.catches_up();
}
