//! Finds a document's type, from the first of its parts that shows one.

use std::ops::ControlFlow;

use headwater_document::Result;
use serde_json::{Value, json};

use super::{evidence::Quotable, name_prompt, object, parts::Reader, tidy_name};
use crate::{
    api::{Term, UNCATEGORIZED},
    store::results::{Found, Outcome},
};

/// A type that does not show this early is not worth the price of a whole book.
const MAX_PARTS: usize = 4;

pub(super) fn prompt(labels: &[Term]) -> (String, Value) {
    let freely = format!("Name it in one to three plain words, or \"{UNCATEGORIZED}\" if you cannot tell.");
    let (choice, label) = name_prompt(labels, &freely);
    let instructions = format!(
        "Say what type of document it is. As \"quote\", copy a few words of it that show this, exactly as they stand. \
         Give the type as \"label\". {choice}"
    );
    (instructions, object([("label", label), ("quote", json!({"type": "string"}))]))
}

pub(super) fn classify(reader: &Reader<'_>, text: &str) -> Result<Outcome> {
    let (mut answer, mut read, mut parts) = (Value::Null, 0..0, 0);
    reader.read(text, |part, latest| {
        (answer, read, parts) = (latest, part, parts + 1);
        let is_open = tidy_name(&answer["label"]).eq_ignore_ascii_case(UNCATEGORIZED) && parts < MAX_PARTS;
        if is_open { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    // The model's own names would otherwise differ in case from one document to the next.
    let is_listed = reader.task.answer.json()["properties"]["label"]["enum"].is_array();
    let label = if is_listed { answer["label"].take() } else { tidy_name(&answer["label"]).to_lowercase().into() };
    let (quote, quotable) = (answer["quote"].as_str().unwrap_or_default(), Quotable::new(text));
    let place = quotable.find(quote, read.start);
    let found = Found {
        field: "label".into(),
        value: label.clone(),
        quote: Some(quote.to_owned()),
        supported: Some(place.is_some()),
        place: place.or_else(|| Some(quotable.place(read))),
    };
    Ok(Outcome { value: label, misfit: None, findings: vec![found] })
}
