//! Scores passages against a question. Jina, the servers that copy it, and the rerank models of Bedrock
//! take nearly the same request and give the same answer.

use headwater_document::{CancellationToken, Result};
use serde_json::{Value, json};

use crate::{
    Api, ModelSetting,
    server::{RetryPolicy, Server, in_order},
};

/// Returns one score for each text, in order. Higher is better.
pub fn scores(
    setting: &ModelSetting,
    key: Option<String>,
    query: &str,
    texts: &[&str],
    stop: &CancellationToken,
) -> Result<Vec<f64>> {
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    let mut body = json!({"query": query, "documents": texts, "top_n": texts.len()});
    let path = if setting.provider.api == Api::Bedrock {
        if setting.model.contains("cohere.") {
            body["api_version"] = 2.into();
        }
        "invoke"
    } else {
        (body["model"], body["return_documents"]) = (setting.model.as_str().into(), false.into());
        "rerank"
    };
    let server = Server::new(setting, key)?;
    let answer = server.post(path, &body, RetryPolicy::INTERACTIVE, stop)?;
    let rows = in_order(&answer["results"], "relevance_score").filter(|rows| rows.len() == texts.len());
    let scores = rows.and_then(|rows| rows.into_iter().map(Value::as_f64).collect());
    scores.ok_or_else(|| server.bad_answer("one score for each text"))
}
