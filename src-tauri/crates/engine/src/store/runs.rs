//! Keeps the run history, and the progress of a run under way, through which other processes follow it.

use headwater_document::Error;
use rusqlite::{Connection, params};

use super::{
    Result, settings,
    values::{Json, Tag, first_scalar, json, json_or_null, rows, run, scalar, tag},
};
use crate::api::{Page, Paged, Progress, RunReport, Time};

const LAST_SUCCESS: &str =
    "runs WHERE connector_id = ?1 AND NOT interrupted AND error IS NULL ORDER BY id DESC LIMIT 1";

pub(crate) struct Run {
    pub(crate) report: RunReport,
    pub(crate) connector_uuid: String,
    /// A killed run leaves its progress too. Only the connector's lock tells it from a live one.
    pub(crate) progress: Option<Progress>,
}

/// The caller holds the connector's lock, so any earlier run that has not ended was killed.
pub(crate) fn begin(db: &Connection, connector_id: i64, report: &RunReport) -> Result<i64> {
    run(db, "UPDATE runs SET progress = NULL WHERE connector_id = ? AND progress IS NOT NULL", [connector_id])?;
    // The last good run stays through any outage, since monitoring asks for its time.
    let sql = format!(
        "DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE connector_id = ?1 ORDER BY id DESC LIMIT -1 OFFSET ?2)
         AND id IS NOT (SELECT id FROM {LAST_SUCCESS})"
    );
    run(db, &sql, params![connector_id, settings::get(db)?.runs_kept.saturating_sub(1)])?;
    let sql = "INSERT INTO runs (connector_id, trigger, started_at, events_path, progress) VALUES (?, ?, ?, ?, '{}')";
    run(db, sql, params![connector_id, Tag(report.trigger), report.started_at.0, report.events_path])?;
    Ok(db.last_insert_rowid())
}

/// Passing no `progress` marks the run as ended.
pub(crate) fn save(db: &Connection, report: &RunReport, progress: Option<&Progress>) -> Result<()> {
    let sql = "UPDATE runs SET duration_ms = ?, interrupted = ?, error = ?, warnings = ?, phases = ?, tallies = ?, progress = ?
               WHERE id = ?";
    let RunReport { duration_ms, error, warnings, phases, tallies, run_id, .. } = report;
    let interrupted = report.interrupted || progress.is_some();
    let (error, progress) = (error.as_ref().map(Json), progress.map(Json));
    let values =
        params![duration_ms, interrupted, error, Json(warnings), Json(phases), Json(tallies), progress, run_id];
    run(db, sql, values)
}

/// Drops the run before this one if it was a poll that ended just the same, so that polls do not crowd out history.
pub(crate) fn drop_repeated_poll(db: &Connection, run_id: Option<i64>) -> Result<()> {
    let sql = "DELETE FROM runs WHERE id = (
        SELECT before.id FROM runs now JOIN runs before
        ON before.id = (SELECT max(id) FROM runs WHERE connector_id = now.connector_id AND id < now.id)
        WHERE now.id = ? AND now.trigger = 'poll' AND now.phases ->> 'imported' = 0 AND now.tallies ->> 'retracted' = 0
        AND (before.trigger, before.phases, before.tallies, before.error) IS (now.trigger, now.phases, now.tallies, now.error))";
    run(db, sql, [run_id])
}

pub(crate) fn request_stop(db: &Connection, connector_id: i64) -> Result<()> {
    run(db, "UPDATE runs SET stop_requested = 1 WHERE connector_id = ? AND progress IS NOT NULL", [connector_id])
}

pub(crate) fn stop_requested(db: &Connection, run_id: Option<i64>) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM runs WHERE id = ? AND stop_requested)", [run_id])
}

/// A page of runs, newest first.
pub(crate) fn list(db: &Connection, connector_id: Option<i64>, page: Page) -> Result<Paged<Run>> {
    let sql = "
        SELECT r.id, c.name, started_at, duration_ms, interrupted, error, phases, tallies, events_path, c.uuid, progress,
               warnings, trigger
        FROM runs r JOIN connectors c ON c.id = r.connector_id
        WHERE ?1 IS NULL OR c.id = ?1 ORDER BY r.id DESC LIMIT ?2 OFFSET ?3";
    let rows = rows(db, sql, params![connector_id, page.limit, page.offset], |row| {
        let report = RunReport {
            run_id: row.get(0)?,
            connector: row.get(1)?,
            dry_run: false,
            trigger: tag(row, 12)?,
            alert: None,
            started_at: Time(row.get(2)?),
            duration_ms: row.get(3)?,
            running: false,
            interrupted: row.get(4)?,
            error: json_or_null(row, 5)?,
            warnings: json(row, 11)?,
            phases: json(row, 6)?,
            tallies: json(row, 7)?,
            events_path: row.get(8)?,
        };
        Ok(Run { report, connector_uuid: row.get(9)?, progress: json_or_null(row, 10)? })
    })?;
    let total = scalar(db, "SELECT count(*) FROM runs WHERE ?1 IS NULL OR connector_id = ?1", [connector_id])?;
    Ok(Paged { rows, total })
}

/// When the connector's last run ended that was neither cut short nor failed.
pub(crate) fn last_success(db: &Connection, connector_id: i64) -> Result<Option<Time>> {
    let sql = format!("SELECT started_at + CAST(duration_ms AS INTEGER) FROM {LAST_SUCCESS}");
    Ok(first_scalar(db, &sql, [connector_id])?.map(Time))
}

/// The duration of the connector's last run that has ended.
pub(crate) fn last_duration_ms(db: &Connection, connector_id: i64) -> Result<Option<f64>> {
    let sql = "SELECT duration_ms FROM runs WHERE connector_id = ? AND progress IS NULL ORDER BY id DESC LIMIT 1";
    first_scalar(db, sql, [connector_id])
}

pub(crate) fn last_error(db: &Connection, connector_id: i64) -> Result<Option<Error>> {
    let sql = "SELECT error FROM runs WHERE connector_id = ? AND error IS NOT NULL ORDER BY id DESC LIMIT 1";
    Ok(first_scalar::<Json<Error>>(db, sql, [connector_id])?.map(|error| error.0))
}
