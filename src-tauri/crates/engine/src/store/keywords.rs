//! Keeps the keyword index, which has a row for each chunk and holds no text of its own.

use headwater_document::Content;
use rusqlite::{Connection, named_params, params};

use super::{
    Result,
    scope::Scope,
    values::{Json, first, rows, run, scalar, scalars},
};
use crate::text::{chunk::Chunk, language::Language, words::indexed_form};

/// A passage is found by its `text`, and a document's first passage also by the document's `names`: its file name, title
/// and keywords. A passage's `context` is its breadcrumb, its table's header and those names, which add to a match but
/// make none. Each has a column for the stems that differ from its words.
///
/// Words arrive folded, so the tokenizer only splits them. A large buffer and late merges keep a first pass from
/// rewriting the index again and again.
const CREATE: &str = include_str!("migrations/003/keywords_table.sql");
const SCORE: &str = "bm25(keywords, 1.0, 1.0, 2.0, 2.0, 0.5, 0.5, 0.0)";

const SAMPLE_STRETCHES: u32 = 8;
const STRETCH_CHUNKS: usize = 250;

/// Column filters, to put before an expression. One without a filter is much faster.
pub(crate) const AS_WRITTEN: &str = "{text names context}: ";
pub(crate) const OWN: &str = "{text text_stems names names_stems}: ";
pub(crate) const OWN_AS_WRITTEN: &str = "{text names}: ";
pub(crate) const NAMES: &str = "{names names_stems}: ";

/// One chunk's row, in the order of the columns.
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

pub(super) fn recreate(db: &Connection) -> Result<()> {
    Ok(db.execute_batch(CREATE)?)
}

pub(super) fn insert(db: &Connection, chunk_id: i64, Row([a, b, c, d, e, f, g]): &Row) -> Result<()> {
    let sql = "INSERT INTO keywords (rowid, text, text_stems, names, names_stems, context, context_stems, language)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    run(db, sql, params![chunk_id, a, b, c, d, e, f, g])
}

pub(super) fn remove(db: &Connection, chunk_id: i64) -> Result<()> {
    run(db, "DELETE FROM keywords WHERE rowid = ?", [chunk_id])
}

/// Counts the matching chunks of the whole library, up to `most`.
pub(crate) fn count(db: &Connection, expression: &str, most: usize) -> Result<usize> {
    let sql = "SELECT count(*) FROM (SELECT 1 FROM keywords WHERE keywords MATCH ? LIMIT ?)";
    scalar(db, sql, params![expression, most])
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
        let sql = "SELECT count(*) FROM keywords WHERE keywords MATCH ? AND rowid BETWEEN ? AND ?";
        let counts = self.id_ranges.iter().map(|(from, to)| scalar::<usize>(db, sql, params![expression, from, to]));
        Ok(counts.sum::<Result<usize>>()? as f64 / self.chunks.max(1) as f64)
    }
}

/// Returns the ids of the chunks that match, the last indexed first.
pub(crate) fn matches(db: &Connection, scope: &Scope, expression: &str, most: usize) -> Result<Vec<i64>> {
    let in_order = |order: &str| -> Result<Vec<i64>> {
        if scope.is_whole_library {
            let sql = format!("SELECT rowid FROM keywords WHERE keywords MATCH ? ORDER BY rowid {order} LIMIT ?");
            return scalars(db, &sql, params![expression, most]);
        }
        let sql = format!(
            "SELECT keywords.rowid FROM keywords CROSS JOIN chunks ON chunks.id = keywords.rowid
             CROSS JOIN sources s ON s.id = chunks.source_id
             WHERE keywords MATCH :expression AND {} ORDER BY keywords.rowid {order} LIMIT :most",
            scope.condition
        );
        scalars(db, &sql, &*scope.with(named_params! {":expression": expression, ":most": most}))
    };
    // FTS5 reads backwards several times as slowly, so that is done only if there are too many.
    let ids = in_order("ASC")?;
    if ids.len() < most { Ok(ids.into_iter().rev().collect()) } else { in_order("DESC") }
}

/// Returns the BM25 scores of those of the chunks that match.
pub(crate) fn scores(db: &Connection, expression: &str, chunk_ids: &[i64]) -> Result<Vec<(i64, f64)>> {
    // Without the `+`, FTS5 would run the whole query again for each id.
    let sql = format!(
        "SELECT rowid, -{SCORE} FROM keywords
         WHERE keywords MATCH :expression AND rowid >= :least AND +rowid IN (SELECT value FROM json_each(:ids))"
    );
    let Some(least) = chunk_ids.iter().min() else { return Ok(Vec::new()) };
    let values = named_params! {":expression": expression, ":least": least, ":ids": Json(chunk_ids)};
    rows(db, &sql, values, |row| row.try_into())
}
