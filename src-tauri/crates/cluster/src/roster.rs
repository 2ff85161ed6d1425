//! Names the task queues, and tells which workers can be given work.

use headwater_document::{DocHash, Error, ErrorCode, Result, wording::count};
use serde::{Deserialize, Serialize};

/// Raise this whenever a message or the workflow changes.
const PROTOCOL: u32 = 2;

/// Both names come from the staging bucket, so libraries and workers meet only if they share it.
#[derive(Clone)]
#[cfg_attr(not(feature = "temporal"), expect(dead_code))]
pub(crate) struct Queues {
    /// Every worker polls this, even when it is busy or has other parsers, and no task is ever put on it.
    pub(crate) roster: String,
    /// Only workers with the same parsers poll this, so no other can be given a task.
    pub(crate) tasks: String,
}

/// A worker as it describes itself to Temporal.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) name: String,
    pub(crate) slots: usize,
    release: String,
    parsers: String,
}

pub(crate) struct Roster {
    pub(crate) workers: usize,
    pub(crate) slots: usize,
    /// It names the workers that get no work, if there are any.
    pub(crate) refusal: Option<Error>,
}

pub(crate) fn short_hash(text: &str) -> String {
    DocHash::of(text).to_string()[..12].to_owned()
}

fn parsers() -> String {
    let formats = headwater_formats::all().iter().map(|format| format.describe());
    let versions: Vec<(&str, u32)> = formats.map(|format| (format.name, format.version)).collect();
    short_hash(&format!("{PROTOCOL} {} {versions:?}", env!("CARGO_PKG_VERSION")))
}

impl Queues {
    pub(crate) fn of(staging: &str) -> Self {
        let roster = format!("headwater-{}", short_hash(staging));
        Self { tasks: format!("{roster}-{}", parsers()), roster }
    }
}

impl Identity {
    pub(crate) fn new(name: String, slots: usize) -> Self {
        Self { name, slots, release: env!("CARGO_PKG_VERSION").into(), parsers: parsers() }
    }
}

impl Roster {
    /// Fails if none of the workers can be given work.
    pub(crate) fn of(workers: Vec<Identity>, staging: &str) -> Result<Self> {
        let own = parsers();
        let (fit, refused): (Vec<Identity>, Vec<Identity>) = workers.into_iter().partition(|one| one.parsers == own);
        let refusal = refused.first().map(|Identity { name, release, .. }| {
            let message = format!(
                "Refused {} with other parser versions, such as “{name}” of release {release}.",
                count(refused.len() as u64, "worker")
            );
            Error::new(ErrorCode::NoWorker, message, "Install the same build of Headwater on every machine.")
        });
        if fit.is_empty() {
            let remedy = format!("Start `headwater worker --staging {staging}` with the same Temporal server.");
            return Err(refusal.unwrap_or_else(|| Error::new(ErrorCode::NoWorker, "No worker is running.", remedy)));
        }
        Ok(Self { workers: fit.len(), slots: fit.iter().map(|one| one.slots).sum(), refusal })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_with_other_parsers_is_named_and_not_counted() {
        let (fit, old) =
            (Identity::new("a".into(), 4), Identity { parsers: "0".into(), ..Identity::new("b".into(), 8) });
        let roster = Roster::of(vec![fit, old.clone()], "s3://staging").unwrap();
        assert_eq!((roster.workers, roster.slots), (1, 4));
        assert_eq!(roster.refusal, Roster::of(vec![old], "s3://staging").err());
        assert!(roster.refusal.unwrap().message.contains("“b”"));
    }
}
