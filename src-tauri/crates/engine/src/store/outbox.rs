//! What each destination has confirmed, and what it is still owed. Most debts are written by triggers, in
//! the transaction of the change itself.

use std::collections::BTreeSet;

use rusqlite::{Connection, params};

use super::{
    Result,
    values::{Json, first, rows, run, scalar},
};

/// A moment in the queues, so that just the work which came after it can be done. The default is their start.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    pub(crate) unembedded: i64,
    pub(crate) queued: i64,
    pub(crate) audits: i64,
}

pub(crate) fn mark(db: &Connection) -> Result<Mark> {
    let last = |table: &str| scalar(db, &format!("SELECT coalesce(max(id), 0) FROM {table}"), []);
    Ok(Mark { unembedded: last("unembedded")?, queued: last("owed")?, audits: last("audits")? })
}

/// One source that a destination must be brought in step with.
#[derive(Clone, Debug)]
pub(crate) struct OutboxEntry {
    pub(crate) id: i64,
    pub(crate) connector_uuid: String,
    pub(crate) key: String,
    /// It was forgotten, so its history must go too.
    pub(crate) erase: bool,
    /// How many chunks it has.
    pub(crate) weight: usize,
}

/// What came of one debt.
pub(crate) enum DeliveryOutcome {
    /// The destination has confirmed the current document. This receipt says what it holds.
    Holds(String),
    /// It holds no current document.
    Gone,
    /// Its receipt still holds.
    Unchanged,
    /// It is still owed.
    Later,
}

/// Oldest first, of the erasures or of the rest. With `needs_vectors`, those that still wait for some are left out,
/// and so are the keys that they moved from.
pub(crate) fn queued(
    db: &Connection,
    destination_id: i64,
    erase: bool,
    after: i64,
    needs_vectors: bool,
    limit: usize,
) -> Result<Vec<OutboxEntry>> {
    let sql = "
        SELECT o.id, o.connector_uuid, o.key, (SELECT count(*) FROM chunks WHERE source_id = s.id) FROM owed o
        LEFT JOIN connectors c ON c.uuid = o.connector_uuid
            AND c.collection_id = (SELECT collection_id FROM destinations WHERE id = ?1)
        LEFT JOIN sources s ON s.connector_id = c.id AND s.key = o.key
        WHERE o.destination_id = ?1 AND o.erase = ?2 AND o.id > ?3
        AND NOT (?4 AND EXISTS (SELECT 1 FROM chunks CROSS JOIN unembedded ON chunk_id = chunks.id
                                WHERE source_id = coalesce(s.id, o.moved_id) AND NOT rejected))
        ORDER BY o.id LIMIT ?5";
    rows(db, sql, params![destination_id, erase, after, needs_vectors && !erase, limit], |row| {
        Ok(OutboxEntry { id: row.get(0)?, connector_uuid: row.get(1)?, key: row.get(2)?, erase, weight: row.get(3)? })
    })
}

/// The debt for the new key of the document that moved away from this one, while that has not arrived.
pub(crate) fn arrival(db: &Connection, queued: &OutboxEntry) -> Result<Option<i64>> {
    let sql = "
        SELECT new.id FROM owed old JOIN sources s ON s.id = old.moved_id
        JOIN owed new ON (new.destination_id, new.connector_uuid, new.key, new.erase) = (old.destination_id, old.connector_uuid, s.key, 0)
        WHERE old.id = ? AND new.id != old.id AND EXISTS (SELECT 1 FROM chunks WHERE source_id = s.id)";
    first(db, sql, [queued.id], |row| row.get(0))
}

pub(crate) fn count_queued(db: &Connection, destination_id: i64, after: i64) -> Result<u64> {
    let sql = "SELECT count(*) FROM owed WHERE destination_id = ? AND erase IN (0, 1) AND id > ?";
    scalar(db, sql, [destination_id, after])
}

pub(crate) fn has_work(db: &Connection, destination_id: i64, after: Mark) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM owed WHERE destination_id = ?1 AND erase IN (0, 1) AND id > ?2)
               OR EXISTS (SELECT 1 FROM audits WHERE destination_id = ?1 AND id > ?3)";
    scalar(db, sql, [destination_id, after.queued, after.audits])
}

