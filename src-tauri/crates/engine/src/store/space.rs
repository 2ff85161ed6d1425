//! Measures the space that the library takes and its disk has left, and frees some.

use headwater_document::{self as document, Error, ErrorCode, limits::MIB, wording::size};
use rusqlite::{Connection, Row};

use super::{
    Result, Store,
    values::{Json, rows, run, scalar, scalars},
    vectors,
};
use crate::api::{PruneSummary, Time, Usage};

/// A commit is written to the log and then to the database, and the index may be merged meanwhile.
const WRITE_FACTOR: u64 = 3;

/// The space to leave for the rest of the computer: a twentieth of a small disk.
fn reserve(disk_bytes: u64) -> u64 {
    (disk_bytes / 20).clamp(2 * MIB, 256 * MIB)
}

/// Fails if writing `bytes` would eat into the reserve. A disk that will not say how full it is passes.
pub(crate) fn check_room(store: &Store, bytes: u64) -> document::Result<()> {
    let Ok(disk) = fs4::statvfs(store.folder()) else { return Ok(()) };
    if disk.available_space() >= reserve(disk.total_space()) + WRITE_FACTOR * bytes {
        return Ok(());
    }
    let message =
        format!("Syncing has paused, because the library’s disk has only {} left.", size(disk.available_space()));
    Err(Error::new(
        ErrorCode::DiskFull,
        message,
        "Free some disk space, or prune old versions; the next sync goes on from here.",
    ))
}

/// The space that each connector takes, largest first.
pub(crate) fn usage(db: &Connection) -> Result<Vec<Usage>> {
    let sql = "
        WITH own AS (SELECT connector_id, snapshot_id, raw_sha256, length(details) AS details
                     FROM versions JOIN sources ON sources.id = source_id)
        SELECT name, removed_at IS NOT NULL, coalesce(versions, 0), coalesce(details + texts, 0) AS text_bytes, coalesce(files, 0) AS file_bytes
        FROM connectors
        LEFT JOIN (SELECT connector_id AS id, count(*) AS versions, sum(details) AS details FROM own GROUP BY 1) USING (id)
        LEFT JOIN (SELECT connector_id AS id, sum(length(body)) AS texts
                   FROM (SELECT DISTINCT connector_id, snapshot_id FROM own) JOIN snapshots ON snapshots.id = snapshot_id GROUP BY 1) USING (id)
        LEFT JOIN (SELECT connector_id AS id, sum(bytes) AS files
                   FROM (SELECT DISTINCT connector_id, raw_sha256, length(body) AS bytes FROM own JOIN originals USING (raw_sha256)) GROUP BY 1) USING (id)
        WHERE removed_at IS NULL OR versions > 0 ORDER BY text_bytes + file_bytes DESC, name";
    rows(db, sql, [], |row| {
        Ok(Usage {
            connector: row.get(0)?,
            removed: row.get(1)?,
            versions: row.get(2)?,
            text_bytes: row.get(3)?,
            original_bytes: row.get(4)?,
        })
    })
}

/// Drops the versions that a newer one replaced before this time. A source's own version and its newest stay.
pub(crate) fn prune(db: &Connection, before: Time, dry_run: bool) -> Result<PruneSummary> {
    let sql = "SELECT id FROM (SELECT id, source_id, lead(created_at) OVER (PARTITION BY source_id ORDER BY id) AS replaced_at FROM versions) v
               WHERE replaced_at <= ? AND id IS NOT (SELECT version_id FROM sources WHERE id = v.source_id)";
    let old = Json(scalars::<i64>(db, sql, [before.0])?);
    const OLD: &str = "(SELECT value FROM json_each(?1))";
    let only_theirs = |table: &str, key: &str, column: &str| {
        let sql = format!(
            "SELECT rowid, length(body) FROM {table} t WHERE {key} IN (SELECT {column} FROM versions WHERE id IN {OLD})
             AND NOT EXISTS (SELECT 1 FROM versions WHERE {column} = t.{key} AND id NOT IN {OLD})"
        );
        rows(db, &sql, [&old], |row: &Row<'_>| Ok((row.get::<_, i64>(0)?, row.get::<_, u64>(1)?)))
    };
    let (snapshots, originals) =
        (only_theirs("snapshots", "id", "snapshot_id")?, only_theirs("originals", "raw_sha256", "raw_sha256")?);
    if !dry_run {
        run(db, &format!("DELETE FROM versions WHERE id IN {OLD}"), [&old])?;
        vectors::drop_unused(db)?;
        snapshots.iter().try_for_each(|(id, _)| run(db, "DELETE FROM snapshots WHERE id = ?", [id]))?;
    }
    let bytes = snapshots.iter().chain(&originals).map(|(_, bytes)| bytes).sum();
    Ok(PruneSummary { dry_run, versions: old.0.len() as u64, snapshots: snapshots.len() as u64, bytes })
}

/// Gives free pages back to the disk, if it has room for the copy that this takes. Otherwise they are reused.
pub(crate) fn shrink(store: &Store) -> document::Result<()> {
    if check_room(store, store.read(super::bytes)?).is_err() {
        return Ok(());
    }
    store.with_connection(|db| Ok(db.execute_batch("VACUUM; PRAGMA wal_checkpoint(PASSIVE)")?))
}

/// Whether a quarter of the file is free pages.
pub(super) fn is_much_free(db: &Connection) -> Result<bool> {
    scalar(db, "SELECT 4 * freelist_count > page_count FROM pragma_freelist_count, pragma_page_count", [])
}
