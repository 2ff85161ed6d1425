//! Lists what came with a restore or a copy, and may not act until the user has agreed.

use rusqlite::{Connection, params};

use super::{
    Result,
    values::{Json, first, json_or_null, run, scalar},
};
use crate::api::ReadOptions;

pub(crate) const SETTINGS: &str = "settings";

/// `subject` is a UUID, or a model's role.
pub(crate) fn add(db: &Connection, subject: &str) -> Result<()> {
    run(db, "INSERT OR IGNORE INTO unaccepted (subject) VALUES (?)", [subject])
}

pub(crate) fn is_empty(db: &Connection) -> Result<bool> {
    scalar(db, "SELECT NOT EXISTS (SELECT 1 FROM unaccepted)", [])
}

pub(crate) fn has(db: &Connection, subject: &str) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM unaccepted WHERE subject = ?)", [subject])
}

pub(crate) fn remove(db: &Connection, subject: &str) -> Result<()> {
    run(db, "DELETE FROM unaccepted WHERE subject = ?", [subject])
}

/// The program and the variable that new connectors would start with.
pub(crate) fn withheld_defaults(db: &Connection) -> Result<Option<ReadOptions>> {
    Ok(first(db, "SELECT withheld FROM unaccepted WHERE subject = ?", [SETTINGS], |row| json_or_null(row, 0))?
        .flatten())
}

pub(crate) fn set_withheld_defaults(db: &Connection, defaults: &ReadOptions) -> Result<()> {
    run(db, "REPLACE INTO unaccepted VALUES (?, ?)", params![SETTINGS, Json(defaults)])
}