pub(crate) fn settle(
    db: &Connection,
    destination_id: i64,
    queued: &OutboxEntry,
    settled: &DeliveryOutcome,
) -> Result<()> {
    match settled {
        DeliveryOutcome::Later => return Ok(()),
        DeliveryOutcome::Unchanged => {}
        DeliveryOutcome::Gone => drop_delivery_record(db, destination_id, &queued.connector_uuid, &queued.key)?,
        DeliveryOutcome::Holds(delivery_record) => {
            let sql = "REPLACE INTO deliveries (destination_id, connector_uuid, key, receipt) VALUES (?, ?, ?, ?)";
            run(db, sql, params![destination_id, queued.connector_uuid, queued.key, delivery_record])?;
        }
    }
    run(db, "DELETE FROM owed WHERE id = ?", [queued.id]).map(drop)
}

pub(crate) fn delivery_record(
    db: &Connection,
    destination_id: i64,
    connector_uuid: &str,
    key: &str,
) -> Result<Option<String>> {
    let sql = "SELECT receipt FROM deliveries WHERE destination_id = ? AND connector_uuid = ? AND key = ?";
    first(db, sql, params![destination_id, connector_uuid, key], |row| row.get(0))
}

/// Each with its connector's UUID and its key before it.
pub(crate) fn delivery_records(db: &Connection, destination_id: i64) -> Result<Vec<(String, String, String)>> {
    let sql = "SELECT connector_uuid, key, receipt FROM deliveries WHERE destination_id = ?";
    rows(db, sql, [destination_id], |row| row.try_into())
}

/// Keeps it counted, but lets no later write be spared on its word.
pub(crate) fn doubt(db: &Connection, destination_id: i64, queued: &OutboxEntry) -> Result<()> {
    let sql = "UPDATE deliveries SET receipt = '' WHERE destination_id = ? AND connector_uuid = ? AND key = ?";
    run(db, sql, params![destination_id, queued.connector_uuid, queued.key]).map(drop)
}

pub(crate) fn drop_delivery_record(
    db: &Connection,
    destination_id: i64,
    connector_uuid: &str,
    key: &str,
) -> Result<()> {
    let sql = "DELETE FROM deliveries WHERE destination_id = ? AND connector_uuid = ? AND key = ?";
    run(db, sql, params![destination_id, connector_uuid, key]).map(drop)
}

pub(crate) fn count_delivered(db: &Connection, destination_id: i64) -> Result<u64> {
    scalar(db, "SELECT count(*) FROM deliveries WHERE destination_id = ?", [destination_id])
}

pub(crate) fn enqueue(db: &Connection, destination_id: i64, connector_uuid: &str, key: &str) -> Result<()> {
    let sql = "INSERT INTO owed (destination_id, connector_uuid, key) VALUES (?, ?, ?)";
    run(db, sql, params![destination_id, connector_uuid, key]).map(drop)
}

/// Every source of its collection; for an archive also those that have only a history, or were forgotten.
pub(crate) fn enqueue_all(db: &Connection, destination_id: i64) -> Result<()> {
    let sql = "
        INSERT INTO owed (destination_id, connector_uuid, key)
        SELECT d.id, c.uuid, s.key FROM destinations d JOIN connectors c USING (collection_id) JOIN sources s ON s.connector_id = c.id
        WHERE d.id = ? AND ((s.searchable AND s.copy_of IS NULL) OR (d.kind = 'archive' AND (s.forgotten OR EXISTS (SELECT 1 FROM versions WHERE source_id = s.id))))
        ORDER BY s.id";
    run(db, sql, [destination_id]).map(drop)
}

/// For a change to the chunks or the vectors, of one collection or of all.
pub(crate) fn enqueue_indexes(db: &Connection, collection: Option<&str>) -> Result<()> {
    let sql = "SELECT d.id FROM destinations d JOIN collections k ON k.id = collection_id
               WHERE kind != 'archive' AND (?1 IS NULL OR k.name = ?1)";
    rows(db, sql, [collection], |row| row.get(0))?.into_iter().try_for_each(|id| enqueue_all(db, id))
}

/// Believes nothing of what it holds any more.
pub(crate) fn reset(db: &Connection, destination_id: i64) -> Result<()> {
    run(db, "DELETE FROM deliveries WHERE destination_id = ?", [destination_id])?;
    enqueue_all(db, destination_id)
}

/// Lets a delivery that is under way come to its end.
pub(crate) fn cancel(db: &Connection, destination_id: i64) -> Result<()> {
    run(db, "DELETE FROM owed WHERE destination_id = ? AND NOT erase", [destination_id]).map(drop)
}

