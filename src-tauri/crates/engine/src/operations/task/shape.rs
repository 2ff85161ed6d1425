//! Reduces a user's schema to its objects, lists and plain values. Servers enforce few keywords, so the model is held
//! to this shape alone, and the whole schema is checked afterwards.

use std::collections::{BTreeMap, BTreeSet};

use headwater_access::address::decode;
use headwater_document::{Error, Result};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{object, order::Order};

const PLAIN_TYPES: [&str; 4] = ["string", "integer", "number", "boolean"];
const MAX_DEPTH: usize = 24;
const MAX_NODES: usize = 2000;

pub(super) enum Shape {
    /// A scalar, with its schema.
    Plain(Value),
    List {
        item: Box<Shape>,
        is_unique: bool,
    },
    /// The fields are in the schema's order.
    Object(IndexMap<String, Field>),
}

pub(super) struct Field {
    pub(super) shape: Shape,
    /// The constraints that hold whichever branch of a union is taken.
    constraints: Constraints,
    /// The constraints in each branch that has the field. The map is empty for a field outside any union.
    pub(super) branches: BTreeMap<usize, Constraints>,
}

/// What an object requires of one field.
pub(super) struct Constraints {
    pub(super) is_required: bool,
    pub(super) may_be_null: bool,
    /// The field is a list that must not be empty.
    pub(super) needs_items: bool,
    /// The only values allowed, or empty if any is.
    choices: Vec<Value>,
}

impl Field {
    /// Returns `None` if the branch does not have this field.
    pub(super) fn constraints_in(&self, branch: Option<usize>) -> Option<&Constraints> {
        branch
            .filter(|_| !self.branches.is_empty())
            .map_or(Some(&self.constraints), |branch| self.branches.get(&branch))
    }
}

impl Constraints {
    /// `objects` say whether the field is required, and `own` are the field's subschemas.
    fn of(name: &str, objects: &[&Value], own: &[&Value]) -> Self {
        Self {
            is_required: objects.iter().any(|one| list(&one["required"]).iter().any(|other| other == name)),
            may_be_null: types(own).contains("null"),
            needs_items: own.iter().any(|one| one["minItems"].as_u64() > Some(0)),
            choices: list(&plain(own, &types(own))["enum"]).to_vec(),
        }
    }

    pub(super) fn allow(&self, value: Option<&Value>) -> bool {
        self.choices.is_empty() || value.is_none_or(|value| self.choices.contains(value))
    }
}

/// Follows references, within limits that also stop a recursive schema.
struct Walk<'a> {
    root: &'a Value,
    order: &'a Order,
    nodes: usize,
}

fn unusable(what: &str, remedy: &str) -> Error {
    Error::invalid(format!("The schema {what}."), remedy)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        _ => "string",
    }
}

fn choices(schema: &Value) -> &[Value] {
    schema.get("const").map_or(list(&schema["enum"]), std::slice::from_ref)
}

fn types<'a>(subschemas: &[&'a Value]) -> BTreeSet<&'a str> {
    let of = |schema: &&'a Value| -> Vec<&'a str> {
        match &schema["type"] {
            Value::String(one) => vec![one.as_str()],
            Value::Array(all) => all.iter().filter_map(Value::as_str).collect(),
            _ => choices(schema).iter().map(type_of).collect(),
        }
    };
    subschemas.iter().flat_map(of).collect()
}

impl Shape {
    pub(super) fn of(schema: &Value, order: &Order) -> Result<Self> {
        let mut walk = Walk { root: schema, order, nodes: 0 };
        let subschemas = walk.subschemas(&[schema], 0)?;
        match walk.shape(&subschemas, 0)? {
            Self::Plain(_) => Err(unusable("names no fields", "Make it an object with properties, or a list of such.")),
            shape => Ok(shape),
        }
    }

    /// Returns the schema that the model must fill: each plain value may be null, and comes with its quote.
    pub(super) fn answer_schema(&self) -> Value {
        match self {
            Self::Plain(value) => {
                let or_null = |schema: &Value| json!({"anyOf": [schema, {"type": "null"}]});
                object([("quote", or_null(&json!({"type": "string"}))), ("value", or_null(value))])
            }
            Self::List { item, .. } => json!({"type": "array", "items": item.answer_schema()}),
            Self::Object(fields) => {
                object(fields.iter().map(|(name, field)| (name.as_str(), field.shape.answer_schema())))
            }
        }
    }
}

