//! A stand-in for Qdrant, written from its REST reference. It is in strict mode, wants [`SECRET`] as
//! its key, gives short pages, and never gets round to a write that does not wait.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    Asked, Relay, Reply, SECRET,
    strict::{self, Outcome, at, cosine, list, need, only},
};

const PAGE: usize = 3;
const DEFINITION: [&str; 5] = ["vectors", "sparse_vectors", "shard_number", "quantization_config", "optimizers_config"];

#[derive(Default)]
struct Collection {
    /// As it was given when the collection was made.
    definition: Value,
    aliases: Vec<Value>,
    indexes: serde_json::Map<String, Value>,
    points: BTreeMap<String, Value>,
}

pub fn stand_in() -> Relay {
    strict::start(|collections, asked| match route(collections, asked) {
        Ok(result) => Reply::json(200, &json!({"result": result, "status": "ok", "time": 0.0})),
        Err((status, error)) => Reply::json(status, &json!({"status": {"error": error}, "time": 0.0})),
    })
}

fn route(collections: &mut BTreeMap<String, Collection>, asked: &Asked) -> Outcome {
    if asked.header("api-key") != SECRET {
        return Err((401, "Invalid API key".into()));
    }
    need(asked.body.is_empty() || asked.header("content-type") == "application/json", "Content type error")?;
    let (path, query) = asked.target.split_once('?').unwrap_or((&asked.target, ""));
    let path = path.strip_prefix("/collections/").ok_or((404, String::new()))?;
    let ((name, call), body) = (path.split_once('/').unwrap_or((path, "")), asked.json());
    if (&*asked.method, path) == ("POST", "aliases") {
        for alias in list(&body["actions"]).into_iter().map(|action| &action["create_alias"]) {
            only(alias, &["collection_name", "alias_name"])?;
            let found = collections.get_mut(alias["collection_name"].as_str().unwrap());
            found.ok_or((404, String::new()))?.aliases.push(alias.clone());
        }
        return Ok(json!(true));
    }
    match (&*asked.method, call, collections.get_mut(name)) {
        ("GET", "exists", found) => Ok(json!({"exists": found.is_some()})),
        ("DELETE", "", _) => Ok(json!(collections.remove(name).is_some())),
        ("PUT", "", Some(_)) => Err((409, format!("Wrong input: Collection `{name}` already exists!"))),
        ("PUT", "", None) => {
            let made = Collection { definition: body, ..Collection::default() };
            only(&made.definition, &DEFINITION).and(only(made.unnamed(), &["size", "distance", "on_disk"]))?;
            collections.insert(name.into(), made);
            Ok(json!(true))
        }
        (_, _, None) => Err((404, format!("Not found: Collection `{name}` doesn't exist!"))),
        ("GET", "", Some(found)) => Ok(found.description()),
        ("GET", "aliases", Some(found)) => Ok(json!({"aliases": found.aliases})),
        ("POST", "points", Some(found)) => found.retrieve(&body),
        ("POST", "points/count" | "points/scroll" | "points/query", Some(found)) => found.read(call, &body),
        ("PUT", "index" | "points", Some(found)) | ("POST", "points/delete", Some(found)) => match query {
            "wait=true" => found.write(call, &body).map(|()| json!({"operation_id": 1, "status": "completed"})),
            _ => Ok(json!({"operation_id": 1, "status": "acknowledged"})),
        },
        _ => Err((404, String::new())),
    }
}

/// A point's vectors are one list, or a map in which that list has the empty name.
fn unnamed(vectors: &Value) -> &Value {
    vectors.get("").unwrap_or(vectors)
}

impl Collection {
    fn unnamed(&self) -> &Value {
        unnamed(&self.definition["vectors"])
    }

    fn description(&self) -> Value {
        let [vectors, sparse, shards, quantization, optimizers] = DEFINITION.map(|name| &self.definition[name]);
        let params = json!({"vectors": vectors, "sparse_vectors": sparse, "shard_number": shards});
        let config = json!({"params": params, "quantization_config": quantization, "optimizer_config": optimizers});
        json!({"points_count": self.points.len(), "payload_schema": self.indexes, "config": config})
    }

