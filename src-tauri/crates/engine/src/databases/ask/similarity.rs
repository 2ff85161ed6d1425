//! Scores texts against a question: by meaning if there is an embedding model, and otherwise by shared words.

use headwater_databases::by_shared_words;
use headwater_document::{DocHash, Error, ErrorCode, Result};
use headwater_models::embed::{Passage, Urgency};

use super::Asker;
use crate::{
    api::Role,
    store::{databases, models},
};

/// The threshold is low, since models differ in scale. It drops only what is plainly about something else.
const UNRELATED_COSINE: f32 = 0.25;

pub(super) struct Similarity {
    pub(super) scores: Vec<f32>,
    /// A text that scores no higher has nothing to do with the question.
    pub(super) unrelated: f32,
}

impl Asker<'_> {
    /// `texts` must be all the texts for that `purpose`, since the cached vectors of any others are dropped.
    pub(super) fn similarity(
        &self,
        purpose: &str,
        question: &str,
        texts: &[String],
        warnings: &mut Vec<Error>,
    ) -> Result<Similarity> {
        let model = self.databases.store.read(|db| models::get(db, Role::Embeddings))?;
        match model.map(|model| self.cosines(&model, purpose, question, texts)) {
            Some(Ok(scores)) => return Ok(Similarity { scores, unrelated: UNRELATED_COSINE }),
            Some(Err(error)) if error.code == ErrorCode::Stopped => return Err(error),
            Some(Err(error)) => warnings.push(error.context("The question was matched only by its words.")),
            None => {}
        }
        Ok(Similarity { scores: by_shared_words(question, texts), unrelated: 0.0 })
    }

    fn cosines(&self, model: &models::Record, purpose: &str, question: &str, texts: &[String]) -> Result<Vec<f32>> {
        let (store, uuid, embedder) =
            (&self.databases.store, &self.database.uuid, self.databases.models.embedder(model)?);
        let (asked, identity) = (embedder.query(question, self.stop)?, model.setting.identity());
        let hash = |text: &String| DocHash::of(format!("{identity}\n{}\n{text}", asked.len())).0;
        let hashes: Vec<[u8; 32]> = texts.iter().map(hash).collect();
        let mut known = store.read(|db| databases::vectors(db, uuid, purpose))?;
        let missing: Vec<usize> = (0..texts.len()).filter(|&index| !known.contains_key(&hashes[index])).collect();
        for batch in missing.chunks(embedder.batch()) {
            let passages: Vec<Passage<'_>> = batch.iter().map(|&index| texts[index].as_str().into()).collect();
            let embedded = embedder.passages(&passages, Urgency::Background, self.stop)?;
            store.write(|db| {
                for (&index, pieces) in batch.iter().zip(embedded) {
                    let vectors: Vec<f32> = pieces.into_iter().flat_map(|piece| piece.vector).collect();
                    databases::keep_vectors(db, uuid, purpose, &hashes[index], &vectors)?;
                    known.insert(hashes[index], vectors);
                }
                Ok(())
            })?;
        }
        let stale: Vec<_> = known.keys().filter(|hash| !hashes.contains(hash)).collect();
        if !stale.is_empty() {
            store.write(|db| stale.iter().try_for_each(|hash| databases::drop_vectors(db, uuid, purpose, hash)))?;
        }
        let cosine = |piece: &[f32]| piece.iter().zip(&asked).map(|(a, b)| a * b).sum::<f32>();
        Ok(hashes.iter().map(|hash| known[hash].chunks(asked.len()).map(cosine).fold(-1.0, f32::max)).collect())
    }
}
