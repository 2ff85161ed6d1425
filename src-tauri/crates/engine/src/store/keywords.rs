//! Keeps the keyword index, which has a row for each chunk and holds no text of its own.

mod bm25;
mod counts;
pub(super) mod shards;

use std::collections::BTreeSet;

use headwater_document::Content;
use rusqlite::{Connection, named_params, params};

use self::shards::Shard;
pub(crate) use self::{bm25::scores, counts::register_functions};
use super::{
    Result,
    scope::Scope,
    values::{first, run, scalar, scalars},
};
use crate::text::{chunk::Chunk, language::Language, words::indexed_form};

const SAMPLE_STRETCHES: u32 = 8;
const STRETCH_CHUNKS: usize = 250;

/// Column filters, to put before an expression. One without a filter is much faster.
pub(crate) const AS_WRITTEN: &str = "{text names context}: ";
pub(crate) const OWN: &str = "{text text_stems names names_stems}: ";
pub(crate) const OWN_AS_WRITTEN: &str = "{text names}: ";
pub(crate) const NAMES: &str = "{names names_stems}: ";

/// One chunk's row, in the order of the columns.
///
/// A passage is found by its `text`, and a document's first passage also by the document's `names`: its file name, title
/// and keywords. A passage's `context` is its breadcrumb, its table's header and those names, which add to a match but
/// make none. Each has a column for the stems that differ from its words.
pub(super) struct Row([String; 7]);

/// What the rows of one document are made from.
pub(super) struct Document<'a> {
    text: &'a str,
    names: String,
    language: Language,
}

impl<'a> Document<'a> {
    /// `path` is the document's name under its connector's root.
    pub(super) fn new(Content { text, title, properties, .. }: &'a Content, path: &str) -> Self {
        let name = path.trim_end_matches('/').rsplit('/').next();
        let names = [name, title.as_deref(), properties.keywords.as_deref()].map(Option::unwrap_or_default).join("\n");
        Self { text, names, language: Language::of(text, Language::ENGLISH) }
    }

    pub(super) fn row(&self, chunk: &Chunk, is_first: bool) -> headwater_document::Result<Row> {
        let (text, section) = (chunk.text(self.text)?, chunk.section.as_deref().unwrap_or_default());
        let language = if text.len() == self.text.len() { self.language } else { Language::of(text, self.language) };
        let (names, other_names) = if is_first { (&*self.names, "") } else { ("", &*self.names) };
        let context = [section, chunk.context(self.text)?.unwrap_or_default(), other_names].join("\n");
        Ok(Row([
            indexed_form(text),
            language.stems(text),
            indexed_form(names),
            self.language.stems(names),
            indexed_form(&context),
            language.stems(&context),
            language_token(language),
        ]))
    }
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.0.iter().map(String::len).sum()
    }
}

/// The token is no word, so that no query can match it.
pub(crate) fn language_token(language: Language) -> String {
    format!("§{}", language.code())
}

/// Takes rows by their chunks' ids, in rising order.
pub(super) fn insert(db: &Connection, rows: Vec<(i64, Row)>) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    shards::create_missing(db, &rows.iter().map(|(chunk_id, _)| Shard::of(*chunk_id)).collect())?;
    rows.into_iter().try_for_each(|(chunk_id, Row([a, b, c, d, e, f, g]))| {
        let sql = format!(
            "INSERT INTO {} (rowid, text, text_stems, names, names_stems, context, context_stems, language)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            Shard::of(chunk_id).table()
        );
        run(db, &sql, params![chunk_id, a, b, c, d, e, f, g])
    })
}

/// Takes the ids of chunks that were deleted, in rising order.
pub(super) fn remove(db: &Connection, chunk_ids: &[i64]) -> Result<()> {
    if chunk_ids.is_empty() {
        return Ok(());
    }
    // An earlier release's chunks have no shard until they are made again.
    let shards = shards::all(db)?;
    for ids in chunk_ids.chunk_by(|a, b| Shard::of(*a) == Shard::of(*b)) {
        let Some(shard) = shards.get(&Shard::of(ids[0])) else { continue };
        let sql = format!("DELETE FROM {} WHERE rowid = ?", shard.table());
        ids.iter().try_for_each(|id| run(db, &sql, [id]))?;
        shard.drop_if_empty(db)?;
    }
    Ok(())
}

