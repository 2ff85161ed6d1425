//! Deletes all that the library holds of some sources. [`scrub`] then clears what that leaves in its files.

use std::collections::BTreeSet;

use headwater_document::Error;
use rusqlite::Connection;

use super::{
    Result, destinations, events, former_destinations, index,
    keywords::shards,
    members, models, originals, outbox, saved_copies, scrub, sources,
    values::{Json, THESE, run, run_counted, scalar, scalars},
    vectors,
};
use crate::api::ForgetSummary;

/// Erases the sources' text. Each keeps its key and raw hash, which keep it out even if the file is renamed. Their
/// members keep nothing, since their containers keep them out.
pub(crate) fn forget(db: &Connection, named: &BTreeSet<i64>) -> Result<ForgetSummary> {
    let inside = members::within(db, named)?;
    let source_ids = &(named | &inside);
    let ids = Json(source_ids);
    drop_originals_around(db, named)?;
    let (not_reached, saved_copies) =
        (former_destinations::record_erasure(db, source_ids)?, saved_copies::holding(db, source_ids)?);
    index::update(db, |index| source_ids.iter().try_for_each(|&id| index.remove(id)))?;
    shards::purge(db, source_ids)?;
    // The cache does not know whose old versions a vector came from.
    vectors::drop_unused(db)?;
    outbox::enqueue_erasure(db, source_ids)?;
    let sql = format!("SELECT DISTINCT snapshot_id FROM versions WHERE source_id {THESE}");
    let snapshots = Json(scalars::<i64>(db, &sql, [&ids])?);
    let versions = run_counted(db, &format!("DELETE FROM versions WHERE source_id {THESE}"), [&ids])?;
    let sql = format!(
        "DELETE FROM snapshots AS s WHERE id {THESE} AND NOT EXISTS (SELECT 1 FROM versions WHERE snapshot_id = s.id)"
    );
    let erased = run_counted(db, &sql, [&snapshots])?;
    events::erase(db, source_ids)?;
    for sql in [
        format!("DELETE FROM problems WHERE source_id {THESE}"),
        format!("UPDATE checkpoints SET recipe_id = NULL WHERE source_id {THESE}"),
        format!(
            "UPDATE sources SET forgotten = 1, retracted = 0, version_id = NULL, outcome = 'skipped', tags = NULL,
             left_out = 0, modified_at = NULL
             WHERE id {THESE}"
        ),
    ] {
        run(db, &sql, [&ids])?;
    }
    let nameless = &(&inside - named);
    run(db, &format!("DELETE FROM sources WHERE id {THESE}"), [Json(nameless)])?;
    events::erase(db, nameless)?;
    erase_quotes(db)?;
    scrub::ask(db)?;
    let sql = format!("SELECT DISTINCT source_id FROM versions WHERE snapshot_id {THESE}");
    let shared_with = sources::source_ids(db, scalars(db, &sql, [&snapshots])?)?;
    Ok(ForgetSummary {
        sources: source_ids.len() as u64,
        versions,
        snapshots: erased,
        shared_with,
        not_reached,
        saved_copies,
    })
}

/// A server's answer can quote the text. The rest of an outage is kept, or it would seem to be over.
fn erase_quotes(db: &Connection) -> Result<()> {
    let erased = |error: &Option<Error>| {
        let outage = error.clone().filter(|error| !error.code.is_about_input())?;
        Some(Error { message: outage.summary().into(), ..outage })
    };
    models::all(db)?.iter().try_for_each(|one| models::set_error(db, one, erased(&one.error).as_ref()))?;
    destinations::all(db)?.iter().try_for_each(|one| destinations::set_error(db, one.id, erased(&one.error).as_ref()))
}

/// The file of a mail holds its attachments too, so it goes with any of them.
pub(crate) fn drop_originals_around(db: &Connection, members: &BTreeSet<i64>) -> Result<()> {
    let removed = originals::remove_those_of(db, &members::around(db, members)?)?;
    if removed > 0 { scrub::ask(db) } else { Ok(()) }
}

/// Lets a forgotten source be read again. Others with its bytes, such as its former names, then keep out only their
/// own paths.
pub(crate) fn readmit(db: &Connection, source_id: i64) -> Result<u64> {
    let sql = "UPDATE checkpoints SET raw_sha256 = NULL, fingerprint = x'' WHERE source_id IN (SELECT id FROM sources WHERE forgotten)
               AND raw_sha256 = (SELECT raw_sha256 FROM checkpoints JOIN sources s ON s.id = source_id WHERE s.id = ? AND forgotten)";
    run(db, sql, [source_id])?;
    members::unseal(db, members::around(db, [source_id])?)?;
    events::record_readmission(db, source_id)?;
    run_counted(db, "DELETE FROM sources WHERE id = ? AND forgotten", [source_id])
}

/// Forgets a connector's sources, and then the connector.
pub(crate) fn purge(db: &Connection, connector_id: i64) -> Result<ForgetSummary> {
    let summary = forget(db, &sources::ids(db, connector_id)?.into_iter().collect())?;
    let uuid: String = scalar(db, "SELECT uuid FROM connectors WHERE id = ?", [connector_id])?;
    outbox::audit_purged(db, &uuid)?;
    run(db, "INSERT OR IGNORE INTO purged_connectors VALUES (?)", [uuid])?;
    run(db, "DELETE FROM connectors WHERE id = ?", [connector_id])?;
    Ok(summary)
}
