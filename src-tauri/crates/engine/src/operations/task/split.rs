//! Splits a document into named sections. The model only says where each starts, so the sections cover the text
//! whatever it answers.

use std::{
    collections::BTreeMap,
    ops::{ControlFlow, Range},
};

use headwater_document::{Content, Result};
use serde_json::{Value, json};

use super::{name_prompt, object, parts::Reader, tidy_name};
use crate::{
    api::{Term, UNCATEGORIZED},
    store::results::{Found, Outcome, Place},
};

/// The model sees this much of each paragraph, which is enough to tell what it is about.
const SHOWN_BYTES: usize = 600;
const OPENING_WORDS: usize = 8;
const OPENING_CHARS: usize = 80;

pub(super) fn prompt(vocabulary: &[Term]) -> (String, Value) {
    let (choice, name) = name_prompt(vocabulary, "Name it in a few words.");
    let instructions = format!(
        "Each paragraph starts with its number in brackets. Group the paragraphs into sections. In \"sections\", list \
         each section that starts here, with the number of its \"first_paragraph\" and its \"name\". Paragraphs at the \
         top that only continue an earlier section start none. {choice}"
    );
    let section = object([("first_paragraph", json!({"type": "integer"})), ("name", name)]);
    (instructions, object([("sections", json!({"type": "array", "items": section}))]))
}

pub(super) fn split(reader: &Reader<'_>, text: &str) -> Result<Outcome> {
    let paragraphs: Vec<Range<usize>> = Content::paragraph_spans(text).collect();
    let (mut listing, mut offsets) = (String::new(), Vec::new());
    for (number, span) in paragraphs.iter().enumerate() {
        let paragraph = &text[span.clone()];
        offsets.push(listing.len());
        listing += &format!("[{number}] {}\n\n", &paragraph[..paragraph.floor_char_boundary(SHOWN_BYTES)]);
    }
    let mut starts: BTreeMap<usize, String> = BTreeMap::new();
    reader.read(&listing, |part, answer| {
        let [first, end] = [part.start, part.end].map(|edge| offsets.partition_point(|&offset| offset < edge));
        let running = starts.values().next_back().cloned();
        for section in answer["sections"].as_array().into_iter().flatten() {
            let name = tidy_name(&section["name"]);
            let number =
                section["first_paragraph"].as_f64().filter(|number| *number >= 0.0).map(|number| number as usize);
            // A model that sees one part tends to start the running section anew.
            let is_new_section = |number: &usize| *number != first || running.as_ref() != Some(&name);
            if let Some(number) = number.filter(|number| (first..end).contains(number)).filter(is_new_section) {
                starts.entry(number).or_insert(name);
            }
        }
        ControlFlow::Continue(())
    })?;
    starts.entry(0).or_insert_with(|| UNCATEGORIZED.into());
    let ends = starts.keys().skip(1).copied().chain([paragraphs.len()]);
    let (mut sections, mut findings) = (Vec::new(), Vec::new());
    for ((&first, name), end) in starts.iter().zip(ends) {
        sections.push(json!({"name": name, "first_paragraph": first, "last_paragraph": end - 1}));
        let place = Some(Place { span: paragraphs[first].start..paragraphs[end - 1].end, paragraph: first });
        let opening = text[paragraphs[first].clone()].trim_start_matches(['#', ' ']).split_whitespace();
        let quote =
            Some(opening.take(OPENING_WORDS).collect::<Vec<_>>().join(" ").chars().take(OPENING_CHARS).collect());
        findings.push(Found { field: "section".into(), value: json!(name), quote, supported: None, place });
    }
    Ok(Outcome { value: sections.into(), misfit: None, findings })
}
