//! Keeps sources and their states. Whoever changes whether one is searchable must also update the index.

mod listing;

use std::collections::{BTreeSet, HashSet};

use headwater_document::RawHash;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

pub(crate) use self::listing::{count_searchable_and_unread, folders, get, list, source_ids};
use super::{
    Result, connectors, index, members,
    values::{Json, THESE, Tag, first, first_scalar, rows, run, scalar, scalars, tag_or_null},
};
use crate::api::{AbsentGroup, SourceState, Time};

/// What came of a source's newest bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Read,
    Failed,
    Skipped,
}

/// What became of a source that listings no longer show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Absence {
    Missing,
    /// It would be withdrawn, and waits for approval.
    Held,
    /// It was held, and the user chose to keep it.
    Kept,
    Withdrawn,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SourceStatus {
    pub(crate) id: i64,
    pub(crate) version_id: Option<i64>,
    pub(crate) absence: Option<Absence>,
    pub(crate) retracted: bool,
    pub(crate) forgotten: bool,
    pub(crate) member_len: usize,
}

pub(crate) fn standing(db: &Connection, connector_id: i64, key: &str) -> Result<Option<SourceStatus>> {
    let sql = "SELECT id, version_id, absence, retracted, forgotten, octet_length(member) FROM sources
               WHERE connector_id = ? AND key = ?";
    first(db, sql, params![connector_id, key], |row| {
        Ok(SourceStatus {
            id: row.get(0)?,
            version_id: row.get(1)?,
            absence: tag_or_null(row, 2)?,
            retracted: row.get(3)?,
            forgotten: row.get(4)?,
            member_len: row.get(5)?,
        })
    })
}

pub(crate) fn insert(db: &Connection, connector_id: i64, key: &str) -> Result<SourceStatus> {
    run(db, "INSERT INTO sources (connector_id, key) VALUES (?, ?)", params![connector_id, key])?;
    Ok(SourceStatus {
        id: db.last_insert_rowid(),
        version_id: None,
        absence: None,
        retracted: false,
        forgotten: false,
        member_len: 0,
    })
}

pub(crate) fn rename(db: &Connection, id: i64, key: &str) -> Result<()> {
    run(db, "UPDATE sources SET key = ? WHERE id = ?", params![key, id])
}

/// Renames the left-out sources at and under `from`. One whose new key is taken stays, and loses its fingerprint.
pub(crate) fn rename_left_out(db: &Connection, connector_id: i64, from: &str, to: &str) -> Result<()> {
    const UNDER: &str = "connector_id = ?1 AND left_out AND (key = ?2 OR (key >= ?2 || '/' AND key < ?2 || '0')
                         OR (key >= ?2 || '!/' AND key < ?2 || '!0' AND member != ''))";
    let sql = format!(
        "UPDATE sources AS s SET key = ?3 || substr(key, length(?2) + 1) WHERE {UNDER}
         AND NOT EXISTS (SELECT 1 FROM sources WHERE connector_id = ?1 AND key = ?3 || substr(s.key, length(?2) + 1))"
    );
    run(db, &sql, params![connector_id, from, to])?;
    let sql =
        format!("UPDATE checkpoints SET fingerprint = x'' WHERE source_id IN (SELECT id FROM sources WHERE {UNDER})");
    run(db, &sql, params![connector_id, from])
}

/// `modified` is `None` to keep the time that the source has.
pub(crate) fn record(
    db: &Connection,
    id: i64,
    bytes: u64,
    outcome: Outcome,
    version_id: Option<i64>,
    modified: Option<Time>,
) -> Result<()> {
    // A fetch that failed has no size to report.
    let sql = "UPDATE sources SET bytes = iif(?1 = 0 AND ?3 IS NOT NULL, bytes, ?1), outcome = ?2, version_id = ?3,
               absence = NULL, left_out = 0, modified_at = coalesce(?5, modified_at) WHERE id = ?4";
    run(db, sql, params![bytes, Tag(outcome), version_id, id, modified.map(|time| time.0)])
}

pub(crate) fn set_modified(db: &Connection, id: i64, modified: Option<Time>) -> Result<()> {
    let sql = "UPDATE sources SET modified_at = ?1 WHERE id = ?2 AND modified_at IS NOT ?1";
    modified.into_iter().try_for_each(|time| run(db, sql, [time.0, id]))
}

