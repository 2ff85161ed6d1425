//! What a server's refusal means. Statuses alone do not tell: OpenAI sends 429 for an empty account, AWS
//! 403 for a wrong key, and llama.cpp 500 for a long input.

use std::time::Duration;

use headwater_access::retry::{is_transient, retry_after};
use serde_json::Value;

use super::Answer;

const NO_QUOTA: &[&str] = &[
    "insufficient_quota",
    "exceeded your current quota",
    "insufficient balance",
    "insufficient_balance",
    "credit balance",
    "servicequotaexceeded",
];
const WRONG_KEY: &[&str] = &["api key", "api_key", "unrecognizedclient", "signature", "expiredtoken", "security token"];
const TOO_LONG: &[&str] = &[
    "context length",
    "context_length",
    "context size",
    "context window",
    "too long",
    "too large",
    "too many input tokens",
    "too many tokens",
    "max_tokens_per_request",
    "maximum input length",
    "maxlength",
    "must have less than",
    "batch size",
];
const NO_MODEL: &[&str] = &[
    "not found",
    "not_found",
    "notfound",
    "does not exist",
    "identifier is invalid",
    "invalid model",
    "unknown model",
    "no models loaded",
];
const UNABLE: &[&str] = &["not support embedding", "not support rerank"];

#[derive(PartialEq, Eq)]
pub(super) enum Reason {
    NoQuota,
    WrongKey,
    NoAccess,
    TooFast,
    Dimensions,
    TooLong,
    NoModel,
    NeedsProfile,
    Unable,
    WrongAddress,
    Trouble,
    Input,
}

pub(super) fn reason(answer: &Answer) -> Reason {
    let kind = answer.headers.get("x-amzn-errortype").and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    // The rest of the body may repeat the document, whose words mean nothing here.
    let body: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
    let (code, class) = (&body["error"]["code"], &body["error"]["type"]);
    let text = format!("{kind} {code} {class} {}", message(&answer.body).unwrap_or_default()).to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    match answer.status.as_u16() {
        401 => Reason::WrongKey,
        402 => Reason::NoQuota,
        429 if is_short_rate_limit(&answer.body) => Reason::TooFast,
        400 | 403 | 429 if says(NO_QUOTA) => Reason::NoQuota,
        400 | 403 if says(WRONG_KEY) => Reason::WrongKey,
        403 => Reason::NoAccess,
        429 => Reason::TooFast,
        413 => Reason::TooLong,
        400 | 422 | 500 if says(TOO_LONG) => Reason::TooLong,
        400 | 422 if says(&["dimension"]) => Reason::Dimensions,
        400 | 404 | 422 if says(&["model"]) && says(NO_MODEL) => Reason::NoModel,
        400 if says(&["on-demand throughput"]) && says(&["inference profile"]) => Reason::NeedsProfile,
        _ if says(UNABLE) => Reason::Unable,
        300..400 | 404 | 405 | 501 => Reason::WrongAddress,
        // Ollama cannot write the vector that some models make of some texts.
        500 if says(&["unsupported value: nan"]) => Reason::Input,
        _ if is_transient(answer.status) => Reason::Trouble,
        _ => Reason::Input,
    }
}

pub(super) fn should_retry(answer: &Answer) -> bool {
    !answer.status.is_success() && matches!(reason(answer), Reason::TooFast | Reason::Trouble)
}

pub(super) fn pause(answer: &Answer) -> Option<Duration> {
    retry_after(&answer.headers).or_else(|| pause_in_body(&answer.body))
}

/// Gemini gives its pause in whole seconds as a `RetryInfo`, and exactly in its message.
fn pause_in_body(body: &[u8]) -> Option<Duration> {
    let span = |text: &str| {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
        let seconds = [("ms", 0.001), ("s", 1.0)].into_iter().find(|(name, _)| unit.starts_with(name))?.1;
        Duration::try_from_secs_f64(number.trim().parse::<f64>().ok()? * seconds).ok()
    };
    let told = message(body).and_then(|message| span(message.split_once("retry in ")?.1));
    details(body).iter().filter_map(|detail| span(detail["retryDelay"].as_str()?)).chain(told).max()
}

/// Gemini names a pause of seconds also for a limit that is by the day, or that is zero.
fn is_short_rate_limit(body: &[u8]) -> bool {
    let is_daily = |limit: &Value| limit["quotaId"].as_str().is_some_and(|id| id.contains("PerDay"));
    pause_in_body(body).is_some()
        && !details(body).iter().filter_map(|detail| detail["violations"].as_array()).flatten().any(is_daily)
        && !message(body).is_some_and(|message| message.contains("limit: 0,"))
}

fn details(body: &[u8]) -> Vec<Value> {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let places = ["/error/details", "/0/error/details"];
    places.iter().find_map(|place| body.pointer(place)?.as_array()).cloned().unwrap_or_default()
}

/// The server's own words. A proxy's page of HTML has none.
pub(super) fn message(body: &[u8]) -> Option<String> {
    let Ok(body) = serde_json::from_slice::<Value>(body) else {
        return str::from_utf8(body).ok().filter(|text| text.starts_with(char::is_alphanumeric)).map(str::to_owned);
    };
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/Message", "/detail", "/detail/0/msg"];
    places.iter().find_map(|place| body.pointer(place)?.as_str()).map(str::to_owned)
}
