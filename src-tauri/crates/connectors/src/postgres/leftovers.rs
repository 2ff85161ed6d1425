//! Drops what the connector made and no follower uses: the publication of one that was killed, and the permanent slot
//! that version 0.1 made. A copy of the library has the same names, so whatever is in use is left.

use headwater_access::postgres::Connection;
use headwater_document::{Error, ErrorCode, Remedy, Result};

use super::{Database, slot::wait_for_release};

/// Returns a failure to drop as a warning, since the table can still be read.
pub(super) fn drop_unused(db: &Connection, database: &Database) -> Result<Option<Error>> {
    warning(db, database, drop_both(db, database))
}

/// Spares the follower's own publication, since its own session does not count as a user of it.
pub(super) fn drop_others(db: &Connection, database: &Database) -> Result<Option<Error>> {
    match database.publication.given {
        Some(_) => drop_unused(db, database),
        None => warning(db, database, database.slot.drop_permanent(db)),
    }
}

/// Cleans up when the connector is removed. No later contact will finish the work, so a failure is an error.
pub(super) fn release(database: &Database) -> Result<()> {
    let is_given = database.slot.is_given();
    let db = match database.connect() {
        // With the user's slot and publication, hardly anything can be left behind.
        Err(_) if is_given => return Ok(()),
        db => db,
    };
    let dropped = db.and_then(|db| {
        if !is_given {
            wait_for_release(&db, database.slot.own())?;
        }
        drop_both(&db, database)
    });
    dropped.map_err(|error| left_behind(database, error))
}

fn drop_both(db: &Connection, Database { slot, publication, .. }: &Database) -> Result<()> {
    slot.drop_permanent(db)?;
    publication.drop_unused(db)
}

fn warning(db: &Connection, database: &Database, dropped: Result<()>) -> Result<Option<Error>> {
    match dropped {
        Ok(()) => Ok(None),
        Err(error) if error.code == ErrorCode::Stopped => Err(error),
        Err(error) => db.run("ROLLBACK").map(|()| Some(left_behind(database, error))),
    }
}

fn left_behind(Database { slot, publication, settings, .. }: &Database, error: Error) -> Error {
    let message = format!("A slot or a publication that it made may be left in PostgreSQL. {}", error.message);
    let sql = [slot.drop_sql(), publication.drop_sql()].into_iter().flatten().collect();
    Error::new(error.code, message, Remedy::sql(format_args!("In the database {}, run", settings.database), sql))
}
