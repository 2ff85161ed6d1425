//! Keeps the chunks and the keyword index. Both are made from snapshots, and can be made again.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet},
    iter, mem,
};

use headwater_document::Layout;
use rusqlite::{Connection, Row, params};

use super::{
    Result, collections, copies, sources,
    values::{Json, first, json_or_null, rows, run, scalar, scalars},
    vectors, versions,
};
use crate::text::{
    chunk::{Chunk, chunks},
    words::indexed_form,
};

/// The index holds no text of its own. Words arrive folded, so the tokenizer only splits them. A
/// large buffer and late merges keep a first pass from rewriting the index again and again.
const CREATE_KEYWORDS: &str = "
CREATE VIRTUAL TABLE keywords USING fts5(text, section, content='', contentless_delete=1, tokenize='ascii');
INSERT INTO keywords (keywords, rank) VALUES ('hashsize', 16777216), ('automerge', 16);";

const FLUSH_BYTES: usize = 16 << 20;

/// A chunk with its words as the index takes them.
pub(crate) struct Entry {
    chunk: Chunk,
    text: String,
    section: String,
}

impl Entry {
    pub(crate) fn all(text: &str, layout: &Layout, max_bytes: usize) -> Vec<Self> {
        let entry = |chunk: Chunk| Self {
            text: indexed_form(&text[chunk.span.clone()]),
            section: indexed_form(chunk.section.as_deref().unwrap_or("")),
            chunk,
        };
        chunks(text, layout, max_bytes).into_iter().map(entry).collect()
    }

    pub(crate) fn weight(&self) -> usize {
        self.text.len() + 2 * self.section.len() + size_of::<Self>()
    }
}

/// Holds keyword changes back to the end of a transaction, since FTS5 writes out a segment each
/// time another statement or a lower row id comes between two of its inserts.
pub(crate) struct Writer<'a> {
    db: &'a Connection,
    removed: Vec<i64>,
    added: Vec<(i64, Entry)>,
    weight: usize,
    embeds: bool,
    /// The sources that lost their chunks, and may have been primaries of copies.
    emptied_sources: Vec<i64>,
}

/// Changes the index through a [`Writer`]. `work` may touch each source only once.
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
        self.removed.extend(ids);
        run(self.db, "DELETE FROM chunks WHERE source_id = ?", [source_id])
    }

    pub(crate) fn add(&mut self, source_id: i64, entries: Vec<Entry>) -> Result<()> {
        for entry in entries {
            let Chunk { span, section, locator } = &entry.chunk;
            let sql = "INSERT INTO chunks (source_id, start_byte, end_byte, section, locator) VALUES (?, ?, ?, ?, ?)";
            run(self.db, sql, params![source_id, span.start, span.end, section, locator.as_ref().map(Json)])?;
            self.weight += entry.weight();
            let id = self.db.last_insert_rowid();
            self.added.push((id, entry));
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
        let ((_, text), layout) = (versions::text(self.db, version_id)?, versions::layout(self.db, version_id)?);
        self.add(source_id, Entry::all(&text, &layout, collections::chunk_bytes_of(self.db, connector_id)?))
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
        for id in self.removed.drain(..) {
            run(self.db, "DELETE FROM keywords WHERE rowid = ?", [id])?;
        }
        for (id, entry) in self.added.drain(..) {
            let sql = "INSERT INTO keywords (rowid, text, section) VALUES (?, ?, ?)";
            run(self.db, sql, params![id, entry.text, entry.section])?;
        }
        self.weight = 0;
        Ok(())
    }
}

pub(crate) fn rebuild(db: &Connection) -> Result<()> {
    db.execute_batch(&format!("DROP TABLE IF EXISTS keywords; DELETE FROM chunks; {CREATE_KEYWORDS}"))?;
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
    let sql = "SELECT (SELECT count(*) FROM sources s WHERE (searchable AND copy_of IS NULL) != EXISTS (SELECT 1 FROM chunks WHERE source_id = s.id))
                    + abs((SELECT count(*) FROM chunks) - (SELECT count(*) FROM keywords))";
    Ok(scalar::<u64>(db, sql, [])? + vectors::discrepancies(db)?)
}

