//! Parses the S3 events in a message, whether it comes from S3 itself, through SNS or through EventBridge.

use percent_encoding::percent_decode_str;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Event {
    pub(super) bucket: String,
    pub(super) name: String,
    pub(super) is_tagging: bool,
}

/// A message or a record that cannot be understood gives a `None`.
pub(super) fn read(body: &str) -> Vec<Option<Event>> {
    let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
    let outer = parsed(body);
    let message = outer["Message"].as_str().filter(|_| outer["Type"] == "Notification").map(parsed).unwrap_or(outer);
    if let Some(records) = message["Records"].as_array() {
        records.iter().map(|record| event(&record["s3"], &record["eventName"]).and_then(decoded)).collect()
    } else if message["Event"] == "s3:TestEvent" {
        Vec::new()
    } else if let Some(event) = event(&message["detail"], &message["detail-type"]) {
        // EventBridge does not promise either spelling of a key, and a look at the wrong one does no harm.
        decoded(event.clone()).into_iter().chain([event]).map(Some).collect()
    } else {
        vec![None]
    }
}

fn event(subject: &Value, kind: &Value) -> Option<Event> {
    Some(Event {
        bucket: subject["bucket"]["name"].as_str()?.to_owned(),
        name: subject["object"]["key"].as_str()?.to_owned(),
        is_tagging: kind.as_str().is_some_and(|kind| kind.contains("Tag")),
    })
}

fn decoded(event: Event) -> Option<Event> {
    let name = percent_decode_str(&event.name.replace('+', " ")).decode_utf8().ok()?.into_owned();
    Some(Event { name, ..event })
}
