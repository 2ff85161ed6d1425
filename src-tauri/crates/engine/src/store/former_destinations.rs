//! Remembers places that were destinations. Nothing is written there any more, so an erasure names each that held the
//! text.

use std::collections::BTreeSet;

use headwater_destinations::is_same_place;
use rusqlite::{Connection, params};

use super::{
    Result, destinations,
    values::{Json, json, rows, run, run_counted, tag},
};
use crate::api::{Destination, FormerDestination, Time};

pub(crate) struct Record {
    pub(crate) id: i64,
    pub(crate) former: FormerDestination,
    pub(crate) generation: Option<u64>,
    is_lost: bool,
}

impl FormerDestination {
    pub(crate) fn is_at(&self, now: &Destination) -> bool {
        self.collection == now.collection
            && is_same_place(&self.url, &now.url)
            && self.kind.about.options.identity(&self.options.own) == now.identity()
    }
}

/// All former places, including those that are destinations again.
pub(crate) fn all(db: &Connection) -> Result<Vec<Record>> {
    let sql = "SELECT f.id, f.name, kind, url, coalesce(k.name, ''), options, left_at, erasures, generation, is_lost
               FROM former_destinations f LEFT JOIN collections k ON k.id = collection_id ORDER BY f.id";
    rows(db, sql, [], |row| {
        let former = FormerDestination {
            name: row.get(1)?,
            kind: tag(row, 2)?,
            url: row.get(3)?,
            collection: row.get(4)?,
            options: json(row, 5)?,
            left_at: Time(row.get(6)?),
            erasures: row.get(7)?,
        };
        Ok(Record { id: row.get(0)?, former, generation: row.get(8)?, is_lost: row.get(9)? })
    })
}

/// The former places that no destination looks after.
pub(crate) fn abandoned(db: &Connection) -> Result<Vec<Record>> {
    let (active, mut all) = (destinations::all(db)?, all(db)?);
    all.retain(|one| one.is_lost || !active.iter().any(|now| one.former.is_at(&now.destination)));
    Ok(all)
}

/// Records the destination's present address, unless it was never sent anything. Returns whether it did.
pub(crate) fn add(db: &Connection, destination_id: i64, is_lost: bool) -> Result<bool> {
    let sql = "
        INSERT INTO former_destinations (name, kind, url, collection_id, options, generation, connectors, left_at, erasures, is_lost)
        SELECT name, kind, url, collection_id, json_set(options, '$.key_in_keyring', json('false')), iif(is_claimed, generation, NULL),
               (SELECT json_group_array(connector_uuid) FROM served WHERE destination_id = ?1), ?2,
               (SELECT count(*) FROM owed WHERE destination_id = ?1 AND erase), ?3
        FROM destinations WHERE id = ?1 AND EXISTS (SELECT 1 FROM served WHERE destination_id = ?1)";
    let added = run_counted(db, sql, params![destination_id, Time::now().0, is_lost])?;
    run(db, "DELETE FROM served WHERE destination_id = ?", [destination_id])?;
    Ok(added > 0)
}

pub(crate) fn remove(db: &Connection, id: i64) -> Result<()> {
    run(db, "DELETE FROM former_destinations WHERE id = ?", [id])
}

/// Hands a place's former records to the destination that is there now. Call it once the destination has been compared
/// with the library, or emptied.
pub(crate) fn merge_into(db: &Connection, record: &destinations::Record) -> Result<()> {
    for one in all(db)?.iter().filter(|one| !one.is_lost && one.former.is_at(&record.destination)) {
        let sql = "INSERT OR IGNORE INTO served SELECT ?, value FROM former_destinations f, json_each(connectors) WHERE f.id = ?";
        run(db, sql, [record.id, one.id])?;
        remove(db, one.id)?;
    }
    Ok(())
}

/// Counts the erasure against each place that may hold one of these sources. Returns a message for each.
pub(super) fn record_erasure(db: &Connection, source_ids: &BTreeSet<i64>) -> Result<Vec<String>> {
    let sql = "
        SELECT count(*) FILTER (WHERE NOT forgotten), count(*) FROM former_destinations f, json_each(?2) ids CROSS JOIN sources s ON s.id = ids.value
        JOIN connectors c ON c.id = s.connector_id
        WHERE f.id = ?1 AND c.uuid IN (SELECT value FROM json_each(f.connectors))
        AND coalesce(text_since, (SELECT min(created_at) FROM versions WHERE source_id = s.id)) <= f.left_at";
    let mut places = Vec::new();
    for Record { id, former, is_lost, .. } in abandoned(db)? {
        let (held, ever): (u64, u64) = db.query_row(sql, params![id, Json(source_ids)], |row| row.try_into())?;
        // A source that is forgotten again is named again, but counted once.
        if held > 0 || (ever > 0 && former.erasures > 0) {
            run(db, "UPDATE former_destinations SET erasures = erasures + ? WHERE id = ?", params![held, id])?;
            let (url, name) = (former.url, former.name);
            places.push(if is_lost {
                format!("The earlier archive of “{name}” at {url}, which was given up for lost. It is erased there if its drive comes back.")
            } else {
                format!("{url}, which was the destination “{name}”. Add it as a destination again and sync, or delete the text there yourself.")
            });
        }
    }
    Ok(places)
}
