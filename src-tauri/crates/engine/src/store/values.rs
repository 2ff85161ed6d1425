//! How Rust values are kept in columns.

use headwater_document::{
    options::Values,
    provider::{Kind, Registry},
};
use rusqlite::{
    ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{
    Serialize,
    de::{DeserializeOwned, value::StrDeserializer},
};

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

pub(super) fn json<T: DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<T> {
    Ok(row.get::<_, Json<T>>(column)?.0)
}

pub(super) fn json_or_null<T: DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Json<T>>>(column)?.map(|value| value.0))
}

pub(super) fn tag<T: DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<T> {
    Ok(row.get::<_, Tag<T>>(column)?.0)
}

pub(super) fn tag_or_null<T: DeserializeOwned>(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Tag<T>>>(column)?.map(|value| value.0))
}

/// Runs a cached query and maps every row.
pub(super) fn rows<T>(
    db: &rusqlite::Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
) -> super::Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

/// Runs a cached query and maps its first row, if there is one.
pub(super) fn first<T>(
    db: &rusqlite::Connection,
    sql: &str,
    params: impl rusqlite::Params,
    read: impl FnOnce(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
) -> super::Result<Option<T>> {
    Ok(rusqlite::OptionalExtension::optional(db.prepare_cached(sql)?.query_row(params, read))?)
}

/// Runs a cached query that gives exactly one value.
pub(super) fn scalar<T: FromSql>(
    db: &rusqlite::Connection,
    sql: &str,
    params: impl rusqlite::Params,
) -> super::Result<T> {
    Ok(db.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
}

/// Runs a cached statement and says how many rows it changed.
pub(super) fn run(db: &rusqlite::Connection, sql: &str, params: impl rusqlite::Params) -> super::Result<u64> {
    Ok(db.prepare_cached(sql)?.execute(params)? as u64)
}

/// Gives stored options the fields that the providers now have.
pub(super) fn own_options<P: Registry>(kind: Kind<P>, stored: &Values, column: usize) -> rusqlite::Result<Values> {
    let unreadable =
        |error| rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, Box::new(error));
    kind.patched(stored, &Values::new()).map_err(unreadable)
}