pub(crate) fn set_tags(db: &Connection, id: i64, tags: &[String]) -> Result<()> {
    let tags = (!tags.is_empty()).then_some(Json(tags));
    run(db, "UPDATE sources SET tags = ?1 WHERE id = ?2 AND tags IS NOT ?1", params![tags, id])
}

pub(crate) fn set_absence(db: &Connection, id: i64, absence: Option<Absence>) -> Result<()> {
    let sql = "UPDATE sources SET absence = ?, absent_at = NULL, left_out = 0 WHERE id = ?";
    run(db, sql, params![absence.map(Tag), id])
}

/// Dates an absence that a watcher or a schedule found, with nobody looking.
pub(crate) fn record_absence_time(db: &Connection, id: i64) -> Result<()> {
    run(db, "UPDATE sources SET absent_at = ? WHERE id = ?", [Time::now().0, id])
}

pub(crate) fn withdrawn_since(db: &Connection, connector_id: i64, since: Time) -> Result<u64> {
    let sql = "SELECT count(*) FROM sources WHERE connector_id = ? AND absence = 'withdrawn' AND absent_at > ?";
    scalar(db, sql, [connector_id, since.0])
}

/// Counts, up to `most`, the sources that have text and have not been ruled gone.
pub(crate) fn count_present(db: &Connection, connector_id: i64, most: u64) -> Result<u64> {
    let sql = "SELECT count(*) FROM (SELECT 1 FROM sources WHERE connector_id = ? AND version_id IS NOT NULL
               AND absence IS NOT 'withdrawn' AND absence IS NOT 'kept' LIMIT ?)";
    scalar(db, sql, params![connector_id, most])
}

/// Whether the last listing showed this key, or any under it.
pub(crate) fn was_listed(db: &Connection, connector_id: i64, key: &str) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM sources WHERE connector_id = ?1 AND key = ?2 AND absence IS NULL)
               OR EXISTS (SELECT 1 FROM sources WHERE connector_id = ?1 AND key >= ?2 || '/' AND key < ?2 || '0' AND absence IS NULL)";
    scalar(db, sql, params![connector_id, key])
}

/// The id, key and size of each source in the group, ordered by key.
pub(crate) fn absent(db: &Connection, connector_id: i64, which: AbsentGroup) -> Result<Vec<(i64, String, u64)>> {
    let condition = match which {
        AbsentGroup::Missing => "absence IN ('missing', 'held', 'kept')",
        AbsentGroup::Held => "absence = 'held'",
        AbsentGroup::LeftOut => "absence = 'withdrawn' AND left_out",
    };
    let sql = format!(
        "SELECT id, key, bytes FROM sources WHERE connector_id = ? AND {condition} AND NOT forgotten ORDER BY key"
    );
    rows(db, &sql, [connector_id], |row| row.try_into())
}

pub(crate) fn set_retracted(db: &Connection, id: i64, retracted: bool) -> Result<()> {
    run(db, "UPDATE sources SET retracted = ?, retracted_with_container = 0 WHERE id = ?", params![retracted, id])
}

/// Marks a source as gone.
pub(crate) fn let_go(db: &Connection, id: i64, absence: Absence) -> Result<()> {
    drop_if_blank(db, id).and_then(|()| set_absence(db, id, Some(absence)))
}

/// A source that never gave text, and that the user has not ruled on, leaves no row.
fn drop_if_blank(db: &Connection, id: i64) -> Result<()> {
    let sql = "DELETE FROM sources WHERE id = ?1 AND NOT retracted AND NOT forgotten
               AND NOT EXISTS (SELECT 1 FROM versions WHERE source_id = ?1)";
    run(db, sql, [id])
}

/// Withdraws sources that the selection rules leave out, under any policy. Returns how many documents that takes out.
pub(crate) fn leave_out(db: &Connection, connector_id: i64, ids: &[i64]) -> Result<u64> {
    let with_text = format!(
        "SELECT count(*) FROM sources WHERE id {THESE} AND version_id IS NOT NULL AND absence IS NOT 'withdrawn'"
    );
    let with_text = scalar(db, &with_text, [Json(ids)])?;
    // Their containers must note them, to bring them back if the rules change again.
    members::unseal(db, members::around(db, ids)?)?;
    index::update(db, |index| ids.iter().try_for_each(|&id| index.remove(id)))?;
    ids.iter().try_for_each(|&id| drop_if_blank(db, id))?;
    let sql = format!(
        "UPDATE sources SET absence = 'withdrawn', absent_at = NULL, left_out = NOT forgotten WHERE id {THESE}"
    );
    run(db, &sql, [Json(ids)])?;
    end_hold_if_empty(db, connector_id).map(|()| with_text)
}

