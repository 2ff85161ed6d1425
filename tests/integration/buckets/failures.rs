//! What is permanent, what is tried again, and what costs one document rather than the run.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use headwater_services::{Reply, Server};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::{User, assert_error};
use crate::support::{Ran, assert_has, text, until};

/// MinIO itself enforces the policy.
fn allowed(actions: &[&str], denied: Option<&str>) -> User {
    let mut user = User::owner(Server::Minio).holding(&["a.txt", "b.txt", "c.txt"]);
    user.bucket.tag("a.txt", &[("team", "ops")]);
    let statement = |effect, actions: Value, path: &str| json!({"Effect": effect, "Action": actions, "Resource": format!("arn:aws:s3:::{path}")});
    let mut statements = vec![statement("Allow", json!(actions), "*")];
    statements
        .extend(denied.map(|key| statement("Deny", json!("s3:GetObject"), &format!("{}/{key}", user.bucket.name))));
    let [id, secret, token] = Server::Minio.limited_keys(&statements.into());
    user.set(&[("AWS_ACCESS_KEY_ID", &id), ("AWS_SECRET_ACCESS_KEY", &secret), ("AWS_SESSION_TOKEN", &token)]);
    user
}

#[test]
fn a_missing_bucket_is_one_error_with_no_retry_and_no_deletion() {
    for server in Server::ALL {
        let user = User::owner(server).holding(&["a.txt"]);
        user.ingest(&["--on-delete", "retract"]);
        user.bucket.delete("a.txt");
        user.bucket.remove();
        user.relay.take();
        assert_error(&user.run(&["sync"]).exited(1).one(), "no_such_bucket", &user.bucket.name);
        assert_eq!((user.relay.take().len(), user.scratch.state_of("a.txt")), (1, "current".into()), "{server:?}");
        assert!(user.run(&["doctor"]).rows.iter().any(|check| check["ok"] == false));
    }
}

#[test]
fn a_bucket_that_goes_during_a_run_is_told_from_an_object_that_does() {
    let user = User::owner(Server::Minio).holding(&["a.txt"]);
    user.relay.answer(|asked| asked.is_download().then(|| Reply::error(404, "NoSuchKey")));
    assert_has!(user.ingest(&[]), error: null, failed: 0, imported: 0);
    user.relay.answer(|asked| asked.is_download().then(|| Reply::error(404, "NoSuchBucket")));
    assert_error(&user.sync(), "no_such_bucket", "NoSuchBucket");
}

#[test]
fn no_right_to_list_is_one_error() {
    assert_error(&allowed(&["s3:GetObject"], None).ingest(&[]), "access_denied", "s3:ListBucket");
}

#[test]
fn one_object_can_be_read_with_no_right_to_list() {
    let user = allowed(&["s3:GetObject"], None);
    assert_has!(user.run(&["ingest", &user.source("b.txt")]).one(), error: null, imported: 1);
    user.downloads();
    assert_has!(user.sync(), unchanged: 1);
    assert_eq!(user.downloads(), 0);
}

#[test]
fn no_right_to_read_any_object_is_one_error() {
    let report = allowed(&["s3:ListBucket"], None).ingest(&[]);
    assert_error(&report, "access_denied", "s3:GetObject");
    assert_has!(report, failed: 0);
}

#[test]
fn a_denied_object_costs_one_document() {
    let user = allowed(&["s3:ListBucket", "s3:GetObject"], Some("b.txt"));
    assert_has!(user.ingest(&[]), error: null, imported: 2, failed: 1);
    assert_has!(user.run(&["problems"]).one(), code: "unreadable", source: (user.source("b.txt")));
    assert_has!(user.sync(), error: null, unchanged: 2, failed: 1);
}

#[test]
fn no_right_to_tags_or_versions_is_no_failure() {
    for (server, code) in [(Server::Minio, "AccessDenied"), (Server::Azurite, "AuthorizationPermissionMismatch")] {
        let user = User::owner(server).holding(&["a.txt"]);
        user.bucket.tag("a.txt", &[("team", "ops")]);
        user.relay.answer(move |asked| {
            ["versions", "tagging", "tags"]
                .iter()
                .any(|word| asked.target.contains(word))
                .then(|| Reply::error(403, code))
        });
        assert_has!(user.ingest(&[]), error: null, imported: 1);
        assert_eq!(user.show("a.txt")["metadata"]["tags"], json!([]));
    }
}

#[test]
fn an_archived_object_says_so_and_is_read_once_it_is_back() {
    let user = User::owner(Server::Moto).holding(&["a.txt"]);
    user.bucket.put_with("cold.txt", "Gasket.", &[("content-type", "text/plain"), ("x-amz-storage-class", "GLACIER")]);
    assert_has!(user.ingest(&[]), error: null, imported: 1, failed: 1);
    assert!(text(&user.run(&["problems"]).one()["remedy"]).starts_with("Restore"));
    let (path, body) =
        (format!("{}/cold.txt?restore=", user.bucket.name), "<RestoreRequest><Days>1</Days></RestoreRequest>");
    Server::Moto.request("POST".parse().unwrap(), &path, &[("content-type", "application/xml")], body.as_bytes());
    assert_has!(user.sync(), imported: 1, failed: 0);
}

