//! Works out what has become of a source that an archive has. It goes by the source's id, which is never reused.

use std::collections::BTreeSet;

use rusqlite::{Connection, params};

use super::{
    Result, connectors,
    history::History,
    values::{first, rows, run, scalar, scalars},
    versions,
};
use crate::api::Time;

pub(crate) enum Fate {
    /// Its history belongs to the source with this key.
    Lives(String),
    /// It was forgotten or purged, even if its file has been read again since.
    Erased,
    /// The library was restored without it, and has nothing at its key.
    Unknown,
}

pub(crate) fn fate(db: &Connection, earlier: &History) -> Result<Fate> {
    let sql = "SELECT s.id, key, forgotten FROM sources s JOIN connectors c ON c.id = s.connector_id
               WHERE s.id IN (?2, (SELECT id FROM sources WHERE connector_id = c.id AND key = ?3))
               AND c.uuid = ?1 ORDER BY s.id != ?2";
    let found: Option<(i64, String, bool)> =
        first(db, sql, params![earlier.connector_uuid, earlier.serial, earlier.key], |row| row.try_into())?;
    // A source that moves onto another's key takes over its versions.
    let has_absorbed = |id: i64| -> Result<bool> {
        let mut now = versions::history(db, id)?.into_iter().map(|(_, one)| (one.created_at.0, one.doc_sha256));
        Ok(now.any(|identity| earlier.versions.iter().any(|old| old.identity() == identity)))
    };
    Ok(match found {
        Some((_, _, true)) => Fate::Erased,
        Some((id, key, _)) if id == earlier.serial || is_unrestored(db, earlier.serial)? || has_absorbed(id)? => {
            Fate::Lives(key)
        }
        None if is_unrestored(db, earlier.serial)? && !connectors::was_purged(db, &earlier.connector_uuid)? => {
            Fate::Unknown
        }
        _ => Fate::Erased,
    })
}

/// What it takes for this library to have forgotten a source that an archive says is forgotten.
pub(crate) enum Lesson {
    Forget(BTreeSet<i64>),
    /// The library has never heard of the source, and needs its entry to keep it out.
    KeepOut,
    Nothing,
}

pub(crate) fn lesson_of(db: &Connection, connector_id: i64, forgotten: &History) -> Result<Lesson> {
    let sql = "
        SELECT s.id, forgotten FROM sources s LEFT JOIN checkpoints k ON k.source_id = s.id
        WHERE s.id IN (?2, (SELECT id FROM sources WHERE connector_id = ?1 AND key = ?3)) AND connector_id = ?1
        AND (key = ?3 OR k.raw_sha256 = ?4 OR EXISTS (SELECT 1 FROM versions WHERE source_id = s.id AND raw_sha256 = ?4))";
    let values = params![connector_id, forgotten.serial, forgotten.key, forgotten.raw_sha256().map(|hash| hash.0)];
    let found: Vec<(i64, bool)> = rows(db, sql, values, |row| row.try_into())?;
    // This library gave out that serial and has dropped it since, so the forgetting was undone here.
    if found.iter().all(|(id, _)| *id != forgotten.serial) && !is_unrestored(db, forgotten.serial)? {
        return Ok(Lesson::Nothing);
    }
    Ok(match found[..] {
        [] => Lesson::KeepOut,
        _ => Lesson::Forget(found.into_iter().filter(|(_, is_forgotten)| !is_forgotten).map(|(id, _)| id).collect()),
    })
}

pub(crate) fn was_ever_restored(db: &Connection) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM unrestored)", [])
}

/// When the library was last restored or found to be a copy. [`after_backup`] encodes that time in the ids.
pub(super) fn restored_at(db: &Connection) -> Result<Time> {
    scalar(db, "SELECT coalesce(max(before_id) / 1000, 0) FROM unrestored", []).map(Time)
}

pub(crate) fn forgotten_serials(db: &Connection) -> Result<Vec<i64>> {
    scalars(db, "SELECT id FROM sources WHERE forgotten", [])
}

fn is_unrestored(db: &Connection, serial: i64) -> Result<bool> {
    let sql = "SELECT coalesce((SELECT before_id > ?1 FROM unrestored WHERE after_id < ?1 ORDER BY after_id DESC), 0)";
    Ok(serial > last_serial(db)? || scalar(db, sql, [serial])?)
}

fn last_serial(db: &Connection) -> Result<i64> {
    scalar(db, "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'sources'", [])
}

/// Skips the ids that the backed-up library may have given out since. The clock's microseconds are beyond them all.
pub(crate) fn after_backup(db: &Connection) -> Result<()> {
    let last = last_serial(db)?;
    let skip_to = last.max(Time::now().0 * 1000);
    run(db, "REPLACE INTO unrestored VALUES (?, ?)", [last, skip_to + 1])?;
    run(db, "DELETE FROM sqlite_sequence WHERE name = 'sources'", [])?;
    run(db, "INSERT INTO sqlite_sequence VALUES ('sources', ?)", [skip_to])
}

/// Also marks the gaps between the restored ids as unrestored, since they may belong to another collection.
pub(super) fn after_archive(db: &Connection) -> Result<()> {
    let sql = "REPLACE INTO unrestored SELECT id, next FROM (
                   SELECT id, lead(id) OVER (ORDER BY id) AS next FROM (SELECT 0 AS id UNION SELECT id FROM sources))
               WHERE next > id + 1";
    run(db, sql, [])?;
    after_backup(db)
}
