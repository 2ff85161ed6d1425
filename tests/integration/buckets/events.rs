//! A bucket that is followed by its queue, on moto.

mod failures;
mod kills;

use std::{process::Command, thread, time::Duration};

use headwater_services::{Asked, Relay, Server, TestQueue};
use serde_json::{Value, json};

use super::User;
use crate::{
    support::{assert_has, binary, text, until},
    watching::Watching,
};

/// The queue has a relay of its own.
struct Follower {
    user: User,
    queue: TestQueue,
    sqs: Relay,
}

impl Follower {
    /// No event goes to the queue yet.
    fn of(path: &str, visibility: u32, options: &[&str]) -> Self {
        let user = User::owner(Server::Moto);
        // Moto loses one of two deletions that it handles at once.
        let moto = Relay::one_at_a_time(Server::Moto.port(), |asked| is_action(asked, "DeleteMessageBatch"));
        let (queue, sqs) = (user.bucket.queue(visibility), Relay::start(Some(moto.port)));
        user.run(&[&["add", &user.source(path), "--queue", &queue.url(&sqs.url())], options].concat()).succeeded();
        Self { user, queue, sqs }
    }

    fn notified(visibility: u32) -> Self {
        let follower = Self::of("", visibility, &[]);
        follower.user.bucket.notify(&follower.queue);
        follower
    }

    fn command(&self) -> Command {
        let mut command = self.user.scratch.command(&binary());
        command.env_clear().envs(&self.user.env);
        command
    }

    fn start(&self) -> Watching {
        Watching::by(self.command())
    }

    /// Past its first listing, so that for an hour only events bring changes.
    fn watch(&self) -> Watching {
        let watching = self.start();
        while watching.next()["trigger"] != "schedule" {}
        watching
    }

    fn drain(&self) {
        until("an empty queue", || {
            // Asking without a pause would take most of moto's time.
            thread::sleep(Duration::from_millis(100));
            (self.queue.counts() == [0, 0]).then_some(())
        });
    }

    fn finds(&self, word: &str, names: &[&str]) {
        until(word, || (self.user.scratch.found(word) == names).then_some(()));
    }

    fn stream(&self) -> Value {
        self.user.run(&["connectors"]).one()["stream"].take()
    }

    fn record(&self, key: &str) -> Value {
        let subject = json!({"bucket": {"name": self.user.bucket.name}, "object": {"key": key}});
        json!({"eventName": "ObjectRemoved:Delete", "s3": subject})
    }
}

fn is_action(asked: &Asked, action: &str) -> bool {
    asked.header("x-amz-target").ends_with(action)
}

#[test]
fn events_and_listings_give_the_same_sources_directly_and_through_sns() {
    let keys = ["a b.txt", "a%20b.txt", "a+b.txt", "é/100% #?.txt"];
    for through_sns in [false, true] {
        let f = Follower::of("", 3, &[]);
        if through_sns {
            f.user.bucket.notify_through_sns(&f.queue);
        } else {
            f.user.bucket.notify(&f.queue);
        }
        let watching = f.watch();
        keys.iter().chain(&["gone.txt"]).for_each(|key| f.user.bucket.put(key, format!("Gasket {key}.")));
        f.drain();
        assert_eq!(f.user.scratch.found("gasket").len(), 5);
        f.user.bucket.put("a b.txt", "Gasket and impeller.");
        f.user.bucket.delete("gone.txt");
        f.user.bucket.tag("a+b.txt", &[("team", "ops")]);
        f.drain();
        f.finds("gasket", &keys);
        f.finds("impeller", &["a b.txt"]);
        assert_eq!(f.user.show("a+b.txt")["metadata"]["tags"] == json!(["team=ops"]), through_sns);

        drop(watching);
        f.user.downloads();
        assert_has!(f.user.sync(), unchanged: 4, imported: 0, deleted_detected: 0, error: null);
        assert_eq!(f.user.downloads(), 0);
    }
}

#[test]
fn an_event_only_prompts_a_look_so_a_late_or_repeated_one_changes_nothing() {
    let f = Follower::of("", 3, &[]);
    f.user.bucket.put("a b.txt", "Gasket.");
    let _watching = f.watch();
    f.user.downloads();
    (0..2).for_each(|_| f.queue.send(&json!({"Records": [f.record("a+b.txt"), f.record("never.txt")]}).to_string()));
    f.drain();
    assert_eq!((f.user.downloads(), f.user.listed()), (0, vec!["a b.txt".to_owned()]));
    f.finds("gasket", &["a b.txt"]);

    for (key, spelled) in [("c+d.txt", "c+d.txt"), ("e f.txt", "e+f.txt")] {
        f.user.bucket.put(key, "Impeller.");
        f.queue.send(&json!({"detail-type": "Object Created", "detail": f.record(spelled)["s3"]}).to_string());
    }
    f.finds("impeller", &["c+d.txt", "e f.txt"]);
}

