//! Creates and checks the collection. Its unnamed vector is Headwater's, and any other is the user's.

use headwater_access::http::Method;
use headwater_document::Result;
use serde_json::{Map, Value, json};

use super::{Qdrant, field_is, key};
use crate::{FILTERED, Space, refusals};

/// The indexed fields. The first is indexed last, so a collection that has its index has them all.
const INDEXED: [&str; 5] = ["library_uuid", "collection", "document_id", "revision", "embedding_model"];
/// Where a description has each setting, and the name that a new collection takes it under.
const SETTINGS: [(&str, &str); 10] = [
    ("/params/shard_number", "shard_number"),
    ("/params/replication_factor", "replication_factor"),
    ("/params/write_consistency_factor", "write_consistency_factor"),
    ("/params/on_disk_payload", "on_disk_payload"),
    ("/hnsw_config", "hnsw_config"),
    ("/optimizer_config", "optimizers_config"),
    ("/wal_config", "wal_config"),
    ("/quantization_config", "quantization_config"),
    ("/strict_mode_config", "strict_mode_config"),
    ("/metadata", "metadata"),
];

pub(super) struct Collection(Value);

impl Collection {
    pub(super) fn is_marked(&self) -> bool {
        self.0["payload_schema"][key(INDEXED[0])].is_object()
    }

    fn is_empty(&self) -> bool {
        self.0["points_count"] == 0
    }

    /// Beside named vectors, the unnamed one is listed under the empty name.
    fn unnamed(&self) -> &Value {
        let vectors = &self.0["config"]["params"]["vectors"];
        if vectors["size"].is_u64() { vectors } else { &vectors[""] }
    }

    /// The length of the collection's unnamed vector, if that is one as Headwater makes them.
    pub(super) fn dimensions(&self) -> Option<usize> {
        let vector = self.unnamed();
        let is_plain = vector["distance"] == "Cosine" && vector["multivector_config"].is_null();
        vector["size"].as_u64().filter(|_| is_plain).map(|size| size as usize)
    }

    pub(super) fn other_vectors(&self) -> Vec<String> {
        let params = &self.0["config"]["params"];
        let dense = Some(&params["vectors"]).filter(|vectors| !vectors["size"].is_u64());
        let named = dense.into_iter().chain([&params["sparse_vectors"]]).filter_map(Value::as_object);
        named.flat_map(Map::keys).filter(|name| !name.is_empty()).cloned().collect()
    }

    fn resized(&self, space: &Space) -> Value {
        let mut definition = json!({"vectors": self.unnamed()});
        definition["vectors"]["size"] = space.dimensions.into();
        for (path, name) in SETTINGS {
            if let Some(value) = self.0["config"].pointer(path).filter(|value| !value.is_null()) {
                definition[name] = value.clone();
            }
        }
        definition
    }

    /// Returns each indexed field, with the schema that makes its index again.
    pub(super) fn indexes(&self) -> Map<String, Value> {
        let schema = |index: &Value| index[if index["params"].is_object() { "params" } else { "data_type" }].clone();
        let indexes = self.0["payload_schema"].as_object().into_iter().flatten();
        indexes.map(|(field, index)| (field.clone(), schema(index))).collect()
    }
}

impl Qdrant {
    pub(super) fn collection(&self) -> Result<Option<Collection>> {
        let answer = self.call(Method::GET, "/exists", &Value::Null)?;
        if !answer["exists"].as_bool().ok_or_else(|| self.rest.bad_answer())? {
            return Ok(None);
        }
        self.call(Method::GET, "", &Value::Null).map(|description| Some(Collection(description)))
    }

    pub(super) fn is_ours(&self) -> Result<bool> {
        match self.collection()? {
            Some(found) if !found.is_marked() && !found.is_empty() => Err(refusals::not_ours(&self.label)),
            found => Ok(found.is_some_and(|found| found.is_marked())),
        }
    }

