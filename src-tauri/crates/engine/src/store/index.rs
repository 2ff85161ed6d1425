//! Keeps the chunks and the keyword index. Both are made from snapshots, and can be made again.

use std::{
    collections::{HashMap, HashSet},
    mem,
};

use headwater_document::Content;
use rusqlite::{Connection, Row, named_params, params};

use super::{
    Result, collections, copies,
    keywords::{self, shards},
    scope::Scope,
    sources,
    values::{Json, first, json_or_null, rows, run, scalar, scalars},
    vectors, versions,
};
use crate::text::chunk::{Chunk, chunks};

const FLUSH_BYTES: usize = 16 << 20;

/// A chunk with its words as the index takes them.
pub(crate) struct Entry {
    pub(super) chunk: Chunk,
    pub(super) words: keywords::Row,
}

impl Entry {
    pub(crate) fn all(content: &Content, path: &str, max_bytes: usize) -> headwater_document::Result<Vec<Self>> {
        let document = keywords::Document::new(content, path);
        let entry = |(position, chunk)| Ok(Self { words: document.row(&chunk, position == 0)?, chunk });
        chunks(&content.text, &content.layout, max_bytes).into_iter().enumerate().map(entry).collect()
    }

    pub(crate) fn weight(&self) -> usize {
        self.words.len() + self.chunk.section.as_ref().map_or(0, String::len) + size_of::<Self>()
    }
}

/// Holds keyword changes back to the end of a transaction, since FTS5 writes out a segment each
/// time another statement or a lower row id comes between two of its inserts.
pub(crate) struct Writer<'a> {
    db: &'a Connection,
    removed: Vec<i64>,
    /// In the order of their ids, since a new chunk gets the highest.
    added: Vec<(i64, keywords::Row)>,
    weight: usize,
    embeds: bool,
    /// The sources that lost their chunks, and may have been primaries of copies.
    emptied_sources: Vec<i64>,
}