/// Clears the left-out mark. The sources stay withdrawn until a listing shows them.
pub(crate) fn let_in(db: &Connection, ids: &[i64]) -> Result<()> {
    run(db, &format!("UPDATE sources SET left_out = 0 WHERE id {THESE}"), [Json(ids)])
}

pub(crate) fn any_held(db: &Connection, connector_id: i64) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM sources WHERE connector_id = ? AND absence = 'held')", [connector_id])
}

pub(crate) fn end_hold_if_empty(db: &Connection, connector_id: i64) -> Result<()> {
    let sql = "UPDATE connectors SET held_of = NULL WHERE id = ?1 AND held_of IS NOT NULL
               AND NOT EXISTS (SELECT 1 FROM sources WHERE connector_id = ?1 AND absence = 'held')";
    run(db, sql, [connector_id])
}

/// The keys of the listed items that have text and are not ruled gone. Held ones count, since the drive may be away.
pub(crate) fn present_keys(db: &Connection, connector_id: i64) -> Result<Vec<String>> {
    let sql = "SELECT key FROM sources WHERE connector_id = ? AND version_id IS NOT NULL AND coalesce(absence, 'held') = 'held'
               AND member = ''";
    scalars(db, sql, [connector_id])
}

/// The hashes of the files that were forgotten in the connector's collection, and that no other source has.
pub(crate) fn forgotten_bytes(db: &Connection, connector_id: i64) -> Result<HashSet<RawHash>> {
    let sql = "SELECT raw_sha256 FROM sources s CROSS JOIN checkpoints ON source_id = s.id
               CROSS JOIN connectors c ON c.id = s.connector_id WHERE s.forgotten AND raw_sha256 IS NOT NULL
               AND NOT EXISTS (SELECT 1 FROM versions v WHERE v.raw_sha256 = checkpoints.raw_sha256)
               AND c.collection_id = (SELECT collection_id FROM connectors WHERE id = ?)";
    Ok(rows(db, sql, [connector_id], |row| row.get(0).map(RawHash))?.into_iter().collect())
}

/// Merges two sources into one with the history of both, as when a file moves to where another once was.
pub(crate) fn merge(db: &Connection, from: i64, into: i64) -> Result<()> {
    run(db, "UPDATE versions SET source_id = ?2 WHERE source_id = ?1", [from, into])?;
    run(db, "UPDATE events SET source_id = ?2 WHERE source_id = ?1", [from, into])?;
    let sql =
        "UPDATE sources SET text_since = (SELECT min(text_since) FROM sources WHERE id IN (?1, ?2)) WHERE id = ?2";
    run(db, sql, [from, into])?;
    let sql = "UPDATE sources SET retracted = retracted OR (SELECT retracted FROM sources WHERE id = ?2) WHERE id = ?1";
    run(db, sql, [into, from])?;
    run(db, "DELETE FROM sources WHERE id = ?", [from])
}

pub(crate) fn keep_out(db: &Connection, id: i64) -> Result<()> {
    run(db, "UPDATE sources SET forgotten = 1, absence = NULL, left_out = 0 WHERE id = ?", [id])
}

/// The source ids that were forgotten in the collection's other connectors, removed ones too.
pub(crate) fn forgotten_elsewhere(db: &Connection, connector_id: i64, collection: &str) -> Result<Vec<String>> {
    let sql =
        "SELECT c.kind, c.root, s.key, c.name AS owner FROM sources s CROSS JOIN connectors c ON c.id = s.connector_id
               JOIN collections ON collections.id = c.collection_id
               WHERE s.forgotten AND c.id != ? AND collections.name = ?";
    rows(db, sql, params![connector_id, collection], |row| {
        Ok(connectors::root(row, 0)?.source_id(&row.get::<_, String>(2)?))
    })
}

/// Whether any of the connector's sources is forgotten, retracted or left out.
pub(crate) fn any_kept_out(db: &Connection, connector_id: i64) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM sources WHERE connector_id = ? AND (forgotten OR retracted OR left_out))";
    scalar(db, sql, [connector_id])
}

