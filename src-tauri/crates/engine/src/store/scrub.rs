//! Clears the traces of erased text from the library's files.
//!
//! SQLite overwrites what is deleted, but copies stay in the write-ahead log and in the unused middle of pages. So an
//! erasure marks the library, and [`scrub`] clears those places and then the mark. If the process is killed in
//! between, the next run finishes the job.

mod pages;

use std::{
    fs::{self, File},
    time::Duration,
};

use headwater_document as document;
use rusqlite::{Connection, TransactionBehavior};

use super::{
    Result, Store, locks,
    open::{APPLICATION_ID, BACKUP_PREFIX, BUSY_TIMEOUT, DATABASE},
    space,
    values::{run, scalar},
};

/// How long readers in other processes may hold up the emptying of the log.
const READERS_TIMEOUT: Duration = Duration::from_secs(10);

/// The folder of the library in which members are put to be opened.
pub(crate) const OPENED: &str = "opened";

pub(crate) fn ask(db: &Connection) -> Result<()> {
    run(db, "UPDATE library SET scrub_pending = scrub_pending + 1", [])
}

/// How many erasures have not been scrubbed yet.
pub(crate) fn pending(db: &Connection) -> Result<u64> {
    scalar(db, "SELECT scrub_pending FROM library", [])
}

/// Returns the places that it could not reach.
pub(crate) fn scrub(store: &Store) -> document::Result<Vec<String>> {
    let pending = store.read(pending)?;
    if pending == 0 {
        return Ok(Vec::new());
    }
    if store.read(|db| Ok(is_too_large_to_scan(db)? || scalar(db, "SELECT rewrite_due FROM library", [])?))? {
        store.with_connection(|db| Ok(db.execute_batch("VACUUM")?))?;
        store.write(|db| run(db, "UPDATE library SET rewrite_due = 0", []))?;
    } else if store.read(space::is_much_free)? {
        space::shrink(store)?;
    }
    let is_cleared = store.with_connection(|db| clear_database(store, db))?;
    let mut not_reached = remove_backups(store);
    let opened = store.folder().join(OPENED);
    if fs::remove_dir_all(&opened).is_err() && opened.exists() {
        not_reached.push(format!("The opened attachments in {}; close them, and delete it.", opened.display()));
    }
    if !is_cleared {
        not_reached.push("The library’s log, which another program is reading; the next sync clears it.".into());
    }
    if not_reached.is_empty() {
        store.write(|db| run(db, "UPDATE library SET scrub_pending = 0 WHERE scrub_pending = ?", [pending]))?;
    }
    Ok(not_reached)
}

fn is_too_large_to_scan(db: &Connection) -> Result<bool> {
    Ok(scalar::<u64>(db, "PRAGMA page_count", [])? >= pages::MOST_PAGES)
}

/// Returns `false` if another program keeps the log from being emptied.
fn clear_database(store: &Store, db: &mut Connection) -> Result<bool> {
    let unusable = |cause| locks::io_error(store.folder(), &cause);
    let _turn = locks::wait_for(store.folder(), locks::WRITERS_TURN)?;
    // The checkpoint's shorter patience is for readers, so a writer that has begun is waited for first.
    db.transaction_with_behavior(TransactionBehavior::Immediate)?.rollback()?;
    db.busy_timeout(READERS_TIMEOUT)?;
    let is_held = scalar::<bool>(db, "PRAGMA wal_checkpoint(TRUNCATE)", []);
    db.busy_timeout(BUSY_TIMEOUT)?;
    // With an empty log and the write lock, SQLite cannot write to the database, in this process or another.
    let lock = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if is_held? || fs::metadata(store.folder().join(format!("{DATABASE}-wal"))).map_err(unusable)?.len() > 0 {
        return Ok(false);
    }
    if is_too_large_to_scan(&lock)? {
        return Ok(true);
    }
    let file = match store.file.get() {
        Some(file) => file,
        None => {
            let file = File::options().read(true).write(true).open(store.folder().join(DATABASE)).map_err(unusable)?;
            store.file.get_or_init(|| file)
        }
    };
    pages::zero_gaps(file, scalar(&lock, "PRAGMA page_size", [])?).map_err(unusable)?;
    // Connections would write the old bytes back from their caches. This one drops its own, and the others drop theirs
    // when they see a commit.
    lock.release_memory()?;
    lock.pragma_update(None, "application_id", APPLICATION_ID)?;
    lock.commit()?;
    Ok(true)
}

fn remove_backups(store: &Store) -> Vec<String> {
    let files = store.folder().read_dir().into_iter().flatten().flatten();
    let backups = files.filter(|file| file.file_name().to_string_lossy().starts_with(BACKUP_PREFIX));
    let stuck = backups
        .map(|file| file.path())
        .filter(|path| fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).is_err());
    stuck.map(|path| format!("The backup {}; delete it yourself.", path.display())).collect()
}
