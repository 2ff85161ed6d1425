//! Finds where the stream goes on from, and sets up what is missing when it must begin afresh.

use std::time::Duration;

use headwater_access::postgres::{Connection, Lsn, Replication, Type, identifier};
use headwater_document::{Error, ErrorCode, Result};

use super::{
    Database,
    cursor::{Cursor, lineage},
    session,
    slot::wait_for_release,
    table::Table,
    wait_until,
};

const WRITERS: &str = "
    SELECT ARRAY(SELECT virtualtransaction FROM pg_locks WHERE relation = ANY($1) AND granted AND mode = 'RowExclusiveLock'
                 AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))";
const LONGEST_WRITER: Duration = Duration::from_secs(45);
/// The server flushes an asynchronous commit within three times `wal_writer_delay`.
const LONGEST_FLUSH: Duration = Duration::from_millis(700);
/// A server that never hangs up would keep the temporary slot of a client that has vanished.
const HANG_UP: &str =
    "SELECT set_config('wal_sender_timeout', '60s', false) WHERE current_setting('wal_sender_timeout') = '0';";

/// Resumes from the stored cursor if no change since can have been missed. Otherwise the new cursor calls for a copy.
pub(super) fn open(
    db: &Connection,
    database: &Database,
    table: &Table,
    stored: Option<Cursor>,
) -> Result<(Replication, Cursor)> {
    let Database { slot, publication, .. } = database;
    // A slot cannot read from before its publication was made.
    publication.ensure(db, table)?;
    let lineage = lineage(db, database, table)?.ok_or_else(changed)?;
    if slot.is_given() {
        wait_for_release(db, slot.name())?;
        let kept = slot.state(db)?.and_then(|state| Some(state.confirmed?..=state.end_of_log));
        let holds =
            |cursor: &Cursor| cursor.lineage == lineage && kept.is_some_and(|kept| kept.contains(&cursor.position));
        if let Some(cursor) = stored.filter(holds) {
            return Ok((replication(database, table, cursor.position)?, cursor));
        }
    }
    // Position zero stands for wherever the slot is.
    let replication = replication(database, table, Lsn::from(0))?;
    let position = slot.state(db)?.and_then(|state| state.confirmed).ok_or_else(changed)?;
    wait_for_writers(db, table)?;
    Ok((replication, Cursor { position, lineage, shape: String::new() }))
}

pub(super) fn changed() -> Error {
    let message = "The table, its key, its publication or its slot was changed while it was being followed.";
    Error::new(ErrorCode::Unreachable, message, "Sync again or leave the connector running, and it is copied afresh.")
}

/// A copy must see every commit that the stream has left out, and one can be in the log before it is seen.
pub(super) fn wait_for_writers(db: &Connection, table: &Table) -> Result<()> {
    let writers = || Result::<Vec<String>>::Ok(db.query(WRITERS, &[(&table.oids, Type::OID_ARRAY)])?.remove(0).get(0));
    let first = writers()?;
    if wait_until(LONGEST_WRITER, || Ok(!writers()?.iter().any(|writer| first.contains(writer))))? {
        return Ok(());
    }
    let message = format!("A transaction that writes to {} is still open, and the copy must wait for it.", table.name);
    Err(Error::new(ErrorCode::Unreachable, message, "Try again when it has ended."))
}

/// Returns a position that the stream will reach, and that lies past every commit so far.
pub(super) fn end_of_log(db: &Connection) -> Result<Lsn> {
    let position = |sql| Result::<Lsn>::Ok(db.query(sql, &[])?.remove(0).get(0));
    let (written, flushed) = (position("SELECT pg_current_wal_insert_lsn()")?, "SELECT pg_current_wal_flush_lsn()");
    wait_until(LONGEST_FLUSH, || Ok(position(flushed)? >= written))?;
    Ok(position(flushed)?.min(written))
}

fn replication(database: &Database, table: &Table, from: Lsn) -> Result<Replication> {
    // The replication grammar has no E'' strings, and takes a backslash as it is.
    let publication = identifier(database.publication.name()).replace('\'', "''");
    let command = format!(
        "START_REPLICATION SLOT {} LOGICAL {from} (proto_version '1', publication_names '{publication}')",
        identifier(database.slot.name()),
    );
    // Asked for UTF-8, the server would end the stream at the first value that is not.
    let encoding = if table.is_unchecked { "SET client_encoding = SQL_ASCII;" } else { "" };
    let mut first = vec![format!("{}{HANG_UP}{encoding}", session::for_session())];
    first.extend(database.slot.create_command());
    Replication::start(&database.settings, (database.owner.secret)()?.as_deref(), &first, &command, &database.stop)
}
