use rusqlite::Connection;

use super::{
    Result,
    values::{Json, run, scalar},
};
use crate::api::Settings;

pub(crate) fn get(db: &Connection) -> Result<Settings> {
    Ok(scalar::<Json<Settings>>(db, "SELECT settings FROM library", [])?.0)
}

pub(crate) fn save(db: &Connection, settings: &Settings) -> Result<()> {
    run(db, "UPDATE library SET settings = ?", [Json(settings)])
}
