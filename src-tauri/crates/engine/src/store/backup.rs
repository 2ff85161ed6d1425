//! Writes and restores backups. A backup is the database at one moment, with the webhooks' queues in a table.

use std::{
    fs,
    io::{self, Read},
    path::Path,
    time::{Duration, UNIX_EPOCH},
};

use headwater_access::disk;
use headwater_document::{self as document, Error, ErrorCode, Remedy};
use rusqlite::{Connection, OpenFlags, TransactionBehavior, backup::Backup, params};
use serde_json::{Value, json};

use super::{
    Failure, Result, Store, damage,
    home::{self, LibraryIdentity},
    keywords::shards,
    lineage,
    open::{APPLICATION_ID, BACKUP_PREFIX, DATABASE},
    settings,
    values::{rows, run, scalar},
};
use crate::api::Settings;

fn is_backup(path: &Path) -> bool {
    // Read as bytes, since opening a database can change it. The id is at a fixed place in the header.
    let mut header = [0; 72];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header.starts_with(b"SQLite format 3\0")
        && header[68..] == APPLICATION_ID.to_be_bytes()
}

/// Whether this library wrote the backup, or the library that it was copied from did so before the copy.
fn is_own(store: &Store, path: &Path) -> Option<bool> {
    let db = is_backup(path).then(|| Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY))?.ok()?;
    let (uuid, restored_at) = store.read(|own| Ok((super::library_uuid(own)?, lineage::restored_at(own)?))).ok()?;
    let (here, written) = (LibraryIdentity::of(store).ok()?, path.metadata().ok()?.modified().ok()?);
    let is_anothers = home::get(&db).ok().flatten().is_some_and(|writer| !here.is_same_library(writer))
        && written.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64 > restored_at.0;
    Some(super::library_uuid(&db).ok()? == uuid && !is_anothers)
}

/// Writes a backup without blocking writers. The file appears whole or not at all, and replaces only an earlier backup
/// of this library. `complete` adds to the copy what the library keeps outside its database.
pub(crate) fn write(
    store: &Store,
    path: &Path,
    complete: impl FnOnce(&Connection) -> Result<()>,
) -> document::Result<u64> {
    let folder = path.parent().unwrap_or(path);
    if folder == store.folder() || (path.ends_with(DATABASE) && folder.join(super::locks::FOLDER).is_dir()) {
        return Err(Error::invalid(
            format!("{} is in a library’s own folder.", path.display()),
            "Name a file somewhere else.",
        ));
    }
    // With a mistyped --library, an empty library would otherwise take a good backup's place.
    if path.exists() && is_own(store, path) != Some(true) {
        let message = format!("{} is there already, and is not a backup of this library.", path.display());
        return Err(Error::invalid(message, "Name a new file."));
    }
    let unwritable = |cause: io::Error| Error::io(format_args!("write {}", path.display()), &cause);
    let file =
        disk::temp_file(tempfile::Builder::new().prefix(".headwater-").suffix(".tmp"), folder).map_err(unwritable)?;
    store.with_connection(|db| match db.execute("VACUUM INTO ?", [file.path().to_string_lossy()]) {
        Err(cause) if cause.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) => {
            Err(unwritable(io::ErrorKind::StorageFull.into()).into())
        }
        done => Ok(done?),
    })?;
    store.with_connection(|_| {
        let mut copy = Connection::open_with_flags(file.path(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let transaction = copy.transaction()?;
        complete(&transaction)?;
        Ok(transaction.commit()?)
    })?;
    disk::sync(file.as_file()).map_err(unwritable)?;
    Ok(disk::persist(file, path).and_then(|file| file.metadata()).map_err(unwritable)?.len())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Restoring {
    /// A backup replaces the whole database.
    Backup,
    /// An archive replaces the library's UUID, under which the keyring has the models' keys.
    Archive,
}

pub(crate) fn must_be_empty(store: &Store, db: &Connection, from: Restoring) -> Result<()> {
    let at_stake = [
        ("a connector", "connectors", true),
        ("a destination", "destinations", true),
        ("a model’s key", "models WHERE key_source ->> 'key_in_keyring'", true),
        ("a model", "models", from == Restoring::Backup),
        ("a database", "databases", from == Restoring::Backup),
        (
            "a collection’s settings",
            "collections WHERE coalesce(rules, chunk_bytes) IS NOT NULL",
            from == Restoring::Backup,
        ),
        ("a former destination", "former_destinations", true),
    ];
    for (what, rows, _) in at_stake.into_iter().filter(|(.., applies)| *applies) {
        if scalar(db, &format!("SELECT EXISTS (SELECT 1 FROM {rows})"), [])? {
            let folder = store.folder().display();
            let message = format!("The library at {folder} has {what}, and a restore would replace it.");
            let remedy = Remedy::by("Restore into a new library", "--library").then(", or remove that first.");
            return Err(Error::new(ErrorCode::AlreadyExists, message, remedy).into());
        }
    }
    Ok(())
}

/// The schema's SQL, for comparing: a foreign trigger could undo whatever is done to make a backup safe.
fn schema(db: &Connection) -> Result<Vec<String>> {
    let sql = "SELECT sql FROM sqlite_schema WHERE type != 'index' AND name NOT GLOB 'sqlite_*' ORDER BY name";
    rows(db, sql, [], |row| Ok(row.get::<_, String>(0)?.split_whitespace().collect()))
}

/// The schema of the empty library, if it had the backup's shards. It is left as it was.
fn expected_schema(own: &mut Connection, backup: &Connection) -> Result<Vec<String>> {
    let trial = own.transaction_with_behavior(TransactionBehavior::Immediate)?;
    shards::clear(&trial)?;
    shards::create_like(&trial, backup)?;
    schema(&trial)
}

/// Lets the settings that the user changed in the empty library override the backup's.
fn keep_own_settings(own: &Connection, backup: &Connection) -> Result<()> {
    fn lay_over(target: &mut Value, own: &Value, default: &Value) {
        match own {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, own)| lay_over(&mut target[key], own, &default[key]))
            }
            _ if own != default => *target = own.clone(),
            _ => {}
        }
    }
    let mut merged = json!(settings::get(backup)?);
    lay_over(&mut merged, &json!(settings::get(own)?), &json!(Settings::default()));
    settings::save(backup, &serde_json::from_value(merged).map_err(Error::internal)?)
}

