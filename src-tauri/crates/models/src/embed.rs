//! Text to vectors. A text that is longer than the model's context is split, never cut off.

mod context;
mod local;
mod prefixes;
mod protocol;
mod remote;
mod split;

use std::ops::Range;

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use crate::{Api, ModelSetting};

/// A part of a text, and its vector, which has length 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub span: Range<usize>,
    pub vector: Vec<f32>,
}

pub trait Embedder: Send + Sync {
    /// How many passages one call should be given, to be efficient and yet end within seconds.
    fn batch(&self) -> usize;

    /// For each passage, at least one piece. Its pieces are in order, and leave out only white space.
    fn passages(&self, texts: &[&str], stop: &CancellationToken) -> Result<Vec<Vec<Piece>>>;

    /// Someone is waiting for it, so it gives up soon.
    fn query(&self, text: &str, stop: &CancellationToken) -> Result<Vec<f32>>;
}

/// It makes no request. A local model is loaded, so the result is worth keeping.
pub fn open(setting: &ModelSetting, key: Option<String>) -> Result<Box<dyn Embedder>> {
    Ok(match setting.provider.api {
        Api::Local => Box::new(local::Local::open(setting)?),
        _ => Box::new(remote::Remote::open(setting, key)?),
    })
}

/// What is put before a question, and may be empty. No model is loaded for it.
pub fn query_prefix(setting: &ModelSetting) -> String {
    let declared = (setting.provider.api == Api::Local).then(|| crate::local::prompts(&setting.model));
    prefixes::Prefixes::of(setting, declared.flatten()).query
}

/// The same direction, with length 1.
fn unit(mut vector: Vec<f32>) -> Result<Vec<f32>> {
    let length = vector.iter().map(|&number| f64::from(number).powi(2)).sum::<f64>().sqrt();
    if !length.is_normal() {
        let message = "The model gave a vector that is empty, all zeros or not finite.";
        return Err(Error::new(ErrorCode::BadAnswer, message, "Check that it is a model for embeddings."));
    }
    vector.iter_mut().for_each(|number| *number = (f64::from(*number) / length) as f32);
    Ok(vector)
}

/// One vector for a question that had to be split.
fn blend(pieces: Vec<Vec<Piece>>) -> Result<Vec<f32>> {
    let add = |sum: Vec<f32>, next: Vec<f32>| sum.iter().zip(next).map(|(a, b)| a + b).collect();
    unit(pieces.into_iter().flatten().map(|piece| piece.vector).reduce(add).unwrap_or_default())
}
