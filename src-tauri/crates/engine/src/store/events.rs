//! Records what each run did to the documents that changed or failed. Unchanged ones are only counted.

use headwater_document::Diagnostic;
use rusqlite::{Connection, params};

use super::{
    Result, connectors, settings,
    values::{Json, Tag, json, json_or_null, rows, run, scalar, tag},
};
use crate::api::{Page, Paged, Phase, RunEvent};

pub(crate) struct NewEvent<'a> {
    pub(crate) source_id: i64,
    pub(crate) key: &'a str,
    pub(crate) phase: Phase,
    pub(crate) bytes: u64,
    pub(crate) parser: Option<&'a str>,
    pub(crate) diagnostic: Option<&'a Diagnostic>,
    pub(crate) timeline: &'a [(Phase, f64)],
}

pub(crate) fn insert(db: &Connection, run_id: Option<i64>, event: &NewEvent<'_>) -> Result<()> {
    let NewEvent { source_id, key, phase, bytes, parser, diagnostic, timeline } = *event;
    let sql = "INSERT INTO events (run_id, source_id, key, phase, bytes, parser, diagnostic, timeline)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    run(db, sql, params![run_id, source_id, key, Tag(phase), bytes, parser, diagnostic.map(Json), Json(timeline)])
}

pub(crate) fn prune(db: &Connection) -> Result<()> {
    run(db, "DELETE FROM events WHERE id <= (SELECT max(id) FROM events) - ?", [settings::get(db)?.events_kept])
}

pub(crate) fn list(db: &Connection, run_id: i64, phase: Option<Phase>, page: Page) -> Result<Paged<RunEvent>> {
    const MATCHING: &str = "
        FROM events e JOIN runs r ON r.id = e.run_id JOIN connectors c ON c.id = r.connector_id
        WHERE e.run_id = ?1 AND (?2 IS NULL OR e.phase = ?2)";
    let sql = format!(
        "SELECT c.kind, c.root, e.key, e.id, e.phase, e.bytes, e.parser, e.diagnostic, e.timeline, c.name AS owner {MATCHING}
         ORDER BY e.id LIMIT ?3 OFFSET ?4"
    );
    let phase = phase.map(Tag);
    let rows = rows(db, &sql, params![run_id, phase, page.limit, page.offset], |row| {
        let (root, key) = (connectors::root(row, 0)?, row.get::<_, String>(2)?);
        let source = root.source_id(&key);
        Ok(RunEvent {
            id: row.get(3)?,
            name: root.name_of(&key).to_owned(),
            phase: tag(row, 4)?,
            bytes: row.get(5)?,
            parser: row.get(6)?,
            diagnostic: json_or_null::<Diagnostic>(row, 7)?.map(|diagnostic| diagnostic.about(&source)),
            timeline: json(row, 8)?,
            source,
        })
    })?;
    Ok(Paged { rows, total: scalar(db, &format!("SELECT count(*) {MATCHING}"), params![run_id, phase])? })
}
