//! A worker, the server or the coordinator is killed in the middle of a sync.

use super::*;

/// Starts a sync, and returns once tasks are under way.
fn under_way(cluster: &Cluster, s: &Scratch) -> Child {
    let sync = cluster.sync(s).spawn().unwrap();
    cluster.wait_for_a_task();
    sync
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn the_workers_finish_a_sync_although_one_of_them_and_the_server_are_killed() {
    let (mut cluster, s) = (Cluster::start(), with_scans(8));
    s.write("more.zip", samples::zip(&[("inner.jpg", NOTE_JPEG)]));
    let [first, second] = cluster.workers();
    let sync = under_way(&cluster, &s);
    until("a first answer", || (first.tasks_done() > 0).then_some(()));
    first.signal(Signal::KILL);
    cluster.temporal.kill();
    cluster.temporal.restart();
    assert_has!(Ran::from(sync.wait_with_output().unwrap()).succeeded().one(), imported: 10, warnings: []);
    assert!(first.tasks_done() + second.tasks_done() >= 9);
    assert_equals_a_local_sync(&s);
    cluster.assert_nothing_is_left(&s);
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn erasure_is_owed_to_the_bucket_of_a_killed_coordinator_until_the_next_clears_it() {
    let (cluster, s) = (Cluster::start(), with_scans(3));
    let [worker] = cluster.workers();
    worker.signal(Signal::STOP);
    let mut sync = under_way(&cluster, &s);
    sync.kill().and_then(|()| sync.wait()).unwrap();
    let forgotten = hw!(s, "forget", s.path("0.pdf")).exited(3).one();
    assert!(text(&forgotten["not_reached"][0]).contains(&cluster.bucket.location()));

    worker.signal(Signal::CONT);
    s.delete("0.pdf");
    assert_has!(cluster.synced(&s).one(), imported: 2, warnings: []);
    assert_equals_a_local_sync(&s);
    cluster.assert_nothing_is_left(&s);
    until("no workflow to be left", || (cluster.temporal.count("Running") == 0).then_some(()));
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn a_sync_that_is_stopped_takes_its_tasks_back() {
    let (cluster, s) = (Cluster::start(), with_scans(3));
    let [worker] = cluster.workers();
    worker.signal(Signal::STOP);
    let sync = under_way(&cluster, &s);
    kill_process(Pid::from_child(&sync), Signal::INT).unwrap();
    assert_has!(Ran::from(sync.wait_with_output().unwrap()).one(), interrupted: true, warnings: []);
    cluster.assert_nothing_is_left(&s);
    until("no workflow to be left", || (cluster.temporal.count("Running") == 0).then_some(()));
}

#[test]
#[cfg_attr(not(feature = "temporal"), ignore = "needs --features temporal")]
fn a_scan_that_the_workers_give_up_on_is_read_here() {
    let (cluster, s) = (Cluster::start(), with_scans(1));
    let [worker] = cluster.workers();
    worker.signal(Signal::STOP);
    let sync = under_way(&cluster, &s);
    cluster.bucket.keys().iter().for_each(|key| cluster.bucket.delete(key));
    worker.signal(Signal::CONT);
    let report = Ran::from(sync.wait_with_output().unwrap()).succeeded().one();
    assert!(text(&report["warnings"][0]["message"]).contains("gave up"), "{report}");
    assert_eq!((worker.tasks_done(), cluster.temporal.count("Failed")), (0, 1));
    assert_equals_a_local_sync(&s);
    cluster.assert_nothing_is_left(&s);
}

#[test]
#[ignore = "slow: run scripts/soak"]
fn the_coordinator_finishes_alone_when_the_last_worker_or_the_server_stays_away() {
    for kills_server in [true, false] {
        let (mut cluster, s) = (Cluster::start(), with_scans(6));
        let [worker] = cluster.workers();
        let sync = under_way(&cluster, &s);
        if kills_server {
            cluster.temporal.kill()
        } else {
            worker.signal(Signal::KILL)
        }
        let report = Ran::from(sync.wait_with_output().unwrap()).succeeded().one();
        assert_has!(report["warnings"][0], code: "no_worker");
        assert_equals_a_local_sync(&s);
        cluster.assert_nothing_is_left(&s);
    }
}
