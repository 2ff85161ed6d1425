//! Opens a library. One from a newer release is left untouched; an older one is migrated after a
//! backup, and only while no other process has it open.

use std::{
    fs::{DirBuilder, File},
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use headwater_document::{self as document, Error, ErrorCode};
use parking_lot::Mutex;
use rusqlite::{Connection, MAIN_DB, OpenFlags, backup::Progress};
use rusqlite_migration::{M, Migrations};
use uuid::Uuid;

use super::{Failure, Result, Store, keywords, locks, vectors};

pub(super) const DATABASE: &str = "library.db";
pub(super) const BACKUP_PREFIX: &str = "before-upgrade-";
/// The bytes “HWLB”, set by the first migration.
pub(super) const APPLICATION_ID: i32 = 0x4857_4C42;
/// A released migration is never edited; a change is a new one.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/001_initial.sql"),
    concat!(
        include_str!("migrations/002/sources.sql"),
        include_str!("migrations/002/models.sql"),
        include_str!("migrations/002/destinations.sql"),
        include_str!("migrations/002/operations.sql"),
        include_str!("migrations/002/databases.sql")
    ),
    concat!(
        include_str!("migrations/003/sources.sql"),
        include_str!("migrations/003/restores.sql"),
        include_str!("migrations/003/destinations.sql"),
        include_str!("migrations/003/url_secrets.sql"),
        include_str!("migrations/003/keywords.sql"),
        include_str!("migrations/003/records.sql"),
        include_str!("migrations/003/events.sql")
    ),
];
pub(crate) const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

/// This is long enough to wait out a rebuild of a large index.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(300);
const ALONE_TIMEOUT: Duration = Duration::from_secs(10);

impl Store {
    pub(crate) fn open(folder: &Path) -> document::Result<Self> {
        Self::open_at(folder, MIGRATIONS, ALONE_TIMEOUT).map_err(|failure| failure.explain(folder))
    }

    pub(crate) fn exists(folder: &Path) -> bool {
        folder.join(DATABASE).exists()
    }

    fn open_at(folder: &Path, migrations: &[&str], timeout: Duration) -> Result<Self> {
        // The version is checked before anything is created, so that a refused library is not touched.
        if !folder.join(locks::FOLDER).is_dir() {
            version(folder, migrations)?;
            make_folder(folder)?;
        }
        let folder: PathBuf = dunce::canonicalize(folder).map_err(|cause| locks::io_error(folder, &cause))?;
        let began = Instant::now();
        loop {
            let attached: File = locks::file(&folder, locks::ATTACHED)?;
            attached.lock_shared().map_err(|cause| locks::io_error(&folder, &cause))?;
            if version(&folder, migrations)? == migrations.len() {
                return Ok(Self { folder, idle: Mutex::default(), file: OnceLock::new(), _attached: attached });
            }
            drop(attached);
            match locks::take(&folder, locks::ATTACHED)? {
                Some(_alone) => migrate(&folder, migrations)?,
                None if began.elapsed() < timeout => thread::sleep(Duration::from_millis(20)),
                None => return Err(in_use(&folder).into()),
            }
        }
    }
}

fn make_folder(folder: &Path) -> document::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, PermissionsExt};

        use headwater_document::OrLog;
        builder.mode(0o700);
        // An empty folder was made for the library, so it is closed. In one with other uses, each file is private.
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700))
                .or_log("close the library’s folder to other users");
        }
    }
    builder.recursive(true).create(folder.join(locks::FOLDER)).map_err(|cause| locks::io_error(folder, &cause))
}

/// Opens a file for appending. If it is new, only its owner may read it.
pub(crate) fn private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path)
}

