//! Converts between Rust values and columns, and runs cached statements.

use headwater_document::{
    options::Values,
    provider::{Kind, Registry},
};
use rusqlite::{
    Connection, OptionalExtension, Params, Row, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, Type, ValueRef},
};
use serde::{
    Serialize,
    de::{DeserializeOwned, value::StrDeserializer},
};

use super::Result;

/// Tests for membership of a list that is bound as [`Json`].
pub(super) const THESE: &str = "IN (SELECT value FROM json_each(?))";

/// A value as JSON text.
pub(super) struct Json<T>(pub(super) T);

/// A variant of a plain enum, by the name that it has in JSON.
pub(super) struct Tag<T>(pub(super) T);

fn unwritable(cause: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(cause.into())
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(serde_json::to_string(&self.0).map_err(unwritable)?.into())
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Tag<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(serde_json::to_string(&self.0).map_err(unwritable)?.replace('"', "").into())
    }
}

impl<T: DeserializeOwned> FromSql for Tag<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        T::deserialize(StrDeserializer::<serde_json::Error>::new(value.as_str()?))
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

pub(super) fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    Ok(row.get::<_, Json<T>>(column)?.0)
}

pub(super) fn json_or_null<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Json<T>>>(column)?.map(|value| value.0))
}

pub(super) fn tag<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    Ok(row.get::<_, Tag<T>>(column)?.0)
}

pub(super) fn tag_or_null<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Tag<T>>>(column)?.map(|value| value.0))
}

/// Runs a cached query and maps every row.
pub(super) fn rows<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

/// Runs a cached query and maps its first row, if there is one.
pub(super) fn first<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
) -> Result<Option<T>> {
    Ok(db.prepare_cached(sql)?.query_row(params, read).optional()?)
}

/// Runs a cached query and returns the first column of its first row, if there is one.
pub(super) fn first_scalar<T: FromSql>(db: &Connection, sql: &str, params: impl Params) -> Result<Option<T>> {
    first(db, sql, params, |row| row.get(0))
}

/// Runs a cached query that gives exactly one value.
pub(super) fn scalar<T: FromSql>(db: &Connection, sql: &str, params: impl Params) -> Result<T> {
    Ok(db.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
}

/// Runs a cached query and returns the first column of every row.
pub(super) fn scalars<T: FromSql>(db: &Connection, sql: &str, params: impl Params) -> Result<Vec<T>> {
    rows(db, sql, params, |row| row.get(0))
}

pub(super) fn run(db: &Connection, sql: &str, params: impl Params) -> Result<()> {
    run_counted(db, sql, params).map(drop)
}

/// Runs a cached statement and returns how many rows it changed.
pub(super) fn run_counted(db: &Connection, sql: &str, params: impl Params) -> Result<u64> {
    Ok(db.prepare_cached(sql)?.execute(params)? as u64)
}

/// Gives stored options the fields that the providers now have.
pub(super) fn own_options<P: Registry>(kind: Kind<P>, stored: &Values, column: usize) -> rusqlite::Result<Values> {
    let unreadable = |error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, Box::new(error));
    kind.patched(stored, &Values::new()).map_err(unreadable)
}
