//! Weaviate, on a stand-in.

use headwater_services::{Reply, SECRET, weaviate};
use serde_json::json;

use super::*;
use crate::{
    destinations::{front::Front, unflattened},
    support::Scratch,
};

const PLANTED: &str = "00000000-0000-4000-8000-000000000001";
/// The key is [`SECRET`].
const LOGIN: &[(&str, &str)] = &[("authorization", "Bearer testsecret123")];

suite!(suite, Weaviate<true>: any, outside, searched, index, vectors, shared_vectors, text);
soak!(many_kills, Weaviate<true>: 950 kills);
suite!(text_alone, Weaviate<false>: searched, text);

struct Weaviate<const VECTORS: bool>(Front);

impl<const VECTORS: bool> Weaviate<VECTORS> {
    fn class(&self) -> String {
        self.0.name.replacen('h', "H", 1)
    }

    fn objects(&self) -> Vec<Value> {
        let path = format!("/v1/objects?class={}&limit=1000&include=vector", self.class());
        self.0.call_server("GET", &path, Value::Null).1["objects"].as_array().cloned().unwrap_or_default()
    }

    fn put(&self, objects: Vec<Value>) {
        self.0.call_server("POST", "/v1/batch/objects", json!({"objects": objects}));
    }

    fn answer(&self, call: &'static str, status: u16, body: Value) {
        self.0.relay.answer(move |asked| {
            format!("{} {}", asked.method, asked.target).starts_with(call).then(|| Reply::json(status, &body))
        });
    }

    fn set_shard(&self, status: &str) {
        let shards = self.0.call("GET", "/shards", Value::Null).1;
        self.0.call("PUT", &format!("/shards/{}", text(&shards[0]["name"])), json!({"status": status}));
    }
}

impl<const VECTORS: bool> Probe for Weaviate<VECTORS> {
    const VECTORS: bool = VECTORS;

    fn start() -> Self {
        Self(Front::new("WEAVIATE", || weaviate::stand_in().port, "v1/schema/", LOGIN))
    }

    fn address(&self) -> Vec<String> {
        self.0.address("weaviate+http://")
    }

    fn records(&self, _: &Scratch) -> Vec<Value> {
        let record = |one: Value| unflattened(one["properties"].clone(), &one["properties"]["text"], &one["vector"]);
        self.objects().into_iter().filter(|one| one["id"] != PLANTED).map(record).collect()
    }

    fn stamp(&self, _: &Scratch) -> String {
        self.0.stamp(|asked| asked.method != "GET" && !asked.target.starts_with("/v1/aggregate/"))
    }

    fn wipe(&self, _: &Scratch) {
        self.0.call("DELETE", "", Value::Null);
    }
}

impl<const VECTORS: bool> Outside for Weaviate<VECTORS> {
    fn exists(&self) -> bool {
        self.0.call("GET", "", Value::Null).0 == 200
    }

    fn set_down(&self, down: bool) {
        self.0.set_down(down);
    }

    fn lose_writes(&self, on: bool) {
        if on {
            self.answer("POST /v1/batch", 200, json!([{"result": {"status": "SUCCESS"}}]))
        } else {
            self.set_down(false)
        }
    }

    fn plant(&self) {
        self.put(vec![json!({"class": self.class(), "id": PLANTED, "properties": {"text": "planted"}})]);
    }

    fn has_planted(&self) -> bool {
        self.objects().iter().any(|one| one["id"] == PLANTED)
    }
}

fn errors(reason: &str) -> Value {
    json!({"error": [{"message": reason}]})
}

#[test]
fn a_collection_that_another_program_made_is_left_alone() {
    let store = Weaviate::<true>::start();
    let definition = json!({"class": store.class(), "properties": [{"name": "text", "dataType": ["text"]}]});
    store.0.call_server("POST", "/v1/schema", definition);
    store.plant();
    let at = Setting::new(&store, &FILES);
    at.run(&["destination", "test", OUT]).refused(1, "already_exists");
    at.ingest(&[]).exited(3);
    assert!(store.has_planted() && at.records().is_empty());
}

#[test]
fn text_gains_vectors_and_a_new_size_spares_what_another_program_wrote() {
    let store = Weaviate::<false>::start();
    let at = Setting::synced(&store, &FILES[1..]);
    at.set_model("first", embeddings::DIMENSIONS);
    at.sync().succeeded();
    let records = at.records();
    assert!(records.len() == 3 && records.iter().all(|record| is_from(record, "first", embeddings::DIMENSIONS)));
    store.plant();
    at.set_model("second", 96);
    at.run(&["destination", "test", OUT]).refused(1, "wrong_dimension");
    at.sync().exited(3);
    assert!(store.has_planted() && at.records() == records);
}

