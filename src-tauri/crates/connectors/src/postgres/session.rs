//! Defines the settings that the connector's statements run under.

use headwater_access::postgres::Connection;
use headwater_document::Result;

/// Values print alike whatever the server's defaults, and row security fails a query where it would hide rows.
const SETTINGS: [&str; 8] = [
    "DateStyle = ISO",
    "IntervalStyle = postgres",
    "TimeZone = UTC",
    "bytea_output = hex",
    "extra_float_digits = 3",
    "row_security = off",
    "jit = off",
    "lock_timeout = '45s'",
];

/// Only a follower may use this, since it has its connections to itself.
pub(super) fn for_session() -> String {
    SETTINGS.map(|setting| format!("SET {setting};")).concat()
}

/// Applies only to the statements sent with it. A pooler would hand a session's settings on to its other clients.
pub(super) fn for_transaction() -> String {
    SETTINGS.map(|setting| format!("SET LOCAL {setting};")).concat()
}

/// A failure leaves the transaction open, so the caller rolls back or drops the connection.
pub(super) fn transaction<T>(db: &Connection, work: impl FnOnce() -> Result<T>) -> Result<T> {
    db.run(&format!("BEGIN; {}", for_transaction()))?;
    let done = work()?;
    db.run("COMMIT").map(|()| done)
}
