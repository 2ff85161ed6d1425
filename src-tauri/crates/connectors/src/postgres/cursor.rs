//! Records how far the library has read the log, and what must stay the same for that position to be valid.

use headwater_access::postgres::{Connection, Lsn};
use headwater_document::{RawHash, Result};

use super::{
    Database,
    table::{Column, Table},
};

/// A failover or a restore starts a new timeline, whose number opens the name of each file of the log.
const SERVER: &str = "SELECT concat(system_identifier, ' ', left(pg_walfile_name(pg_current_wal_lsn()), 8), ' ',
                                    current_database()) FROM pg_control_system()";

#[derive(Clone, PartialEq)]
pub(super) struct Cursor {
    /// The slot is never confirmed beyond this position, so a slot that is further on has skipped changes.
    pub(super) position: Lsn,
    pub(super) lineage: String,
    /// [`Table::shape`], and the size limit that rows were read with. It is empty until the table has been copied.
    pub(super) shape: String,
}

impl Cursor {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let mut parts = str::from_utf8(bytes).ok()?.split(' ');
        Some(Self { position: parts.next()?.parse().ok()?, lineage: parts.next()?.into(), shape: parts.next()?.into() })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        format!("{} {} {}", self.position, self.lineage, self.shape).into_bytes()
    }
}

/// Hashes the server, the publication, the table and its key. Returns `None` while the table is not published.
pub(super) fn lineage(db: &Connection, database: &Database, table: &Table) -> Result<Option<String>> {
    let Some(publication) = database.publication.identity(db, table)? else { return Ok(None) };
    let server: String = db.query(SERVER, &[])?.remove(0).get(0);
    let key: String = table.key.iter().map(Column::definition).collect();
    Ok(Some(RawHash::of(format!("{server} {publication} {} {key}", table.oids[0])).to_string()))
}
