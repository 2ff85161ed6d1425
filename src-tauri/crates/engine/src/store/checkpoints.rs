//! Keeps what a run knows of each source for the next run. Conversion keys are in the table `recipes`.

use std::collections::HashMap;

use headwater_connectors::Fingerprint;
use headwater_convert::{ConversionKey, Needs};
use headwater_document::{Code, Diagnostic, Label, OptionsDigest, RawHash};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::{
    Result,
    sources::{Absence, Outcome},
    values::{Json, first, first_scalar, json_or_null, rows, run, tag, tag_or_null},
};
use crate::api::Time;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub(crate) fingerprint: Fingerprint,
    pub(crate) settled: bool,
    pub(crate) raw: Option<RawHash>,
    pub(crate) crashes: u8,
    pub(crate) label: Option<Box<Label>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Known {
    pub(crate) id: i64,
    pub(crate) outcome: Outcome,
    pub(crate) absence: Option<Absence>,
    pub(crate) has_text: bool,
    pub(crate) retracted: bool,
    pub(crate) forgotten: bool,
    pub(crate) left_out: bool,
    pub(crate) checkpoint: Checkpoint,
    /// Whether its bytes were converted just as they would be now.
    pub(crate) conversion_key_holds: bool,
    /// Whether its bytes have scans or pictures for OCR.
    pub(crate) needs_ocr: bool,
    /// Why its newest bytes gave no text.
    pub(crate) why: Option<Box<Diagnostic>>,
    pub(crate) bytes: u64,
    /// How many bytes at the end of its key lie inside a container.
    pub(crate) member_len: usize,
    pub(crate) is_container: bool,
    /// The paths of the members that the rules left out. It is `None` until a container's other members are stored.
    pub(crate) passed_over: Option<Box<[String]>>,
}

impl Known {
    /// Returns the key of the listed item that the source is, or lies in.
    pub(crate) fn outermost<'a>(&self, key: &'a str) -> &'a str {
        &key[..key.len() - self.member_len]
    }
}

pub(crate) struct Part<'a> {
    /// The keys to load, each with everything under it.
    pub(crate) keys: &'a [String],
    /// Sources that are held, or vanished after this time, are loaded too, since they may have moved.
    pub(crate) absent_since: Time,
}

/// Which of a connector's sources to load.
pub(crate) enum Which<'a> {
    Part(Part<'a>),
    /// Up to `limit` of them in the order of their keys, starting at `from`.
    Page {
        from: &'a str,
        limit: usize,
    },
}

/// The stored conversion keys by their ids, each with whether it holds.
pub(crate) struct ConversionKeys(HashMap<i64, (ConversionKey, bool)>);

impl ConversionKeys {
    pub(crate) fn judge(db: &Connection, holds: impl Fn(&ConversionKey) -> bool) -> Result<Self> {
        let keys = rows(db, "SELECT id, parser, parser_version, needs, options_digest FROM recipes", [], |row| {
            let key = conversion_key(row, 1)?;
            let holds = holds(&key);
            Ok((row.get(0)?, (key, holds)))
        })?;
        Ok(Self(keys.into_iter().collect()))
    }
}

