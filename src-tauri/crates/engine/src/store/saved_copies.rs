//! Remembers the backups and exports that were written. They are the user's files, so an erasure only names them.

use std::{collections::BTreeSet, path::Path};

use headwater_document::DocHash;
use rusqlite::{Connection, params};

use super::{
    Result,
    values::{Json, run, scalar, scalars},
};
use crate::api::Time;

pub(crate) fn record(db: &Connection, path: &str, collection: Option<&str>) -> Result<()> {
    let sql = "REPLACE INTO saved_copies (path, collection, saved_at) VALUES (?, ?, ?)";
    run(db, sql, params![path, collection, Time::now().0])
}

pub(crate) fn record_backup(db: &Connection, path: &str, has_requests: bool) -> Result<()> {
    record(db, path, None)?;
    run(db, "UPDATE saved_copies SET has_requests = ? WHERE path = ?", params![has_requests, path])
}

/// The paths of the copies that still exist, and were written once one of these sources had text or may have been
/// queued.
pub(super) fn holding(db: &Connection, source_ids: &BTreeSet<i64>) -> Result<Vec<String>> {
    let sql = "
        SELECT path FROM saved_copies WHERE EXISTS (
            SELECT 1 FROM json_each(?) CROSS JOIN sources s ON s.id = value LEFT JOIN versions v ON v.source_id = s.id
            JOIN connectors c ON c.id = s.connector_id JOIN collections k ON k.id = c.collection_id
            WHERE NOT forgotten AND (collection IS NULL OR collection = k.name)
            AND (coalesce(text_since, v.created_at) <= saved_at OR (has_requests AND c.kind = 'webhook')))
        ORDER BY path";
    let mut paths: Vec<String> = scalars(db, sql, [Json(source_ids)])?;
    paths.retain(|path| Path::new(path).exists());
    Ok(paths)
}

pub(crate) fn record_config(db: &Connection, text: DocHash) -> Result<()> {
    run(db, "INSERT OR IGNORE INTO exported_configs VALUES (?)", [text.0])
}

pub(crate) fn is_exported_config(db: &Connection, text: DocHash) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM exported_configs WHERE sha256 = ?)", [text.0])
}

/// Forgets the saved copies, whose paths belong to the computer that the library came from.
pub(crate) fn clear(db: &Connection) -> Result<()> {
    run(db, "DELETE FROM saved_copies", [])
}
