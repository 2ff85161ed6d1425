//! Tells a library from a copy of it by the identity of its file, since their contents are the same. The identity is
//! kept in the column `home`.

use std::io;

use headwater_connectors::FileId;
use headwater_document::{DocHash, Error};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{
    Result, Store,
    open::DATABASE,
    values::{Json, run, scalar},
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LibraryIdentity {
    file: FileId,
    /// The path's hash, so that a backup does not tell where its library lies.
    path: DocHash,
}

impl LibraryIdentity {
    pub(crate) fn of(store: &Store) -> headwater_document::Result<Self> {
        let path = store.folder().join(DATABASE);
        let file = dunce::canonicalize(&path).and_then(|real| FileId::at(&real).ok_or_else(io::Error::last_os_error));
        let file = file.map_err(|cause| Error::io(format_args!("read {}", path.display()), &cause))?;
        Ok(Self { file, path: DocHash::of(path.as_os_str().as_encoded_bytes()) })
    }

    /// A library that was renamed or moved on its disk is still the same one.
    pub(crate) fn is_same_library(self, earlier: Self) -> bool {
        self.file == earlier.file || (self.path == earlier.path && self.file.is_still(earlier.file))
    }
}

/// Returns `None` until the library is first opened.
pub(crate) fn get(db: &Connection) -> Result<Option<LibraryIdentity>> {
    Ok(scalar::<Option<Json<LibraryIdentity>>>(db, "SELECT home FROM library", [])?.map(|home| home.0))
}

pub(crate) fn set(db: &Connection, home: LibraryIdentity) -> Result<()> {
    run(db, "UPDATE library SET home = ?", [Json(home)])
}
