use headwater_connectors::Root;
use headwater_document::Error;
use rusqlite::{Connection, Row, params};

use super::{
    Result, collections, settings,
    values::{Json, Tag, first, json, json_or_null, own_options, rows, run, run_counted, scalar, tag},
};
use crate::api::{Connector, ConnectorKind, StreamStatus, Time};

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) id: i64,
    pub(crate) connector: Connector,
    pub(crate) removed: bool,
    pub(crate) held_of: Option<u64>,
    pub(crate) pass_history: PassHistory,
    pub(crate) polling: Option<Error>,
    pub(crate) stream: Option<StreamStatus>,
}

/// What the scheduler needs to know of a connector's past runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PassHistory {
    /// When a full pass last ended, or any run failed.
    pub(crate) passed_at: Option<Time>,
    pub(crate) failures: u32,
    /// Whether the last failure was permanent.
    pub(crate) halted: bool,
}

const SELECT: &str = "
    SELECT c.id, c.name AS owner, c.uuid, c.kind, c.root, collections.name, c.options, c.created_at,
           c.removed_at IS NOT NULL, c.held_of, c.passed_at, c.failures, c.halted, c.polling, c.stream,
           c.uuid IN (SELECT subject FROM unaccepted)
    FROM connectors c JOIN collections ON collections.id = c.collection_id";

fn record(row: &Row<'_>) -> rusqlite::Result<Record> {
    let mut connector = Connector {
        name: row.get(1)?,
        uuid: row.get(2)?,
        root: root(row, 3)?,
        collection: row.get(5)?,
        options: json(row, 6)?,
        created_at: Time(row.get(7)?),
        unaccepted: row.get(15)?,
    };
    connector.options.own = own_options(connector.root.kind, &connector.options.own, 6)?;
    let pass_history =
        PassHistory { passed_at: row.get::<_, Option<_>>(10)?.map(Time), failures: row.get(11)?, halted: row.get(12)? };
    Ok(Record {
        id: row.get(0)?,
        connector,
        removed: row.get(8)?,
        held_of: row.get(9)?,
        pass_history,
        polling: json_or_null(row, 13)?,
        stream: json_or_null(row, 14)?,
    })
}

/// Reads `kind` at `column` and `root` after it. The row must also have the connector's name as `owner`.
pub(super) fn root(row: &Row<'_>, column: usize) -> rusqlite::Result<Root> {
    let mut root = Root::new(tag::<ConnectorKind>(row, column)?.0, row.get(column + 1)?);
    // Finding a column by its name is slow.
    if root.kind.can.receives {
        root.belongs_to(&row.get::<_, String>("owner")?);
    }
    Ok(root)
}

/// The connectors that are watched or scheduled, and not paused.
pub(crate) fn automatic(db: &Connection) -> Result<Vec<Record>> {
    let (are_paused, mut all) = (settings::get(db)?.paused, active(db)?);
    all.retain(|Record { connector, .. }| {
        let schedule = &connector.options.schedule;
        schedule.is_automatic() && !schedule.paused && !are_paused
    });
    Ok(all)
}

/// All connectors, oldest first, including removed ones.
pub(crate) fn all(db: &Connection) -> Result<Vec<Record>> {
    rows(db, &format!("{SELECT} ORDER BY c.id"), [], record)
}

pub(crate) fn active(db: &Connection) -> Result<Vec<Record>> {
    Ok(all(db)?.into_iter().filter(|record| !record.removed).collect())
}

/// A collection's connectors, including removed ones.
pub(crate) fn of_collection(db: &Connection, collection: &str) -> Result<Vec<Record>> {
    Ok(all(db)?.into_iter().filter(|record| record.connector.collection == collection).collect())
}

/// The connector of this name, else the one last removed that had it.
pub(crate) fn named_or_removed(db: &Connection, name: &str) -> Result<Record> {
    let sql = format!("{SELECT} WHERE c.name = ? ORDER BY c.removed_at DESC NULLS FIRST");
    first(db, &sql, [name], record)?.ok_or_else(|| unknown(name).into())
}

pub(crate) fn named(db: &Connection, name: &str) -> Result<Record> {
    Some(named_or_removed(db, name)?).filter(|record| !record.removed).ok_or_else(|| unknown(name).into())
}