#[test]
fn what_a_listing_leaves_out_is_passed_over_and_deleted() {
    let f = Follower::of("docs", 3, &["--exclude", "*.log"]);
    let watching = f.watch();
    f.user.bucket.put("docs/unannounced.txt", "Gasket.");
    let mut foreign = f.record("docs/unannounced.txt");
    foreign["s3"]["bucket"]["name"] = "another".into();
    f.queue.send(&json!({"Records": [foreign]}).to_string());
    f.user.bucket.notify(&f.queue);
    f.queue.send(r#"{"Service": "Amazon S3", "Event": "s3:TestEvent"}"#);
    f.user.bucket.put("docs/folder/", "");
    for key in
        ["docs-old/a.txt", "docs/a.log", "docs/x/archive.headwater.json", "docs/x/current/a.txt", "docs/current/a.txt"]
    {
        f.user.bucket.put(key, "Gasket.");
    }
    f.drain();
    assert_eq!(f.user.listed(), ["docs/current/a.txt"]);
    loop {
        let report = watching.next();
        assert_has!(report, warnings: [], error: null);
        if report["imported"] == 1 {
            break;
        }
    }
}

#[test]
fn one_sync_takes_what_waits_and_reports_what_it_cannot_understand() {
    let f = Follower::notified(60);
    f.queue.send("password=hunter2");
    f.queue.send(&json!({"Records": [{"s3": "hunter2"}]}).to_string());
    (0..40).for_each(|n| f.user.bucket.put(&format!("{n}.txt"), format!("Gasket item{n}.")));
    let waiting = f.queue.counts();
    f.user.run(&["sync", "--dry-run"]).succeeded();
    f.user.run(&["doctor"]).succeeded();
    assert_eq!(f.queue.counts(), waiting);

    let report = f.user.sync();
    assert_has!(report, imported: 40, unchanged: 0, error: null);
    let codes: Vec<&str> =
        report["warnings"].as_array().unwrap().iter().map(|warning| text(&warning["code"])).collect();
    assert_eq!((codes, f.queue.counts()), (vec!["dropped"; 2], [0, 0]));
    assert!(!report.to_string().contains("hunter2") && !f.user.scratch.library_holds(b"hunter2"));
}

#[test]
fn a_periodic_listing_catches_what_no_event_announced() {
    let f = Follower::of("", 3, &["--every", "1s"]);
    let _watching = f.watch();
    f.user.bucket.put("a.txt", "Gasket.");
    f.finds("gasket", &["a.txt"]);
    assert_eq!(f.stream()["state"], "live");
}

#[test]
fn a_queue_that_cannot_work_is_refused_when_it_is_added() {
    let user = User::owner(Server::Moto);
    let queue = format!("{}/1/events", user.outside.url());
    for (location, queue) in [
        ("gs://docs", queue.clone()),
        ("az://docs", queue.clone()),
        ("s3://docs", queue.replace("//", "//me:hunter2@")),
        ("s3://docs", format!("{queue}?X-Amz-Signature=hunter2")),
        ("s3://docs", user.outside.url()),
        ("s3://docs", "arn:aws:sqs:us-east-1:1:events".to_owned()),
    ] {
        let error = user.run(&["add", location, "--queue", &queue]).refused(2, "invalid_argument");
        assert!(text(&error["message"]).contains("queue") && !error.to_string().contains("hunter2"), "{error}");
    }
    assert_eq!(user.scratch.count("connectors"), 0);
}

#[test]
fn left_out_is_out_of_a_followed_bucket() {
    let follower = Follower::notified(30);
    let bucket = &follower.user.bucket;
    let _watching = follower.watch();
    let current = || follower.user.run(&["list", "--state", "current"]).column("name");
    bucket.put("hr/old.txt", "Bonus.");
    until("it is read", || (current() == ["hr/old.txt"]).then_some(()));
    bucket.put(".headwaterignore", "hr/\n");
    until("it is withdrawn", || current().is_empty().then_some(()));
    ["hr/new.txt", ".hidden.txt", "last.txt"].iter().for_each(|key| bucket.put(key, "Text."));
    assert_eq!(
        until("the last is read", || Some(current()).filter(|names| names.contains(&"last.txt".into()))),
        ["last.txt"]
    );
}
