//! The read-only connection to SQLite: a file opened read-only, `query_only`, and an authorizer that allows only
//! reading.

mod catalog;
mod math;

use std::{
    path::PathBuf,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use rusqlite::{
    Connection, OpenFlags,
    config::DbConfig,
    hooks::{AuthAction, AuthContext, Authorization},
    limits::Limit,
    params_from_iter,
    types::{self, ValueRef},
};
use serde_json::Value;

use crate::{
    DatabaseKind, Limits, Query, Reader, Rows, Table,
    guard::is_pure,
    query_error,
    rows::{self, Collector},
};

const POLL: Duration = Duration::from_millis(50);
const STEPS_BETWEEN_POLLS: i32 = 1000;
const LARGEST_VALUE: i32 = 64 << 20;

pub(crate) struct Sqlite {
    pub(crate) path: PathBuf,
    pub(crate) stop: CancellationToken,
}

impl Reader for Sqlite {
    fn tables(&self) -> Result<Vec<Table>> {
        self.with_connection(Limits::default(), |db| catalog::tables(db))
    }

    fn plan(&self, query: &Query, limits: Limits) -> Result<()> {
        let sql = query.sql.clone();
        self.with_connection(limits, move |db| {
            db.authorizer(Some(authorize))?;
            db.prepare(&sql).map(drop)
        })
    }

    fn run(&self, query: &Query, values: &[Value], limits: Limits) -> Result<Rows> {
        let (sql, values) = (query.sql.clone(), values.iter().map(bound).collect::<Vec<_>>());
        self.with_connection(limits, move |db| {
            db.authorizer(Some(authorize))?;
            let mut statement = db.prepare(&sql)?;
            let width = statement.column_count();
            let mut collector = Collector::new(statement.column_names().map(str::to_owned).collect(), limits);
            let mut found = statement.query(params_from_iter(values))?;
            while let Some(row) = found.next()? {
                let cells = (0..width).map(|column| row.get_ref(column).map(cell)).collect::<Result<_, _>>()?;
                if collector.take(cells).is_break() {
                    break;
                }
            }
            Ok(collector.result)
        })
    }

    /// Only checks that the file can be read, since SQLite has no roles.
    fn could_write(&self) -> Result<Option<String>> {
        self.with_connection(Limits::default(), |db| {
            db.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(None))
        })
    }
}

impl Sqlite {
    /// Runs `work` on a thread that can be abandoned: SQLite can be interrupted only between steps, and one step can be
    /// slow.
    fn with_connection<T: Send + 'static>(
        &self,
        limits: Limits,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (abandoned, began) = (CancellationToken::default(), Instant::now());
        let mut db = self.connect(limits, abandoned.clone()).map_err(|cause| self.explain(&cause))?;
        let (sender, outcome) = mpsc::channel();
        thread::spawn(move || drop(sender.send(work(&mut db))));
        while !self.stop.is_cancelled() && began.elapsed() < limits.time {
            match outcome.recv_timeout(POLL) {
                Ok(done) => return done.map_err(|cause| self.explain(&cause)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Error::internal("a query’s thread ended")),
            }
        }
        abandoned.cancel();
        Err(if self.stop.is_cancelled() { Error::stopped() } else { limits.too_slow() })
    }

    fn connect(&self, limits: Limits, abandoned: CancellationToken) -> rusqlite::Result<Connection> {
        let mut db = Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        db.busy_timeout(limits.lock_wait())?;
        db.pragma_update(None, "query_only", true)?;
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
        // Otherwise a misspelt "column" is read as a string.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        db.set_limit(Limit::SQLITE_LIMIT_LENGTH, LARGEST_VALUE)?;
        math::add(&db)?;
        db.progress_handler(STEPS_BETWEEN_POLLS, Some(move || abandoned.is_cancelled()))?;
        Ok(db)
    }

    fn explain(&self, cause: &rusqlite::Error) -> Error {
        use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DatabaseCorrupt, NotADatabase};
        let (code, fault, remedy) = match (cause.sqlite_error_code(), cause) {
            (Some(CannotOpen), _) => {
                (ErrorCode::NotFound, "cannot be opened", "Check the path, and that you may read it.")
            }
            (Some(NotADatabase | DatabaseCorrupt), _) => {
                (ErrorCode::Io, "is not a sound SQLite database", "Check the path, or restore the file.")
            }
            (Some(DatabaseBusy), _) => (ErrorCode::Unreachable, "is locked", "Try again when its writer has finished."),
            (_, rusqlite::Error::SqlInputError { msg, .. }) => return query_error(format!("SQLite answered: {msg}.")),
            _ => return query_error(format!("SQLite answered: {cause}.")),
        };
        Error::new(code, format!("{} {fault}.", self.path.display()), remedy)
    }
}

fn authorize(context: AuthContext<'_>) -> Authorization {
    let is_allowed = match context.action {
        AuthAction::Select | AuthAction::Recursive | AuthAction::Read { .. } => true,
        AuthAction::Function { function_name } => is_pure(DatabaseKind::Sqlite, function_name),
        // A full-text table uses this pragma when it is read.
        AuthAction::Pragma { pragma_name: "data_version", pragma_value: None } => true,
        _ => false,
    };
    if is_allowed { Authorization::Allow } else { Authorization::Deny }
}

fn bound(value: &Value) -> types::Value {
    match value {
        Value::String(text) => text.clone().into(),
        Value::Bool(truth) => (*truth).into(),
        _ => value.as_i64().map_or_else(|| value.as_f64().into(), Into::into),
    }
}

fn cell(value: ValueRef<'_>) -> Value {
    let in_hex = |bytes: &[u8]| Value::from(format!("\\x{}", hex::encode(bytes)));
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => rows::integer(number),
        ValueRef::Real(number) => rows::float(number),
        ValueRef::Text(bytes) => str::from_utf8(bytes).map_or_else(|_| in_hex(bytes), Value::from),
        ValueRef::Blob(bytes) => in_hex(bytes),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_connection_alone_stops_every_write() {
        let folder = tempfile::tempdir().unwrap();
        let (path, other) = (folder.path().join("shop.db"), folder.path().join("other.db"));
        Connection::open(&path).unwrap().execute_batch("CREATE TABLE t (a); INSERT INTO t VALUES (1)").unwrap();
        let (before, reader) =
            (fs::read(&path).unwrap(), Sqlite { path: path.clone(), stop: CancellationToken::default() });
        let run = |sql: &str| reader.run(&Query::unchecked(sql), &[], Limits::default());
        for sql in [
            "DELETE FROM t",
            "SELECT 1; DROP TABLE t",
            "CREATE TEMP TABLE u (a)",
            "PRAGMA query_only = 0",
            "PRAGMA journal_mode = WAL",
            "SELECT * FROM pragma_optimize",
            "SELECT load_extension('absent')",
            &format!("ATTACH '{}' AS other", other.display()),
            &format!("VACUUM INTO '{}'", other.display()),
        ] {
            assert!(run(sql).is_err(), "{sql}");
        }
        assert_eq!(run("SELECT a FROM t").unwrap().rows, [[1]]);
        assert!(fs::read(&path).unwrap() == before && fs::read_dir(&folder).unwrap().count() == 1);
    }
}