    fn retrieve(&self, body: &Value) -> Outcome {
        only(body, &["ids", "with_payload", "with_vector"])?;
        let points = list(&body["ids"]).into_iter().filter_map(|id| self.points.get(id.as_str()?));
        let with_named_vectors = |point: &Value| {
            let names = list(&body["with_vector"]).into_iter().filter_map(Value::as_str);
            let vectors: Value = names.filter_map(|name| Some((name, point["vector"].get(name)?.clone()))).collect();
            json!({"id": point["id"], "payload": point["payload"], "vector": vectors})
        };
        Ok(points.map(with_named_vectors).collect())
    }

    fn write(&mut self, call: &str, body: &Value) -> Outcome<()> {
        match call {
            "index" => {
                only(body, &["field_name", "field_schema"])?;
                self.indexes
                    .insert(body["field_name"].as_str().unwrap().into(), json!({"data_type": body["field_schema"]}));
            }
            "points" => {
                only(body, &["points"])?;
                for point in list(&body["points"]) {
                    only(point, &["id", "vector", "payload"]).and(self.fits(unnamed(&point["vector"])))?;
                    let id = point["id"].as_str().unwrap_or_default();
                    need(id.split('-').map(str::len).eq([8, 4, 4, 4, 12]), "a point ID is an integer or a UUID")?;
                    self.points.insert(id.into(), point.clone());
                }
            }
            _ => {
                only(body, &["filter"])?;
                for point in self.select(&body["filter"])? {
                    self.points.remove(point["id"].as_str().unwrap());
                }
            }
        }
        Ok(())
    }

    fn read(&self, call: &str, body: &Value) -> Outcome {
        let (mut points, limit) = (self.select(&body["filter"])?, body["limit"].as_u64().unwrap_or(10) as usize);
        match call {
            "points/count" => only(body, &["filter", "exact"]).map(|()| json!({"count": points.len()})),
            "points/scroll" => {
                only(body, &["filter", "limit", "offset", "with_payload", "with_vector"])?;
                points.retain(|point| point["id"].as_str() >= body["offset"].as_str());
                let next = points.get(limit.min(PAGE)).map(|point| point["id"].clone());
                points.truncate(limit.min(PAGE));
                Ok(json!({"points": points, "next_page_offset": next}))
            }
            _ => {
                only(body, &["query", "filter", "limit", "with_payload"]).and(self.fits(&body["query"]))?;
                need(body["with_payload"] == true, "a query returns no payload unless it is asked to")?;
                points
                    .iter_mut()
                    .for_each(|point| point["score"] = json!(cosine(unnamed(&point["vector"]), &body["query"])));
                points.sort_by(|a, b| b["score"].as_f64().partial_cmp(&a["score"].as_f64()).unwrap());
                points.truncate(limit);
                Ok(json!({"points": points}))
            }
        }
    }

    fn fits(&self, vector: &Value) -> Outcome<()> {
        need(self.unnamed()["size"] == list(vector).len(), "Wrong input: Vector dimension error")
    }

    fn select(&self, filter: &Value) -> Outcome<Vec<Value>> {
        let keep = |point: &Value| self.matches(filter, point).map(|is| is.then(|| point.clone())).transpose();
        self.points.values().filter_map(keep).collect()
    }

    fn matches(&self, filter: &Value, point: &Value) -> Outcome<bool> {
        if filter.is_null() {
            return Ok(true);
        }
        if let Some(key) = filter["is_empty"]["key"].as_str() {
            return Ok(list(at(&point["payload"], key)).is_empty());
        }
        if let Some(key) = filter["key"].as_str() {
            only(filter, &["key", "match", "range"])?;
            need(self.indexes.contains_key(key), &format!("Index required but not found for \"{key}\""))?;
            let (held, wanted) = (at(&point["payload"], key), &filter["match"]);
            if wanted.is_null() {
                need(self.indexes[key]["data_type"] == "datetime", "Index required of type datetime")?;
                return strict::is_in_range(held, &filter["range"]);
            }
            only(wanted, &["value", "any"])?;
            return Ok(strict::shares_one(held, wanted.get("any").unwrap_or(&wanted["value"])));
        }
        only(filter, &["must", "should", "must_not"])?;
        let each = |kind| list(&filter[kind]).iter().map(|one| self.matches(one, point)).collect::<Outcome<Vec<_>>>();
        let (must, should, must_not) = (each("must")?, each("should")?, each("must_not")?);
        Ok(!must.contains(&false) && (should.is_empty() || should.contains(&true)) && !must_not.contains(&true))
    }
}