/// Every archive is told, since one keeps the history of a connector that has left its collection.
pub(super) fn enqueue_erasure(db: &Connection, source_ids: &BTreeSet<i64>) -> Result<()> {
    let sql = "
        INSERT INTO owed (destination_id, connector_uuid, key, erase)
        SELECT d.id, c.uuid, s.key, 1 FROM json_each(?) CROSS JOIN sources s ON s.id = value
        JOIN connectors c ON c.id = s.connector_id JOIN destinations d ON d.collection_id = c.collection_id OR d.kind = 'archive'";
    run(db, sql, [Json(source_ids)])?;
    // What they are owed already may be the same text under a former name, so it must be waited for too.
    let sql = "
        INSERT INTO owed (destination_id, connector_uuid, key)
        SELECT destination_id, connector_uuid, key FROM owed o JOIN connectors c ON c.uuid = connector_uuid
        WHERE NOT erase AND c.id IN (SELECT connector_id FROM json_each(?) CROSS JOIN sources s ON s.id = value)
        AND NOT EXISTS (SELECT 1 FROM sources s JOIN destinations d ON d.id = o.destination_id
                        WHERE s.connector_id = c.id AND s.key = o.key AND d.collection_id = c.collection_id)";
    run(db, sql, [Json(source_ids)]).map(drop)
}

/// What an audit looks at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// What is lacking is written again, and what should not be there is withdrawn.
    Everything,
    /// The same, for the connector with this UUID.
    Connector(String),
    /// Only whether it still holds what it has confirmed. What the library does not know of is left alone.
    Holdings,
    /// Only an archive's manifest. Triggers ask for this.
    Settings,
}

impl Scope {
    fn column(&self) -> &str {
        match self {
            Self::Everything => "",
            Self::Connector(uuid) => uuid,
            Self::Holdings => "holdings",
            Self::Settings => "settings",
        }
    }

    fn of(column: String) -> Self {
        let mut named = [Self::Everything, Self::Holdings, Self::Settings].into_iter();
        named.find(|scope| scope.column() == column).unwrap_or(Self::Connector(column))
    }

    pub(crate) fn covers(&self, connector_uuid: &str) -> bool {
        !matches!(self, Self::Connector(only) if only != connector_uuid)
    }
}

pub(crate) struct Audit {
    pub(crate) id: i64,
    pub(crate) scope: Scope,
}

pub(crate) fn ask_audit(db: &Connection, destination_id: i64, scope: &Scope) -> Result<()> {
    let sql = "INSERT INTO audits (destination_id, connector_uuid) VALUES (?, ?)";
    run(db, sql, params![destination_id, scope.column()]).map(drop)
}

pub(crate) fn awaits_audit(db: &Connection, destination_id: i64, scope: &Scope) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM audits WHERE destination_id = ? AND connector_uuid = ?)";
    scalar(db, sql, params![destination_id, scope.column()])
}

/// For when indexes may hold more, or less, than their receipts say.
pub(crate) fn audit_indexes(db: &Connection) -> Result<()> {
    run(
        db,
        "INSERT INTO audits (destination_id, connector_uuid) SELECT id, '' FROM destinations WHERE kind != 'archive'",
        [],
    )
    .map(drop)
}

/// A destination may hold documents of the connector that only another copy of the library knew.
pub(super) fn audit_purged(db: &Connection, connector_uuid: &str) -> Result<()> {
    let sql = "INSERT INTO audits (destination_id, connector_uuid) SELECT id, ?1 FROM destinations
               WHERE collection_id = (SELECT collection_id FROM connectors WHERE uuid = ?1)";
    run(db, sql, [connector_uuid]).map(drop)
}

pub(crate) fn has_queued_erasure(db: &Connection, destination_id: i64, after: i64) -> Result<bool> {
    scalar(
        db,
        "SELECT EXISTS (SELECT 1 FROM owed WHERE destination_id = ? AND erase = 1 AND id > ?)",
        [destination_id, after],
    )
}

pub(crate) fn next_audit(db: &Connection, destination_id: i64, after: i64) -> Result<Option<Audit>> {
    let sql = "SELECT id, connector_uuid FROM audits WHERE destination_id = ? AND id > ? ORDER BY id";
    first(db, sql, [destination_id, after], |row| Ok(Audit { id: row.get(0)?, scope: Scope::of(row.get(1)?) }))
}

pub(crate) fn end_audit(db: &Connection, audit: &Audit) -> Result<()> {
    run(db, "DELETE FROM audits WHERE id = ?", [audit.id]).map(drop)
}
