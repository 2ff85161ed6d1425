use headwater_document::Error;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{
    Result,
    values::{Json, Tag, json, json_or_null, rows, run, tag},
};
use crate::api::{KeySource, ModelSetting, Role};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) role: Role,
    pub(crate) setting: ModelSetting,
    pub(crate) key: KeySource,
    pub(crate) error: Option<Error>,
}

/// A setting with what was found out about it, which does not belong in a set-up file.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    setting: ModelSetting,
    #[serde(skip_serializing_if = "Option::is_none")]
    remote_host: Option<String>,
}

fn stored(record: &Record) -> Json<Stored> {
    Json(Stored { setting: record.setting.clone(), remote_host: record.setting.remote_host.clone() })
}

pub(crate) fn all(db: &Connection) -> Result<Vec<Record>> {
    let mut all = rows(db, "SELECT role, setting, key_source, error FROM models", [], |row| {
        let Stored { setting, remote_host } = json(row, 1)?;
        let setting = ModelSetting { remote_host, ..setting };
        Ok(Record { role: tag(row, 0)?, setting, key: json(row, 2)?, error: json_or_null(row, 3)? })
    })?;
    all.sort_by_key(|record| record.role);
    Ok(all)
}

pub(crate) fn get(db: &Connection, role: Role) -> Result<Option<Record>> {
    Ok(all(db)?.into_iter().find(|record| record.role == role))
}

pub(crate) fn save(db: &Connection, record: &Record) -> Result<()> {
    let sql = "REPLACE INTO models (role, setting, key_source) VALUES (?, ?, ?)";
    run(db, sql, params![Tag(record.role), stored(record), Json(&record.key)])
}

pub(crate) fn remove(db: &Connection, role: Role) -> Result<()> {
    run(db, "DELETE FROM models WHERE role = ?", [Tag(role)])
}

/// Does nothing if the role's model has changed since it was asked.
pub(crate) fn set_error(db: &Connection, asked: &Record, error: Option<&Error>) -> Result<()> {
    let sql = "UPDATE models SET error = ?1 WHERE role = ?2 AND setting = ?3 AND error IS NOT ?1";
    run(db, sql, params![error.map(Json), Tag(asked.role), stored(asked)])
}
