//! Workers under `headwater watch`.

use std::{thread, time::Duration};

use super::*;
use crate::watching::Watching;

fn watch(cluster: &Cluster, s: &Scratch) -> Watching {
    hw!(s, "edit", "docs", "--watch").succeeded();
    let mut command = s.command(&binary());
    cluster.connect(&mut command);
    Watching::by(command)
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn a_saved_file_does_not_take_a_scan_back_from_its_worker() {
    let (cluster, s) = (Cluster::start(), with_scans(1));
    let [worker] = cluster.workers();
    worker.signal(Signal::STOP);
    let _watching = watch(&cluster, &s);
    cluster.wait_for_a_task();
    s.write("saved.txt", "A fresh gasket.");
    // Nothing shows that the watcher has seen the file.
    thread::sleep(Duration::from_secs(3));
    worker.signal(Signal::CONT);
    until("both texts", || (s.found("gasket") == ["saved.txt"] && s.found("gearbox") == ["0.pdf"]).then_some(()));
    assert_eq!((worker.tasks_done(), cluster.temporal.count("Terminated")), (1, 0));
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn watching_gets_the_workers_once_the_command_that_had_them_has_ended() {
    let (cluster, s) = (Cluster::start(), with_scans(0));
    let [worker] = cluster.workers();
    let lock = File::create(s.library.join("locks/coordinator")).unwrap();
    lock.lock().unwrap();
    s.write("first.html", large_page("It stays here."));
    let watching = watch(&cluster, &s);
    assert!(text(&watching.next()["warnings"][0]["message"]).contains("Another command"));
    drop(lock);
    let mut number = 0;
    until("a task", || {
        number += 1;
        s.write(&format!("{number}.html"), large_page(&format!("Page {number}.")));
        watching.next();
        (worker.tasks_done() > 0).then_some(())
    });
}
