use std::{ops::ControlFlow, time::Duration};

use headwater_document::{Error, ErrorCode, Remedy, wording::count};
use serde::Serialize;
use serde_json::{Number, Value};
use ts_rs::TS;

/// Above this, a reader that holds numbers as doubles would change an integer.
const LARGEST_EXACT: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub rows: usize,
    /// The most that the rows may take as JSON.
    pub bytes: usize,
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Rows {
    pub columns: Vec<String>,
    #[ts(type = "Array<Array<string | number | boolean | null>>")]
    pub rows: Vec<Vec<Value>>,
    /// The limit that left rows out, if one did.
    pub cut: Option<Cut>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Cut {
    Rows,
    Bytes,
}

impl Default for Limits {
    fn default() -> Self {
        Self { rows: 1000, bytes: 4 << 20, time: Duration::from_secs(30) }
    }
}

impl Limits {
    /// The wait for a lock is shorter than the time limit, so that a lock is told apart from a slow query.
    pub(crate) fn lock_wait(self) -> Duration {
        (self.time / 2).min(Duration::from_secs(5))
    }

    pub(crate) fn too_slow(self) -> Error {
        let message = format!("The query was stopped at its time limit of {}.", count(self.time.as_secs(), "second"));
        Error::new(ErrorCode::Rejected, message, Remedy::by("Ask for less, or raise the limit", "--max-seconds"))
    }
}

pub(crate) struct Collector {
    pub(crate) result: Rows,
    left: Limits,
}

impl Collector {
    pub(crate) fn new(columns: Vec<String>, limits: Limits) -> Self {
        Self { result: Rows { columns, rows: Vec::new(), cut: None }, left: limits }
    }

    /// A row is kept whole or not at all.
    pub(crate) fn take(&mut self, row: Vec<Value>) -> ControlFlow<()> {
        let bytes: usize = row.iter().map(|cell| cell.to_string().len() + 1).sum();
        if self.left.rows == 0 || bytes > self.left.bytes {
            self.result.cut = Some(if self.left.rows == 0 { Cut::Rows } else { Cut::Bytes });
            return ControlFlow::Break(());
        }
        self.left.rows -= 1;
        self.left.bytes -= bytes;
        self.result.rows.push(row);
        ControlFlow::Continue(())
    }
}

pub(crate) fn integer(number: i64) -> Value {
    if number.unsigned_abs() <= LARGEST_EXACT { number.into() } else { number.to_string().into() }
}

pub(crate) fn float(number: f64) -> Value {
    Number::from_f64(number).map_or_else(|| number.to_string().into(), Value::Number)
}

/// Returns a number if it keeps every digit, and otherwise the text.
pub(crate) fn decimal(text: &str) -> Value {
    let digits = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
    let exact = || digits.parse::<f64>().ok().filter(|number| digits.contains('.') && number.to_string() == digits);
    digits.parse().ok().map(integer).or_else(|| exact().map(float)).unwrap_or_else(|| text.into())
}