pub(crate) fn add_queued_request(db: &Connection, connector_uuid: &str, number: u64, request: &[u8]) -> Result<()> {
    run(db, "INSERT INTO queued_requests VALUES (?, ?, ?)", params![connector_uuid, number, request])
}

pub(crate) fn has_queued_requests(db: &Connection) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM queued_requests)", [])
}

/// Passes each restored request to `take`, with its connector's UUID and its number, and then deletes them all.
pub(crate) fn take_queued_requests(
    db: &Connection,
    mut take: impl FnMut(&str, u64, &[u8]) -> document::Result<()>,
) -> Result<()> {
    let mut statement =
        db.prepare("SELECT uuid, number, request FROM queued_requests JOIN connectors ON uuid = connector_uuid")?;
    for row in statement.query_map([], |row| <(String, u64, Vec<u8>)>::try_from(row))? {
        let (uuid, number, request) = row?;
        take(&uuid, number, &request)?;
    }
    run(db, "DELETE FROM queued_requests", [])
}

/// Fills an empty library. The backup is checked and brought up to date in a copy, so it is never changed.
/// `adopt` gets that copy before any of it is in the library.
pub(crate) fn restore(
    store: &Store,
    path: &Path,
    adopt: impl FnOnce(&Connection) -> Result<()>,
) -> document::Result<()> {
    fs::metadata(path).map_err(|cause| Error::io(format_args!("read {}", path.display()), &cause))?;
    if !is_backup(path) {
        return Err(Error::invalid(
            format!("{} is not a Headwater backup.", path.display()),
            "Name a file that a backup wrote.",
        ));
    }
    if fs::metadata(format!("{}-wal", path.display())).is_ok_and(|log| log.len() > 0) {
        let message = format!(
            "{} is a library that is open or was not closed, so its newest work is in another file.",
            path.display()
        );
        return Err(Error::invalid(message, "Run `headwater backup` on that library, and restore what it writes."));
    }
    store.read(|db| must_be_empty(store, db, Restoring::Backup))?;
    let uncopied = |cause: io::Error| Error::io(format_args!("copy {} into the library", path.display()), &cause);
    // Named so that erasing finds it, if a kill leaves it behind.
    let scratch = tempfile::Builder::new()
        .prefix(&format!("{BACKUP_PREFIX}restore-"))
        .tempdir_in(store.folder())
        .map_err(uncopied)?;
    let copy = scratch.path().join(DATABASE);
    io::copy(&mut fs::File::open(path).map_err(uncopied)?, &mut super::private_file(&copy).map_err(uncopied)?)
        .map_err(uncopied)?;
    let checked = Store::open(scratch.path())
        .and_then(|copy| copy.read(|db| damage(db, true)?.map_or(Ok(()), |why| Err(Failure::Damaged(why)))));
    checked.map_err(|error| match error.code {
        ErrorCode::LibraryDamaged => Error::new(
            error.code,
            format!("The backup {} is damaged or cut off.", path.display()),
            "Use another backup.",
        ),
        ErrorCode::LibraryTooNew => {
            Error { message: format!("The backup {} was written by a newer Headwater.", path.display()), ..error }
        }
        _ => error,
    })?;
    store.with_connection(|db| {
        must_be_empty(store, db, Restoring::Backup)?;
        let from = super::open::connect(scratch.path())?;
        if schema(&from)? != expected_schema(db, &from)? {
            let message = format!("The tables of the backup {} were altered after it was written.", path.display());
            return Err(Error::new(ErrorCode::LibraryDamaged, message, "Use a backup as Headwater wrote it.").into());
        }
        lineage::after_backup(&from)?;
        keep_own_settings(db, &from)?;
        adopt(&from)?;
        // One transaction, so other processes see the empty library or the whole one.
        Backup::new(&from, db)?.run_to_completion(i32::MAX, Duration::ZERO, None)?;
        Ok(())
    })
}
