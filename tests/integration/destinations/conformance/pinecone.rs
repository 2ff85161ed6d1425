//! Pinecone, on a stand-in. `HEADWATER_TEST_PINECONE` names the host of a real cosine index of 64 dimensions.

use std::{thread, time::Duration};

use headwater_services::{Reply, SECRET, call, pinecone};
use serde_json::json;

use super::*;
use crate::{
    destinations::{front::Front, unflattened},
    support::Scratch,
};

const PLANTED: &str = "planted";
const LOGIN: &[(&str, &str)] = &[("api-key", SECRET), ("x-pinecone-api-version", "2026-04")];
/// Longer than a command takes to start.
const LONG_LAG: Duration = Duration::from_millis(1200);

// The group `vectors` needs a store that can change the length of its vectors, and only its owner can remake an index.
suite!(suite, Pinecone: any, outside, searched, index, shared_vectors);
soak!(many_kills, Pinecone: 800 kills);

struct Pinecone(Front);

impl Pinecone {
    fn lagging(lag: Duration) -> Self {
        Self(Front::new("PINECONE", || pinecone::stand_in(lag).port, "namespaces/", LOGIN))
    }

    fn post(&self, path: &str, mut body: Value) -> Value {
        body["namespace"] = json!(self.0.name);
        self.0.call_server("POST", path, body).1
    }

    fn all(&self) -> Vec<Value> {
        let vector = vec![1.0; embeddings::DIMENSIONS];
        let query = json!({"vector": vector, "topK": 1000, "includeMetadata": true, "includeValues": true});
        self.post("/query", query)["matches"].as_array().cloned().unwrap_or_default()
    }

    fn wait_until(shows: impl Fn() -> bool) {
        let has_shown = (0..600).any(|_| {
            thread::sleep(Duration::from_millis(50));
            shows()
        });
        assert!(has_shown);
    }

    fn answer(&self, path: &'static str, status: u16, body: Value) {
        self.0.relay.answer(move |asked| asked.target.contains(path).then(|| Reply::json(status, &body)));
    }

    /// Upserts arrive and their answers do not, as when the command is killed.
    fn lose_answers(&self) {
        let url = format!("{}/vectors/upsert", self.0.server);
        self.0.relay.answer(move |asked| {
            asked.target.ends_with("/upsert").then(|| {
                call("POST", &url, LOGIN, &asked.json());
                Reply(String::new())
            })
        });
    }
}

impl Probe for Pinecone {
    const VECTORS: bool = true;

    fn start() -> Self {
        Self::lagging(Duration::from_millis(60))
    }

    fn address(&self) -> Vec<String> {
        self.0.address("pinecone+http://")
    }

    fn records(&self, _: &Scratch) -> Vec<Value> {
        let ours = self.all().into_iter().filter(|one| one["id"] != PLANTED);
        let record = |one: Value| unflattened(one["metadata"].clone(), &one["metadata"]["text"], &one["values"]);
        ours.map(record).collect()
    }

    fn stamp(&self, _: &Scratch) -> String {
        self.0.stamp(|asked| asked.target.ends_with("/upsert") || asked.target.ends_with("/delete"))
    }

    fn wipe(&self, _: &Scratch) {
        self.0.call("DELETE", "", Value::Null);
        Self::wait_until(|| self.all().is_empty());
    }
}

impl Outside for Pinecone {
    fn exists(&self) -> bool {
        self.0.call("GET", "", Value::Null).0 == 200
    }

    fn set_down(&self, down: bool) {
        self.0.set_down(down);
    }

