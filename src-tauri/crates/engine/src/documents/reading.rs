//! A stored document's chunks, and how its versions differ.

use headwater_document::{Citation, DocHash, Error, Result};

use super::Documents;
use crate::{
    api::{ChunkSpan, Difference, SourceRef},
    documents::{Found, find, version_with},
    store::{collections, sources, versions},
    text::{chunk::chunks, diff::diff},
};

impl Documents {
    /// Of the current version, or the one with the text `at`.
    pub fn chunks(&self, source: &SourceRef, at: Option<DocHash>) -> Result<Vec<ChunkSpan>> {
        self.store.read(|db| {
            let Found { record, standing, .. } = find(db, source)?;
            let max_bytes = collections::chunk_bytes_of(db, record.id)?;
            let version_id = at.map(|hash| version_with(db, standing.id, hash)).transpose()?.or(standing.version_id);
            let Some(stored) = version_id.map(|id| versions::load(db, id)).transpose()? else { return Ok(Vec::new()) };
            let text = &stored.content.text;
            let breaks: Vec<usize> = text.match_indices("\n\n").map(|(at, _)| at).collect();
            let paragraph = |offset: usize| breaks.partition_point(|&at| at < offset);
            let spans = chunks(text, &stored.content.layout, max_bytes).into_iter().map(|chunk| ChunkSpan {
                first_paragraph: paragraph(chunk.span.start),
                last_paragraph: paragraph(chunk.span.end),
                citation: Citation::new(stored.hash, chunk.span),
            });
            Ok(spans.collect())
        })
    }

    /// Between two versions, by their numbers. `to` is the newest if left out, and `from` the one before `to`.
    pub fn diff(&self, source: &SourceRef, from: Option<u64>, to: Option<u64>) -> Result<Vec<Difference>> {
        let (old, new) = self.store.read(|db| {
            let history = versions::history(db, find(db, source)?.standing.id)?;
            let to = to.unwrap_or(history.len() as u64);
            let text = |number: u64| {
                let (id, _) = history.iter().find(|(_, version)| version.number == number).ok_or_else(|| {
                    let message = format!("The source has no such pair of versions; it has {} in all.", history.len());
                    Error::not_found(message, "Use the numbers that `headwater versions` lists.")
                })?;
                versions::text(db, *id).map(|(_, text)| text)
            };
            Ok((text(from.unwrap_or(to.saturating_sub(1)))?, text(to)?))
        })?;
        Ok(diff(&old, &new))
    }

    /// The values that a filter by format can have.
    pub fn formats(&self) -> Result<Vec<String>> {
        self.store.read(sources::formats)
    }
}
