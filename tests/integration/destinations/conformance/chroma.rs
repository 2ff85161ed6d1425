//! Chroma, on its real server.

use headwater_services::{Reply, SECRET, chroma};
use serde_json::json;

use super::*;
use crate::{
    destinations::{front::Front, langchain, unflattened},
    support::Scratch,
};

const PLANTED: &str = "planted";
const COLLECTIONS: &str = "api/v2/tenants/default_tenant/databases/default_database/collections";

suite!(suite, Chroma: any, outside, searched, index, vectors, shared_vectors);
soak!(many_kills, Chroma: 500 kills);

struct Chroma(Front);

impl Chroma {
    fn post(&self, call: &str, body: Value) -> Value {
        let id = self.0.call("GET", "", Value::Null).1["id"].take();
        self.0.call_server("POST", &format!("/{COLLECTIONS}/{}/{call}", id.as_str().unwrap_or("none")), body).1
    }

    fn create(&self) {
        self.0.call_server(
            "POST",
            &format!("/{COLLECTIONS}"),
            json!({"name": self.0.name, "metadata": {"owner": "app"}}),
        );
    }
}

impl Probe for Chroma {
    const VECTORS: bool = true;

    fn start() -> Self {
        Self(Front::new("CHROMA", chroma::port, &format!("{COLLECTIONS}/"), &[("x-chroma-token", SECRET)]))
    }

    fn address(&self) -> Vec<String> {
        self.0.address("chroma+http://")
    }

    fn records(&self, _: &Scratch) -> Vec<Value> {
        let all = self.post("get", json!({"include": ["documents", "metadatas", "embeddings"]}));
        let ours = all["ids"].as_array().into_iter().flatten().enumerate().filter(|(_, id)| *id != PLANTED);
        ours.map(|(n, _)| unflattened(all["metadatas"][n].clone(), &all["documents"][n], &all["embeddings"][n]))
            .collect()
    }

    fn stamp(&self, _: &Scratch) -> String {
        self.0.stamp(|asked| asked.method != "GET" && !asked.target.ends_with("/get"))
    }

    fn wipe(&self, _: &Scratch) {
        self.0.call("DELETE", "", Value::Null);
    }
}

impl Outside for Chroma {
    fn exists(&self) -> bool {
        self.0.call("GET", "", Value::Null).0 == 200
    }

    fn set_down(&self, down: bool) {
        self.0.set_down(down);
    }

    fn lose_writes(&self, on: bool) {
        self.0.feign(on, "/upsert", json!({}));
    }

    fn plant(&self) {
        self.post(
            "upsert",
            json!({"ids": [PLANTED], "documents": [PLANTED], "embeddings": [vec![1.0; embeddings::DIMENSIONS]]}),
        );
    }

    fn has_planted(&self) -> bool {
        self.post("get", json!({"ids": [PLANTED]}))["ids"] == json!([PLANTED])
    }
}

#[test]
fn an_empty_collection_is_taken_over_and_one_in_use_is_left_alone() {
    let (empty, used) = (Chroma::start(), Chroma::start());
    empty.create();
    let at = Setting::synced(&empty, &FILES);
    at.scratch.write("belt.txt", "Tension the pulley.");
    at.sync().succeeded();
    assert_eq!(file_name(&at.search(&["tension pulley"]).succeeded().rows[0]), "belt.txt");
    assert_has!(empty.0.call("GET", "", Value::Null).1["metadata"], owner: "app");

    used.create();
    used.plant();
    let at = Setting::new(&used, &FILES);
    at.run(&["destination", "test", OUT]).refused(1, "already_exists");
    at.ingest(&[]).exited(3);
    assert!(used.has_planted() && at.records().is_empty());
}

#[test]
fn each_usual_failure_has_its_remedy() {
    let store = Chroma::start();
    let at = Setting::new(&store, &FILES);
    let elsewhere = format!("{}?database=absent", store.address()[0]);
    at.run(&["destination", "add", &elsewhere, "--name", "absent", "--collection", "other"]).succeeded();
    at.run(&["destination", "test", "absent"]).refused(1, "not_found");
    at.run(&["destination", "remove", "absent"]).succeeded();

    let quota = json!({"error": "ChromaError", "message": "Quota exceeded: 'Number of records' exceeded quota limit"});
    store.0.relay.answer(move |asked| asked.target.ends_with("/upsert").then(|| Reply::json(422, &quota)));
    at.ingest(&[]).exited(3);
    assert_has!(at.status()["error"], code: "no_quota");

    store.0.relay.answer(|_| Some(Reply::json(401, &json!({"message": format!("Bad key {SECRET}")}))));
    assert!(!at.run(&["destination", "test", OUT]).refused(1, "credentials").to_string().contains(SECRET));
    store.0.relay.answer(|_| None);
    at.run(&["model", "unset", "embeddings"]).succeeded();
    at.run(&["destination", "test", OUT]).refused(1, "no_model");
}

#[test]
fn a_server_that_asks_for_a_slower_pace_is_waited_for() {
    let store = Chroma::start();
    let refusals = std::sync::atomic::AtomicU32::new(0);
    store.0.relay.answer(move |asked| {
        let is_refused =
            asked.target.ends_with("/upsert") && refusals.fetch_add(1, std::sync::atomic::Ordering::Relaxed) < 2;
        is_refused.then(|| Reply::new(429, &[("retry-after", "0")], ""))
    });
    assert_eq!(Setting::synced(&store, &FILES).holding("bypass"), ["valve.txt"]);
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn langchain_reads_the_records_as_the_manual_says() {
    let store = Chroma::start();
    let real = [("8000", &*store.0.relay.port.to_string()), ("docs", &store.0.name)];
    langchain::example_finds_a_passage(&store, "Chroma", &real);
}

#[test]
fn a_record_that_the_approximate_index_misses_is_still_found() {
    let store = Chroma::start();
    let at = Setting::synced(&store, &FILES);
    store.0.feign(true, "/query", json!({"ids": [[]], "documents": [[]], "metadatas": [[]], "distances": [[]]}));
    assert_eq!(file_name(&at.search(&["tap dial"]).succeeded().rows[0]), "gauge.txt");
}
