use std::collections::HashMap;

use headwater_document::Error;
use rusqlite::{Connection, params};

use super::{
    Result,
    values::{Json, Tag, json, rows, run, tag},
    vectors::{from_bytes, to_bytes},
};
use crate::api::{Database, VerifiedQuery};

pub(crate) fn all(db: &Connection) -> Result<Vec<Database>> {
    let sql = "SELECT name, uuid, kind, url, key_source, uuid IN (SELECT subject FROM unaccepted) FROM databases ORDER BY name";
    rows(db, sql, [], |row| {
        Ok(Database {
            name: row.get(0)?,
            uuid: row.get(1)?,
            kind: tag(row, 2)?,
            url: row.get(3)?,
            key: json(row, 4)?,
            unaccepted: row.get(5)?,
        })
    })
}

pub(crate) fn find(db: &Connection, name: &str) -> Result<Option<Database>> {
    Ok(all(db)?.into_iter().find(|database| database.name == name))
}

pub(crate) fn named(db: &Connection, name: &str) -> Result<Database> {
    find(db, name)?.ok_or_else(|| {
        // A URL that was typed in its place may hold a password.
        let message = if name.contains("://") {
            "A database goes by its name here, not by its address.".into()
        } else {
            format!("There is no database named “{name}”.")
        };
        Error::not_found(message, "Use one of the names that `headwater database list` shows.").into()
    })
}

/// Inserts the database, or updates the one with its UUID.
pub(crate) fn save(db: &Connection, Database { name, uuid, kind, url, key, .. }: &Database) -> Result<()> {
    let sql = "INSERT INTO databases (uuid, name, kind, url, key_source) VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT (uuid) DO UPDATE SET kind = ?3, url = ?4, key_source = ?5";
    run(db, sql, params![uuid, name, Tag(kind), url, Json(key)])
}

pub(crate) fn remove(db: &Connection, uuid: &str) -> Result<()> {
    run(db, "DELETE FROM databases WHERE uuid = ?", [uuid])
}

pub(crate) fn queries(db: &Connection, uuid: &str) -> Result<Vec<VerifiedQuery>> {
    let sql = "SELECT name, question, sql, parameters FROM verified_queries WHERE database_uuid = ? ORDER BY name";
    rows(db, sql, [uuid], |row| {
        Ok(VerifiedQuery { name: row.get(0)?, question: row.get(1)?, sql: row.get(2)?, parameters: json(row, 3)? })
    })
}

pub(crate) fn add_query(db: &Connection, uuid: &str, query: &VerifiedQuery) -> Result<()> {
    let sql = "INSERT INTO verified_queries (database_uuid, name, question, sql, parameters) VALUES (?, ?, ?, ?, ?)";
    run(db, sql, params![uuid, query.name, query.question, query.sql, Json(&query.parameters)])
}

pub(crate) fn remove_query(db: &Connection, uuid: &str, name: &str) -> Result<()> {
    run(db, "DELETE FROM verified_queries WHERE database_uuid = ? AND name = ?", [uuid, name])
}

pub(crate) fn vectors(db: &Connection, uuid: &str, purpose: &str) -> Result<HashMap<[u8; 32], Vec<f32>>> {
    let sql = "SELECT sha256, vectors FROM database_vectors WHERE database_uuid = ? AND purpose = ?";
    Ok(rows(db, sql, [uuid, purpose], |row| Ok((row.get(0)?, from_bytes(row.get(1)?))))?.into_iter().collect())
}

pub(crate) fn keep_vectors(db: &Connection, uuid: &str, purpose: &str, hash: &[u8; 32], vectors: &[f32]) -> Result<()> {
    let sql = "REPLACE INTO database_vectors (database_uuid, purpose, sha256, vectors) VALUES (?, ?, ?, ?)";
    run(db, sql, params![uuid, purpose, hash, to_bytes(vectors)])
}

pub(crate) fn drop_vectors(db: &Connection, uuid: &str, purpose: &str, hash: &[u8; 32]) -> Result<()> {
    let sql = "DELETE FROM database_vectors WHERE database_uuid = ? AND purpose = ? AND sha256 = ?";
    run(db, sql, params![uuid, purpose, hash])
}