impl<'a> Walk<'a> {
    /// Returns these schemas, and all that they refer to or are combined from.
    fn subschemas(&mut self, schemas: &[&'a Value], depth: usize) -> Result<Vec<&'a Value>> {
        self.nodes += schemas.len();
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            let remedy = "Write out just the fields and levels that you need.";
            return Err(unusable("holds itself, or is too large", remedy));
        }
        let mut subschemas = Vec::new();
        for &schema in schemas {
            let mut inner: Vec<&Value> =
                ["allOf", "anyOf", "oneOf"].iter().flat_map(|name| list(&schema[*name])).collect();
            if let Some(reference) = schema["$ref"].as_str() {
                let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(&decode(pointer)));
                let what = format!("refers to “{reference}”, which is no path in it");
                inner.push(target.ok_or_else(|| unusable(&what, "Write each $ref like #/$defs/name."))?);
            }
            subschemas.push(schema);
            subschemas.extend(self.subschemas(&inner, depth + 1)?);
        }
        Ok(subschemas)
    }

    fn shape(&mut self, subschemas: &[&'a Value], depth: usize) -> Result<Shape> {
        let types = types(subschemas);
        let mut properties: IndexMap<&String, Vec<&Value>> = IndexMap::new();
        for (name, schema) in subschemas.iter().filter_map(|&one| one["properties"].as_object()).flatten() {
            properties.entry(name).or_default().push(schema);
        }
        properties.sort_by_cached_key(|_, schemas| schemas.iter().map(|one| self.order.place(one)).min());
        if !properties.is_empty() {
            // What only one of several branches requires is not required.
            let is_real = |branch: &&Value| branch["type"] != "null";
            let choices = subschemas.iter().flat_map(|&one| ["anyOf", "oneOf"].map(|name| list(&one[name])));
            let branches: Vec<&Value> =
                choices.filter(|all| all.iter().filter(is_real).count() > 1).flatten().collect();
            let branches: Vec<Vec<&Value>> =
                branches.into_iter().map(|branch| self.subschemas(&[branch], depth + 1)).collect::<Result<_>>()?;
            let mut binding = subschemas.to_vec();
            binding.retain(|&one| !branches.iter().flatten().any(|&branch| std::ptr::eq(one, branch)));
            let mut fields = IndexMap::new();
            for (name, schemas) in properties {
                let inner = self.subschemas(&schemas, depth + 1)?;
                let (shape, constraints) = (self.shape(&inner, depth + 1)?, Constraints::of(name, &binding, &inner));
                let is_common = binding.iter().any(|one| one["properties"].get(name).is_some());
                let mut field = Field { shape, constraints, branches: BTreeMap::new() };
                for (index, branch) in branches.iter().enumerate().filter(|_| !is_common) {
                    let own: Vec<&Value> = branch.iter().filter_map(|&one| one["properties"].get(name)).collect();
                    if !own.is_empty() {
                        let objects = [&binding[..], branch].concat();
                        let own = self.subschemas(&own, depth + 1)?;
                        field.branches.insert(index, Constraints::of(name, &objects, &own));
                    }
                }
                fields.insert(name.clone(), field);
            }
            return Ok(Shape::Object(fields));
        }
        if types.contains("object") {
            return Err(unusable("has an object without properties", "Name its fields, or make it a list of objects."));
        }
        let items: Vec<&Value> = subschemas.iter().filter_map(|&one| one.get("items")).collect();
        if types.contains("array") || !items.is_empty() {
            let inner = self.subschemas(&items, depth + 1)?;
            let is_unique = subschemas.iter().any(|one| one["uniqueItems"] == true);
            return Ok(Shape::List { item: self.shape(&inner, depth + 1)?.into(), is_unique });
        }
        Ok(Shape::Plain(plain(subschemas, &types)))
    }
}

fn plain(subschemas: &[&Value], types: &BTreeSet<&str>) -> Value {
    let allowed: Vec<&str> = PLAIN_TYPES.into_iter().filter(|one| types.contains(one)).collect();
    let mut schema = match allowed[..] {
        [] => json!({"type": ["string", "number", "boolean"]}),
        [one] => json!({"type": one}),
        _ => json!({"type": allowed}),
    };
    let mut listed: Vec<&Value> = Vec::new();
    for choice in subschemas.iter().flat_map(|one| choices(one)) {
        if !choice.is_null() && !listed.contains(&choice) {
            listed.push(choice);
        }
    }
    let has_open_branch =
        subschemas.iter().any(|one| one.get("type").is_some_and(|kind| kind != "null") && choices(one).is_empty());
    if !listed.is_empty() && !has_open_branch {
        schema["enum"] = json!(listed);
    }
    schema
}
