//! Keeps what models have made of snapshots. Every write finds its snapshot by hash, so an answer that comes after an
//! erasure is not kept.

use std::ops::Range;

use headwater_document::{Citation, DocHash, Layout};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Result, sources,
    values::{Json, Tag, first, json, rows, run, scalar, scalars},
    versions,
};
use crate::api::{Finding, LabelCount, Operation, OperationResult, Page, Paged, Source, Time};

const SNAPSHOT_1: &str = "(SELECT id FROM snapshots WHERE doc_sha256 = ?1)";

/// What is stored of a result. It depends on the text alone, and not on where a version has it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) value: Value,
    pub(crate) misfit: Option<String>,
    pub(crate) findings: Vec<Found>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Found {
    pub(crate) field: String,
    pub(crate) value: Value,
    pub(crate) quote: Option<String>,
    pub(crate) supported: Option<bool>,
    pub(crate) place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) span: Range<usize>,
    /// The paragraph that the span starts in.
    pub(crate) paragraph: usize,
}

impl Found {
    pub(crate) fn placed(self, text: DocHash, layout: &Layout) -> Finding {
        let Self { field, value, quote, supported, place } = self;
        Finding {
            field,
            value,
            quote,
            supported,
            section: place.as_ref().and_then(|place| layout.section_at(place.paragraph)).map(str::to_owned),
            locator: place.as_ref().and_then(|place| layout.locator_at(place.paragraph)).cloned(),
            citation: place.map(|place| Citation::new(text, place.span)),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) text: DocHash,
    /// A hash of the operation, the model and the rules.
    pub(crate) task: [u8; 32],
}

pub(crate) struct Kept {
    id: i64,
    text: DocHash,
    model: String,
    created_at: Time,
    outcome: Outcome,
}

const KEPT: &str =
    "SELECT r.id, doc_sha256, model, created_at, outcome FROM results r JOIN snapshots ON snapshots.id = snapshot_id";

impl Kept {
    fn of(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (text, created_at) = (DocHash(row.get(1)?), Time(row.get(3)?));
        Ok(Self { id: row.get(0)?, text, model: row.get(2)?, created_at, outcome: json(row, 4)? })
    }

    fn label(&self, operation: Operation) -> Option<&str> {
        self.outcome.value.as_str().filter(|_| operation == Operation::Classify)
    }

    pub(crate) fn shown(self, source: Source, layout: &Layout, operation: Operation, reused: bool) -> OperationResult {
        let label = self.label(operation).map(str::to_owned).or(source.label);
        let Self { text, model, created_at, outcome: Outcome { value, misfit, findings }, .. } = self;
        OperationResult {
            source: source.source,
            name: source.name,
            connector: source.connector,
            doc_sha256: text,
            operation,
            model,
            created_at,
            reused,
            label,
            value,
            misfit,
            findings: findings.into_iter().map(|found| found.placed(text, layout)).collect(),
        }
    }
}

pub(crate) fn get(db: &Connection, key: Key) -> Result<Option<Kept>> {
    first(db, &format!("{KEPT} WHERE doc_sha256 = ? AND task = ?"), [key.text.0, key.task], Kept::of)
}

pub(crate) fn save(db: &Connection, key: Key, model: &str, outcome: &Outcome) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO results (snapshot_id, task, model, created_at, outcome)
               SELECT id, ?2, ?3, ?4, ?5 FROM snapshots WHERE doc_sha256 = ?1";
    run(db, sql, params![key.text.0, key.task, model, Time::now().0, Json(outcome)])?;
    let sql = format!("DELETE FROM part_answers WHERE snapshot_id = {SNAPSHOT_1} AND task = ?2");
    run(db, &sql, [key.text.0, key.task])
}

pub(crate) fn part_answer(db: &Connection, key: Key, part: &str) -> Result<Option<Value>> {
    let sql =
        format!("SELECT answer FROM part_answers WHERE snapshot_id = {SNAPSHOT_1} AND task = ?2 AND part_sha256 = ?3");
    first(db, &sql, [key.text.0, key.task, DocHash::of(part).0], |row| json(row, 0))
}

pub(crate) fn save_part_answer(db: &Connection, key: Key, part: &str, answer: &Value) -> Result<()> {
    let sql = "REPLACE INTO part_answers SELECT id, ?2, ?3, ?4 FROM snapshots WHERE doc_sha256 = ?1";
    run(db, sql, params![key.text.0, key.task, DocHash::of(part).0, Json(answer)])
}

