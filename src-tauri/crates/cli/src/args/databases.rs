use std::path::PathBuf;

use clap::{Args, Subcommand};
use headwater_engine::{Parameter, QueryLimits};

use super::{outputs::KeyArgs, word};

#[derive(Subcommand)]
pub(crate) enum SqlCommand {
    /// Keep the SQL databases that questions can be put to
    #[command(subcommand)]
    Database(DatabaseCommand),
    /// Print a database's tables, as a model is told of them
    DescribeSchema { database: String },
    /// Answer a question from a database with one read-only query, or run your own
    Ask {
        database: String,
        #[arg(required_unless_present = "sql")]
        question: Option<String>,
        /// Run this through the same guard; it needs no model
        #[arg(long, conflicts_with = "question", allow_hyphen_values = true)]
        sql: Option<String>,
        #[command(flatten)]
        limits: LimitArgs,
    },
    /// Keep reviewed SQL that is run in place of generated SQL
    #[command(subcommand)]
    Verified(VerifiedCommand),
    /// Ask a file of questions, and score the answers against its rows
    EvalSql {
        database: String,
        /// One object a line: {"question": "…", "rows": [[…]], "ordered": false}
        file: PathBuf,
        #[command(flatten)]
        limits: LimitArgs,
    },
}

#[derive(Subcommand)]
pub(crate) enum DatabaseCommand {
    /// Add one; it is only ever read
    Add {
        /// sqlite:///path or postgresql://user@host/name
        url: String,
        #[arg(long)]
        name: String,
        #[command(flatten)]
        key: KeyArgs,
    },
    /// Change its address or its password; its verified queries stay
    Edit {
        name: String,
        #[arg(long)]
        url: Option<String>,
        #[command(flatten)]
        key: KeyArgs,
    },
    /// List them
    List,
    /// Remove one and its verified queries; the database itself is not touched
    Remove { name: String },
}

#[derive(Subcommand)]
pub(crate) enum VerifiedCommand {
    /// Add one; it must pass the guard
    Add {
        database: String,
        name: String,
        /// The question that it answers
        #[arg(long)]
        question: String,
        /// A parameter is written :name
        #[arg(long, allow_hyphen_values = true)]
        sql: String,
        /// TYPE is text, integer, number, boolean or date
        #[arg(long = "parameter", value_name = "NAME:TYPE", value_parser = parameter)]
        parameters: Vec<Parameter>,
    },
    /// List those of a database
    List { database: String },
    /// Remove one
    Remove { database: String, name: String },
}

#[derive(Args)]
pub(crate) struct LimitArgs {
    /// The most rows to give [default: 1000]
    #[arg(long, value_name = "N")]
    max_rows: Option<u32>,
    /// The most that the rows may hold [default: 4 MiB]
    #[arg(long, value_name = "N")]
    max_bytes: Option<u32>,
    /// How long a query may run [default: 30]
    #[arg(long, value_name = "N")]
    max_seconds: Option<u32>,
}

fn parameter(text: &str) -> Result<Parameter, String> {
    let (name, kind) = text.split_once(':').ok_or("expected a name and a type, as in year:integer")?;
    Ok(Parameter { name: name.to_owned(), kind: word(kind)? })
}

impl From<LimitArgs> for QueryLimits {
    fn from(LimitArgs { max_rows, max_bytes, max_seconds }: LimitArgs) -> Self {
        Self { max_rows, max_bytes, max_seconds }
    }
}
