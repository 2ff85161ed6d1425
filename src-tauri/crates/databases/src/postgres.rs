//! The read-only connection to PostgreSQL: a READ ONLY transaction that is never committed. A query is declared as a
//! cursor through the extended protocol, so the server itself takes one statement only, and only one that selects.

use std::time::{Duration, Instant};

use headwater_access::postgres::{Connection, Settings, ToSql, Type};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use serde_json::Value;

use crate::{
    DatabaseKind, Limits, ParameterType, Query, Reader, Rows, Table,
    guard::{is_pure, refused},
    query_error,
    rows::{self, Collector},
};

/// How much longer than the server's own timeout its answer is waited for.
const GRACE: Duration = Duration::from_secs(2);

pub(crate) struct Postgres {
    pub(crate) settings: Settings,
    pub(crate) password: Option<String>,
    pub(crate) stop: CancellationToken,
}

impl Reader for Postgres {
    fn tables(&self) -> Result<Vec<Table>> {
        let found =
            self.with_connection(Limits::default(), |db, _| db.query(include_str!("postgres/tables.sql"), &[]))?;
        found.iter().map(|row| serde_json::from_str(row.get(0)).map_err(Error::internal)).collect()
    }

    fn plan(&self, query: &Query, limits: Limits) -> Result<()> {
        self.with_connection(limits, |db, _| {
            if query.parameters.is_empty() {
                return declare(db, query, &[]);
            }
            // The planner works out constants, and could stumble over any made-up value, so it is only prepared.
            check_names(db, query)?;
            let bound_as = |kind: &ParameterType| if *kind == ParameterType::Integer { Type::INT4 } else { Type::TEXT };
            let types: Vec<Type> = query.parameters.iter().map(bound_as).collect();
            db.wait(db.client.prepare_typed(&cursor_for(query), &types)).map(drop)
        })
    }

    fn run(&self, query: &Query, values: &[Value], limits: Limits) -> Result<Rows> {
        self.with_connection(limits, |db, began| {
            declare(db, query, values)?;
            // The timeout counts each statement by itself, and 0 would turn it off.
            let left = limits.time.saturating_sub(began.elapsed()).as_millis() + 1;
            db.run(&format!("SET LOCAL statement_timeout = {left}"))?;
            let fetch = format!("FETCH {} FROM answer", limits.rows + 1);
            let described = db.wait(db.client.prepare(&fetch))?;
            let columns = described.columns();
            let mut collector = Collector::new(columns.iter().map(|one| one.name().to_owned()).collect(), limits);
            // Rows are fetched as text, which the server can make of every type. The collector records an early end.
            let _ = db.each_row(&fetch, |row| {
                let cells = columns.iter().enumerate().map(|(index, column)| cell(row.get(index), column.type_()));
                collector.take(cells.collect())
            })?;
            Ok(collector.result)
        })
    }

    fn could_write(&self) -> Result<Option<String>> {
        let found =
            self.with_connection(Limits::default(), |db, _| db.query(include_str!("postgres/powers.sql"), &[]))?;
        Ok(found.first().map(|row| format!("the role {} {}", self.settings.user, row.get::<_, &str>(0))))
    }
}

impl Postgres {
    fn with_connection<T>(&self, limits: Limits, work: impl FnOnce(&Connection, Instant) -> Result<T>) -> Result<T> {
        let mut db = Connection::open(&self.settings, self.password.as_deref(), &self.stop)?;
        db.patience = limits.time + GRACE;
        // The guard reads strings by the standard's rules, so the server must too.
        db.run(&format!(
            "BEGIN READ ONLY; SET LOCAL statement_timeout = {}; SET LOCAL lock_timeout = {};
             SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; SET LOCAL bytea_output = hex;
             SET LOCAL extra_float_digits = 3; SET LOCAL cursor_tuple_fraction = 1",
            limits.time.as_millis(),
            limits.lock_wait().as_millis()
        ))?;
        let began = Instant::now();
        let outcome = work(&db, began).map_err(|error| match error.code {
            ErrorCode::Unreachable if began.elapsed() >= limits.time => limits.too_slow(),
            ErrorCode::BadAnswer | ErrorCode::NotFound | ErrorCode::Rejected => query_error(error.message),
            ErrorCode::AccessDenied if error.message.contains("read-only transaction") => {
                Error { remedy: "Use only tables and views that change nothing when they are read.".into(), ..error }
            }
            _ => error,
        });
        // If the server is too busy to answer, closing the connection rolls back as well.
        db.patience = GRACE;
        // A connection that cannot roll back is broken, and is not used again.
        let _ = db.run("ROLLBACK");
        outcome
    }
}

