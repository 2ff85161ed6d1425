//! One question and its answer, in each provider's words.
//!
//! - Ollama drops the start of a long input unless it is told not to.
//! - Bedrock has no schema option that all its models take, so the answer is asked for as a call of a tool.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{
    Schema,
    dialect::{Dialect, Tool},
    strip_wrapping,
};
use crate::{Api, ModelSetting};

const ANSWER: &str = "answer";

pub(crate) struct Conversation<'a> {
    /// The instructions may be empty.
    pub(crate) instructions: &'a str,
    pub(crate) input: &'a str,
    /// The bytes of a PNG file.
    pub(crate) picture: Option<&'a [u8]>,
    pub(crate) schema: Option<&'a Schema>,
    pub(crate) context_tokens: u32,
    pub(crate) answer_tokens: u32,
}

pub(super) struct Reply {
    pub(super) text: String,
    pub(super) is_cut_off: bool,
}

impl Reply {
    /// Whether the reply is JSON, if that was asked for.
    pub(super) fn suits(&self, talk: &Conversation<'_>) -> bool {
        talk.schema.is_none() || serde_json::from_str::<Value>(strip_wrapping(&self.text)).is_ok()
    }
}

/// Returns the path below the server's base URL, and the body.
pub(super) fn request(setting: &ModelSetting, talk: &Conversation<'_>, dialect: Dialect) -> (&'static str, Value) {
    match setting.provider.api {
        Api::Ollama => ("api/chat", for_ollama(&setting.model, talk, dialect)),
        Api::Bedrock => ("converse", for_bedrock(talk, dialect)),
        _ => ("chat/completions", for_openai(&setting.model, talk, dialect)),
    }
}

pub(super) fn reply(provider: Api, answer: &Value) -> Option<Reply> {
    let text = match provider {
        Api::Ollama => answer["message"]["content"].as_str().map(str::to_owned),
        Api::Bedrock => from_bedrock(answer),
        _ => answer["choices"][0]["message"]["content"].as_str().map(str::to_owned),
    };
    let is_cut_off = matches!(ending(answer), Some("length" | "max_tokens" | "model_context_window_exceeded"));
    // A model that was still reasoning has written no text.
    Some(Reply { text: text.or_else(|| is_cut_off.then(String::new))?, is_cut_off })
}

pub(super) fn declines(answer: &Value) -> bool {
    answer["choices"][0]["message"]["refusal"].as_str().is_some_and(|words| !words.is_empty())
        || matches!(ending(answer), Some("content_filter" | "content_filtered" | "guardrail_intervened"))
}

fn ending(answer: &Value) -> Option<&str> {
    ["/choices/0/finish_reason", "/done_reason", "/stopReason"].iter().find_map(|place| answer.pointer(place)?.as_str())
}

fn for_openai(model: &str, talk: &Conversation<'_>, dialect: Dialect) -> Value {
    let content = talk.picture.map_or(json!(talk.input), |png| {
        let url = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
        json!([{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": talk.input}])
    });
    let mut body = json!({"model": model, "messages": messages(talk, json!({"role": "user", "content": content}))});
    if let Some(limit) = dialect.limit(talk) {
        body["max_tokens"] = limit.into();
    }
    if !dialect.omits_temperature {
        body["temperature"] = 0.into();
    }
    if let Some(schema) = talk.schema {
        let shape = json!({"name": ANSWER, "schema": schema.json(), "strict": schema.is_strict()});
        body["response_format"] = json!({"type": "json_schema", "json_schema": shape});
    }
    body
}

fn for_ollama(model: &str, talk: &Conversation<'_>, dialect: Dialect) -> Value {
    let images: Vec<String> = talk.picture.iter().map(|png| BASE64_STANDARD.encode(png)).collect();
    let context = talk.context_tokens.saturating_add(dialect.reasoning_tokens);
    let think = if dialect.thinks { json!("low") } else { json!(false) };
    let mut body = json!({
        "model": model,
        "messages": messages(talk, json!({"role": "user", "content": talk.input, "images": images})),
        "options": {"temperature": 0, "num_ctx": context, "num_predict": dialect.limit(talk)},
        "stream": false, "think": think, "truncate": false, "shift": false,
    });
    if let Some(schema) = talk.schema {
        body["format"] = schema.json().clone();
    }
    body
}

fn messages(talk: &Conversation<'_>, question: Value) -> Vec<Value> {
    let system = (!talk.instructions.is_empty()).then(|| json!({"role": "system", "content": talk.instructions}));
    system.into_iter().chain([question]).collect()
}

fn for_bedrock(talk: &Conversation<'_>, dialect: Dialect) -> Value {
    let mut body = json!({"messages": [{"role": "user", "content": [{"text": talk.input}]}]});
    if let Some(limit) = dialect.limit(talk) {
        body["inferenceConfig"] = json!({"maxTokens": limit});
    }
    let mut system = talk.instructions.to_owned();
    if let Some(schema) = talk.schema.map(Schema::json) {
        let tool = json!({"name": ANSWER, "description": "Gives the answer.", "inputSchema": {"json": schema}});
        let tools = json!([{"toolSpec": tool}]);
        match dialect.tool {
            Tool::Forced => body["toolConfig"] = json!({"tools": tools, "toolChoice": {"tool": {"name": ANSWER}}}),
            Tool::Offered => {
                body["toolConfig"] = json!({"tools": tools});
                system += &format!("\n\nGive your answer by calling the tool \"{ANSWER}\".");
            }
            Tool::Absent => system += &format!("\n\nWrite nothing but JSON that fits this JSON Schema:\n{schema}"),
        }
    }
    body["system"] = json!([{"text": system}]);
    body
}

/// Returns the tool call's input, or else the first text block.
fn from_bedrock(answer: &Value) -> Option<String> {
    let blocks = || answer["output"]["message"]["content"].as_array().into_iter().flatten();
    let called = blocks().find_map(|block| Some(block.pointer("/toolUse/input")?.to_string()));
    called.or_else(|| blocks().find_map(|block| Some(block["text"].as_str()?.to_owned())))
}
