//! Standard output and error, and the exit status.

use std::{
    io::{self, BufWriter, Stdout, Write},
    mem,
};

use headwater_engine::{Engine, Error, ErrorCode, Result};
use serde::Serialize;
use serde_json::{Value, json};

use crate::human;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    AllWell = 0,
    CouldNotRun = 1,
    Usage = 2,
    SomeFailed = 3,
    Interrupted = 130,
    Terminated = 143,
}

pub(crate) struct Output {
    json: bool,
    stdout: BufWriter<Stdout>,
    status: Status,
    printed: bool,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, stdout: BufWriter::with_capacity(1 << 16, io::stdout()), status: Status::AllWell, printed: false }
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a JSON line for each row, or else the text that `for_people` makes of them all.
    pub(crate) fn rows<T: Serialize>(&mut self, rows: &[T], for_people: impl FnOnce(&[T]) -> String) -> Result<()> {
        let written = if self.json {
            rows.iter().try_for_each(|row| {
                serde_json::to_writer(&mut self.stdout, row)?;
                self.stdout.write_all(b"\n")
            })
        } else {
            let text = human::printable(for_people(rows).trim_end());
            let gap = if mem::replace(&mut self.printed, true) { "\n" } else { "" };
            writeln!(self.stdout, "{gap}{text}")
        };
        tolerate_closed_pipe(written)
    }

    pub(crate) fn one<T: Serialize>(&mut self, row: &T, for_people: impl FnOnce(&T) -> String) -> Result<()> {
        self.rows(std::slice::from_ref(row), |_| for_people(row))?;
        self.flush()
    }

    /// Prints to standard error, so that piped text stays clean. Prints nothing with `--json`.
    pub(crate) fn note(&self, text: &str) {
        if !self.json && !text.is_empty() {
            to_stderr(human::printable(text.trim_end()));
        }
    }

    pub(crate) fn warn(&self, warning: &Error) {
        self.report("warning", warning);
    }

    fn report(&self, level: &str, error: &Error) {
        if self.json {
            to_stderr(serde_json::json!({ level: error }));
        }
        self.note(&format!("{level}: {}\n{}", human::one_line(&error.message), error.remedy));
    }

    /// Warns of each failure, and sets the exit status to 3.
    pub(crate) fn failures(&mut self, failures: &[Error]) {
        for failure in failures {
            self.warn(failure);
            self.worsen(Status::SomeFailed);
        }
    }

    /// Makes a change, and passes it on to the destinations before the command ends.
    pub(crate) fn delivering<T>(&mut self, engine: &Engine, change: impl FnOnce() -> Result<T>) -> Result<T> {
        let (value, failures) = engine.delivery.delivering(change)?;
        self.failures(&failures);
        Ok(value)
    }

    pub(crate) fn error(&mut self, error: &Error) {
        // The error in hand matters more than one in writing what came before it.
        let _ = self.flush();
        self.report("error", error);
        let is_usage = matches!(error.code, ErrorCode::InvalidArgument | ErrorCode::AmbiguousSource);
        self.worsen(if is_usage { Status::Usage } else { Status::CouldNotRun });
    }

    /// Raises the exit status. Not having run outweighs failed documents, and being interrupted outweighs both.
    pub(crate) fn worsen(&mut self, status: Status) {
        if matches!(self.status, Status::AllWell | Status::SomeFailed)
            || matches!(status, Status::Interrupted | Status::Terminated)
        {
            self.status = status;
        }
    }

    pub(crate) fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        tolerate_closed_pipe(self.stdout.flush())
    }
}

/// A reader such as `head` that has seen enough is no error, and must not cut a sync short.
fn tolerate_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("write the output", &cause)),
        _ => Ok(()),
    }
}

pub(crate) fn to_stderr(line: impl std::fmt::Display) {
    // There is nowhere left to report this failure.
    let _ = writeln!(io::stderr(), "{line}");
}

/// Tags a result with its origin: the documents or the database.
pub(crate) fn with_origin(origin: &str, result: impl Serialize) -> Value {
    let mut result = json!(result);
    result["origin"] = origin.into();
    result
}
