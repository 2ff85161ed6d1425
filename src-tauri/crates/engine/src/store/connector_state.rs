//! Keeps a connector's state between listings, in the table `notes`. Losing an entry costs only a fetch.

use headwater_connectors::ConnectorState;
use rusqlite::{Connection, params};

use super::{
    Result, Store,
    values::{first_scalar, run, scalars},
    versions::{compress, decompress},
};

pub(crate) struct StoredState<'a> {
    pub(crate) store: &'a Store,
    pub(crate) connector_id: i64,
}

impl ConnectorState for StoredState<'_> {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        let sql = "SELECT value FROM notes WHERE connector_id = ? AND name = ?";
        let packed: Vec<u8> = self.store.read(|db| first_scalar(db, sql, params![self.connector_id, name])).ok()??;
        decompress(&packed).ok()
    }

    fn names(&self) -> Vec<String> {
        let sql = "SELECT name FROM notes WHERE connector_id = ? ORDER BY name";
        self.store.read(|db| scalars(db, sql, [self.connector_id])).unwrap_or_default()
    }
}

pub(crate) fn set(db: &Connection, connector_id: i64, name: &str, value: Option<&[u8]>) -> Result<()> {
    let Some(value) = value else {
        return run(db, "DELETE FROM notes WHERE connector_id = ? AND name = ?", params![connector_id, name]);
    };
    let sql = "REPLACE INTO notes (connector_id, name, value) VALUES (?, ?, ?)";
    run(db, sql, params![connector_id, name, compress(value)?])
}