/// Reloads a record by its id, so that it is found even after a rename.
pub(crate) fn reread(db: &Connection, old: &Record) -> Result<Record> {
    let found = first(db, &format!("{SELECT} WHERE c.id = ? AND c.removed_at IS NULL"), [old.id], record)?;
    found.ok_or_else(|| unknown(&old.connector.name).into())
}

pub(crate) fn with_uuid(db: &Connection, uuid: &str) -> Result<Option<Record>> {
    first(db, &format!("{SELECT} WHERE c.uuid = ?"), [uuid], record)
}

pub(crate) fn id_of(db: &Connection, name: Option<&str>) -> Result<Option<i64>> {
    name.map(|name| Ok(named_or_removed(db, name)?.id)).transpose()
}

fn unknown(name: &str) -> Error {
    Error::not_found(
        format!("There is no connector named “{name}”."),
        "Use one of the names that `headwater connectors` lists.",
    )
}

/// Inserts the connector, or updates and revives the one with its UUID.
pub(crate) fn save(db: &Connection, connector: &Connector) -> Result<()> {
    let Connector { name, uuid, root, collection, options, created_at, .. } = connector;
    let collection_id = collections::ensure(db, collection)?;
    let values = params![uuid, name, collection_id, Tag(root.kind), root.location, Json(options), created_at.0];
    // Not an upsert, whose triggers would fail on an existing outbox entry instead of replacing it.
    let sql = "
        UPDATE connectors SET name = ?2, collection_id = ?3, root = ?5, options = ?6, removed_at = NULL,
            halted = 0, polling = NULL, passed_at = iif(removed_at IS NULL AND root = ?5, passed_at, NULL)
        WHERE uuid = ?1";
    if run_counted(db, sql, &values[..6])? == 0 {
        let sql = "INSERT INTO connectors (uuid, name, collection_id, kind, root, options, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)";
        run(db, sql, values)?;
    }
    Ok(())
}

pub(crate) fn mark_removed(db: &Connection, id: i64) -> Result<()> {
    run(db, "UPDATE connectors SET removed_at = ?, held_of = NULL, cursor = NULL WHERE id = ?", [Time::now().0, id])
}

pub(crate) fn is_selection_due(db: &Connection) -> Result<bool> {
    scalar(db, "SELECT selection_due FROM library", [])
}

pub(crate) fn clear_selection_due(db: &Connection) -> Result<()> {
    run(db, "UPDATE library SET selection_due = 0", [])
}

pub(crate) fn was_purged(db: &Connection, uuid: &str) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM purged_connectors WHERE uuid = ?)", [uuid])
}

pub(crate) fn set_held_of(db: &Connection, id: i64, documents: Option<u64>) -> Result<()> {
    run(db, "UPDATE connectors SET held_of = ? WHERE id = ?", params![documents, id])
}

pub(crate) fn record_pass(db: &Connection, id: i64, error: Option<&Error>) -> Result<()> {
    let sql = "UPDATE connectors SET passed_at = ?, failures = iif(?, failures + 1, 0), halted = ? WHERE id = ?";
    run(db, sql, params![Time::now().0, error.is_some(), error.is_some_and(|error| error.code.is_permanent()), id])
}

/// Forgets a connector's failures, so that its schedule starts afresh.
pub(crate) fn clear_failures(db: &Connection, id: i64) -> Result<()> {
    run(db, "UPDATE connectors SET passed_at = NULL, failures = 0, halted = 0 WHERE id = ? AND failures > 0", [id])
}

pub(crate) fn set_polling(db: &Connection, id: i64, why: Option<&Error>) -> Result<()> {
    run(db, "UPDATE connectors SET polling = ?1 WHERE id = ?2 AND polling IS NOT ?1", params![why.map(Json), id])
}

pub(crate) fn cursor(db: &Connection, id: i64) -> Result<Option<Vec<u8>>> {
    scalar(db, "SELECT cursor FROM connectors WHERE id = ?", [id])
}

pub(crate) fn set_cursor(db: &Connection, id: i64, cursor: &[u8]) -> Result<()> {
    run(db, "UPDATE connectors SET cursor = ? WHERE id = ? AND removed_at IS NULL", params![cursor, id])
}

pub(crate) fn set_stream(db: &Connection, id: i64, status: &StreamStatus) -> Result<()> {
    run(db, "UPDATE connectors SET stream = ?1 WHERE id = ?2 AND stream IS NOT ?1", params![Json(status), id])
}