/// Attaches a result to every source of the collection that has its text now, since a copy is searched through its
/// primary.
pub(crate) fn give(db: &Connection, kept: &Kept, collection: &str, operation: Operation) -> Result<()> {
    let sql = format!(
        "SELECT v.id, s.id FROM versions v CROSS JOIN sources s ON s.id = v.source_id AND s.version_id = v.id
         CROSS JOIN connectors c ON c.id = s.connector_id CROSS JOIN collections k ON k.id = c.collection_id
         WHERE v.snapshot_id = {SNAPSHOT_1} AND k.name = ?2"
    );
    let holders: Vec<(i64, i64)> = rows(db, &sql, params![kept.text.0, collection], |row| row.try_into())?;
    for (version_id, source_id) in holders {
        run(db, "REPLACE INTO version_results VALUES (?, ?, ?)", params![version_id, Tag(operation), kept.id])?;
        run(db, "DELETE FROM problems WHERE source_id = ? AND operation = ?", params![source_id, Tag(operation)])?;
        kept.label(operation).into_iter().try_for_each(|label| set_label(db, version_id, label))?;
    }
    Ok(())
}

/// Gives a new version what the same text was last given in its collection.
pub(crate) fn inherit(db: &Connection, version_id: i64) -> Result<()> {
    let sql = "
        SELECT v.id, v.label FROM versions new CROSS JOIN versions v ON v.snapshot_id = new.snapshot_id AND v.id != new.id
        WHERE new.id = ? AND EXISTS (SELECT 1 FROM results WHERE snapshot_id = new.snapshot_id)
        AND EXISTS (SELECT 1 FROM version_results WHERE version_id = v.id)
        AND (SELECT count(DISTINCT collection_id) FROM sources s JOIN connectors c ON c.id = s.connector_id
             WHERE s.id IN (v.source_id, new.source_id)) = 1
        ORDER BY v.id DESC";
    let earlier: Option<(i64, Option<String>)> = first(db, sql, [version_id], |row| row.try_into())?;
    let Some((earlier_id, label)) = earlier else { return Ok(()) };
    let sql = "REPLACE INTO version_results SELECT ?, operation, result_id FROM version_results WHERE version_id = ?";
    run(db, sql, [version_id, earlier_id])?;
    label.iter().try_for_each(|label| set_label(db, version_id, label))
}

pub(super) fn set_label(db: &Connection, version_id: i64, label: &str) -> Result<()> {
    run(db, "UPDATE versions SET label = ? WHERE id = ?", params![label, version_id])
}

pub(crate) fn of_source(db: &Connection, source_id: i64, operation: Operation) -> Result<Option<OperationResult>> {
    let sql = "SELECT version_id, result_id FROM sources JOIN version_results USING (version_id) WHERE id = ? AND operation = ?";
    let ids: Option<(i64, i64)> = first(db, sql, params![source_id, Tag(operation)], |row| row.try_into())?;
    let Some((version_id, result_id)) = ids else { return Ok(None) };
    let kept = db.prepare_cached(&format!("{KEPT} WHERE r.id = ?"))?.query_row([result_id], Kept::of)?;
    Ok(Some(kept.shown(sources::get(db, source_id)?, &versions::layout(db, version_id)?, operation, true)))
}

pub(crate) fn list(
    db: &Connection,
    collection: &str,
    operation: Operation,
    page: Page,
) -> Result<Paged<OperationResult>> {
    const MATCHING: &str = "
        FROM collections k JOIN connectors c ON c.collection_id = k.id JOIN sources s ON s.connector_id = c.id
        JOIN version_results r ON r.version_id = s.version_id WHERE k.name = ? AND r.operation = ? AND s.searchable";
    let sql = format!("SELECT s.id {MATCHING} ORDER BY c.id, s.key LIMIT ? OFFSET ?");
    let ids = scalars(db, &sql, params![collection, Tag(operation), page.limit, page.offset])?;
    Ok(Paged {
        rows: ids.into_iter().filter_map(|id| of_source(db, id, operation).transpose()).collect::<Result<_>>()?,
        total: scalar(db, &format!("SELECT count(*) {MATCHING}"), params![collection, Tag(operation)])?,
    })
}

pub(crate) fn labels(db: &Connection, collection: Option<&str>) -> Result<Vec<LabelCount>> {
    let sql = "
        SELECT v.label, count(*) FROM versions v CROSS JOIN sources s ON s.id = v.source_id AND s.version_id = v.id
        CROSS JOIN connectors c ON c.id = s.connector_id CROSS JOIN collections k ON k.id = c.collection_id
        WHERE v.label IS NOT NULL AND s.searchable AND (?1 IS NULL OR k.name = ?1) GROUP BY v.label ORDER BY v.label";
    rows(db, sql, [collection], |row| Ok(LabelCount { label: row.get(0)?, documents: row.get(1)? }))
}
