//! Scores the answers to a file of questions against the rows that it expects.

use std::{fs, path::Path};

use headwater_document::{CancellationToken, Error, ErrorCode, Result, wording::count};
use serde::Deserialize;
use serde_json::Value;

use super::{Asker, checked_question};
use crate::{
    api::{Evaluation, QueryLimits, Rows, Verdict},
    databases::Databases,
};

/// A text as long as this may be a number that had too many digits for JSON.
const LONG_NUMBER: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    question: String,
    rows: Vec<Vec<Value>>,
    #[serde(default)]
    ordered: bool,
}

impl Databases {
    /// A model or a database that cannot be used at all gives an error instead of a score.
    pub fn eval_sql(
        &self,
        database: &str,
        file: &Path,
        limits: QueryLimits,
        stop: &CancellationToken,
        on_verdict: &mut dyn FnMut(&Verdict) -> Result<()>,
    ) -> Result<Evaluation> {
        let (cases, asker) = (read(file)?, Asker::new(self, database, limits, stop)?);
        asker.reader.tables()?;
        let mut verdicts = Vec::new();
        for case in &cases {
            let (sql, sql_source, reason) = match asker.ask(&case.question) {
                Ok(answer) => (Some(answer.sql), Some(answer.sql_source), case.difference(&answer.result)),
                Err(error) if error.code == ErrorCode::NotFound || error.code.is_about_input() => {
                    (None, None, Some(error.message))
                }
                Err(error) => return Err(error),
            };
            let verdict =
                Verdict { question: case.question.clone(), passed: reason.is_none(), sql, sql_source, reason };
            on_verdict(&verdict)?;
            verdicts.push(verdict);
        }
        let correct = verdicts.iter().filter(|verdict| verdict.passed).count();
        Ok(Evaluation { correct: correct as u64, score: correct as f64 / verdicts.len() as f64, verdicts })
    }
}

fn read(file: &Path) -> Result<Vec<Case>> {
    let text = fs::read_to_string(file).map_err(|cause| Error::io(format_args!("read {}", file.display()), &cause))?;
    let invalid = |fault: String| {
        let remedy = r#"Write one object a line, as in {"question": "How many orders are there?", "rows": [[42]]}."#;
        Error::invalid(format!("{}: {fault}.", file.display()), remedy)
    };
    let cases = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter();
    let cases: Vec<Case> = cases.collect::<Result<_, _>>().map_err(|cause| invalid(cause.to_string()))?;
    cases.iter().try_for_each(|case| checked_question(&case.question).map(drop))?;
    if cases.is_empty() { Err(invalid("it has no questions".into())) } else { Ok(cases) }
}

impl Case {
    fn difference(&self, found: &Rows) -> Option<String> {
        if found.cut.is_some() {
            return Some("A limit left rows out.".into());
        }
        if found.rows.len() != self.rows.len() {
            return Some(format!("It gave {}, not {}.", count(found.rows.len() as u64, "row"), self.rows.len()));
        }
        let [expected, found] = [&self.rows, &found.rows].map(|rows| {
            let mut rows: Vec<(Vec<String>, _)> = rows.iter().map(|row| (row.iter().map(key).collect(), row)).collect();
            if !self.ordered {
                rows.sort_by(|a, b| a.0.cmp(&b.0));
            }
            rows
        });
        let (expected, found) = expected.into_iter().zip(found).find(|(expected, found)| expected.0 != found.0)?;
        Some(format!("It gave {} where {} was expected.", Value::from(&found.1[..]), Value::from(&expected.1[..])))
    }
}

/// Returns a key for comparing cells. Whole numbers are compared exactly, and fractions to ten significant digits.
fn key(cell: &Value) -> String {
    let digits = match cell {
        Value::Number(number) => number.to_string(),
        Value::String(text) if text.len() >= LONG_NUMBER => text.clone(),
        _ => return cell.to_string(),
    };
    if digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
        return digits;
    }
    let rounded = |number: f64| if number.fract() == 0.0 { Ok(number) } else { format!("{number:.9e}").parse() };
    digits.parse().and_then(rounded).map_or_else(|_| cell.to_string(), |number: f64| number.to_string())
}
