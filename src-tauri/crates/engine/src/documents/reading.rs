//! Lists a stored document's chunks, and compares its versions.

use headwater_document::{Citation, DocHash, Error, Result};

use super::{Documents, Found, find, version_with};
use crate::{
    api::{ChunkSpan, Difference, SourceRef},
    store::{collections, sources, versions},
    text::{chunk::chunks, diff::diff},
};

impl Documents {
    /// Lists the chunks of the version whose text has the hash `at`, or else of the current version.
    pub fn chunks(&self, source: &SourceRef, at: Option<DocHash>) -> Result<Vec<ChunkSpan>> {
        self.store.read(|db| {
            let Found { record, status, .. } = find(db, source)?;
            let max_bytes = collections::chunk_bytes_of(db, record.id)?;
            let version_id = at.map(|hash| version_with(db, status.id, hash)).transpose()?.or(status.version_id);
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

    /// Compares two versions by number. `to` defaults to the newest, and `from` to the one before `to`.
    pub fn diff(&self, source: &SourceRef, from: Option<u64>, to: Option<u64>) -> Result<Vec<Difference>> {
        let (old, new) = self.store.read(|db| {
            let history = versions::history(db, find(db, source)?.status.id)?;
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

    /// Lists the values that a filter by format can have.
    pub fn formats(&self) -> Result<Vec<String>> {
        self.store.read(sources::formats)
    }
}
