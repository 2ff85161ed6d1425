//! Read-only queries to SQLite and PostgreSQL. This crate knows no model and no library.
//!
//! Two layers keep a query from writing, and neither relies on the other: the guard, which alone makes a [`Query`], and
//! the read-only connection that each [`Reader`] opens.

mod address;
mod guard;
mod parameter;
mod postgres;
mod relevance;
mod rows;
mod sqlite;
mod table;

use headwater_access::postgres::Settings;
use headwater_document::{CancellationToken, Error, ErrorCode, Remedy, Result};

pub use self::{
    address::{Address, DatabaseKind},
    guard::Query,
    parameter::{Parameter, ParameterType},
    relevance::{by_shared_words, is_narrow, relevant},
    rows::{Cut, Limits, Rows},
    table::{Column, ForeignKey, Table},
};

/// Each call has a connection of its own, so nothing that one query did can reach the next.
pub trait Reader {
    /// Lists the tables and views that the role may read.
    fn tables(&self) -> Result<Vec<Table>>;

    /// Has the database plan the query without running it, so an error quotes no row.
    /// [`ErrorCode::Rejected`] means that the fault is in the query.
    fn plan(&self, query: &Query, limits: Limits) -> Result<()>;

    /// `values` holds the query's parameters, in order.
    fn run(&self, query: &Query, values: &[serde_json::Value], limits: Limits) -> Result<Rows>;

    /// Connects, and says why the role could write, if it could.
    fn could_write(&self) -> Result<Option<String>>;
}

/// Makes no connection yet. `url` comes from an [`Address`].
pub fn open(url: &str, password: Option<String>, stop: &CancellationToken) -> Result<Box<dyn Reader>> {
    let stop = stop.clone();
    Ok(match address::sqlite_path(url) {
        Some(path) => Box::new(sqlite::Sqlite { path: path.into(), stop }),
        None => Box::new(postgres::Postgres { settings: Settings::parse(&address::url(url)?, &[])?, password, stop }),
    })
}

fn query_error(message: String) -> Error {
    Error::new(
        ErrorCode::Rejected,
        message,
        Remedy::by("Correct the query, and check its names against the tables", "`headwater describe-schema`"),
    )
}
