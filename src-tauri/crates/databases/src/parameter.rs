//! The typed parameters of a verified query.

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    /// Without the colon.
    pub name: String,
    #[serde(rename = "type")]
    pub kind: ParameterType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ParameterType {
    Text,
    Integer,
    Number,
    Boolean,
    /// As in 2026-03-31.
    Date,
}

impl ParameterType {
    /// Returns `None` if the text is not a value of this type.
    pub fn read(self, text: &str) -> Option<Value> {
        match self {
            Self::Text => (!text.contains('\0')).then(|| text.into()),
            Self::Integer => text.parse::<i64>().ok().map(Value::from),
            Self::Number => Number::from_f64(text.parse().ok()?).map(Value::Number),
            Self::Boolean => text.parse::<bool>().ok().map(Value::from),
            Self::Date => text.parse::<jiff::civil::Date>().ok().map(|date| date.to_string().into()),
        }
    }

    /// The type to cast to. An integer is not cast but bound by its size, since `date - bigint` is an error.
    pub(crate) fn in_postgres(self) -> Option<&'static str> {
        match self {
            Self::Text => Some("text"),
            Self::Integer => None,
            Self::Number => Some("numeric"),
            Self::Boolean => Some("boolean"),
            Self::Date => Some("date"),
        }
    }
}
