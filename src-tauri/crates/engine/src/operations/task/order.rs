//! Recovers the order of the keys in a schema's text, which a parsed `Value` does not keep.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Object(IndexMap<String, Written>),
    List(Vec<Written>),
    Plain(IgnoredAny),
}

/// Each value's position, keyed by its address, since equal values can occur in many places.
pub(super) struct Order(HashMap<*const Value, usize>);

impl Order {
    pub(super) fn of(text: &str, parsed: &Value) -> serde_json::Result<Self> {
        let mut order = Self(HashMap::new());
        order.number(&serde_json::from_str(text)?, parsed);
        Ok(order)
    }

    fn number(&mut self, written: &Written, parsed: &Value) {
        self.0.insert(parsed, self.0.len());
        match written {
            Written::Object(parts) => parts.iter().for_each(|(name, part)| self.number(part, &parsed[name])),
            Written::List(parts) => parts.iter().enumerate().for_each(|(at, part)| self.number(part, &parsed[at])),
            Written::Plain(_) => {}
        }
    }

    pub(super) fn place(&self, part: &Value) -> Option<usize> {
        self.0.get(&std::ptr::from_ref(part)).copied()
    }
}
