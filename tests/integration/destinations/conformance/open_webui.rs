//! Open WebUI, on its real server.

mod chat;
mod failures;
mod files;

use headwater_services::{Asked, SECRET, call, open_webui};
use serde_json::json;

use super::*;
use crate::{
    destinations::{KEY, front::Front},
    support::Scratch,
};

const PLANTED: &str = "planted.md";
const UPLOAD: &str = "/api/v1/files/";

// The other cases are about the library's own chunks and vectors, which it is not sent.
mod suite {
    use super::*;

    group!(any #[ignore = "needs scripts/services --slow"] OpenWebUi);
    group!(outside #[ignore = "needs scripts/services --slow"] OpenWebUi);
    cases!(#[ignore = "needs scripts/services --slow"] OpenWebUi: a_search_keeps_to_its_collection,
        a_search_filters_in_the_store, two_libraries_share_a_store, a_search_creates_nothing,
        one_writer_a_sync_refills_a_wiped_index,
        one_writer_an_index_waits_for_the_archive_that_knows_what_was_forgotten);
}

soak!(many_kills, OpenWebUi: 50 kills);

struct OpenWebUi {
    front: Front,
    /// The key that the command is given. The probe's own is always the administrator's.
    key: &'static str,
}

fn items(list: &Value) -> Vec<Value> {
    list.as_array().cloned().unwrap_or_default()
}

fn is_upload(asked: &Asked) -> bool {
    asked.target == UPLOAD
}

impl OpenWebUi {
    fn call_as(&self, key: &str, method: &str, path: &str, body: Value) -> Value {
        let url = format!("{}/api/{path}", self.front.server);
        call(method, &url, &[("authorization", &format!("Bearer {key}"))], &body).1
    }

    fn call(&self, method: &str, path: &str, body: Value) -> Value {
        self.call_as(SECRET, method, &format!("v1/{path}"), body)
    }

    fn name(&self) -> String {
        format!("{} (Größe & co)", self.front.name)
    }

    /// The knowledge bases that have this test's name.
    fn knowledge(&self) -> Vec<Value> {
        items(&self.call("GET", &format!("knowledge/search?query={}%20", self.front.name), Value::Null)["items"])
    }

    fn id(&self) -> String {
        self.knowledge().first().map_or("none", |one| text(&one["id"])).to_owned()
    }

    fn create(&self, grants: Value) -> String {
        let form = json!({"name": self.name(), "description": "Made by hand.", "access_grants": grants});
        text(&self.call("POST", "knowledge/create", form)["id"]).to_owned()
    }

    /// The text and metadata of every chunk that retrieval finds in one of the server's collections of vectors.
    fn chunks(&self, collection: &str) -> Vec<(Value, Value)> {
        let form = json!({"collection_name": collection, "query": "all", "k": 1000});
        let found = self.call("POST", "retrieval/query/doc", form);
        items(&found["documents"][0]).into_iter().zip(items(&found["metadatas"][0])).collect()
    }

    /// The record of each file that was uploaded for this knowledge base, whatever became of it.
    fn files_of(&self, knowledge_id: &str) -> Vec<Value> {
        let mut all = items(&self.call("GET", "files/search?filename=*&content=false&limit=1000", Value::Null));
        all.retain(|file| file["meta"]["data"]["knowledge_id"] == knowledge_id);
        all.sort_by_key(|file| file["filename"].to_string());
        all
    }

    fn file_names(&self) -> Vec<String> {
        self.files_of(&self.id()).iter().map(|file| text(&file["filename"]).to_owned()).collect()
    }

    /// Counts the uploads since the last call.
    fn uploads(&self) -> usize {
        self.front.relay.take().into_iter().filter(is_upload).count()
    }
}

impl Probe for OpenWebUi {
    const VECTORS: bool = false;

    fn start() -> Self {
        Self { front: Front::new("OPEN_WEBUI", open_webui::port, "api/v1/knowledge/", &[]), key: SECRET }
    }

    fn address(&self) -> Vec<String> {
        vec![format!("openwebui+{}/{}", self.front.relay.url(), self.name()), "--key-env".into(), KEY.into()]
    }

    fn variables(&self) -> Vec<(&'static str, &'static str)> {
        vec![(KEY, self.key)]
    }

    fn records(&self, _: &Scratch) -> Vec<Value> {
        let record = |(text, metadata): (Value, Value)| {
            let mut record: Value = serde_json::from_str(metadata["headwater"].as_str()?).unwrap();
            record["text"] = text;
            Some(record)
        };
        self.chunks(&self.id()).into_iter().filter_map(record).collect()
    }

    fn stamp(&self, _: &Scratch) -> String {
        self.front.stamp(|asked| asked.method != "GET" && !asked.target.contains("/query/"))
    }

    fn wipe(&self, _: &Scratch) {
        self.call("DELETE", &format!("knowledge/{}/delete", self.id()), Value::Null);
    }
}

impl Outside for OpenWebUi {
    fn exists(&self) -> bool {
        !self.knowledge().is_empty()
    }

    fn set_down(&self, down: bool) {
        self.front.set_down(down);
    }

    fn lose_writes(&self, on: bool) {
        self.front.feign(on, UPLOAD, json!({"id": "lost"}));
    }

    /// Its text is that of one of our documents.
    fn plant(&self) {
        open_webui::upload(&self.front.server, &self.id(), PLANTED, FILES[1].1);
    }

    fn has_planted(&self) -> bool {
        self.chunks(&self.id()).iter().any(|(_, metadata)| metadata["name"] == PLANTED)
    }
}

impl Drop for OpenWebUi {
    fn drop(&mut self) {
        for one in self.knowledge() {
            self.call("POST", &format!("knowledge/{}/reset", text(&one["id"])), Value::Null);
            self.call("DELETE", &format!("knowledge/{}/delete", text(&one["id"])), Value::Null);
        }
    }
}