/// Loads sources, with their keys.
pub(crate) fn inventory(
    db: &Connection,
    connector_id: i64,
    which: &Which<'_>,
    conversion_keys: &ConversionKeys,
) -> Result<Vec<(String, Known)>> {
    let condition = match which {
        Which::Page { .. } => "s.connector_id = ?1 AND s.key >= ?2 ORDER BY s.key LIMIT ?3",
        // The character after `/` is `0`.
        Which::Part(_) => {
            "s.id IN (
                SELECT o.id FROM json_each(?2) CROSS JOIN sources o ON o.connector_id = ?1 AND o.key = value
                UNION ALL SELECT o.id FROM json_each(?2) CROSS JOIN sources o
                    ON o.connector_id = ?1 AND o.key >= value || '/' AND o.key < value || '0'
                UNION ALL SELECT o.id FROM json_each(?2) CROSS JOIN sources o
                    ON o.connector_id = ?1 AND o.key >= value || '!/' AND o.key < value || '!0' AND o.member != ''
                UNION ALL SELECT id FROM sources WHERE connector_id = ?1 AND absence = 'held'
                UNION ALL SELECT id FROM sources
                    WHERE connector_id = ?1 AND absence IN ('missing', 'withdrawn') AND absent_at > ?3)"
        }
    };
    let mut inventory = Vec::new();
    let mut statement = db.prepare_cached(&format!(
        "SELECT s.key, s.id, s.outcome, s.absence, s.version_id IS NOT NULL, s.forgotten,
                k.fingerprint, k.settled, k.raw_sha256, k.crashes, k.recipe_id,
                CASE WHEN s.outcome != 'read'
                     THEN (SELECT diagnostic FROM problems WHERE source_id = s.id AND operation IS NULL ORDER BY id LIMIT 1) END,
                s.retracted, k.label, s.left_out, s.bytes, octet_length(s.member), k.passed_over
         FROM sources s JOIN checkpoints k ON k.source_id = s.id WHERE {condition}",
    ))?;
    let mut found = match which {
        Which::Page { from, limit } => statement.query(params![connector_id, from, limit])?,
        Which::Part(part) => statement.query(params![connector_id, Json(part.keys), part.absent_since.0])?,
    };
    while let Some(row) = found.next()? {
        let checkpoint = Checkpoint {
            fingerprint: Fingerprint(row.get(6)?),
            settled: row.get(7)?,
            raw: row.get::<_, Option<_>>(8)?.map(RawHash),
            crashes: row.get(9)?,
            label: json_or_null(row, 13)?,
        };
        let judged = row.get::<_, Option<i64>>(10)?.and_then(|id| conversion_keys.0.get(&id));
        let why: Option<Box<Diagnostic>> = json_or_null(row, 11)?;
        // Earlier releases had lower limits, and stored a refusal under a key that does not name them.
        let was_too_large = why.as_ref().is_some_and(|why| why.code == Code::ContentTooLarge);
        let known = Known {
            id: row.get(1)?,
            outcome: tag(row, 2)?,
            absence: tag_or_null(row, 3)?,
            has_text: row.get(4)?,
            retracted: row.get(12)?,
            forgotten: row.get(5)?,
            left_out: row.get(14)?,
            checkpoint,
            conversion_key_holds: judged.is_some_and(|(key, holds)| *holds && (!was_too_large || key.names_limits())),
            needs_ocr: judged.is_some_and(|(key, _)| key.needs_ocr()),
            why,
            bytes: row.get(15)?,
            member_len: row.get(16)?,
            is_container: judged.is_some_and(|(key, _)| key.has_members()),
            passed_over: json_or_null(row, 17)?,
        };
        inventory.push((row.get(0)?, known));
    }
    Ok(inventory)
}

/// The hash and label of the bytes that were last read for a source.
pub(crate) fn last_read(db: &Connection, source_id: i64) -> Result<(Option<RawHash>, Option<Label>)> {
    let sql = "SELECT raw_sha256, label FROM checkpoints WHERE source_id = ?";
    let read = |row: &Row<'_>| Ok((row.get::<_, Option<_>>(0)?.map(RawHash), json_or_null(row, 1)?));
    Ok(first(db, sql, [source_id], read)?.unwrap_or_default())
}

pub(crate) fn save(
    db: &Connection,
    source_id: i64,
    checkpoint: &Checkpoint,
    conversion_key_id: Option<i64>,
) -> Result<()> {
    let Checkpoint { fingerprint, settled, raw, crashes, label } = checkpoint;
    let sql = "REPLACE INTO checkpoints (source_id, fingerprint, settled, raw_sha256, recipe_id, crashes, label, passed_over)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, (SELECT passed_over FROM checkpoints WHERE source_id = ?1 AND raw_sha256 = ?4))";
    let (raw, label) = (raw.map(|hash| hash.0), label.as_ref().map(Json));
    run(db, sql, params![source_id, fingerprint.0, settled, raw, conversion_key_id, crashes, label])
}

/// Updates the checkpoint of a source whose bytes are the same under a new fingerprint.
pub(crate) fn refresh(db: &Connection, source_id: i64, now: &Checkpoint) -> Result<()> {
    let sql = "UPDATE checkpoints SET fingerprint = ?, settled = ?, label = ? WHERE source_id = ?";
    run(db, sql, params![now.fingerprint.0, now.settled, now.label.as_ref().map(Json), source_id])
}

pub(crate) fn conversion_key_id(db: &Connection, key: &ConversionKey) -> Result<i64> {
    let values = params![key.parser, key.parser_version, key.needs.0, key.options.0];
    let sql = "SELECT id FROM recipes WHERE (parser, parser_version, needs, options_digest) = (?, ?, ?, ?)";
    if let Some(id) = first_scalar(db, sql, values)? {
        return Ok(id);
    }
    run(db, "INSERT INTO recipes (parser, parser_version, needs, options_digest) VALUES (?, ?, ?, ?)", values)?;
    Ok(db.last_insert_rowid())
}

/// Reads the four columns of `recipes` that follow its id, starting at `column`.
pub(super) fn conversion_key(row: &Row<'_>, column: usize) -> rusqlite::Result<ConversionKey> {
    Ok(ConversionKey {
        parser: row.get(column)?,
        parser_version: row.get(column + 1)?,
        needs: Needs(row.get(column + 2)?),
        options: OptionsDigest(row.get(column + 3)?),
    })
}
