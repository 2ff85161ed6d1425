//! Answers questions from a SQL database. A model is told the question and the schema, and never a row.

mod evaluate;
mod generate;
mod similarity;
mod verified;

use std::{sync::Arc, time::Duration};

use headwater_databases::{Limits, Query, Reader};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use headwater_models::chat::Chat;
use serde_json::Map;

use super::Databases;
use crate::api::{Answer, Database, Findings, QueryLimits, Role, Rows, SearchRequest, SqlSource};

const MAX_QUESTION_CHARS: usize = 2000;

struct Asker<'a> {
    databases: &'a Databases,
    database: Database,
    reader: Box<dyn Reader>,
    chat: Arc<Chat>,
    limits: Limits,
    stop: &'a CancellationToken,
}

impl Databases {
    /// Runs the user's own SQL, through the guard. It needs no model.
    pub fn run_sql(&self, database: &str, sql: &str, limits: QueryLimits, stop: &CancellationToken) -> Result<Answer> {
        let (database, limits) = (self.database(database)?, limits.checked()?);
        let query = Query::check(database.kind, sql, &[])?;
        let rows = database.reader(stop)?.run(&query, &[], limits)?;
        Ok(Answer::of(&database, sql, SqlSource::Given, rows))
    }

    /// Answers with a verified query if one fits, and else with a query that the chat model writes.
    pub fn ask(&self, database: &str, question: &str, limits: QueryLimits, stop: &CancellationToken) -> Result<Answer> {
        Asker::new(self, database, limits, stop)?.ask(question)
    }

    /// Puts the request's query to the documents and to a database. It fails only if both fail.
    pub fn search_with_database(
        &self,
        request: &SearchRequest,
        database: &str,
        limits: QueryLimits,
        stop: &CancellationToken,
    ) -> Result<Findings> {
        self.database(database)?;
        let corpus = self.search.run(request);
        let answer = self.ask(database, &request.query, limits, stop);
        let warning = match (&corpus, &answer) {
            (_, Err(error)) if error.code == ErrorCode::Stopped => return Err(error.clone()),
            (Err(first), Err(second)) => return Err(second.clone().context(&first.message)),
            (Err(error), _) => Some(error.clone().context("The documents were not searched.")),
            (_, Err(error)) => Some(error.clone().context(format!("“{database}” gave no answer."))),
            _ => None,
        };
        Ok(Findings { corpus: corpus.ok(), database: answer.ok(), warnings: warning.into_iter().collect() })
    }
}

impl<'a> Asker<'a> {
    fn new(databases: &'a Databases, database: &str, limits: QueryLimits, stop: &'a CancellationToken) -> Result<Self> {
        let (database, limits) = (databases.database(database)?, limits.checked()?);
        let chat = databases.models.chat(&databases.store.model(Role::Chat)?)?;
        Ok(Self { databases, reader: database.reader(stop)?, database, chat, limits, stop })
    }

    fn ask(&self, question: &str) -> Result<Answer> {
        let (question, mut warnings) = (checked_question(question)?, Vec::new());
        let answer = match self.by_verified_query(question, &mut warnings)? {
            Some(answer) => answer,
            None => self.by_generated_query(question, &mut warnings)?,
        };
        warnings.dedup();
        Ok(Answer { warnings, ..answer })
    }
}

fn checked_question(question: &str) -> Result<&str> {
    Some(question.trim()).filter(|text| (1..=MAX_QUESTION_CHARS).contains(&text.chars().count())).ok_or_else(|| {
        let message = format!("A question must have 1 to {MAX_QUESTION_CHARS} characters.");
        Error::invalid(message, "Ask it in a sentence or two.")
    })
}

/// A model needs the date to make sense of “last month”.
fn with_date(question: &str) -> String {
    let today = jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date();
    format!("Today is {today}.\nQuestion: {question}")
}

impl Answer {
    fn of(database: &Database, sql: &str, sql_source: SqlSource, result: Rows) -> Self {
        Self {
            database: database.name.clone(),
            sql: sql.trim().to_owned(),
            sql_source,
            verified_query: None,
            parameters: Map::new(),
            tables: Vec::new(),
            result,
            warnings: Vec::new(),
        }
    }
}

impl QueryLimits {
    fn checked(self) -> Result<Limits> {
        let within = |given: Option<u32>, unit: &str, most: u32| match given {
            Some(number) if number == 0 || number > most => Err(Error::invalid(
                format!("A query cannot have a limit of {number} {unit}."),
                format!("Give a number from 1 to {most}."),
            )),
            _ => Ok(given),
        };
        let usual = Limits::default();
        Ok(Limits {
            rows: within(self.max_rows, "rows", 1_000_000)?.map_or(usual.rows, |rows| rows as usize),
            bytes: within(self.max_bytes, "bytes", 256 << 20)?.map_or(usual.bytes, |bytes| bytes as usize),
            time: within(self.max_seconds, "seconds", 3600)?
                .map_or(usual.time, |time| Duration::from_secs(time.into())),
        })
    }
}
