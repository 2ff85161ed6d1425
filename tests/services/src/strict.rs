//! What the stand-ins for stores share. They refuse whatever their API docs do not describe.

use std::sync::Mutex;

use serde_json::Value;

use crate::{Asked, Relay, Reply};

/// A status and its reason.
pub(crate) type Outcome<T = Value> = Result<T, (u16, String)>;

pub(crate) fn start<S: Default + Send + 'static>(answer: fn(&mut S, &Asked) -> Reply) -> Relay {
    let (server, state) = (Relay::start(None), Mutex::new(S::default()));
    server.answer(move |asked| Some(answer(&mut state.lock().unwrap(), asked)));
    server
}

pub(crate) fn need(holds: bool, reason: &str) -> Outcome<()> {
    holds.then_some(()).ok_or_else(|| (400, reason.to_owned()))
}

pub(crate) fn only(object: &Value, keys: &[&str]) -> Outcome<()> {
    let known = object.as_object().is_some_and(|object| object.keys().all(|key| keys.contains(&&**key)));
    need(known, &format!("expected an object with only {keys:?}"))
}

/// One clause or a list of them.
pub(crate) fn list(value: &Value) -> Vec<&Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().collect(),
        one => vec![one],
    }
}

pub(crate) fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(value, |value, key| &value[key])
}

pub(crate) fn cosine(a: &Value, b: &Value) -> f64 {
    let dot = |a, b| list(a).iter().zip(list(b)).map(|(a, b)| a.as_f64().unwrap() * b.as_f64().unwrap()).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

/// Whether a field, or one of its items, is among the wanted values.
pub(crate) fn shares_one(held: &Value, wanted: &Value) -> bool {
    list(held).iter().any(|one| list(wanted).contains(one))
}

/// Compares dates that have one width and one offset.
pub(crate) fn is_in_range(held: &Value, range: &Value) -> Outcome<bool> {
    only(range, &["gte", "lt"])?;
    let (from, before) = (range["gte"].as_str(), range["lt"].as_str());
    Ok(held.as_str().is_some_and(|date| from.is_none_or(|from| date >= from) && before.is_none_or(|end| date < end)))
}
