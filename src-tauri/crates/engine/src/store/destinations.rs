use std::{collections::BTreeSet, time::Duration};

use headwater_connectors::FileId;
use headwater_document::Error;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{
    Result, collections,
    values::{Json, Tag, first, json, json_or_null, own_options, rows, run, run_counted, scalar, tag},
};
use crate::api::{Destination, Time};

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) id: i64,
    pub(crate) destination: Destination,
    pub(crate) delivered_at: Option<Time>,
    pub(crate) error: Option<Error>,
    /// The number that this library marks its writes with. It is `None` until the library has claimed the place.
    pub(crate) generation: Option<u64>,
}

/// Identifies an archive's folder, and its parent unless the folder is a mount point.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub(crate) folder: FileId,
    pub(crate) parent: Option<FileId>,
}

pub(crate) fn all(db: &Connection) -> Result<Vec<Record>> {
    let sql = "SELECT d.id, d.name, uuid, kind, url, k.name, options, delivered_at, error,
                      uuid IN (SELECT subject FROM unaccepted), iif(is_claimed, generation, NULL)
               FROM destinations d JOIN collections k ON k.id = collection_id ORDER BY d.id";
    rows(db, sql, [], |row| {
        let mut destination = Destination {
            name: row.get(1)?,
            uuid: row.get(2)?,
            kind: tag(row, 3)?,
            url: row.get(4)?,
            collection: row.get(5)?,
            options: json(row, 6)?,
            unaccepted: row.get(9)?,
        };
        destination.options.own = own_options(destination.kind, &destination.options.own, 6)?;
        let delivered_at = row.get::<_, Option<_>>(7)?.map(Time);
        Ok(Record {
            id: row.get(0)?,
            destination,
            delivered_at,
            error: json_or_null(row, 8)?,
            generation: row.get(10)?,
        })
    })
}

pub(crate) fn get(db: &Connection, id: i64) -> Result<Option<Record>> {
    Ok(all(db)?.into_iter().find(|record| record.id == id))
}

pub(crate) fn named(db: &Connection, name: &str) -> Result<Record> {
    all(db)?.into_iter().find(|record| record.destination.name == name).ok_or_else(|| {
        // A URL that was typed in its place may hold a password.
        let message = if name.contains("://") {
            "A destination goes by its name here, not by its address.".into()
        } else {
            format!("There is no destination named “{name}”.")
        };
        Error::not_found(message, "Use one of the names that `headwater destination list` shows.").into()
    })
}

/// Inserts the destination, or updates the one with its UUID. Returns its id.
pub(crate) fn save(db: &Connection, destination: &Destination) -> Result<i64> {
    let Destination { name, uuid, kind, url, collection, options, .. } = destination;
    let sql = "INSERT INTO destinations (uuid, name, kind, url, collection_id, options) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
               ON CONFLICT (uuid) DO UPDATE SET name = ?2, kind = ?3, url = ?4, options = ?6, error = NULL RETURNING id";
    scalar(db, sql, params![uuid, name, Tag(kind), url, collections::ensure(db, collection)?, Json(options)])
}

pub(crate) fn remove(db: &Connection, id: i64) -> Result<()> {
    run(db, "DELETE FROM destinations WHERE id = ?", [id])
}

pub(crate) fn set_error(db: &Connection, id: i64, error: Option<&Error>) -> Result<()> {
    run(db, "UPDATE destinations SET error = ?1 WHERE id = ?2 AND error IS NOT ?1", params![error.map(Json), id])
}

pub(crate) fn record_delivery(db: &Connection, id: i64) -> Result<()> {
    run(db, "UPDATE destinations SET delivered_at = ? WHERE id = ?", [Time::now().0, id])
}

/// Marks an archive as never delivered to, so that it may be started in an empty place.
pub(crate) fn forget_deliveries(db: &Connection, id: i64) -> Result<()> {
    run(db, "UPDATE destinations SET delivered_at = NULL WHERE id = ?", [id])
}

/// Passing `None` makes the next delivery check who wrote there last.
pub(crate) fn set_generation(db: &Connection, id: i64, generation: Option<u64>) -> Result<()> {
    let sql =
        "UPDATE destinations SET generation = coalesce(?1, generation), is_claimed = ?1 IS NOT NULL WHERE id = ?2";
    run(db, sql, params![generation, id])
}

/// Does nothing if the destination has lost its claim meanwhile, as by a change of address.
pub(crate) fn advance_generation(db: &Connection, id: i64, generation: u64) -> Result<()> {
    run(db, "UPDATE destinations SET generation = ? WHERE id = ? AND is_claimed", params![generation, id])
}

/// Drops every claim after a restore or a copy, since the original library may have gone on writing anywhere.
pub(crate) fn unclaim_all(db: &Connection) -> Result<()> {
    Ok(db.execute_batch("UPDATE destinations SET is_claimed = 0; UPDATE former_destinations SET generation = NULL")?)
}

pub(crate) fn site(db: &Connection, id: i64) -> Result<Option<Site>> {
    Ok(first(db, "SELECT site FROM destinations WHERE id = ?", [id], |row| json_or_null(row, 0))?.flatten())
}

pub(crate) fn set_site(db: &Connection, id: i64, site: Site) -> Result<()> {
    run(db, "UPDATE destinations SET site = ? WHERE id = ?", params![Json(site), id])
}

/// Must be called before anything of these connectors is written, so that a kill cannot leave a place unrecorded.
pub(crate) fn begin_batch<'a>(db: &Connection, id: i64, connector_uuids: impl Iterator<Item = &'a str>) -> Result<()> {
    let sql =
        "INSERT OR IGNORE INTO served SELECT d.id, c.uuid FROM destinations d JOIN connectors c USING (collection_id)
               WHERE d.id = ? AND c.uuid IN (SELECT value FROM json_each(?))";
    run(db, sql, params![id, Json(connector_uuids.collect::<BTreeSet<_>>())])?;
    run(db, "UPDATE destinations SET is_mid_batch = 1 WHERE id = ?", [id])
}

/// Returns whether a batch had been begun.
pub(crate) fn end_batch(db: &Connection, id: i64) -> Result<bool> {
    Ok(run_counted(db, "UPDATE destinations SET is_mid_batch = 0 WHERE id = ? AND is_mid_batch", [id])? > 0)
}

pub(crate) fn record_audit(db: &Connection, id: i64, took: Duration) -> Result<()> {
    let sql = "UPDATE destinations SET audited_at = ?, audit_ms = ? WHERE id = ?";
    run(db, sql, params![Time::now().0, took.as_millis() as i64, id])
}

/// When the destination was last audited whole, and how many milliseconds that took.
pub(crate) fn last_audit(db: &Connection, id: i64) -> Result<(Time, i64)> {
    let sql = "SELECT audited_at, audit_ms FROM destinations WHERE id = ?";
    Ok(db.prepare_cached(sql)?.query_row([id], |row| Ok((Time(row.get(0)?), row.get(1)?)))?)
}