/// The sources that are the very same file as one of these, through a link, in the same connector.
pub(crate) fn links_of(db: &Connection, ids: &BTreeSet<i64>) -> Result<Vec<i64>> {
    let files = "FROM sources s JOIN checkpoints ON source_id = s.id JOIN connectors c ON c.id = s.connector_id";
    let sql = format!(
        "SELECT s.id {files} WHERE (c.id, fingerprint, raw_sha256) IN (
             SELECT c.id, fingerprint, raw_sha256 {files} WHERE c.kind = 'folder' AND s.member = '' AND s.id {THESE})"
    );
    scalars(db, &sql, [Json(ids)])
}

pub(crate) fn ids(db: &Connection, connector_id: i64) -> Result<Vec<i64>> {
    scalars(db, "SELECT id FROM sources WHERE connector_id = ? ORDER BY id", [connector_id])
}

pub(crate) fn indexed_keys(db: &Connection, connector_id: i64) -> Result<Vec<String>> {
    let sql = "SELECT key FROM sources WHERE connector_id = ? AND searchable AND copy_of IS NULL";
    scalars(db, sql, [connector_id])
}

pub(crate) fn unindexed_keys(db: &Connection, connector_id: i64) -> Result<Vec<String>> {
    let sql = "SELECT key FROM sources WHERE connector_id = ? AND NOT (searchable AND copy_of IS NULL)";
    scalars(db, sql, [connector_id])
}

pub(crate) struct Counts {
    pub(crate) searchable: u64,
    pub(crate) missing: u64,
    pub(crate) held: u64,
    pub(crate) left_out: u64,
}

pub(crate) fn counts(db: &Connection, connector_id: i64) -> Result<Counts> {
    let sql = "SELECT (SELECT count(*) FROM sources WHERE connector_id = ?1 AND searchable),
                      count(*) FILTER (WHERE searchable), count(*) FILTER (WHERE absence = 'held'),
                      (SELECT count(*) FROM sources WHERE connector_id = ?1 AND absence = 'withdrawn' AND left_out)
               FROM sources WHERE connector_id = ?1 AND absence IN ('missing', 'held', 'kept')";
    let read = |row: &Row<'_>| {
        Ok(Counts { searchable: row.get(0)?, missing: row.get(1)?, held: row.get(2)?, left_out: row.get(3)? })
    };
    Ok(db.prepare_cached(sql)?.query_row([connector_id], read)?)
}

pub(crate) fn count_by_state(db: &Connection, connector_id: i64) -> Result<Vec<(SourceState, u64)>> {
    use SourceState::*;
    let states = [Current, Stale, Missing, Retracted, Failed, Skipped, Forgotten];
    // Grouping would sort all the rows.
    let count = |place: usize| format!("count(*) FILTER (WHERE state = (?2 ->> {place}))");
    let counts: Vec<String> = (0..states.len()).map(count).collect();
    let sql = format!("SELECT {} FROM sources WHERE connector_id = ?1", counts.join(", "));
    let read = |row: &Row<'_>| states.iter().enumerate().map(|(place, state)| Ok((*state, row.get(place)?))).collect();
    Ok(db.prepare_cached(&sql)?.query_row(params![connector_id, Json(states)], read)?)
}

/// The id and version of each searchable source, by connector and key.
pub(crate) fn searchable(db: &Connection, collection: Option<&str>) -> Result<Vec<(i64, i64)>> {
    let sql = "SELECT s.id, s.version_id FROM sources s
               JOIN connectors c ON c.id = s.connector_id JOIN collections ON collections.id = c.collection_id
               WHERE s.searchable AND (?1 IS NULL OR collections.name = ?1) ORDER BY s.connector_id, s.key";
    rows(db, sql, [collection], |row| Ok((row.get(0)?, row.get(1)?)))
}

pub(crate) fn version_if_searchable(db: &Connection, id: i64) -> Result<Option<i64>> {
    first_scalar(db, "SELECT version_id FROM sources WHERE id = ? AND searchable", [id])
}

/// The parsers that have read anything.
pub(crate) fn formats(db: &Connection) -> Result<Vec<String>> {
    scalars(db, "SELECT DISTINCT parser FROM recipes ORDER BY parser", [])
}