    /// Returns the collection, or an error if it could not be made to take this space. An empty one that fits is taken
    /// over, so that it can be made beforehand with other settings.
    pub(super) fn check_fit(&self, space: &Space) -> Result<Option<Collection>> {
        let Some(collection) = self.collection()? else { return Ok(None) };
        let fits = collection.dimensions() == Some(space.dimensions);
        if collection.dimensions().is_none() || !(collection.is_marked() || (collection.is_empty() && fits)) {
            return Err(refusals::not_ours(&self.label));
        }
        if !collection.is_marked() {
            return Ok(Some(collection));
        }
        let keeps_points = fits && self.count(&self.outdated(space))? == 0;
        if let Some(name) = collection.other_vectors().first().filter(|_| !keeps_points) {
            return Err(refusals::would_delete(&self.label, &format!("the vector “{name}”")));
        }
        let mut harmless = vec![self.ours.clone()];
        harmless.extend(fits.then(|| field_is("embedding_model", &space.model)));
        // Another program's points are taken to be of the model that ours have.
        harmless.extend(keeps_points.then(|| json!({"is_empty": {"key": key("embedding_model")}})));
        match self.count(&json!({"must_not": harmless}))? {
            0 => Ok(Some(collection)),
            _ => Err(refusals::other_model(&self.label)),
        }
    }

    pub(super) fn create(&self, space: &Space) -> Result<()> {
        self.define(space, &json!({"vectors": {"size": space.dimensions, "distance": "Cosine"}}))?;
        self.mark(Map::new())
    }

    pub(super) fn take_over(&self, empty: &Collection) -> Result<()> {
        self.mark(empty.indexes())
    }

    /// Deletes the collection, and makes it again with its settings, aliases and indexes.
    pub(super) fn resize(&self, old: &Collection, space: &Space) -> Result<()> {
        let aliases = self.call(Method::GET, "/aliases", &Value::Null)?["aliases"].take();
        let aliases = aliases.as_array().ok_or_else(|| self.rest.bad_answer())?;
        self.call(Method::DELETE, "", &Value::Null)?;
        self.define(space, &old.resized(space))?;
        if !aliases.is_empty() {
            let actions: Vec<Value> = aliases.iter().map(|alias| json!({"create_alias": alias})).collect();
            self.accept(self.rest.ask(Method::POST, "collections/aliases", &json!({"actions": actions}))?)?;
        }
        self.mark(old.indexes())
    }

    fn define(&self, space: &Space, definition: &Value) -> Result<()> {
        match self.call(Method::PUT, "", definition) {
            // The failure does not count if another process made the collection first.
            Err(error) if self.check_fit(space)?.is_none() => Err(error),
            _ => Ok(()),
        }
    }

    /// Makes these indexes, and those that Headwater needs.
    fn mark(&self, mut indexes: Map<String, Value>) -> Result<()> {
        let needed = INDEXED.map(key).map(|field| {
            let schema = indexes.remove(&field).filter(|schema| schema["type"] == "keyword");
            (field, schema.unwrap_or_else(|| "keyword".into()))
        });
        self.add_filter_indexes(&indexes)?;
        indexes
            .into_iter()
            .chain(needed.into_iter().rev())
            .try_for_each(|(field, schema)| self.add_index(&field, schema))
    }

    /// Indexes the fields that searches filter by, unless they are among `indexes`.
    pub(super) fn add_filter_indexes(&self, indexes: &Map<String, Value>) -> Result<()> {
        let all = FILTERED.into_iter().map(|field| (key(field), "keyword")).chain([(key("date"), "datetime")]);
        let mut lacking = all.filter(|(field, _)| !indexes.contains_key(field));
        lacking.try_for_each(|(field, schema)| self.add_index(&field, schema.into()))
    }

    fn add_index(&self, field: &str, schema: Value) -> Result<()> {
        let index = json!({"field_name": field, "field_schema": schema});
        self.completed(&self.call(Method::PUT, "/index?wait=true", &index)?)
    }
}
