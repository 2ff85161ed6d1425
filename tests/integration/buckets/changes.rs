//! What a later pass fetches.

use std::sync::{
    Arc, Barrier, Mutex,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use headwater_services::{Reply, Server};
use serde_json::json;

use super::User;
use crate::support::{assert_has, until};

fn numbered(count: usize) -> User {
    let user = User::owner(Server::Minio);
    (0..count).for_each(|n| user.bucket.put(&format!("{n}.txt"), format!("Gasket item{n}.")));
    user
}

#[test]
fn only_what_changed_is_fetched() {
    for server in Server::ALL {
        let user = User::owner(server).holding(&["a.txt", "b.txt", "c.txt"]);
        user.ingest(&["--on-delete", "retract"]);
        assert_eq!(user.downloads(), 3);
        assert_has!(user.sync(), unchanged: 3);
        assert_eq!(user.downloads(), 0, "{server:?}");
        user.bucket.put("a.txt", "Prime the impeller.");
        user.bucket.delete("b.txt");
        assert_has!(user.sync(), imported: 1, unchanged: 1, retracted: 1);
        assert_eq!((user.downloads(), user.scratch.found("impeller")), (1, vec!["a.txt".to_owned()]), "{server:?}");
    }
}

#[test]
fn new_metadata_on_the_same_bytes_is_fetched_and_not_converted() {
    for server in Server::ALL {
        let user = User::owner(server).holding(&["a.txt"]);
        user.ingest(&[]);
        if matches!(server, Server::Minio | Server::Moto) {
            // S3's listing does not show a change of tags alone.
            user.bucket.keep_versions();
            user.bucket.put("a.txt", format!("Text of {}", hex::encode("a.txt")));
        }
        user.bucket.tag("a.txt", &[("team", "ops")]);
        user.downloads();
        assert_has!(user.sync(), unchanged: 1, imported: 0);
        assert_eq!((user.downloads(), user.run(&["versions", &user.source("a.txt")]).rows.len()), (1, 1), "{server:?}");
        assert_eq!(user.show("a.txt")["metadata"]["tags"], json!(["team=ops"]), "{server:?}");
    }
}

#[test]
fn verify_picks_up_a_change_of_s3_tags_alone() {
    let user = User::owner(Server::Minio).holding(&["a.txt"]);
    user.ingest(&[]);
    user.bucket.tag("a.txt", &[("team", "ops")]);
    assert_has!(user.run(&["sync", "--verify"]).one(), unchanged: 1);
    assert_eq!(user.show("a.txt")["metadata"]["tags"], json!(["team=ops"]));
}

#[test]
fn only_the_latest_version_counts_and_a_delete_marker_is_a_deletion() {
    for server in [Server::Minio, Server::Moto] {
        let user = User::owner(server);
        user.bucket.keep_versions();
        for (key, text) in [("a.txt", "Old gasket."), ("a.txt", "New impeller."), ("b.txt", "Flange.")] {
            user.bucket.put(key, text);
        }
        assert_has!(user.ingest(&[]), imported: 2);
        assert_has!(user.show("a.txt"), text: "New impeller.");
        user.bucket.delete("b.txt");
        assert_has!(user.sync(), unchanged: 1, deleted_detected: 1);
    }
}

#[test]
fn a_server_that_lists_no_versions_is_not_taken_for_an_empty_bucket() {
    for answer in ["<ListVersionsResult></ListVersionsResult>", "<ListBucketResult></ListBucketResult>"] {
        let user = User::owner(Server::Minio).holding(&["a.txt"]);
        user.relay.answer(move |asked| asked.target.contains("versions").then(|| Reply::new(200, &[], answer)));
        assert_has!(user.ingest(&[]), imported: 1);
    }
}

#[test]
fn fetches_run_side_by_side() {
    let (user, all_here) = (numbered(16), Barrier::new(16));
    // No download is answered until all have been asked for.
    user.relay.answer(move |asked| {
        if asked.is_download() {
            all_here.wait();
        }
        None
    });
    assert_has!(user.ingest(&[]), imported: 16);
    assert_eq!(user.downloads(), 16);
}

#[test]
fn a_killed_run_resumes_without_fetching_what_it_had() {
    let user = numbered(12);
    user.run(&["add", &user.bucket.location()]).succeeded();
    let (gate, served) = (Arc::new(Mutex::new(())), AtomicUsize::new(0));
    let (closed, waiting) = (gate.lock().unwrap(), gate.clone());
    user.relay.answer(move |asked| {
        if asked.is_download() && served.fetch_add(1, SeqCst) >= 5 {
            drop(waiting.lock());
        }
        None
    });
    let mut sync = user.command(&["sync"]).spawn().unwrap();
    let mut asked = 0;
    until("five are stored and the rest asked for", || {
        asked += user.downloads();
        (asked == 12 && user.scratch.found("gasket").len() == 5).then_some(())
    });
    sync.kill().unwrap();
    sync.wait().unwrap();
    drop(closed);
    assert_has!(user.sync(), unchanged: 5, imported: 7);
    assert_eq!(user.downloads(), 7);
}
