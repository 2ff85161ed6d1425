//! MongoDB, on its real server. Only Atlas's vector search is a stand-in.

mod addresses;
mod failures;
mod searches;

use std::cell::Cell;

use headwater_services::{
    KEY_ID, SECRET,
    mongo::{Atlas, Database, Proxy},
};
use serde_json::json;

use super::*;
use crate::{
    destinations::{
        KEY,
        front::{fresh_name, given_server},
        langchain,
    },
    support::Scratch,
};

const CHUNKS: &str = "headwater_chunks";
const PLANTED: &str = "planted";
const WRITES: [&str; 5] = ["update", "delete", "createIndexes", "createSearchIndexes", "updateSearchIndex"];

suite!(suite, Mongo<true>: any, outside, searched, index, vectors, shared_vectors, text);
soak!(many_kills, Mongo<true>: 800 kills);

mod text_alone {
    use super::*;
    cases!(Mongo<false>: every_field_arrives, an_edit_or_a_move_leaves_no_orphan, a_search_keeps_to_its_collection);
}

struct Mongo<const VECTORS: bool> {
    proxy: Proxy,
    writes: Cell<usize>,
}

impl<const VECTORS: bool> Mongo<VECTORS> {
    fn new(given: Option<(String, Option<String>)>, atlas: Option<Atlas>) -> Self {
        Self { proxy: Proxy::start(Database::new(&fresh_name(), given), atlas), writes: Cell::new(0) }
    }

    /// The local server as it is, with no vector search.
    fn plain() -> Self {
        Self::new(None, None)
    }

    fn atlas() -> Self {
        Self::new(None, Some(Atlas::default()))
    }

    fn db(&self) -> &Database {
        self.proxy.database()
    }

    /// Runs a command on the collection, past the proxy.
    fn run(&self, command: &str, rest: Value) -> Value {
        self.db().run(command, CHUNKS, rest)
    }

    /// These commands get this answer and never arrive.
    fn feign(&self, command: &'static str, answer: Value) {
        self.proxy.answer(move |name, _| (name == command).then(|| answer.clone()));
    }
}

impl<const VECTORS: bool> Drop for Mongo<VECTORS> {
    fn drop(&mut self) {
        self.run("drop", json!({}));
    }
}

impl<const VECTORS: bool> Probe for Mongo<VECTORS> {
    const VECTORS: bool = VECTORS;

    fn start() -> Self {
        let given = given_server("MONGODB");
        let atlas = (VECTORS && given.is_none()).then(Atlas::default);
        Self::new(given, atlas)
    }

    fn address(&self) -> Vec<String> {
        let (port, database) = (self.proxy.port, self.db().name());
        let url = format!("mongodb://{KEY_ID}@127.0.0.1:{port}/{database}?authSource=admin&directConnection=true");
        vec![url, "--key-env".into(), KEY.into()]
    }

    fn records(&self, _: &Scratch) -> Vec<Value> {
        self.db().find(CHUNKS, json!({"_id": {"$ne": PLANTED}}))
    }

    fn stamp(&self, _: &Scratch) -> String {
        let writes = self.proxy.take().into_iter().filter(|(name, _)| WRITES.contains(&name.as_str())).count();
        self.writes.update(|before| before + writes);
        self.writes.get().to_string()
    }

    fn wipe(&self, _: &Scratch) {
        self.run("drop", json!({}));
        if let Some(mut atlas) = self.proxy.atlas() {
            atlas.indexes.clear();
        }
    }
}

impl<const VECTORS: bool> Outside for Mongo<VECTORS> {
    fn exists(&self) -> bool {
        self.run("listIndexes", json!({}))["cursor"].is_object()
    }

    fn set_down(&self, down: bool) {
        self.proxy.answer(move |_, _| down.then_some(Value::Null));
    }

    fn lose_writes(&self, on: bool) {
        self.proxy.answer(move |name, _| (on && name == "update").then(|| json!({"ok": 1, "n": 1})));
    }

    fn plant(&self) {
        let vector = vec![1.0; embeddings::DIMENSIONS];
        self.run("insert", json!({"documents": [{"_id": PLANTED, "text": PLANTED, "embedding": vector}]}));
    }

    fn has_planted(&self) -> bool {
        !self.db().find(CHUNKS, json!({"_id": PLANTED})).is_empty()
    }
}

#[test]
fn an_empty_collection_is_taken_over_and_one_in_use_is_left_alone() {
    let (empty, used) = (Mongo::<false>::plain(), Mongo::<false>::plain());
    empty.run("create", json!({}));
    let at = Setting::new(&empty, &FILES[1..2]);
    assert_eq!(at.search(&["bypass"]).succeeded().column("source"), NONE);
    at.ingest(&[]).succeeded();
    assert_eq!(at.search(&["bypass"]).succeeded().rows.len(), 1);

    used.plant();
    let at = Setting::new(&used, &FILES[1..2]);
    at.run(&["destination", "test", OUT]).refused(1, "already_exists");
    at.ingest(&[]).exited(3);
    assert!(used.has_planted() && used.stamp(&at.scratch) == "0");
}

#[test]
fn a_watch_keeps_no_connection_between_deliveries() {
    let store = Mongo::<false>::plain();
    let at = Setting::new(&store, &FILES[1..2]);
    at.run(&["add", at.scratch.docs.to_str().unwrap(), "--watch"]).succeeded();
    let mut watch = at.command(&["watch"]).spawn().unwrap();
    let is_closed = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        !at.records().is_empty() && store.proxy.connections() == 0
    });
    let was_running = watch.try_wait().unwrap().is_none();
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert!(is_closed && was_running);
}

#[test]
#[ignore = "needs scripts/services --slow"]
fn langchain_reads_the_records_as_the_manual_says() {
    let store = Mongo::<true>::atlas();
    let url = store.address()[0].replace('@', &format!(":{SECRET}@"));
    let collection = format!("{}.{CHUNKS}", store.db().name());
    let real =
        [("mongodb+srv://rag:PASSWORD@cluster.example.net/", &*url), ("headwater.headwater_chunks", &collection)];
    langchain::example_finds_a_passage(&store, "MongoDB", &real);
}
