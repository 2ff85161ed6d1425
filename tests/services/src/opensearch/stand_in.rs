//! A stand-in for OpenSearch with the k-NN and security plugins, written from their API docs.
//! Nothing shows until a refresh, and aggregations come in short pages.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::{
    Asked, Relay, Reply,
    strict::{self, Outcome, at, cosine, list, need, only},
};

/// For the user [`KEY_ID`](crate::KEY_ID) with [`SECRET`](crate::SECRET).
pub const LOGIN: &str = "Basic dGVzdHVzZXI6dGVzdHNlY3JldDEyMw==";
const PAGE: usize = 3;

#[derive(Default)]
struct Index {
    mappings: Value,
    settings: Value,
    aliases: Value,
    written: BTreeMap<String, Value>,
    visible: BTreeMap<String, Value>,
}

pub fn stand_in() -> Relay {
    strict::start(|indexes, asked| match route(indexes, asked) {
        Ok(answer) => Reply::json(200, &answer),
        Err((status, kind)) => Reply::json(status, &json!({"error": {"type": kind, "reason": kind}, "status": status})),
    })
}

fn route(indexes: &mut BTreeMap<String, Index>, asked: &Asked) -> Outcome {
    if asked.header("authorization") != LOGIN {
        return Err((401, "Unauthorized".into()));
    }
    let (path, query) = asked.target[1..].split_once('?').unwrap_or((&asked.target[1..], ""));
    let ((name, call), body) = (path.split_once('/').unwrap_or((path, "")), asked.json());
    match (&*asked.method, call, indexes.get_mut(name)) {
        ("GET", "plugins", _) => Ok(json!([{"name": "node", "component": "opensearch-knn", "version": "2.12.0.0"}])),
        ("PUT", "", Some(_)) => Err((400, "resource_already_exists_exception".into())),
        ("PUT", "", None) => {
            check_definition(&body)?;
            let [mappings, mut settings, aliases] = ["mappings", "settings", "aliases"].map(|part| body[part].clone());
            settings["index"]["provided_name"] = name.into();
            indexes.insert(name.into(), Index { mappings, settings, aliases, ..Index::default() });
            Ok(json!({"acknowledged": true}))
        }
        (_, _, None) => Err((404, "index_not_found_exception".into())),
        ("DELETE", "", _) => Ok(json!({"acknowledged": indexes.remove(name).is_some()})),
        ("GET", "", Some(Index { mappings, settings, aliases, .. })) => {
            Ok(json!({name: {"aliases": aliases, "mappings": mappings, "settings": settings}}))
        }
        ("GET", "_mapping", Some(index)) => Ok(json!({name: {"mappings": index.mappings}})),
        ("PUT", "_mapping", Some(index)) => {
            for (field, mapping) in body["properties"]["metadata"]["properties"].as_object().into_iter().flatten() {
                index.mappings["properties"]["metadata"]["properties"][field] = mapping.clone();
            }
            Ok(json!({"acknowledged": true}))
        }
        ("PUT", _, Some(index)) if call.starts_with("_doc/") => Ok(index.put(&call["_doc/".len()..], body)),
        ("POST", _, Some(index)) => {
            let answer = index.post(call, asked)?;
            if call == "_refresh" || query == "refresh=true" {
                index.visible = index.written.clone();
            }
            Ok(answer)
        }
        _ => Err((405, "method not allowed".into())),
    }
}

fn check_definition(body: &Value) -> Outcome<()> {
    only(body, &["settings", "mappings", "aliases"])?;
    need(body["settings"]["index"]["provided_name"].is_null(), "unknown setting [index.provided_name]")?;
    let field = &body["mappings"]["properties"]["vector_field"];
    if !field.is_null() {
        only(field, &["type", "dimension", "method"]).and(only(&field["method"], &["name", "engine", "space_type"]))?;
        need(field["type"] == "knn_vector" && field["dimension"].is_u64(), "mapper_parsing_exception")?;
        need(body["settings"]["index"]["knn"] == true, "a method needs index.knn")?;
    }
    Ok(())
}

