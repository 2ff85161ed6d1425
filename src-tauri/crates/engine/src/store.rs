//! The library: one SQLite database in WAL mode, which any number of processes may have open.
//!
//! The modules below hold all the SQL. Their functions take a connection, so that the caller
//! decides what shares a transaction.

pub(crate) mod backlog;
pub(crate) mod backup;
pub(crate) mod binary_vectors;
pub(crate) mod checkpoints;
pub(crate) mod collections;
pub(crate) mod connector_state;
pub(crate) mod connectors;
pub(crate) mod copies;
pub(crate) mod databases;
pub(crate) mod destinations;
pub(crate) mod erase;
pub(crate) mod events;
mod failure;
pub(crate) mod former_destinations;
pub(crate) mod history;
pub(crate) mod home;
pub(crate) mod index;
pub(crate) mod keywords;
pub(crate) mod lineage;
pub(crate) mod locks;
pub(crate) mod members;
pub(crate) mod models;
mod open;
pub(crate) mod originals;
pub(crate) mod outbox;
pub(crate) mod problems;
pub(crate) mod results;
pub(crate) mod rules;
pub(crate) mod runs;
pub(crate) mod saved_copies;
pub(crate) mod scope;
pub(crate) mod scrub;
pub(crate) mod settings;
pub(crate) mod shares;
pub(crate) mod sources;
pub(crate) mod space;
pub(crate) mod unaccepted;
pub(crate) mod upgrade;
pub(crate) mod url_secrets;
mod values;
pub(crate) mod vectors;
pub(crate) mod versions;

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::OnceLock,
    thread,
    time::Duration,
};

pub(crate) use failure::{Failure, Result};
use headwater_document::{self as document, CancellationToken, OrLog};
pub(crate) use open::{FORMAT_VERSION, private_file};
use parking_lot::Mutex;
pub(crate) use rusqlite::Connection;
use rusqlite::TransactionBehavior;

const LOCK_POLL: Duration = Duration::from_millis(100);
/// Each connection has a cache of up to 32 MiB, so those beyond this number are closed after use.
const MOST_IDLE_CONNECTIONS: usize = 16;

pub(crate) struct Store {
    folder: PathBuf,
    idle: Mutex<Vec<Connection>>,
    /// The database as plain bytes. It outlives the connections, since closing it would release their POSIX locks.
    file: OnceLock<File>,
    /// A shared lock that stops a newer release from migrating the library while it is open.
    _attached: File,
}

/// Tells when the library has changed, whichever process changed it.
pub struct ChangeProbe {
    db: Connection,
    seen: Option<i64>,
}

impl ChangeProbe {
    /// Whether anything was committed since the last call.
    pub fn changed(&mut self) -> bool {
        let now = data_version(&self.db).ok();
        std::mem::replace(&mut self.seen, now) != now
    }
}

impl Store {
    pub(crate) fn watch_changes(&self) -> document::Result<ChangeProbe> {
        let db = self.connect()?;
        Ok(ChangeProbe { seen: data_version(&db).ok(), db })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs `work` in a read transaction, so that it sees one consistent state.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> document::Result<T> {
        self.with_connection(|db| work(&*db.transaction()?))
    }

    /// Runs `work` in a write transaction, and commits it unless it fails.
    pub(crate) fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> document::Result<T> {
        self.with_connection(|db| {
            // Only a writer gains from a large cache. A search reads most pages once, and would pay for fresh memory.
            db.execute_batch("PRAGMA cache_size = -32768")?;
            // SQLite's waiters only poll, so a busy run would starve them without this queue.
            let turn = locks::wait_for(&self.folder, locks::WRITERS_TURN)?;
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            drop(turn);
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
    }

    /// Runs `work` in a write transaction, and rolls it back.
    pub(crate) fn rehearse<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> document::Result<T> {
        self.with_connection(|db| work(&*db.transaction_with_behavior(TransactionBehavior::Immediate)?))
    }

    /// Waits for a lock while there is work. Returns `None` once there is none, as when the lock's holder has done it.
    pub(crate) fn turn(
        &self,
        lock: &str,
        stop: &CancellationToken,
        has_work: impl Fn(&Connection) -> Result<bool>,
    ) -> document::Result<Option<File>> {
        while self.read(&has_work)? {
            if stop.is_cancelled() {
                return Err(document::Error::stopped());
            }
            if let Some(turn) = locks::take(&self.folder, lock)? {
                return Ok(self.read(&has_work)?.then_some(turn));
            }
            thread::sleep(LOCK_POLL);
        }
        Ok(None)
    }

    /// Runs `work` on a pooled connection, outside any transaction.
    pub(crate) fn with_connection<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> document::Result<T> {
        let idle = || self.idle.lock();
        let spare = idle().pop();
        let mut db = spare.map_or_else(|| self.connect(), Ok)?;
        let result = work(&mut db);
        if idle().len() < MOST_IDLE_CONNECTIONS {
            idle().push(db);
        }
        result.map_err(|failure| failure.explain(&self.folder))
    }

    /// Frees the caches of the connections that are not in use, by closing all but one.
    pub(crate) fn release_idle(&self) {
        let mut idle = self.idle.lock();
        idle.truncate(1);
        idle.iter().try_for_each(Connection::release_memory).or_log("free a connection’s cache");
    }

    pub(crate) fn connect(&self) -> document::Result<Connection> {
        open::connect(&self.folder).map_err(|failure| failure.explain(&self.folder))
    }
}

pub(crate) fn library_uuid(db: &Connection) -> Result<String> {
    Ok(db.query_row("SELECT uuid FROM library", [], |row| row.get(0))?)
}

/// The database's size, not counting its write-ahead log.
pub(crate) fn bytes(db: &Connection) -> Result<u64> {
    Ok(db.query_row("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", [], |row| row.get(0))?)
}

/// A counter that changes whenever another connection commits.
pub(crate) fn data_version(db: &Connection) -> Result<i64> {
    Ok(db.pragma_query_value(None, "data_version", |row| row.get(0))?)
}

/// What SQLite finds wrong with the file's structure, if anything. The thorough check also compares the indexes.
pub(crate) fn damage(db: &Connection, thorough: bool) -> Result<Option<String>> {
    let sql = if thorough { "PRAGMA integrity_check(1)" } else { "PRAGMA quick_check(1)" };
    let verdict: String = db.query_row(sql, [], |row| row.get(0))?;
    Ok((verdict != "ok").then_some(verdict))
}
