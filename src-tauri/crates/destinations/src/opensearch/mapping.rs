//! Creates and checks the index. Its `_meta` marks it as Headwater's, and names the one model of all its vectors.

use headwater_access::http::Method;
use headwater_document::{Error, ErrorCode, Result};
use serde_json::{Value, json};

use super::OpenSearch;
use crate::{Space, refusals};

/// The settings that a remade index keeps. Most others are the server's, and cannot be given.
const KEPT_SETTINGS: [&str; 7] = [
    "number_of_shards",
    "number_of_replicas",
    "auto_expand_replicas",
    "refresh_interval",
    "analysis",
    "default_pipeline",
    "final_pipeline",
];

#[derive(PartialEq, Eq)]
pub(super) enum Index {
    Missing,
    /// The name belongs to another program's index, or to an alias.
    Foreign,
    Ours(Option<Space>),
}

impl OpenSearch {
    pub(super) fn index(&self) -> Result<Index> {
        let answer = self.rest.ask(Method::GET, &format!("{}/_mapping", self.rest.name), &Value::Null)?;
        // A bare 404 may be a proxy's, and says nothing of the index.
        if answer.body["error"]["type"] == "index_not_found_exception" {
            return Ok(Index::Missing);
        }
        let indexes = self.accept(answer)?;
        if !indexes.as_object().is_some_and(|all| all.values().any(|index| index["mappings"].is_object())) {
            return Err(self.rest.bad_answer());
        }
        let mark = &indexes[&self.rest.name]["mappings"]["_meta"]["headwater"];
        let space = mark["model"].as_str().zip(mark["dimensions"].as_u64());
        let space = space.map(|(model, dimensions)| Space { model: model.into(), dimensions: dimensions as usize });
        Ok(if mark.is_object() { Index::Ours(space) } else { Index::Foreign })
    }

    /// Returns the index, or an error if it could not be made to take this space.
    pub(super) fn check_fit(&self, space: Option<&Space>) -> Result<Index> {
        let index = self.index()?;
        match (&index, space) {
            (Index::Foreign, _) => return Err(refusals::not_ours(&self.label)),
            (_, None) => {}
            (Index::Missing, Some(space)) => self.check_plugin(space).map(drop)?,
            (Index::Ours(held), Some(space)) if held.as_ref() == Some(space) => {}
            (Index::Ours(held), Some(space)) => self.check_remake(held.as_ref(), space)?,
        }
        Ok(index)
    }

    /// An index is deleted only if it holds nothing of anyone else's, and its successor is known to be accepted.
    fn check_remake(&self, held: Option<&Space>, space: &Space) -> Result<()> {
        if space.dimensions > self.check_plugin(space)?.max(held.map_or(0, |held| held.dimensions)) {
            return Err(Error::new(
                ErrorCode::AccessDenied,
                format!(
                    "{} is kept, since the server does not say whether it takes {} dimensions.",
                    self.label, space.dimensions
                ),
                "Give the user cluster_monitor, delete the index yourself, or put another name in the address.",
            ));
        }
        self.post("_refresh", &Value::Null)?;
        if self.count(&json!({"bool": {"must_not": self.ours}}))? > 0 {
            return Err(refusals::other_model(&self.label));
        }
        let described = self.described()?;
        let mut fields = described["mappings"]["properties"].as_object().into_iter().flatten();
        match fields.find(|(name, _)| !["text", "metadata", "vector_field"].contains(&name.as_str())) {
            Some((name, _)) => Err(refusals::would_delete(&self.label, &format!("the field “{name}”"))),
            None => Ok(()),
        }
    }

    fn described(&self) -> Result<Value> {
        let mut indexes = self.accept(self.rest.ask(Method::GET, &self.rest.name, &Value::Null)?)?;
        indexes.get_mut(&self.rest.name).map(Value::take).ok_or_else(|| self.rest.bad_answer())
    }

    /// Deletes the index, and makes it again with its aliases and settings.
    pub(super) fn remake(&self, space: &Space) -> Result<()> {
        let (old, mut new) = (self.described()?, definition(Some(space)));
        for name in KEPT_SETTINGS {
            if let Some(value) = old["settings"]["index"].get(name) {
                new["settings"]["index"][name] = value.clone();
            }
        }
        if old["aliases"].is_object() {
            new["aliases"] = old["aliases"].clone();
        }
        self.accept(self.rest.ask(Method::DELETE, &self.rest.name, &Value::Null)?)?;
        self.define(Some(space), &new)
    }

    /// Maps the fields that an index of an earlier release lacks, since the server would guess their types.
    pub(super) fn map_new_fields(&self) -> Result<()> {
        const METADATA: &str = "/mappings/properties/metadata/properties";
        let (held, mut wanted) = (self.described()?, definition(None));
        let Some(Value::Object(fields)) = wanted.pointer_mut(METADATA) else { return Ok(()) };
        fields.retain(|name, _| held.pointer(&format!("{METADATA}/{name}")).is_none());
        if !fields.is_empty() {
            let mapping = json!({"properties": {"metadata": {"properties": fields}}});
            self.accept(self.rest.ask(Method::PUT, &format!("{}/_mapping", self.rest.name), &mapping)?)?;
        }
        Ok(())
    }

    pub(super) fn create(&self, space: Option<&Space>) -> Result<()> {
        self.define(space, &definition(space))
    }

    fn define(&self, space: Option<&Space>, definition: &Value) -> Result<()> {
        let answer = self.rest.ask(Method::PUT, &self.rest.name, definition)?;
        if answer.body["error"]["type"] != "resource_already_exists_exception" {
            return self.accept(answer).map(drop);
        }
        // Another process was first.
        match self.index()? {
            Index::Ours(held) if space.is_none() || held.as_ref() == space => Ok(()),
            _ => Err(refusals::changed(&self.label)),
        }
    }
}

fn definition(space: Option<&Space>) -> Value {
    // A longer value is stored all the same, where it would otherwise fail the record.
    let (exact, words) = (json!({"type": "keyword", "ignore_above": 8000}), json!({"type": "text"}));
    let metadata = json!({
        "source": exact, "title": words, "section": words, "tags": exact, "citation": exact, "collection": exact,
        "locator": {"properties": {"kind": exact, "value": exact}}, "boxes": {"type": "object", "enabled": false},
        "library_uuid": exact, "connector_uuid": exact, "document_id": exact, "revision": exact,
        "embedding_model": exact, "label": exact, "connector": exact, "state": exact, "author": exact, "format": exact,
        "date": {"type": "date"}, "folder": exact, "link": exact, "under": exact, "position": {"type": "integer"},
        "context": words, "links": {"type": "object", "enabled": false},
    });
    let properties = json!({"text": words, "metadata": {"properties": metadata}});
    let mut index = json!({"mappings": {"_meta": {"headwater": {"layout": 1}}, "properties": properties}});
    if let Some(Space { model, dimensions }) = space {
        let method = json!({"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"});
        index["settings"] = json!({"index": {"knn": true}});
        index["mappings"]["_meta"]["headwater"] = json!({"layout": 1, "model": model, "dimensions": dimensions});
        index["mappings"]["properties"]["vector_field"] =
            json!({"type": "knn_vector", "dimension": dimensions, "method": method});
    }
    index
}