pub(super) fn count_rows(db: &Connection) -> Result<u64> {
    shards::all(db)?.iter().map(|shard| scalar::<u64>(db, &format!("SELECT count(*) FROM {}", shard.table()), [])).sum()
}

/// Counts the matching chunks of the whole library, up to `most`.
pub(crate) fn count(db: &Connection, expression: &str, most: usize) -> Result<usize> {
    let mut found = 0;
    for shard in shards::all(db)? {
        if found < most {
            let sql = format!("SELECT count(*) FROM (SELECT 1 FROM {}(?) LIMIT ?)", shard.table());
            found += scalar::<usize>(db, &sql, params![expression, most - found])?;
        }
    }
    Ok(found)
}

/// Stretches of chunks from all over the index, in which to count a term that too many hold.
pub(crate) struct Sample {
    id_ranges: Vec<(i64, i64)>,
    chunks: usize,
}

impl Sample {
    pub(crate) fn take(db: &Connection) -> Result<Self> {
        let sql = "SELECT min(id), max(id), count(*) FROM (
                       SELECT id FROM chunks
                       WHERE id >= (SELECT min(id) FROM chunks) * (1 - ?1) + (SELECT max(id) FROM chunks) * ?1
                       ORDER BY id LIMIT ?2) HAVING count(*)";
        let mut sample = Self { id_ranges: Vec::new(), chunks: 0 };
        for at in (0..SAMPLE_STRETCHES).map(|stretch| f64::from(stretch) / f64::from(SAMPLE_STRETCHES)) {
            let found = first(db, sql, params![at, STRETCH_CHUNKS], |row| <(i64, i64, usize)>::try_from(row))?;
            if let Some((from, to, chunks)) = found {
                sample.id_ranges.push((from, to));
                sample.chunks += chunks;
            }
        }
        Ok(sample)
    }

    /// Estimates the share of all chunks that match.
    pub(crate) fn share(&self, db: &Connection, expression: &str) -> Result<f64> {
        let (shards, mut found): (BTreeSet<Shard>, usize) = (shards::all(db)?, 0);
        for &(from, to) in &self.id_ranges {
            for shard in shards.range(Shard::of(from)..=Shard::of(to)) {
                let sql = format!("SELECT count(*) FROM {}(?) WHERE rowid BETWEEN ? AND ?", shard.table());
                found += scalar::<usize>(db, &sql, params![expression, from, to])?;
            }
        }
        Ok(found as f64 / self.chunks.max(1) as f64)
    }
}

/// Returns the ids of the chunks that match, the last indexed first.
pub(crate) fn matches(db: &Connection, scope: &Scope, expression: &str, most: usize) -> Result<Vec<i64>> {
    let mut ids = Vec::new();
    for shard in shards::all(db)?.into_iter().rev() {
        if ids.len() < most {
            ids.extend(matches_in(db, shard, scope, expression, most - ids.len())?);
        }
    }
    Ok(ids)
}

fn matches_in(db: &Connection, shard: Shard, scope: &Scope, expression: &str, most: usize) -> Result<Vec<i64>> {
    let table = shard.table();
    let in_order = |order: &str| -> Result<Vec<i64>> {
        if scope.is_whole_library {
            let sql = format!("SELECT rowid FROM {table}(?) ORDER BY rowid {order} LIMIT ?");
            return scalars(db, &sql, params![expression, most]);
        }
        let sql = format!(
            "SELECT words.rowid FROM {table}(:expression) words CROSS JOIN chunks ON chunks.id = words.rowid
             CROSS JOIN sources s ON s.id = chunks.source_id WHERE {} ORDER BY words.rowid {order} LIMIT :most",
            scope.condition
        );
        scalars(db, &sql, &*scope.with(named_params! {":expression": expression, ":most": most}))
    };
    // FTS5 reads backwards several times as slowly, so that is done only if there are too many.
    let ids = in_order("ASC")?;
    if ids.len() < most { Ok(ids.into_iter().rev().collect()) } else { in_order("DESC") }
}