/// Changes the index through a [`Writer`].
pub(crate) fn update<T>(db: &Connection, work: impl FnOnce(&mut Writer<'_>) -> Result<T>) -> Result<T> {
    let mut writer = Writer {
        db,
        removed: Vec::new(),
        added: Vec::new(),
        weight: 0,
        embeds: vectors::active(db)?.is_some(),
        emptied_sources: Vec::new(),
    };
    let value = work(&mut writer)?;
    writer.flush()?;
    writer.promote_copies()?;
    writer.flush()?;
    Ok(value)
}

impl Writer<'_> {
    /// Removes a source's chunks. If it was a copy, it no longer is.
    pub(crate) fn remove(&mut self, source_id: i64) -> Result<()> {
        copies::set(self.db, source_id, None)?;
        self.remove_chunks(source_id)
    }

    fn remove_chunks(&mut self, source_id: i64) -> Result<()> {
        self.emptied_sources.push(source_id);
        let ids: Vec<i64> = scalars(self.db, "SELECT id FROM chunks WHERE source_id = ?", [source_id])?;
        if ids.is_empty() {
            return Ok(());
        }
        for id in ids {
            // A chunk that was added in this transaction may not have its keywords yet.
            match self.added.binary_search_by_key(&id, |(added, _)| *added) {
                Ok(place) => drop(self.added.remove(place)),
                Err(_) => self.removed.push(id),
            }
        }
        shards::note_stale(self.db, source_id)?;
        run(self.db, "DELETE FROM chunks WHERE source_id = ?", [source_id])
    }

    pub(crate) fn add(&mut self, source_id: i64, entries: Vec<Entry>) -> Result<()> {
        for (position, entry) in entries.into_iter().enumerate() {
            let id = insert_chunk(self.db, source_id, position, &entry.chunk)?;
            self.weight += entry.weight();
            self.added.push((id, entry.words));
            if self.embeds {
                vectors::enqueue(self.db, id)?;
            }
        }
        if self.weight > FLUSH_BYTES { self.flush() } else { Ok(()) }
    }

    /// Brings a source's chunks in line with its row, from its snapshot.
    pub(crate) fn refresh(&mut self, source_id: i64) -> Result<()> {
        self.remove_chunks(source_id)?;
        if copies::holds(self.db, source_id)? {
            return Ok(());
        }
        copies::set(self.db, source_id, None)?;
        let sql = "SELECT version_id, connector_id FROM sources WHERE id = ? AND searchable";
        let Some((version_id, connector_id)) = first(self.db, sql, [source_id], |row| row.try_into())? else {
            return Ok(());
        };
        let (content, path) = (versions::load(self.db, version_id)?.content, sources::get(self.db, source_id)?.name);
        self.add(source_id, Entry::all(&content, &path, collections::chunk_bytes_of(self.db, connector_id)?)?)
    }

    /// Makes a missing primary the copy of one of its copies that is still present.
    pub(crate) fn hand_over_to_copy(&mut self, source_id: i64) -> Result<()> {
        let Some(successor) = copies::present_copy(self.db, source_id)? else { return Ok(()) };
        copies::of(self.db, &[source_id])?
            .into_iter()
            .try_for_each(|(_, id)| copies::set(self.db, id, Some(successor)))?;
        copies::set(self.db, successor, None)?;
        self.refresh(successor)?;
        copies::set(self.db, source_id, Some(successor))?;
        self.refresh(source_id)
    }

    /// Where a primary no longer stands for its copies, one of them takes its place.
    fn promote_copies(&mut self) -> Result<()> {
        let emptied_sources = mem::take(&mut self.emptied_sources);
        if emptied_sources.is_empty() {
            return Ok(());
        }
        let mut successors: HashMap<i64, i64> = HashMap::new();
        for (primary, id) in copies::of(self.db, &emptied_sources)? {
            if !copies::holds(self.db, id)? {
                copies::set(self.db, id, successors.get(&primary).copied())?;
                successors.entry(primary).or_insert(id);
                self.refresh(id)?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.removed.sort_unstable();
        keywords::remove(self.db, &mem::take(&mut self.removed))?;
        keywords::insert(self.db, mem::take(&mut self.added))?;
        self.weight = 0;
        Ok(())
    }
}

pub(crate) fn rebuild(db: &Connection) -> Result<()> {
    shards::clear(db)?;
    run(db, "DELETE FROM chunks", [])?;
    refresh_all(db, sources::searchable(db, None)?.into_iter().map(|(source_id, _)| source_id))
}

pub(crate) fn refresh_all(db: &Connection, source_ids: impl IntoIterator<Item = i64>) -> Result<()> {
    let copies: HashSet<i64> = copies::all(db)?.into_iter().collect();
    // A copy stays one only if its primary has chunks, so primaries go first.
    let (copies, primaries): (Vec<i64>, Vec<i64>) = source_ids.into_iter().partition(|id| copies.contains(id));
    update(db, |index| primaries.into_iter().chain(copies).try_for_each(|id| index.refresh(id)))
}

pub(crate) fn count(db: &Connection) -> Result<u64> {
    scalar(db, "SELECT count(*) FROM chunks", [])
}

/// How many sources and chunks the index has too many or too few of.
pub(crate) fn discrepancies(db: &Connection) -> Result<u64> {
    let sql = "SELECT count(*) FROM sources s WHERE (searchable AND copy_of IS NULL) != EXISTS (SELECT 1 FROM chunks WHERE source_id = s.id)";
    Ok(scalar::<u64>(db, sql, [])? + count(db)?.abs_diff(keywords::count_rows(db)?) + vectors::discrepancies(db)?)
}

pub(crate) fn of_source(db: &Connection, source_id: i64) -> Result<Vec<(i64, Chunk)>> {
    let sql = format!("SELECT {CHUNK}, id FROM chunks WHERE source_id = ? ORDER BY start_byte");
    rows(db, &sql, [source_id], |row| Ok((row.get(6)?, chunk(row)?)))
}

pub(crate) fn count_in(db: &Connection, collection: &str) -> Result<u64> {
    let sql =
        "SELECT count(*) FROM chunks JOIN sources s ON s.id = source_id JOIN connectors c ON c.id = s.connector_id
               JOIN collections k ON k.id = c.collection_id WHERE k.name = ?";
    scalar(db, sql, [collection])
}

/// The columns that [`chunk`] reads. A query must start with them.
pub(super) const CHUNK: &str = "start_byte, end_byte, chunks.section, locator, header_start, header_end";

pub(super) fn chunk(row: &Row<'_>) -> rusqlite::Result<Chunk> {
    let header = row.get::<_, Option<usize>>(4)?.zip(row.get(5)?).map(|(start, end)| start..end);
    Ok(Chunk { span: row.get(0)?..row.get(1)?, section: row.get(2)?, locator: json_or_null(row, 3)?, header })
}

pub(super) fn insert_chunk(db: &Connection, source_id: i64, position: usize, chunk: &Chunk) -> Result<i64> {
    let Chunk { span, section, locator, header } = chunk;
    let (locator, (header_start, header_end)) =
        (locator.as_ref().map(Json), header.as_ref().map(|at| (at.start, at.end)).unzip());
    let sql =
        "INSERT INTO chunks (source_id, position, start_byte, end_byte, section, locator, header_start, header_end)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    run(db, sql, params![source_id, position, span.start, span.end, section, locator, header_start, header_end])?;
    Ok(db.last_insert_rowid())
}

pub(crate) struct Match {
    pub(crate) source_id: i64,
    pub(crate) version_id: i64,
    pub(crate) position: usize,
    pub(crate) chunk: Chunk,
}

pub(crate) fn within(db: &Connection, scope: &Scope, chunk_id: i64) -> Result<Option<Match>> {
    let sql = format!(
        "SELECT {CHUNK}, s.id, s.version_id, position FROM chunks CROSS JOIN sources s ON s.id = chunks.source_id
         WHERE chunks.id = :chunk AND {}",
        scope.condition
    );
    first(db, &sql, &*scope.with(named_params! {":chunk": chunk_id}), |row| {
        Ok(Match { source_id: row.get(6)?, version_id: row.get(7)?, position: row.get(8)?, chunk: chunk(row)? })
    })
}
