//! Logging. Standard error gets what the user asks for, and the library's own log gets runs and warnings.
//!
//! No log holds a document's text or a secret. So only Headwater's own events are let through, since other crates
//! log whole requests, and a panic is logged without its message, which can quote a text.

use std::{
    backtrace::Backtrace,
    env, fs,
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use headwater_document::Error;
use serde_json::json;
use tracing::{Level, Metadata, level_filters::LevelFilter};
use tracing_subscriber::{
    filter::{Targets, filter_fn},
    fmt,
    prelude::*,
};

use crate::{
    api::RunReport,
    store::{locks, private_file},
};

const NAME: &str = "headwater.log";
const FILE_BYTES: u64 = 1 << 20;
const OLD_FILES: u32 = 2;

static LIBRARY: OnceLock<PathBuf> = OnceLock::new();

/// Starts logging, and installs the panic hook. `verbosity` counts `-v`; at 0, `RUST_LOG` decides.
pub fn start_logging(verbosity: u8, as_json: bool) {
    let asked = env::var("RUST_LOG").ok().filter(|text| verbosity == 0 && !text.is_empty());
    let level = [LevelFilter::OFF, LevelFilter::INFO].get(verbosity as usize).copied().unwrap_or(LevelFilter::DEBUG);
    let is_quiet = verbosity == 0 && asked.is_none() && !as_json;
    let level = if as_json { level.max(LevelFilter::WARN) } else { level };
    let wanted = asked.and_then(|text| text.parse().ok()).unwrap_or_else(|| Targets::new().with_default(level));
    let is_ours = |event: &Metadata<'_>| event.target().starts_with("headwater");
    let terminal = fmt::layer().with_ansi(false).with_writer(io::stderr);
    let terminal = if as_json { terminal.json().flatten_event(true).boxed() } else { terminal.boxed() };
    let file = fmt::layer().json().flatten_event(true).with_writer(|| LibraryLog);
    tracing_subscriber::registry()
        .with(
            terminal.with_filter(filter_fn(move |event| {
                is_ours(event) && wanted.would_enable(event.target(), event.level())
            })),
        )
        .with(file.with_filter(filter_fn(move |event| is_ours(event) && *event.level() <= Level::WARN)))
        .init();
    panic::set_hook(Box::new(move |panic| {
        let at = panic.location().map(ToString::to_string).unwrap_or_default();
        tracing::error!(at, backtrace = %Backtrace::capture(), "Headwater met a fault of its own");
        if is_quiet {
            eprintln!("Headwater met a fault of its own, at {at}. Please report that.");
        }
    }));
}

/// Has warnings written to this library's log from now on.
pub(crate) fn attach(library: &Path) {
    LIBRARY.get_or_init(|| library.to_owned());
}

/// Takes one whole line at each write.
struct LibraryLog;

impl Write for LibraryLog {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        LIBRARY.get().inspect(|library| append(library, String::from_utf8_lossy(line).trim_end(), FILE_BYTES));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `what` is `destination` or `model`.
pub(crate) fn failure(what: &str, name: &str, error: &Error) {
    tracing::warn!(
        name,
        code = json!(error.code).as_str(),
        cause = error.summary(),
        remedy = &*error.remedy,
        "a {what} is failing"
    );
}

/// A run that changed nothing leaves no line in the library's log.
pub(crate) fn run(library: &Path, report: &RunReport) {
    let RunReport { phases, tallies, interrupted, duration_ms, .. } = report;
    let error = report.error.as_ref().map(Error::summary);
    tracing::info!(
        phases.imported,
        phases.unchanged,
        phases.skipped,
        phases.failed,
        tallies.retracted,
        interrupted,
        duration_ms,
        error,
        "a run ended"
    );
    let changes = phases.imported + tallies.deleted_detected + tallies.new_problems;
    if !report.dry_run && (changes > 0 || report.error.is_some() || report.interrupted) {
        append(library, &json!(report).to_string(), FILE_BYTES);
    }
}

fn append(library: &Path, line: &str, file_bytes: u64) {
    let path = |age: u32| library.join(if age == 0 { NAME.to_owned() } else { format!("{NAME}.{age}") });
    // Two processes must not both rotate.
    let _turn = locks::wait_for(library, locks::LOG);
    if path(0).metadata().is_ok_and(|file| file.len() >= file_bytes) {
        (0..OLD_FILES).rev().for_each(|age| drop(fs::rename(path(age), path(age + 1))));
    }
    // A log that cannot be written must not stop a sync, and there is nowhere else to say so.
    let _ = private_file(&path(0)).and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounded_logs_rotate_and_the_oldest_goes() {
        let folder = tempfile::tempdir().unwrap();
        (1..=7).for_each(|n| append(folder.path(), &n.to_string(), 4));
        let read = |ending: &str| fs::read_to_string(folder.path().join(format!("{NAME}{ending}"))).unwrap_or_default();
        assert_eq!(["", ".1", ".2", ".3"].map(read), ["7\n", "5\n6\n", "3\n4\n", ""]);
    }
}
