//! Text to vectors. A text that is longer than the model's context is split, never cut off.

mod context;
mod local;
mod prefixes;
mod protocol;
mod remote;
mod split;

use std::ops::Range;

use headwater_document::{CancellationToken, Error, ErrorCode, Result, table};
use serde::{Deserialize, Serialize};

use crate::{Api, ModelSetting};

/// A part of a text, and its vector, which has length 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub span: Range<usize>,
    pub vector: Vec<f32>,
}

#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    /// The header row of the table that the text starts in.
    pub context: Option<&'a str>,
}

impl<'a> From<&'a str> for Passage<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, context: None }
    }
}

impl Passage<'_> {
    /// What the model is given for a piece: its text, under the header of the table that it starts in. The header of a
    /// piece that was cut is no longer than the piece, so that cutting further always helps.
    fn input(&self, prefix: &str, span: &Range<usize>) -> String {
        let text = &self.text[span.clone()];
        match table::header_above(self.text, self.context, span.start) {
            None => format!("{prefix}{text}"),
            Some(header) if text == self.text.trim() => format!("{prefix}{header}\n{text}"),
            Some(header) => format!("{prefix}{}\n{text}", &header[..header.floor_char_boundary(text.len())]),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    Background,
    /// Someone waits for the result, so the work goes first and gives up early.
    Interactive,
}

pub trait Embedder: Send + Sync {
    /// How many passages one call should be given, to be efficient and yet end within seconds.
    fn batch(&self) -> usize;

    /// Returns at least one piece for each passage. The pieces are in order, and leave out only white space.
    fn passages(&self, passages: &[Passage<'_>], urgency: Urgency, stop: &CancellationToken)
    -> Result<Vec<Vec<Piece>>>;

    /// Gives up early, since someone is waiting for the result.
    fn query(&self, text: &str, stop: &CancellationToken) -> Result<Vec<f32>>;
}

/// Makes no request. A local model is loaded here, so the embedder is worth keeping.
pub fn open(setting: &ModelSetting, key: Option<String>) -> Result<Box<dyn Embedder>> {
    Ok(match setting.provider.api {
        Api::Local => Box::new(local::Local::open(setting)?),
        _ => Box::new(remote::Remote::open(setting, key)?),
    })
}

/// The prefix that is put before a question, which may be empty. No model is loaded for this.
pub fn query_prefix(setting: &ModelSetting) -> String {
    let declared = (setting.provider.api == Api::Local).then(|| crate::local::prompts(&setting.model));
    prefixes::Prefixes::of(setting, declared.flatten()).query
}

fn normalised(mut vector: Vec<f32>) -> Result<Vec<f32>> {
    let length = vector.iter().map(|&number| f64::from(number).powi(2)).sum::<f64>().sqrt();
    if !length.is_normal() {
        let message = "The model gave a vector that is empty, all zeros or not finite.";
        return Err(Error::new(ErrorCode::BadAnswer, message, "Check that it is a model for embeddings."));
    }
    vector.iter_mut().for_each(|number| *number = (f64::from(*number) / length) as f32);
    Ok(vector)
}

fn mean_vector(pieces: Vec<Vec<Piece>>) -> Result<Vec<f32>> {
    let add = |sum: Vec<f32>, next: Vec<f32>| sum.iter().zip(next).map(|(a, b)| a + b).collect();
    normalised(pieces.into_iter().flatten().map(|piece| piece.vector).reduce(add).unwrap_or_default())
}