    fn lose_writes(&self, on: bool) {
        let feigned = || Reply::new(200, &[("x-pinecone-request-lsn", "1")], r#"{"upsertedCount": 1}"#);
        self.0.relay.answer(move |asked| (on && asked.target.ends_with("/upsert")).then(feigned));
    }

    fn plant(&self) {
        let record = json!({"id": PLANTED, "values": vec![1.0; embeddings::DIMENSIONS], "metadata": {"text": PLANTED}});
        self.post("/vectors/upsert", json!({"vectors": [record]}));
        Self::wait_until(|| self.has_planted());
    }

    fn has_planted(&self) -> bool {
        self.all().iter().any(|one| one["id"] == PLANTED)
    }
}

#[test]
fn a_new_model_replaces_every_vector_unless_the_index_has_another_size() {
    let store = Pinecone::start();
    store.plant();
    let at = Setting::synced(&store, &FILES[1..]);
    at.set_model("second", embeddings::DIMENSIONS);
    at.sync().succeeded();
    let records = at.records();
    assert!(records.len() == 3 && records.iter().all(|record| is_from(record, "second", embeddings::DIMENSIONS)));

    at.set_model("third", 96);
    let error = at.run(&["destination", "test", OUT]).refused(1, "wrong_dimension");
    assert!(text(&error["remedy"]).contains("index of 96 dimensions"), "{error}");
    at.sync().exited(3);
    assert!(at.records() == records && store.has_planted());
}

#[test]
fn lag_shows_as_no_loss_and_has_nothing_written_twice() {
    let store = Pinecone::lagging(LONG_LAG);
    let at = Setting::synced(&store, &FILES);
    assert_eq!(at.holding("bypass"), ["valve.txt"]);
    at.run(&["doctor"]).succeeded();
    at.sync().succeeded();
    assert_eq!(store.stamp(&at.scratch), "1");
}

#[test]
fn a_write_that_has_yet_to_show_leaves_no_orphan_when_its_document_changes_back() {
    let note = |word: &str| format!("---\ndate: 2024-03-01\n---\n{word}.");
    let store = Pinecone::lagging(LONG_LAG);
    let at = Setting::synced(&store, &[("a.md", &note("Walrus"))]);
    store.lose_answers();
    at.scratch.write("a.md", note("Heron"));
    at.sync().exited(3);
    store.set_down(false);
    at.scratch.write("a.md", note("Walrus"));
    at.sync().succeeded();
    thread::sleep(LONG_LAG);
    assert_eq!([at.holding(""), at.holding("Walrus")], [["a.md"], ["a.md"]]);
}

#[test]
fn a_write_that_has_yet_to_show_leaves_no_orphan_when_its_document_is_forgotten() {
    let store = Pinecone::lagging(LONG_LAG);
    let at = Setting::new(&store, &FILES[1..2]);
    store.lose_answers();
    at.ingest(&[]).exited(3);
    store.set_down(false);
    at.run(&["forget", &at.source("valve.txt")]).succeeded();
    thread::sleep(LONG_LAG);
    assert_eq!(at.holding(""), NONE);
}

#[test]
fn a_listing_reads_ids_and_only_one_record() {
    let store = Pinecone::start();
    let at = Setting::new(&store, &[("many.md", &"# Fee\n\nFee, fee.\n\n".repeat(250))]);
    at.run(&["collections", "--rename", "default", "größe #1 + 5%"]).succeeded();
    at.ingest(&["--collection", "größe #1 + 5%"]).succeeded();
    store.0.relay.take();
    at.sync().succeeded();
    let asked = store.0.relay.take();
    let paths: Vec<&str> = asked.iter().map(|one| one.target.split('?').next().unwrap()).collect();
    assert_eq!(paths, ["/describe_index_stats", "/vectors/list", "/vectors/fetch", "/vectors/list", "/vectors/list"]);
}

#[test]
fn a_server_that_cannot_fetch_by_metadata_is_listed_instead() {
    let store = Pinecone::start();
    store.answer("fetch_by_metadata", 404, Value::Null);
    an_edit_or_a_move_leaves_no_orphan(&store);
}

#[test]
fn long_passages_are_sent_in_small_batches_and_one_that_is_too_large_holds_up_no_other() {
    let store = Pinecone::start();
    // Long words are quick to embed.
    let section = format!("# Part\n\n{}\n\n", format!("{} ", "x".repeat(999)).repeat(7));
    // Each folder above a document is part of its metadata.
    let heavy = "dirs/".repeat(140) + "heavy.md";
    let at = Setting::new(&store, &[("long.md", &section.repeat(300)), (&heavy, &section)]);
    at.run(&["collections", "--chunk-size", "8000"]).succeeded();
    at.ingest(&[]).exited(3);
    let status = at.status();
    assert!(
        status["error"]["code"] == "rejected" && text(&status["error"]["message"]).contains("heavy.md"),
        "{status}"
    );
    assert_has!(status, pending: 1);
    assert_eq!(store.stamp(&at.scratch), "2");
}

#[test]
fn a_search_whose_answer_is_too_large_asks_for_less() {
    let store = Pinecone::start();
    let at = Setting::synced(&store, &FILES);
    let refusal = json!({"code": 3, "message": "The result is too large", "details": []});
    store.0.relay.answer(move |asked| (asked.json()["topK"].as_u64() > Some(100)).then(|| Reply::json(400, &refusal)));
    assert_eq!(file_name(&at.search(&["close bypass", "--limit", "200"]).succeeded().rows[0]), "valve.txt");
}

#[test]
fn each_usual_failure_has_its_remedy() {
    let store = Pinecone::start();
    let at = Setting::new(&store, &FILES);
    let test = || at.run(&["destination", "test", OUT]);
    let schema = json!({"name": "any", "schema": {"fields": {"genre": {"filterable": true}}}});
    for (path, status, body, code) in [
        ("/", 401, json!({"message": format!("Bad key {SECRET}")}), "credentials"),
        ("/", 404, Value::Null, "not_found"),
        ("/", 200, json!("A web page"), "bad_answer"),
        ("stats", 200, json!({"metric": "dotproduct", "vectorType": "sparse"}), "not_set_up"),
        ("stats", 200, json!({"dimension": 64, "metric": "euclidean", "vectorType": "dense"}), "not_set_up"),
        ("/namespaces/", 200, schema, "not_set_up"),
    ] {
        store.answer(path, status, body);
        assert!(!test().refused(1, code).to_string().contains(SECRET));
    }
    store.set_down(true);
    test().refused(1, "unreachable");
    store.set_down(false);
    at.run(&["model", "unset", "embeddings"]).succeeded();
    test().refused(1, "no_model");
    at.run(&["destination", "add", "pinecone+http://127.0.0.1:1", "--name", "bare"]).refused(2, "invalid_argument");
}

#[test]
fn a_spent_quota_is_told_from_a_pace_that_is_too_fast() {
    let store = Pinecone::start();
    let at = Setting::new(&store, &FILES);
    let message = "Request failed. You've reached your write unit limit for the current month.";
    store.answer("/upsert", 429, json!({"code": 8, "message": message, "details": []}));
    at.ingest(&[]).exited(3);
    assert_has!(at.status()["error"], code: "no_quota");
}

#[test]
fn a_passage_that_is_too_long_is_named_beforehand() {
    let store = Pinecone::start();
    let at = Setting::synced(&store, &[("long.txt", &format!("{} ", "x".repeat(999)).repeat(40))]);
    at.run(&["destination", "test", OUT]).succeeded();
    // No chunk size that can be set is over Pinecone's limit.
    let widen = "UPDATE chunks SET end_byte = 39000 WHERE start_byte = 0; UPDATE vectors SET end_byte = 39000
        WHERE id IN (SELECT vector_id FROM chunk_vectors JOIN chunks ON id = chunk_id WHERE start_byte = 0);
        DELETE FROM chunks WHERE start_byte > 0";
    at.scratch.database().execute_batch(widen).unwrap();
    let error = at.run(&["destination", "test", OUT]).refused(1, "rejected");
    assert!(text(&error["message"]).contains("long.txt"), "{error}");
}
