//! Milvus, on Milvus Lite behind a proxy that is as strict as the full server.

use headwater_services::{SECRET, milvus::TestMilvus};
use serde_json::json;

use super::*;
use crate::{
    destinations::{
        KEY, flat,
        front::{fresh_name, given_server},
        langchain,
    },
    support::Scratch,
};

const PLANTED: &str = "planted";

suite!(slow suite, Milvus: any, outside, searched, index, vectors, shared_vectors, text);
soak!(many_kills, Milvus: 100 kills);

struct Milvus {
    proxy: TestMilvus,
    name: String,
}

impl Milvus {
    fn fail(&self, faults: Value) {
        self.proxy.order("fail", &faults);
    }

    fn rows(&self) -> Vec<Value> {
        serde_json::from_value(self.proxy.ask("rows")).unwrap()
    }
}

impl Probe for Milvus {
    const VECTORS: bool = true;

    fn start() -> Self {
        let name = fresh_name();
        Self { proxy: TestMilvus::start(&name, given_server("MILVUS")), name }
    }

    fn address(&self) -> Vec<String> {
        vec![format!("milvus+http://127.0.0.1:{}/{}", self.proxy.port, self.name), "--key-env".into(), KEY.into()]
    }

    fn records(&self, _: &Scratch) -> Vec<Value> {
        let ours = self.rows().into_iter().filter(|row| row["pk"] != PLANTED);
        ours.map(|row| flat(row.clone(), &row["text"], &row["vector"])).collect()
    }

    fn stamp(&self, _: &Scratch) -> String {
        self.proxy.ask("count_writes").to_string()
    }

    fn wipe(&self, _: &Scratch) {
        self.proxy.ask("drop");
    }
}

impl Outside for Milvus {
    fn exists(&self) -> bool {
        self.proxy.ask("exists") == true
    }

    fn set_down(&self, down: bool) {
        self.fail(if down { json!({"abort": "UNAVAILABLE"}) } else { json!({}) });
    }

    fn lose_writes(&self, on: bool) {
        self.fail(if on { json!({"call": "Upsert", "code": 0}) } else { json!({}) });
    }

    fn plant(&self) {
        let row = json!({"pk": PLANTED, "text": PLANTED, "vector": vec![1.0; embeddings::DIMENSIONS],
            "library_uuid": "", "collection": "", "document_id": "", "connector_uuid": "", "revision": "",
            "embedding_model": ""});
        self.proxy.order("insert", &row);
    }