#[test]
fn the_words_of_a_phrase_must_stand_together() {
    let store = Weaviate::<false>::start();
    let at = Setting::synced(&store, &[("a.txt", "Fit part AB-12 now."), ("b.txt", "Fit 12 of part AB.")]);
    assert_eq!(records::initials(&at.search(&["AB-12", "--all"]).succeeded().rows), "a");
}

#[test]
fn more_objects_than_one_call_takes_are_listed_and_deleted() {
    let store = Weaviate::<false>::start();
    let at = Setting::synced(&store, &FILES[1..2]);
    let real = at.records().remove(0);
    let stray = |n: usize| {
        let document = format!("{:x}0000000-0000-4000-8000-000000000000", n % 16);
        let listing = json!([real["library_uuid"], "default", document, real["connector_uuid"], "0", null]).to_string();
        let properties = json!({"library_uuid": real["library_uuid"], "collection": "default", "document_id": document, "listing": listing});
        json!({"class": store.class(), "id": format!("10000000-0000-4000-8000-{n:012}"), "properties": properties})
    };
    store.put((0..10_050).map(stray).collect());
    assert_eq!(store.objects().len(), 1000);
    at.run(&["destination", "remove", OUT, "--purge"]).succeeded();
    assert!(store.objects().is_empty());
}

#[test]
fn an_object_that_fails_within_a_batch_holds_up_no_other() {
    let store = Weaviate::<false>::start();
    let failed = json!([{"result": {"status": "FAILED", "errors": errors("invalid text property")}}]);
    store.0.relay.answer(move |asked| asked.body.contains("windings").then(|| Reply::json(200, &failed)));
    let at = Setting::new(&store, &FILES[1..]);
    at.ingest(&[]).exited(3);
    let error = at.status()["error"].take();
    assert!(error["code"] == "rejected" && text(&error["message"]).contains("motor.txt"), "{error}");
    assert_eq!(at.holding(""), ["gauge.txt", "valve.txt"]);
}

#[test]
fn a_read_only_node_is_found_beforehand_and_no_erasure_passes_for_done() {
    let store = Weaviate::<false>::start();
    let at = Setting::synced(&store, &FILES[1..]);
    store.set_shard("READONLY");
    assert!(text(&at.run(&["destination", "test", OUT]).refused(1, "no_quota")["remedy"]).contains("disk"));
    at.run(&["forget", &at.source("valve.txt")]).exited(3);
    assert_has!(at.status()["error"], code: "no_quota");
    store.set_shard("READY");
    at.sync().succeeded();
    assert_eq!(at.holding(""), ["gauge.txt", "motor.txt"]);
}

#[test]
fn each_usual_failure_has_its_remedy() {
    let store = Weaviate::<false>::start();
    let at = Setting::new(&store, &FILES);
    let switched_off = "rest search api is experimental and not enabled; set EXPERIMENTAL_REST_SEARCH_ENABLED=true";
    for (call, status, body, code) in [
        ("", 401, json!({"code": 401, "message": format!("Bad key {SECRET}")}), "credentials"),
        ("", 403, errors("rbac: authorization, forbidden action"), "access_denied"),
        ("", 404, Value::Null, "bad_answer"),
        (
            "POST /v1/aggregate",
            404,
            json!({"code": 404, "message": "path /v1/aggregate/A was not found"}),
            "not_set_up",
        ),
        ("POST /v1/aggregate", 422, errors(switched_off), "not_set_up"),
    ] {
        store.answer(call, status, body);
        assert!(!at.run(&["destination", "test", OUT]).refused(1, code).to_string().contains(SECRET));
    }
    store.set_down(true);
    at.run(&["destination", "test", OUT]).refused(1, "unreachable");
    at.run(&["destination", "add", "weaviate+http://127.0.0.1:1/a-b", "--name", "bad"]).refused(2, "invalid_argument");

    for (reason, code) in [
        ("store is read-only due to: resource pressure", "no_quota"),
        ("new node has a vector with length 5. Existing nodes have vectors with length 4", "wrong_dimension"),
        ("cannot achieve consistency level \"ALL\"", "unreachable"),
    ] {
        store.answer("POST /v1/batch", 200, json!([{"result": {"status": "FAILED", "errors": errors(reason)}}]));
        at.ingest(&[]).exited(3);
        assert_has!(at.status()["error"], code: code);
    }
}

#[test]
fn a_usage_limit_is_told_from_a_pace_that_is_too_fast() {
    let store = Weaviate::<false>::start();
    let at = Setting::new(&store, &FILES);
    let limit = json!({"errorCode": "USAGE_LIMIT_EXCEEDED", "limit": "collections", "value": 1, "message": "No more."});
    store.answer("POST /v1/schema", 429, limit);
    at.ingest(&[]).exited(3);
    assert_has!(at.status()["error"], code: "no_quota");
}