impl Index {
    fn post(&mut self, call: &str, asked: &Asked) -> Outcome {
        let body = asked.json();
        match call {
            "_refresh" => Ok(json!({"_shards": {"failed": 0}})),
            "_bulk" => {
                need(asked.body.ends_with('\n'), "The bulk request must be terminated by a newline")?;
                let lines: Vec<Value> = asked.body.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
                let id = |action: &Value| action["index"]["_id"].as_str().unwrap().to_owned();
                let put = |pair: &[Value]| json!({"index": self.put(&id(&pair[0]), pair[1].clone())});
                Ok(json!({"items": lines.chunks(2).map(put).collect::<Vec<_>>()}))
            }
            "_count" => only(&body, &["query"]).and(self.hits(&body["query"])).map(|hits| json!({"count": hits.len()})),
            "_delete_by_query" => {
                let hits = only(&body, &["query"]).and(self.hits(&body["query"]))?;
                self.written.retain(|id, _| !hits.iter().any(|hit| hit["_id"] == *id));
                Ok(json!({"deleted": hits.len(), "timed_out": false, "failures": []}))
            }
            "_search" => {
                let mut hits = only(&body, &["size", "query", "_source", "aggs"]).and(self.hits(&body["query"]))?;
                let aggregate = |(name, how): (&String, &Value)| (name.clone(), composite(&how["composite"], &hits));
                let aggregations: Map<_, _> = body["aggs"].as_object().into_iter().flatten().map(aggregate).collect();
                hits.truncate(body["size"].as_u64().unwrap_or(10) as usize);
                Ok(json!({"hits": {"hits": hits}, "aggregations": aggregations}))
            }
            _ => Err((400, "no handler found".into())),
        }
    }

    fn put(&mut self, id: &str, source: Value) -> Value {
        if !source["vector_field"].is_null() && !self.fits(&source["vector_field"]) {
            return json!({"status": 400, "error": {"type": "mapper_parsing_exception", "reason": "dimension"}});
        }
        self.written.insert(id.into(), source);
        json!({"status": 201})
    }

    fn fits(&self, vector: &Value) -> bool {
        self.mappings["properties"]["vector_field"]["dimension"] == list(vector).len()
    }

    fn hits(&self, query: &Value) -> Outcome<Vec<Value>> {
        let (near, mut hits) = (&query["knn"]["vector_field"], Vec::new());
        if !near.is_null() {
            only(near, &["vector", "k", "filter"]).and(need(self.fits(&near["vector"]), "invalid dimension"))?;
        }
        for (id, source) in &self.visible {
            let hit = |score: f64| json!({"_id": id, "_score": score, "_source": source});
            if near.is_null() {
                hits.extend(matches(query, source)?.then(|| hit(1.0)));
            } else if matches(&near["filter"], source)? && !source["vector_field"].is_null() {
                hits.push(hit((1.0 + cosine(&source["vector_field"], &near["vector"])) / 2.0));
            }
        }
        hits.sort_by(|a, b| b["_score"].as_f64().partial_cmp(&a["_score"].as_f64()).unwrap());
        hits.truncate(near["k"].as_u64().map_or(usize::MAX, |k| k as usize));
        Ok(hits)
    }
}

fn first(object: &Value) -> (&str, &Value) {
    object.as_object().and_then(|object| object.iter().next()).map_or(("", object), |(key, value)| (key, value))
}

fn matches(query: &Value, source: &Value) -> Outcome<bool> {
    let (kind, clause) = first(query);
    let (field, wanted) = first(clause);
    match kind {
        "" if query.is_null() => Ok(true),
        "term" => Ok(at(source, field) == wanted),
        "exists" => Ok(!at(source, clause["field"].as_str().unwrap()).is_null()),
        "terms" => Ok(strict::shares_one(at(source, field), wanted)),
        "range" => strict::is_in_range(at(source, field), wanted),
        "match_phrase" => {
            let phrase = words(wanted);
            Ok(!phrase.is_empty() && words(at(source, field)).windows(phrase.len()).any(|run| run == phrase))
        }
        "bool" => {
            only(clause, &["filter", "must", "must_not", "should", "minimum_should_match"])?;
            let each = |kind| list(&clause[kind]).iter().map(|one| matches(one, source)).collect::<Outcome<Vec<_>>>();
            let all = !each("filter")?.contains(&false) && !each("must")?.contains(&false);
            let any = each("should")?.iter().filter(|is| **is).count() as u64
                >= clause["minimum_should_match"].as_u64().unwrap_or(0);
            Ok(all && any && !each("must_not")?.contains(&true))
        }
        _ => Err((400, format!("unknown query [{kind}]"))),
    }
}

fn words(text: &Value) -> Vec<String> {
    let words = text.as_str().unwrap_or_default().split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn composite(how: &Value, hits: &[Value]) -> Value {
    let mut buckets: BTreeMap<String, (Value, u64)> = BTreeMap::new();
    for hit in hits {
        let value = |terms: &Value| at(&hit["_source"], terms["terms"]["field"].as_str().unwrap()).clone();
        let key: Value =
            list(&how["sources"]).into_iter().map(first).map(|(name, terms)| (name, value(terms))).collect();
        buckets.entry(key.to_string()).or_insert((key, 0)).1 += 1;
    }
    let after = how["after"].to_string();
    let page = buckets.iter().filter(|(order, _)| **order > after).take(PAGE);
    let page: Vec<Value> = page.map(|(_, (key, count))| json!({"key": key, "doc_count": count})).collect();
    json!({"after_key": page.last().map(|bucket| &bucket["key"]), "buckets": page})
}