pub(crate) fn of_source(db: &Connection, source_id: i64) -> Result<Vec<(i64, Chunk)>> {
    let sql = "SELECT start_byte, end_byte, section, locator, id FROM chunks WHERE source_id = ? ORDER BY start_byte";
    rows(db, sql, [source_id], |row| Ok((row.get(4)?, chunk(row)?)))
}

pub(crate) fn count_in(db: &Connection, collection: &str) -> Result<u64> {
    let sql =
        "SELECT count(*) FROM chunks JOIN sources s ON s.id = source_id JOIN connectors c ON c.id = s.connector_id
               JOIN collections k ON k.id = c.collection_id WHERE k.name = ?";
    scalar(db, sql, [collection])
}

fn chunk(row: &Row<'_>) -> rusqlite::Result<Chunk> {
    Ok(Chunk { span: row.get(0)?..row.get(1)?, section: row.get(2)?, locator: json_or_null(row, 3)? })
}

/// The chunks that a search may find.
pub(crate) struct Scope<'a> {
    pub(crate) collection: &'a str,
    pub(crate) connector_id: Option<i64>,
    pub(crate) format: Option<&'a str>,
    pub(crate) label: Option<&'a str>,
}

pub(crate) struct Match {
    pub(crate) source_id: i64,
    pub(crate) version_id: i64,
    pub(crate) chunk: Chunk,
}

/// Chunk ids and scores in any scope, best first. A word in the text weighs twice as much as one in the section.
pub(crate) fn ranked(db: &Connection, expression: &str) -> Result<impl Iterator<Item = (i64, f64)> + use<>> {
    // Ordered here, since FTS5's own `ORDER BY rank` copies every match's word positions into its sorter.
    let sql = "SELECT bm25(keywords, 1.0, 0.5), rowid FROM keywords WHERE keywords MATCH ?";
    // Its ranks are negative, and the bits of a positive float sort as the float does.
    let ranked =
        rows(db, sql, [expression], |row| Ok((row.get::<_, f64>(0)?.abs().to_bits(), Reverse(row.get::<_, i64>(1)?))))?;
    let mut ranked = BinaryHeap::from(ranked);
    Ok(iter::from_fn(move || ranked.pop().map(|(score, Reverse(id))| (id, f64::from_bits(score)))))
}

pub(crate) fn count_matches(db: &Connection, expression: &str, most: u64) -> Result<u64> {
    let sql = "SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH ? LIMIT ?)";
    scalar(db, sql, params![expression, most])
}

pub(crate) fn within(db: &Connection, scope: &Scope<'_>, chunk_id: i64) -> Result<Option<Match>> {
    let sql = "
        SELECT start_byte, end_byte, chunks.section, locator, s.id, s.version_id
        FROM chunks CROSS JOIN sources s ON s.id = chunks.source_id
        CROSS JOIN connectors c ON c.id = s.connector_id CROSS JOIN collections ON collections.id = c.collection_id
        WHERE chunks.id = ?1 AND collections.name = ?2 AND (?3 IS NULL OR c.id = ?3)
        AND (?5 IS NULL OR EXISTS (SELECT 1 FROM versions WHERE id = s.version_id AND label = ?5))
        AND (?4 IS NULL OR ?4 = (SELECT parser FROM versions v JOIN recipes r ON r.id = v.recipe_id WHERE v.id = s.version_id))";
    first(db, sql, params![chunk_id, scope.collection, scope.connector_id, scope.format, scope.label], |row| {
        Ok(Match { source_id: row.get(4)?, version_id: row.get(5)?, chunk: chunk(row)? })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;

    #[test]
    fn a_rebuilt_index_is_set_up_as_the_migrations_left_it() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let sql = "SELECT sql FROM sqlite_schema WHERE name = 'keywords' UNION ALL SELECT k || v FROM keywords_config";
        let set_up = || store.read(|db| scalars::<String>(db, sql, [])).unwrap();
        let migrated = set_up();
        store.write(rebuild).unwrap();
        assert_eq!(set_up(), migrated);
    }
}
