//! The types for querying SQL databases.

pub use headwater_databases::{Column, Cut, DatabaseKind, ForeignKey, Parameter, ParameterType, Rows, Table};
use headwater_document::Error;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{KeySource, SearchResults};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Database {
    pub name: String,
    pub uuid: String,
    pub kind: DatabaseKind,
    pub url: String,
    #[serde(flatten)]
    pub key: KeySource,
    /// The database came with a restore or a copy, and the user has not yet agreed to its being contacted.
    pub unaccepted: bool,
}

#[derive(Clone, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewDatabase {
    pub name: String,
    /// `sqlite:///path`, a file's path, or `postgresql://…`.
    pub url: String,
    pub key_env: Option<String>,
    /// A password to store in the keyring.
    pub key: Option<String>,
}

/// Reviewed SQL, which is run in place of generated SQL when a question means the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct VerifiedQuery {
    pub name: String,
    /// The question that the query answers.
    pub question: String,
    /// The statement, with each parameter written as `:name`.
    pub sql: String,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct QueryLimits {
    /// The default is 1,000.
    pub max_rows: Option<u32>,
    /// The default is 4 MiB.
    pub max_bytes: Option<u32>,
    /// The default is 30.
    pub max_seconds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Answer {
    pub database: String,
    pub sql: String,
    pub sql_source: SqlSource,
    pub verified_query: Option<String>,
    #[ts(type = "Record<string, string | number | boolean>")]
    pub parameters: Map<String, Value>,
    pub tables: Vec<String>,
    #[serde(flatten)]
    pub result: Rows,
    /// Failures that did not stop the answer, such as an embedding model that did not respond.
    pub warnings: Vec<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SqlSource {
    Given,
    Generated,
    Verified,
}

/// What one question found in the documents and in a database. A side that failed is null, with a warning.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Findings {
    pub corpus: Option<SearchResults>,
    pub database: Option<Answer>,
    pub warnings: Vec<Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Verdict {
    pub question: String,
    pub passed: bool,
    /// Null if no query ran.
    pub sql: Option<String>,
    pub sql_source: Option<SqlSource>,
    /// The reason why the question did not pass.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Evaluation {
    pub verdicts: Vec<Verdict>,
    pub correct: u64,
    /// The share that passed, from 0 to 1.
    pub score: f64,
}
