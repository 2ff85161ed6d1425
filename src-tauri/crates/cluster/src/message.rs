//! What the coordinator and a worker leave for each other in the staging bucket.

use std::collections::BTreeSet;

use headwater_convert::Task;
use headwater_document::{Content, Error, Result};
use headwater_models::{ModelSetting, embed::Piece};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Serialize, Deserialize)]
pub(crate) enum Request<T = Task> {
    /// The file's bytes follow. The worker's Tesseract must have the same data, if any is given.
    Convert { task: T, tesseract_data: Option<BTreeSet<String>> },
    /// Each passage is a text and its context.
    Embed { model: Box<ModelSetting>, passages: Vec<(String, Option<String>)> },
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Answer {
    Converted(Box<Content>),
    Embedded(Vec<Vec<Piece>>),
    /// The file crashed its parser, ended its workers or met a limit, which the coordinator has to see for itself.
    Inconclusive,
    /// The worker lacks something.
    Unable(Error),
}

/// How the wait for an answer ended.
#[cfg_attr(not(feature = "temporal"), expect(dead_code))]
pub(crate) enum Ending {
    Answered,
    /// Temporal has no try left.
    GivenUp,
    Unwanted,
}

/// A message is one line of JSON, and then any bytes.
pub(crate) fn encode(message: &impl Serialize, bytes: &[u8]) -> Result<Vec<u8>> {
    Ok([&serde_json::to_vec(message).map_err(Error::internal)?[..], b"\n", bytes].concat())
}

pub(crate) fn decode<T: DeserializeOwned>(encoded: &[u8]) -> Result<(T, &[u8])> {
    let mut parts = encoded.splitn(2, |byte| *byte == b'\n');
    // The parser's own error could quote the text.
    let message = serde_json::from_slice(parts.next().unwrap_or_default());
    Ok((message.map_err(|_| Error::internal("a staged message is damaged"))?, parts.next().unwrap_or_default()))
}
