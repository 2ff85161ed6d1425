//! How each kind of server is asked for vectors.
//!
//! - Ollama cuts a long input off unless it is told not to, and its `/v1` cannot be told.
//! - OpenAI's answers carry an `index`, and need not be in order.
//! - Titan takes one text a request. Cohere must be told what the text is for, and not to cut it.

use serde_json::{Value, json};

use crate::{Api, ModelSetting, server::in_order};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Passage,
    Query,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Protocol {
    Openai,
    Ollama,
    /// Ollama's own endpoint, from a base that ends in `/v1`.
    OllamaBesideOpenai,
    Titan,
    Cohere,
}

impl Protocol {
    pub(super) fn of(setting: &ModelSetting) -> Option<Self> {
        match setting.provider.api {
            Api::Openai => Some(Self::Openai),
            Api::Ollama => Some(Self::Ollama),
            Api::Bedrock if setting.model.contains("titan-embed") => Some(Self::Titan),
            Api::Bedrock if setting.model.contains("cohere.embed") => Some(Self::Cohere),
            _ => None,
        }
    }

    pub(super) fn texts_a_request(self) -> usize {
        match self {
            Self::Titan => 1,
            Self::Ollama | Self::OllamaBesideOpenai => 16,
            Self::Openai | Self::Cohere => 32,
        }
    }

    /// Returns the path below the server's base URL, and the body.
    pub(super) fn request(self, setting: &ModelSetting, inputs: &[String], purpose: Purpose) -> (&'static str, Value) {
        let uncut = || json!({"model": setting.model, "input": inputs, "truncate": false});
        let (path, mut body) = match self {
            Self::Openai => ("embeddings", json!({"model": setting.model, "input": inputs})),
            Self::Ollama => ("api/embed", uncut()),
            Self::OllamaBesideOpenai => ("../api/embed", uncut()),
            Self::Titan => ("invoke", json!({"inputText": inputs[0]})),
            Self::Cohere => {
                let kind = if purpose == Purpose::Query { "search_query" } else { "search_document" };
                ("invoke", json!({"texts": inputs, "input_type": kind, "truncate": "NONE"}))
            }
        };
        if let Some(dimensions) = setting.dimensions {
            body[if self == Self::Cohere { "output_dimension" } else { "dimensions" }] = dimensions.into();
        }
        (path, body)
    }

    /// Returns the vectors in the order of the inputs.
    pub(super) fn vectors(self, answer: &Value) -> Option<Vec<Vec<f32>>> {
        let lists = match self {
            Self::Openai => in_order(&answer["data"], "embedding")?,
            Self::Titan => vec![&answer["embedding"]],
            // Cohere's newer models give a list for each type of number.
            _ => answer["embeddings"].get("float").unwrap_or(&answer["embeddings"]).as_array()?.iter().collect(),
        };
        let numbers = |list: &Value| list.as_array()?.iter().map(|number| Some(number.as_f64()? as f32)).collect();
        lists.into_iter().map(numbers).collect()
    }
}
