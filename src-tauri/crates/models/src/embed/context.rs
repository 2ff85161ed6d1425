//! Finds the context of a server that cuts long input off without saying so. Texts that differ only in the part
//! that it drops get the same vector.

use std::sync::{
    OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use headwater_document::Result;

use super::normalised;

/// The smallest context of any model, in tokens.
pub(super) const SMALLEST: usize = 128;
/// The special tokens that a model puts around a text.
pub(super) const SPECIAL_TOKENS: usize = 4;
/// The same input can give vectors that differ by rounding.
const SAME_COSINE: f32 = 0.9999;

#[derive(Default)]
pub(super) struct Context {
    /// The most tokens that the server is known to read.
    proven: AtomicUsize,
    limit: OnceLock<usize>,
}

impl Context {
    /// How many tokens a text may have. Probes only as far as `needed`. `embed` returns `None` for a refusal.
    pub(super) fn limit(
        &self,
        needed: usize,
        embed: impl Fn(&[String]) -> Result<Option<Vec<Vec<f32>>>>,
    ) -> Result<usize> {
        if let Some(limit) = self.limit.get() {
            return Ok(*limit);
        }
        let (wanted, proven) = (needed.next_power_of_two(), self.proven.load(Ordering::Relaxed).max(SMALLEST));
        let mut size = wanted;
        while size > proven {
            match embed(&samples(size))?.map(ends_read).transpose()? {
                Some(2) => break,
                Some(1) => size /= 2,
                // A server that refuses does not cut, and one that tells no sample from another cannot be measured.
                _ if size == wanted => return Ok(*self.limit.get_or_init(|| usize::MAX)),
                _ => size /= 2,
            }
        }
        self.proven.fetch_max(size, Ordering::Relaxed);
        Ok(if size < wanted { *self.limit.get_or_init(|| size) } else { usize::MAX })
    }
}

/// Returns a text of that many tokens, a copy with another start, and one with another end. Each word is one token.
fn samples(tokens: usize) -> [String; 3] {
    let (words, edge) = (tokens - SPECIAL_TOKENS, tokens / 8);
    let (plain, other) = (|count| " the".repeat(count), " water".repeat(edge));
    [plain(words), format!("{other}{}", plain(words - edge)), format!("{}{other}", plain(words - edge))]
}

/// How many of the two changes to the first sample have changed its vector.
fn ends_read(vectors: Vec<Vec<f32>>) -> Result<usize> {
    let vectors = vectors.into_iter().map(normalised).collect::<Result<Vec<_>>>()?;
    let cosine = |other: &[f32]| vectors[0].iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
    Ok(vectors.iter().skip(1).filter(|other| cosine(other) < SAME_COSINE).count())
}