fn declare(db: &Connection, query: &Query, values: &[Value]) -> Result<()> {
    check_names(db, query)?;
    let values: Vec<_> = values.iter().map(typed).collect();
    let bound: Vec<_> = values.iter().map(|(value, kind)| (&**value, kind.clone())).collect();
    db.execute(&cursor_for(query), &bound).map(drop)
}

fn cursor_for(query: &Query) -> String {
    format!("DECLARE answer NO SCROLL CURSOR FOR {}", query.sql)
}

fn typed(value: &Value) -> (Box<dyn ToSql + Sync>, Type) {
    match value.as_i64().map(|whole| (whole, i32::try_from(whole))) {
        Some((_, Ok(small))) => (Box::new(small), Type::INT4),
        Some((large, _)) => (Box::new(large), Type::INT8),
        None => (Box::new(value.as_str().map_or_else(|| value.to_string(), Into::into)), Type::TEXT),
    }
}

/// Only the catalog can tell whether `t.name` calls a function, or `lower(…)` one that a user has defined.
fn check_names(db: &Connection, query: &Query) -> Result<()> {
    let names: [(&(dyn ToSql + Sync), Type); 3] =
        [(&query.calls, Type::TEXT_ARRAY), (&query.fields, Type::TEXT_ARRAY), (&query.has_table_function, Type::BOOL)];
    for row in db.query(include_str!("postgres/functions.sql"), &names)? {
        let (name, is_built_in): (&str, bool) = (row.get(0), row.get(1));
        if !is_built_in || !is_pure(DatabaseKind::Postgresql, name) {
            let whose = if is_built_in { "" } else { "user-defined " };
            return Err(refused(format_args!("a name that can call the {whose}function “{name}”")));
        }
    }
    Ok(())
}

fn cell(text: Option<&str>, kind: &Type) -> Value {
    let Some(text) = text else { return Value::Null };
    match *kind {
        Type::BOOL => (text == "t").into(),
        Type::INT2 | Type::INT4 | Type::INT8 | Type::NUMERIC => rows::decimal(text),
        Type::FLOAT4 | Type::FLOAT8 => text.parse().map_or_else(|_| text.into(), rows::float),
        _ => text.into(),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use headwater_services::{SECRET, TestDatabase};

    use super::*;

    #[test]
    fn the_connection_alone_stops_a_superuser_from_writing() {
        let db = TestDatabase::create();
        db.sql(
            "CREATE TABLE t (a int); INSERT INTO t VALUES (1); CREATE SEQUENCE s;
             CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING a'",
        );
        let reader = crate::open(&db.url(), Some(SECRET.into()), &CancellationToken::default()).unwrap();
        let run = |sql: &str| reader.run(&Query::unchecked(sql), &[], Limits::default());
        for sql in [
            "DELETE FROM t",
            "SELECT 1; COMMIT; DELETE FROM t",
            "WITH d AS (DELETE FROM t RETURNING a) SELECT * FROM d",
            "SELECT a INTO u FROM t",
            "SELECT a FROM t FOR UPDATE",
            "SELECT nextval('s')",
            "SELECT wipe()",
            "SELECT set_config('transaction_read_only', 'off', true), wipe()",
        ] {
            assert!(run(sql).is_err(), "{sql}");
        }
        assert_eq!(run("SELECT a FROM t").unwrap().rows, [[1]]);
        assert_eq!(db.sql("SELECT is_called FROM s; SELECT to_regclass('u')"), ["f", ""]);
    }
}