    fn has_planted(&self) -> bool {
        self.rows().iter().any(|row| row["pk"] == PLANTED)
    }
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn a_collection_of_another_program_is_left_alone() {
    let store = Milvus::start();
    store.proxy.order("create_foreign", &json!({"dimensions": embeddings::DIMENSIONS}));
    store.plant();
    let at = Setting::new(&store, &FILES);
    at.run(&["destination", "test", OUT]).refused(1, "already_exists");
    at.ingest(&[]).exited(3);
    assert!(store.has_planted() && store.stamp(&at.scratch) == "0");
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn each_usual_failure_has_its_remedy() {
    let store = Milvus::start();
    let at = Setting::new(&store, &FILES);
    let elsewhere = format!("{}?database=absent", store.address()[0]);
    at.run(&["destination", "add", &elsewhere, "--name", "absent", "--collection", "other"]).succeeded();
    at.run(&["destination", "test", "absent"]).refused(1, "not_found");
    at.run(&["destination", "remove", "absent"]).succeeded();

    for (faults, code) in [
        (json!({"abort": "UNAUTHENTICATED", "reason": SECRET}), "credentials"),
        (json!({"abort": "PERMISSION_DENIED", "reason": SECRET}), "access_denied"),
        (json!({"abort": "UNIMPLEMENTED"}), "bad_answer"),
        (json!({"version": "v2.4.15"}), "not_set_up"),
    ] {
        store.fail(faults);
        assert!(!at.run(&["destination", "test", OUT]).refused(1, code).to_string().contains(SECRET));
    }

    store.fail(json!({"call": "CreateCollection", "code": 102, "reason": "exceeded the limit number of collections"}));
    at.ingest(&[]).exited(3);
    assert_has!(at.status()["error"], code: "no_quota");
    store.fail(json!({"call": "Upsert", "code": 9, "reason": "quota exceeded[reason=disk quota exceeded]"}));
    at.sync().exited(3);
    assert_has!(at.status()["error"], code: "no_quota");

    at.run(&["model", "unset", "embeddings"]).succeeded();
    at.run(&["destination", "test", OUT]).refused(1, "no_model");
    store.proxy.ask("close");
    at.run(&["destination", "test", OUT]).refused(1, "unreachable");
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn the_key_is_a_password_after_a_user_and_else_a_token() {
    let store = Milvus::start();
    let at = Setting::new(&store, &FILES);
    let as_user = store.address()[0].replace("://", "://rag@");
    at.run(&["destination", "add", &as_user, "--name", "user", "--collection", "other", "--key-env", KEY]).succeeded();
    for (login, taken, refused) in [(SECRET.to_owned(), OUT, "user"), (format!("rag:{SECRET}"), "user", OUT)] {
        store.fail(json!({"login": login}));
        at.run(&["destination", "test", taken]).succeeded();
        at.run(&["destination", "test", refused]).refused(1, "credentials");
    }
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn a_refused_or_oversized_document_holds_up_no_other() {
    let store = Milvus::start();
    store.fail(json!({"call": "Upsert", "text": "windings", "code": 1100, "reason": "invalid parameter"}));
    let at = Setting::new(&store, &FILES[1..]);
    // The link is within the limit of the metadata in characters, and over it in bytes.
    let long = "水".repeat(22_000);
    at.scratch.write("link.html", format!("<p>See <a href=\"https://example.org/{long}\">the chart</a>.</p>"));
    at.ingest(&[]).exited(3);
    assert_eq!(at.holding(""), ["gauge.txt", "link.html", "valve.txt"]);
    assert_has!(at.status()["error"], code: "rejected");
    assert_eq!(file_name(&at.search(&["chart", "--mode", "keyword"]).succeeded().rows[0]), "link.html");
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn a_server_that_asks_for_a_slower_pace_is_waited_for() {
    let store = Milvus::start();
    store.fail(json!({"call": "Upsert", "code": 8, "reason": "rate limit exceeded", "times": 2}));
    assert_eq!(Setting::synced(&store, &FILES).holding("bypass"), ["valve.txt"]);
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn a_listing_in_short_pages_misses_nothing() {
    let store = Milvus::start();
    let at = Setting::synced(&store, &FILES);
    let stamp = store.stamp(&at.scratch);
    store.fail(json!({"page": 2}));
    at.sync().succeeded();
    at.run(&["doctor"]).succeeded();
    assert_eq!(store.stamp(&at.scratch), stamp);
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn a_collection_that_is_half_made_or_released_is_indexed_and_loaded() {
    let store = Milvus::start();
    store.fail(json!({"call": "CreateIndex", "text": "sparse", "code": 65535, "reason": "unexpected error"}));
    let at = Setting::new(&store, &FILES);
    at.ingest(&[]).exited(3);
    store.fail(json!({}));
    at.sync().succeeded();
    store.proxy.ask("release");
    assert_eq!(file_name(&at.search(&["bypass"]).succeeded().rows[0]), "valve.txt");
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn a_search_filters_by_odd_folder_names_early_dates_and_absent_labels() {
    let (store, folder) = (Milvus::start(), "it's \"水\"] or \\n\n{x}");
    let old = format!("{folder}/a.md");
    let at = Setting::synced(&store, &[(&old, "---\ndate: 1950-01-01\n---\nA fee."), ("b.md", "No fee.")]);
    for (filter, left) in [(["--under", folder], "a"), (["--before", "1960"], "a"), (["--after", "1960"], "b")] {
        let hits = at.search(&[&["fee"], &filter[..]].concat()).succeeded().rows;
        assert_eq!(records::initials(&hits), left, "{filter:?}");
    }
    assert!(at.search(&["fee", "--label", "plan"]).succeeded().rows.is_empty());
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn langchain_reads_the_records_as_the_manual_says() {
    let store = Milvus::start();
    let server = format!(r#"127.0.0.1:{}", "token": "{SECRET}"#, store.proxy.port);
    langchain::example_finds_a_passage(&store, "Milvus", &[("localhost:19530", &server), ("docs", &store.name)]);
}
