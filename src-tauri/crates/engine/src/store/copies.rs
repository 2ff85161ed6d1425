//! Deduplicates sources. A copy has its own versions but no chunks: it is searched through its primary, the first
//! source that had the same bytes.

use rusqlite::{Connection, params};

use super::{
    Result,
    values::{Json, first_scalar, rows, run, scalar, scalars},
};
use crate::api::Time;

/// Every pair of a source `s` and a source `f` that could be its primary.
const PAIRS: &str = "
    FROM sources s CROSS JOIN versions sv ON sv.id = s.version_id CROSS JOIN connectors sc ON sc.id = s.connector_id
    CROSS JOIN versions fv ON fv.raw_sha256 = sv.raw_sha256 AND fv.snapshot_id = sv.snapshot_id
    CROSS JOIN sources f ON f.id = fv.source_id AND f.version_id = fv.id AND f.id != s.id AND f.copy_of IS NULL AND f.searchable
    CROSS JOIN connectors fc ON fc.id = f.connector_id AND fc.collection_id = sc.collection_id";

pub(crate) fn set(db: &Connection, id: i64, primary_id: Option<i64>) -> Result<()> {
    run(db, "UPDATE sources SET copy_of = ?1 WHERE id = ?2 AND copy_of IS NOT ?1", params![primary_id, id])
}

/// A primary for this source that got its bytes at or after `since`, and is still present.
pub(crate) fn primary_since(db: &Connection, id: i64, since: Time) -> Result<Option<i64>> {
    let sql = format!("SELECT f.id {PAIRS} WHERE s.id = ? AND fv.created_at >= ? AND f.absence IS NULL");
    first_scalar(db, &sql, [id, since.0])
}

/// Whether the source is a copy whose primary still stands for it.
pub(super) fn holds(db: &Connection, id: i64) -> Result<bool> {
    let sql = format!(
        "SELECT EXISTS (SELECT 1 {PAIRS} WHERE s.id = ? AND s.copy_of IS NOT NULL AND f.id = s.copy_of AND fv.source_id = s.copy_of
                        AND EXISTS (SELECT 1 FROM chunks WHERE source_id = f.id))"
    );
    scalar(db, &sql, [id])
}

/// The copies of these primaries, as (primary, copy) ids. Each primary's best successor comes first.
pub(super) fn of(db: &Connection, primary_ids: &[i64]) -> Result<Vec<(i64, i64)>> {
    let sql =
        "SELECT copy_of, s.id FROM (SELECT DISTINCT value FROM json_each(?)) CROSS JOIN sources s ON copy_of = value
               ORDER BY copy_of, NOT searchable, absence IS NOT NULL, s.id";
    rows(db, sql, [Json(primary_ids)], |row| row.try_into())
}

/// A searchable copy that listings still show.
pub(super) fn present_copy(db: &Connection, primary_id: i64) -> Result<Option<i64>> {
    let sql = "SELECT id FROM sources WHERE copy_of = ? AND searchable AND absence IS NULL ORDER BY id";
    first_scalar(db, sql, [primary_id])
}

pub(crate) fn in_connector(db: &Connection, connector_id: i64) -> Result<Vec<i64>> {
    scalars(db, "SELECT id FROM sources WHERE copy_of IS NOT NULL AND +connector_id = ?", [connector_id])
}

pub(crate) fn all(db: &Connection) -> Result<Vec<i64>> {
    scalars(db, "SELECT id FROM sources WHERE copy_of IS NOT NULL", [])
}

/// Points each copy at a primary, after a restore.
pub(super) fn assign_primaries(db: &Connection) -> Result<()> {
    for id in all(db)? {
        set(db, id, first_scalar(db, &format!("SELECT f.id {PAIRS} WHERE s.id = ?"), [id])?)?;
    }
    Ok(())
}