pub(super) fn connect(folder: &Path) -> Result<Connection> {
    vectors::load_extension()?;
    let db = Connection::open_with_flags(folder.join(DATABASE), OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_prepared_statement_cache_capacity(96);
    // Else SQLite plans some statements afresh for every value that is bound.
    db.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.execute_batch(
        "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
         PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864;",
    )?;
    keywords::register_functions(&db)?;
    Ok(db)
}

/// The stored format version, or 0 for a library that is not made yet. It writes nothing.
fn version(folder: &Path, migrations: &[&str]) -> Result<usize> {
    let path = folder.join(DATABASE);
    if !path.exists() {
        return Ok(0);
    }
    // A writer would fold a leftover log into the file; a reader would leave a new log behind.
    let has_log = folder.join(format!("{DATABASE}-wal")).exists();
    let access = if has_log { OpenFlags::SQLITE_OPEN_READ_ONLY } else { OpenFlags::SQLITE_OPEN_READ_WRITE };
    let db = Connection::open_with_flags(&path, access)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    let (version, application, tables): (usize, i32, u64) = db.query_row(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_user_version, pragma_application_id",
        [],
        |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)),
    )?;
    if application != APPLICATION_ID && tables > 0 {
        let message = format!("{} is another program’s database.", path.display());
        return Err(Error::invalid(message, "Choose another folder for the library.").into());
    }
    if version > migrations.len() {
        let message = format!(
            "The library at {} was written by a newer Headwater (format {version}; this one reads up to {}).",
            folder.display(),
            migrations.len()
        );
        return Err(
            Error::new(ErrorCode::LibraryTooNew, message, "Update Headwater; the library was not changed.").into()
        );
    }
    Ok(version)
}

fn migrate(folder: &Path, migrations: &[&str]) -> Result<()> {
    let from = version(folder, migrations)?;
    // SQLite gives its log the permissions of the database.
    let make = |path: PathBuf| private_file(&path).map(|_| path).map_err(|cause| locks::io_error(folder, &cause));
    make(folder.join(DATABASE))?;
    let mut db = connect(folder)?;
    if (1..migrations.len()).contains(&from) {
        db.backup(MAIN_DB, make(folder.join(format!("{BACKUP_PREFIX}{from}.db")))?, None::<fn(Progress)>)?;
    }
    db.execute_batch("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL;")?;
    let name_library = |db: &rusqlite::Transaction<'_>| -> rusqlite_migration::HookResult {
        db.execute("INSERT INTO library (uuid) VALUES (?)", [Uuid::new_v4().to_string()])?;
        Ok(())
    };
    let ask_rewrite = move |db: &rusqlite::Transaction<'_>| -> rusqlite_migration::HookResult {
        db.execute("UPDATE library SET rewrite_due = ?", [from > 0])?;
        Ok(())
    };
    let steps = (1..).zip(migrations).map(|(format, sql)| match format {
        1 => M::up_with_hook(sql, name_library),
        3 => M::up_with_hook(sql, ask_rewrite),
        _ => M::up(sql),
    });
    Migrations::new(steps.collect()).to_latest(&mut db).map_err(|cause| match cause {
        rusqlite_migration::Error::RusqliteError { err, .. } => Failure::Sqlite(err),
        other => Error::internal(other).into(),
    })
}

fn in_use(folder: &Path) -> Error {
    Error::new(
        ErrorCode::LibraryBusy,
        format!("The library at {} must be upgraded, and an older Headwater has it open.", folder.display()),
        "Close the other Headwater window or command, then try again.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::library_uuid;

    const NEXT: &[&str] = &[MIGRATIONS[0], "ALTER TABLE library ADD COLUMN note TEXT"];

    #[test]
    fn a_migration_waits_until_it_is_alone_and_leaves_a_backup() {
        let folder = tempfile::tempdir().unwrap();
        let older = Store::open_at(folder.path(), &NEXT[..1], Duration::ZERO).unwrap();
        let uuid = older.read(library_uuid).unwrap();
        let refusal = Store::open_at(folder.path(), NEXT, Duration::ZERO).err().unwrap();
        assert_eq!(refusal.explain(folder.path()).code, ErrorCode::LibraryBusy);

        drop(older);
        let newer = Store::open_at(folder.path(), NEXT, Duration::ZERO).unwrap();
        assert_eq!(newer.read(library_uuid).unwrap(), uuid);
        let backup = Connection::open(folder.path().join("before-upgrade-1.db")).unwrap();
        assert_eq!(library_uuid(&backup).unwrap(), uuid);
        assert!(backup.prepare("SELECT note FROM library").is_err());
    }

    #[test]
    fn many_who_open_a_new_library_at_once_all_get_the_same_one() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::open(folder.path()).unwrap().read(library_uuid).unwrap();
        let uuids = thread::scope(|scope| [(); 6].map(|()| scope.spawn(open)).map(|opener| opener.join().unwrap()));
        assert!(uuids.iter().all(|uuid| *uuid == uuids[0]));
    }
}
