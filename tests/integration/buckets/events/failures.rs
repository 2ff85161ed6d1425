//! No change is lost when the queue or the bucket is slow, refuses, or is not there.

use std::sync::{
    Arc, RwLock,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use headwater_services::Reply;
use serde_json::json;

use super::{Follower, is_action};
use crate::{
    buckets::assert_error,
    support::{assert_has, until},
};

fn refusal(status: u16, code: &str) -> Reply {
    Reply::json(status, &json!({"__type": format!("com.amazonaws.sqs#{code}"), "message": "hunter2"}))
}

#[test]
fn messages_stay_hidden_and_undeleted_until_their_slow_batch_is_committed() {
    let f = Follower::notified(3);
    let _watching = f.watch();
    f.drain();
    f.sqs.take();
    let gate = Arc::new(RwLock::new(()));
    let closed = gate.write().unwrap();
    f.user.relay.answer({
        let gate = gate.clone();
        move |asked| {
            drop(asked.is_download().then(|| gate.read()));
            None
        }
    });
    (0..30).for_each(|n| f.user.bucket.put(&format!("{n}.txt"), format!("Gasket item{n}.")));
    until("all to be received", || (f.queue.counts() == [0, 30]).then_some(()));
    let mut renewed = Vec::new();
    until("five renewals of each", || {
        for asked in f.sqs.take() {
            assert!(!is_action(&asked, "DeleteMessageBatch"));
            renewed.extend(asked.json()["Entries"].as_array().into_iter().flatten().map(|entry| entry.to_string()));
        }
        (renewed.len() >= 5 * 30).then_some(())
    });
    assert_eq!(f.queue.counts(), [0, 30]);
    drop(closed);
    f.drain();
    assert_eq!(f.user.scratch.found("gasket").len(), 30);
    // What came during the first batch made one more, and not one for every ten.
    let deletions = f.sqs.take().into_iter().filter(|asked| is_action(asked, "DeleteMessageBatch"));
    assert!(deletions.count() <= 6);
}

#[test]
fn lag_counts_what_waits_in_the_queue() {
    let f = Follower::notified(3);
    let attributes = json!({"Attributes": {"ApproximateNumberOfMessages": "700", "VisibilityTimeout": "3"}});
    f.sqs.answer(move |asked| is_action(asked, "GetQueueAttributes").then(|| Reply::json(200, &attributes)));
    let _watching = f.watch();
    until("the lag", || (f.stream()["lag"]["waiting"] == 700).then_some(()));
    f.sqs.answer(|_| None);
    until("no lag", || (f.stream()["lag"]["waiting"] == 0).then_some(()));
}

#[test]
fn a_look_that_is_refused_withdraws_nothing_and_gives_its_message_back() {
    let f = Follower::of("", 120, &[]);
    f.user.bucket.put("a.txt", "Gasket.");
    f.user.sync();
    f.queue.send(&json!({"Records": [f.record("a.txt")]}).to_string());
    for (status, said, code) in [(403, "AccessDenied", "access_denied"), (404, "NoSuchBucket", "no_such_bucket")] {
        f.user.relay.answer(move |_| Some(Reply::error(status, said)));
        assert_error(&f.user.sync(), code, said);
        assert_eq!((f.queue.counts(), f.user.scratch.found("gasket").len()), ([1, 0], 1));
    }
}

#[test]
fn a_fetch_that_fails_for_a_while_keeps_its_message_and_holds_up_no_other() {
    let f = Follower::notified(3);
    let _watching = f.watch();
    let asked_for = AtomicUsize::new(0);
    // A pause past the client's patience ends its attempts at once.
    f.user.relay.answer(move |asked| {
        let fails = asked.is_download() && asked.target.ends_with("a.txt") && asked_for.fetch_add(1, SeqCst) == 0;
        fails.then(|| Reply::new(503, &[("retry-after", "600")], ""))
    });
    f.user.bucket.put("a.txt", "Gasket.");
    f.user.bucket.put("b.txt", "Gasket and seal.");
    f.finds("gasket", &["a.txt", "b.txt"]);
    f.drain();
}

#[test]
fn each_trouble_with_the_queue_has_its_own_remedy_and_the_bucket_is_still_listed() {
    let f = Follower::of("", 3, &[]);
    type Case = (fn() -> Reply, &'static str, &'static str);
    let troubles: [Case; 5] = [
        (|| refusal(403, "AccessDenied"), "access_denied", "sqs:ReceiveMessage"),
        (|| refusal(403, "InvalidClientTokenId"), "credentials", "AWS_ACCESS_KEY_ID"),
        (|| refusal(400, "RequestThrottled"), "unreachable", "busy"),
        (|| Reply(String::new()), "unreachable", "network"),
        (|| Reply::new(200, &[], "<html>"), "bad_answer", "get-queue-url"),
    ];
    for (n, (reply, code, words)) in troubles.into_iter().enumerate() {
        f.sqs.answer(move |_| Some(reply()));
        f.user.bucket.put(&format!("{n}.txt"), format!("Gasket item{n}."));
        let report = f.user.sync();
        assert_error(&report, code, words);
        assert_has!(report, imported: 1);
        assert!(!report.to_string().contains("hunter2"));
    }
    f.sqs.answer(|_| None);
    f.queue.remove();
    assert_error(&f.user.sync(), "not_set_up", "no queue named");
    assert!(f.user.run(&["doctor"]).rows.iter().any(|check| check.to_string().contains("no queue named")));
}

#[test]
fn listings_go_on_while_the_queue_refuses_and_the_stream_comes_back() {
    for action in ["ReceiveMessage", "DeleteMessageBatch"] {
        let f = Follower::of("", 3, &["--every", "1s"]);
        let _watching = f.watch();
        f.sqs.answer(move |asked| is_action(asked, action).then(|| refusal(403, "AccessDenied")));
        f.queue.send(&json!({"Records": [f.record("a.txt")]}).to_string());
        until("the error", || (f.stream()["error"]["code"] == "access_denied").then_some(()));
        f.user.bucket.put("b.txt", "Gasket.");
        f.finds("gasket", &["b.txt"]);
        f.sqs.answer(|_| None);
        f.drain();
        until("the stream", || (f.stream()["state"] == "live").then_some(()));
    }
}

#[cfg(unix)]
#[test]
fn health_fails_until_a_batch_gets_through_and_not_only_until_the_queue_answers() {
    let f = Follower::of("", 3, &[]);
    let (service, gate) = (crate::service::Service::by(f.command(), &[]), Arc::new(RwLock::new(())));
    until("the first listing", || (f.user.scratch.count("connectors WHERE passed_at") == 1).then_some(()));
    f.user.relay.answer(|_| Some(Reply::error(403, "AccessDenied")));
    f.queue.send(&json!({"Records": [f.record("a.txt")]}).to_string());
    service.health_becomes(503);
    let closed = gate.write().unwrap();
    f.user.relay.answer({
        let gate = gate.clone();
        move |asked| {
            drop(asked.target.ends_with("a.txt").then(|| gate.read()));
            None
        }
    });
    until("a new connection", || (f.stream()["state"] == "live" && f.queue.counts() == [0, 1]).then_some(()));
    assert_eq!(service.ask("GET /healthz", "").0, 503);
    drop(closed);
    service.health_becomes(200);
}

#[cfg(unix)]
#[test]
fn health_recovers_when_a_queue_that_refuses_is_given_up() {
    let f = Follower::of("", 3, &["--name", "b"]);
    f.sqs.answer(|_| Some(refusal(403, "AccessDenied")));
    let service = crate::service::Service::by(f.command(), &[]);
    for _try in 0..2 {
        let before = f.stream()["retry_at"].take();
        until("another try", || Some(f.stream()["retry_at"].take()).filter(|at| !at.is_null() && *at != before));
    }
    service.health_becomes(503);
    f.user.run(&["edit", "b", "--watch=false", "--queue", "", "--every", "1d"]).succeeded();
    service.health_becomes(200);
}