#[test]
fn a_bucket_in_another_region_is_followed() {
    let user = User::owner(Server::Moto).holding(&["a.txt", "b.txt"]);
    user.relay.answer(|asked| {
        let moved = || Reply::new(301, &[("x-amz-bucket-region", "eu-north-1")], "");
        (!asked.header("authorization").contains("/eu-north-1/s3/")).then(moved)
    });
    assert_has!(user.ingest(&["--region", "us-west-2"]), imported: 2);
    assert_eq!(user.relay.take().iter().filter(|asked| asked.header("authorization").contains("us-west-2")).count(), 1);
}

#[test]
fn an_expired_token_or_a_wrong_clock_is_named_and_not_retried() {
    for (status, code, words) in [(400, "ExpiredToken", "AWS_SESSION_TOKEN"), (403, "RequestTimeTooSkewed", "clock")] {
        let user = User::owner(Server::Minio).holding(&["a.txt"]);
        user.relay.answer(move |asked| asked.is_download().then(|| Reply::error(status, code)));
        assert_error(&user.ingest(&[]), "credentials", words);
        assert_eq!(user.downloads(), 1);
    }
}

#[test]
fn a_busy_server_and_a_broken_answer_are_tried_again() {
    let user = User::owner(Server::Minio).holding(&["a.txt"]);
    let count = AtomicUsize::new(0);
    user.relay.answer(move |_| match count.fetch_add(1, SeqCst) {
        0 => Some(Reply::error(503, "SlowDown")),
        1 => Some(Reply::new(200, &[], "<ListVersionsResult><Version>")),
        3 => Some(Reply::new(429, &[("retry-after", "1")], "")),
        4 => Some(Reply("HTTP/1.1 200 OK\r\ncontent-length: 18\r\n\r\nText".into())),
        _ => None,
    });
    assert_has!(user.ingest(&[]), error: null, imported: 1);
    assert_has!(user.show("a.txt"), text: (format!("Text of {}", hex::encode("a.txt"))));
}

#[test]
fn a_stop_ends_the_wait_for_a_busy_server() {
    let user = User::owner(Server::Minio).holding(&["a.txt"]);
    user.ingest(&[]);
    user.relay.take();
    user.relay.answer(|_| Some(Reply::new(503, &[("retry-after", "100")], "")));
    let sync = user.command(&["sync"]).spawn().unwrap();
    until("the listing is asked for", || user.relay.take().pop());
    kill_process(Pid::from_child(&sync), Signal::INT).unwrap();
    let report = Ran::from(sync.wait_with_output().unwrap()).one();
    assert_has!(report, interrupted: true, error: null, deleted_detected: 0);
    assert!(user.relay.take().is_empty());
}

#[test]
fn an_object_that_keeps_failing_costs_one_document_until_the_next_run() {
    let user = User::owner(Server::Minio).holding(&["a.txt", "b.txt"]);
    user.relay.answer(|asked| asked.target.ends_with("b.txt").then(|| Reply::error(500, "InternalError")));
    assert_has!(user.ingest(&[]), error: null, imported: 1, failed: 1);
    user.relay.answer(|_| None);
    assert_has!(user.sync(), imported: 1, unchanged: 1);
}

#[test]
fn an_outage_during_the_fetches_is_one_error() {
    let (user, listed) = (User::owner(Server::Minio).holding(&["a.txt", "b.txt"]), AtomicBool::new(false));
    user.relay.answer(move |_| listed.swap(true, SeqCst).then(|| Reply(String::new())));
    let report = user.ingest(&[]);
    assert_error(&report, "unreachable", "broke off");
    assert_has!(report, failed: 0);
}

#[test]
fn a_listing_that_does_not_reach_its_end_detects_no_deletion() {
    let user = User::owner(Server::Minio).holding(&["a.txt"]);
    user.ingest(&[]);
    let endless =
        "<ListVersionsResult><IsTruncated>true</IsTruncated><NextKeyMarker>a</NextKeyMarker></ListVersionsResult>";
    for page in [endless, "<html><body>Sign in to the guest network</body></html>"] {
        user.relay.answer(move |_| Some(Reply::new(200, &[], page)));
        assert_error(&user.sync(), "unreachable", "not a listing");
        assert_eq!(user.scratch.state_of("a.txt"), "current");
    }
}

#[test]
fn a_requester_pays_bucket_asks_for_a_project() {
    let user = User::owner(Server::Gcs).holding(&["a.txt"]);
    let refusal = json!({"error": {"message": "Bucket is a requester pays bucket but no user project provided."}});
    user.relay.answer(move |asked| {
        (!asked.target.contains("userProject=acme")).then(|| Reply::new(400, &[], &refusal.to_string()))
    });
    assert_error(&user.ingest(&["--name", "paid"]), "access_denied", "--project");
    user.run(&["edit", "paid", "--project", "acme"]).succeeded();
    assert_has!(user.sync(), imported: 1);
}
