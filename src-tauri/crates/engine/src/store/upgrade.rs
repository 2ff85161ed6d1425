//! Gives a library of an earlier release today's dates, chunks and keywords, from what it has stored.

use headwater_connectors::Fingerprint;
use headwater_document::Content;
use rusqlite::{Connection, params};

use super::{
    Failure, Result, collections, connectors,
    index::{self, Entry},
    keywords, outbox, sources,
    values::{rows, run, scalar, scalars},
    vectors, versions,
};
use crate::api::Time;

/// FTS5 writes out a segment each time that another statement comes between two of its inserts.
const KEYWORD_BATCH: usize = 5000;

pub(crate) fn is_due(db: &Connection) -> Result<bool> {
    scalar(db, "SELECT index_due FROM library", [])
}

pub(crate) fn reindex(db: &Connection) -> Result<()> {
    // Another process may have done it while this one waited to write.
    if !is_due(db)? {
        return Ok(());
    }
    keywords::shards::clear(db)?;
    date_mails(db)?;
    let mut rows_of_chunks = Vec::new();
    for connectors::Record { id, connector, .. } in connectors::all(db)? {
        let sql = "SELECT s.id, version_id, key, fingerprint FROM sources s JOIN checkpoints ON source_id = s.id
                   WHERE connector_id = ? AND version_id IS NOT NULL";
        let all: Vec<(i64, i64, String, Vec<u8>)> = rows(db, sql, [id], |row| row.try_into())?;
        let chunk_bytes = collections::chunk_bytes_of(db, id)?;
        for (source_id, version_id, key, fingerprint) in all {
            sources::set_modified(db, source_id, connector.root.kind.driver.modified(&Fingerprint(fingerprint)))?;
            unless_damaged(versions::load(db, version_id).and_then(|stored| {
                let entries = Entry::all(&stored.content, connector.root.name_of(&key), chunk_bytes)?;
                rechunk(db, source_id, entries).map(|made| rows_of_chunks.extend(made))
            }))?;
            if rows_of_chunks.len() > KEYWORD_BATCH {
                keywords::insert(db, std::mem::take(&mut rows_of_chunks))?;
            }
        }
    }
    keywords::insert(db, rows_of_chunks)?;
    outbox::enqueue_indexes(db, None)?;
    run(db, "UPDATE library SET index_due = 0", [])
}

/// Does for what was restored from an earlier release's archive what an upgrade does for its library.
pub(crate) fn after_archive(db: &Connection) -> Result<()> {
    let sql = "UPDATE connectors SET options = json_set(options, '$.include', json('[]'), '$.exclude', json('[]'))
               WHERE kind = 'webhook'";
    run(db, sql, []).and_then(|()| date_mails(db))
}

/// One damaged snapshot must not keep the others from being found. `doctor` reports the gap.
pub(super) fn unless_damaged(outcome: Result<()>) -> Result<()> {
    if let Err(Failure::Damaged(_)) = outcome { Ok(()) } else { outcome }
}

fn date_mails(db: &Connection) -> Result<()> {
    let sql = "SELECT v.id FROM sources s JOIN versions v ON v.id = s.version_id JOIN recipes r ON r.id = recipe_id
               WHERE parser = 'eml' AND v.date IS NULL";
    scalars(db, sql, [])?.into_iter().try_for_each(|id| unless_damaged(date_mail(db, id)))
}

/// A mail's text starts with its subject, and then its sender and date.
fn date_mail(db: &Connection, version_id: i64) -> Result<()> {
    let ((_, text), mut details) = (versions::text(db, version_id)?, versions::details(db, version_id)?);
    let head = text.split("\n\n").find(|paragraph| !Content::is_heading(paragraph)).unwrap_or_default();
    let field = |name: &str| head.lines().find_map(|line| line.strip_prefix(name));
    details.properties.author = field("From: ").map(str::to_owned);
    details.properties.date = field("Date: ").and_then(Time::parse).and_then(Time::if_plausible);
    versions::set_details(db, version_id, &details)
}

/// Replaces the chunks of a source that has any. Each takes over the vectors of the old ones that it overlaps, so that it
/// is found by meaning at once. Unless it is just as it was, it also waits for its own.
fn rechunk(db: &Connection, source_id: i64, entries: Vec<Entry>) -> Result<Vec<(i64, keywords::Row)>> {
    let (old, embeds, mut made) = (index::of_source(db, source_id)?, vectors::active(db)?.is_some(), Vec::new());
    for (position, Entry { chunk, words }) in entries.into_iter().enumerate().filter(|_| !old.is_empty()) {
        let id = index::insert_chunk(db, source_id, position, &chunk)?;
        let from_first = &old[old.partition_point(|(_, old)| old.span.end <= chunk.span.start)..];
        let mut has_own_vectors = false;
        for (old_id, old) in from_first.iter().take_while(|(_, old)| old.span.start < chunk.span.end) {
            let has_vectors = embeds && vectors::lend(db, *old_id, id)?;
            has_own_vectors = has_vectors && old.span == chunk.span && chunk.header.is_none();
        }
        if embeds && !has_own_vectors {
            vectors::enqueue(db, id)?;
        }
        made.push((id, words));
    }
    old.iter().try_for_each(|(id, _)| run(db, "DELETE FROM chunks WHERE id = ?", params![id]))?;
    Ok(made)
}
