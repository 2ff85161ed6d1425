//! Locks between processes. The system releases one when its holder ends, however it ends.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

use headwater_document::{DocHash, Error, ErrorCode, Result};

pub(super) const FOLDER: &str = "locks";
pub(super) const ATTACHED: &str = "attached";
/// The lock of the process that runs the watchers and schedules.
pub(crate) const SCHEDULER: &str = "scheduler";
pub(crate) const EMBEDDER: &str = "embedder";
pub(crate) const OPERATOR: &str = "operator";
pub(crate) const COORDINATOR: &str = "coordinator";
pub(crate) const ALERTER: &str = "alerter";
pub(crate) const LOG: &str = "log";
pub(super) const WRITERS_TURN: &str = "writers-turn";

/// Names the lock of the process that follows a connector's stream.
pub(crate) fn stream(connector_uuid: &str) -> String {
    format!("{connector_uuid}-stream")
}

/// Names the lock that a run holds while it waits for another of the same connector.
pub(crate) fn waiting(connector_uuid: &str) -> String {
    format!("{connector_uuid}-waiting")
}

/// Names the lock for asking the chat model about a text. Texts share 256 locks, so that the folder does not grow.
pub(crate) fn text(hash: DocHash) -> String {
    format!("text-{:02x}", hash.0[0])
}

pub(super) fn file(library: &Path, name: &str) -> Result<File> {
    let path = library.join(FOLDER).join(name);
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|cause| io_error(library, &cause))
}

pub(crate) fn wait_for(library: &Path, name: &str) -> Result<File> {
    let file = file(library, name)?;
    file.lock().map_err(|cause| io_error(library, &cause))?;
    Ok(file)
}

/// Returns `None` while someone else holds the lock.
pub(crate) fn take(library: &Path, name: &str) -> Result<Option<File>> {
    let file = file(library, name)?;
    Ok(acquired(library, file.try_lock())?.then_some(file))
}

/// Probes with a shared lock, so that two probes do not see each other.
pub(crate) fn is_held(library: &Path, name: &str) -> Result<bool> {
    Ok(!acquired(library, file(library, name)?.try_lock_shared())?)
}

fn acquired(library: &Path, attempt: Result<(), TryLockError>) -> Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(cause)) => Err(io_error(library, &cause)),
    }
}

pub(super) fn io_error(library: &Path, cause: &io::Error) -> Error {
    let mut error = Error::io(format_args!("use the library at {}", library.display()), cause);
    if matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem) {
        error.code = ErrorCode::LibraryReadOnly;
    }
    error
}
