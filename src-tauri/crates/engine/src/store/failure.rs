//! Turns SQLite's errors into messages that say what to do.

use std::path::Path;

use headwater_document::{Error, ErrorCode, limits::MIB};
use rusqlite::ErrorCode as Sqlite;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    Sqlite(rusqlite::Error),
    /// Something stored does not decode.
    Damaged(String),
    Explained(Error),
}

impl From<rusqlite::Error> for Failure {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Sqlite(cause)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Explained(error)
    }
}

impl Failure {
    pub(crate) fn explain(self, library: &Path) -> Error {
        let is_full = || fs4::available_space(library).is_ok_and(|bytes| bytes < MIB);
        let library = library.display();
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::new(
                ErrorCode::LibraryDamaged,
                format!("The library at {library} is damaged: {cause}."),
                "Move the library’s folder away, and then restore a backup or sync again.",
            )
        };
        let cause = match self {
            Self::Explained(error) => return error,
            Self::Damaged(cause) => return damaged(&cause),
            Self::Sqlite(cause) => cause,
        };
        let (code, what, remedy) = match cause.sqlite_error_code() {
            Some(Sqlite::DatabaseCorrupt | Sqlite::NotADatabase) => return damaged(&cause),
            // With no room for its log’s index, SQLite reports only that something failed.
            Some(code @ (Sqlite::DiskFull | Sqlite::SystemIoFailure | Sqlite::CannotOpen))
                if code == Sqlite::DiskFull || is_full() =>
            {
                (ErrorCode::DiskFull, "is on a full disk", "Free some disk space and try again; nothing was lost.")
            }
            Some(Sqlite::DatabaseBusy | Sqlite::DatabaseLocked) => {
                (ErrorCode::LibraryBusy, "is held by another program", "Let that program finish, then try again.")
            }
            Some(Sqlite::ReadOnly | Sqlite::CannotOpen | Sqlite::PermissionDenied) => (
                ErrorCode::LibraryReadOnly,
                "cannot be written to",
                "Give your user account permission to write to that folder and its files.",
            ),
            Some(Sqlite::SystemIoFailure) => {
                (ErrorCode::Io, "could not be read or written", "Check the drive and its free space, then try again.")
            }
            _ => return Error::internal(cause),
        };
        Error::new(code, format!("The library at {library} {what} ({cause})."), remedy)
    }
}
