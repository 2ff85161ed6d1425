//! Chunks and the keyword index. Both are made from snapshots, and can be made again.

use std::{cmp::Reverse, collections::BinaryHeap, ops::ControlFlow};

use headwater_document::Layout;
use rusqlite::{Connection, params};

use super::{
    Result, sources,
    values::{Json, first, json_or_null, rows, run, scalar},
    versions,
};
use crate::{
    api::BackfillSummary,
    chunk::{Chunk, chunks},
    search::indexed_form,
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
    pub(crate) fn all(text: &str, layout: &Layout) -> Vec<Self> {
        let entry = |chunk: Chunk| Self {
            text: indexed_form(&text[chunk.span.clone()]),
            section: indexed_form(chunk.section.as_deref().unwrap_or("")),
            chunk,
        };
        chunks(text, layout).into_iter().map(entry).collect()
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
}

/// `work` may touch each source once.
pub(crate) fn update<T>(db: &Connection, work: impl FnOnce(&mut Writer<'_>) -> Result<T>) -> Result<T> {
    let mut writer = Writer { db, removed: Vec::new(), added: Vec::new(), weight: 0 };
    let value = work(&mut writer)?;
    writer.flush()?;
    Ok(value)
}

impl Writer<'_> {
    pub(crate) fn remove(&mut self, source_id: i64) -> Result<()> {
        let ids: Vec<i64> = rows(self.db, "SELECT id FROM chunks WHERE source_id = ?", [source_id], |row| row.get(0))?;
        self.removed.extend(ids);
        run(self.db, "DELETE FROM chunks WHERE source_id = ?", [source_id]).map(drop)
    }

    pub(crate) fn add(&mut self, source_id: i64, entries: Vec<Entry>) -> Result<()> {
        for entry in entries {
            let Chunk { span, section, locator } = &entry.chunk;
            let sql = "INSERT INTO chunks (source_id, start_byte, end_byte, section, locator) VALUES (?, ?, ?, ?, ?)";
            run(self.db, sql, params![source_id, span.start, span.end, section, locator.as_ref().map(Json)])?;
            self.weight += entry.weight();
            self.added.push((self.db.last_insert_rowid(), entry));
        }
        if self.weight > FLUSH_BYTES { self.flush() } else { Ok(()) }
    }

    /// Brings a source's chunks in line with its row, from its snapshot.
    pub(crate) fn refresh(&mut self, source_id: i64) -> Result<()> {
        self.remove(source_id)?;
        let sql = "SELECT version_id FROM sources WHERE id = ? AND searchable";
        match first(self.db, sql, [source_id], |row| row.get(0))? {
            Some(version_id) => self.add_version(source_id, version_id),
            None => Ok(()),
        }
    }

    fn add_version(&mut self, source_id: i64, version_id: i64) -> Result<()> {
        let (_, text) = versions::text(self.db, version_id)?;
        self.add(source_id, Entry::all(&text, &versions::layout(self.db, version_id)?))
    }

    fn flush(&mut self) -> Result<()> {
        self.removed.sort_unstable();
        for id in self.removed.drain(..) {
            run(self.db, "DELETE FROM keywords WHERE rowid = ?", [id])?;
        }
        for (id, entry) in self.added.drain(..) {
            run(
                self.db,
                "INSERT INTO keywords (rowid, text, section) VALUES (?, ?, ?)",
                params![id, entry.text, entry.section],
            )?;
        }
        self.weight = 0;
        Ok(())
    }
}

pub(crate) fn rebuild(db: &Connection) -> Result<BackfillSummary> {
    db.execute_batch(&format!("DROP TABLE IF EXISTS keywords; DELETE FROM chunks; {CREATE_KEYWORDS}"))?;
    let searchable = sources::searchable(db, None)?;
    update(db, |index| searchable.iter().try_for_each(|&(source, version)| index.add_version(source, version)))?;
    Ok(BackfillSummary { documents: searchable.len() as u64, chunks: count(db)? })
}

pub(crate) fn count(db: &Connection) -> Result<u64> {
    scalar(db, "SELECT count(*) FROM chunks", [])
}

/// How many sources and chunks the index has too many or too few of.
pub(crate) fn discrepancies(db: &Connection) -> Result<u64> {
    let sql = "SELECT (SELECT count(*) FROM sources s WHERE searchable != EXISTS (SELECT 1 FROM chunks WHERE source_id = s.id))
                    + abs((SELECT count(*) FROM chunks) - (SELECT count(*) FROM keywords))";
    scalar(db, sql, [])
}

pub(crate) struct Match {
    pub(crate) source_id: i64,
    pub(crate) version_id: i64,
    pub(crate) chunk: Chunk,
    pub(crate) score: f64,
}

/// Best first, until `each` breaks. A word of the text counts for twice one of the breadcrumb.
pub(crate) fn matches(
    db: &Connection,
    expression: &str,
    collection: &str,
    connector_id: Option<i64>,
    format: Option<&str>,
    mut each: impl FnMut(Match) -> Result<ControlFlow<()>>,
) -> Result<()> {
    // Ordered here, since FTS5's own `ORDER BY rank` copies every match's word positions into its sorter.
    let sql = "SELECT bm25(keywords, 1.0, 0.5), rowid FROM keywords WHERE keywords MATCH ?";
    // Its ranks are negative, and the bits of a positive float sort as the float does.
    let ranked =
        rows(db, sql, [expression], |row| Ok((row.get::<_, f64>(0)?.abs().to_bits(), Reverse(row.get::<_, i64>(1)?))))?;
    let mut ranked = BinaryHeap::from(ranked);
    let sql = "
        SELECT s.id, s.version_id, start_byte, end_byte, chunks.section, locator
        FROM chunks CROSS JOIN sources s ON s.id = chunks.source_id
        CROSS JOIN connectors c ON c.id = s.connector_id CROSS JOIN collections ON collections.id = c.collection_id
        WHERE chunks.id = ?1 AND collections.name = ?2 AND (?3 IS NULL OR c.id = ?3)
        AND (?4 IS NULL OR ?4 = (SELECT parser FROM versions v JOIN recipes r ON r.id = v.recipe_id WHERE v.id = s.version_id))";
    while let Some((score, Reverse(chunk_id))) = ranked.pop() {
        let found = first(db, sql, params![chunk_id, collection, connector_id, format], |row| {
            let chunk = Chunk { span: row.get(2)?..row.get(3)?, section: row.get(4)?, locator: json_or_null(row, 5)? };
            Ok(Match { source_id: row.get(0)?, version_id: row.get(1)?, chunk, score: f64::from_bits(score) })
        })?;
        if found.map(&mut each).transpose()?.is_some_and(|flow| flow.is_break()) {
            break;
        }
    }
    Ok(())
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
        let set_up = || store.read(|db| rows(db, sql, [], |row| row.get::<_, String>(0))).unwrap();
        let migrated = set_up();
        store.write(rebuild).unwrap();
        assert_eq!(set_up(), migrated);
    }
}
