//! Backups, space, and the set-up as a file.

use headwater_document::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Unaccepted;

#[derive(Clone, Debug, Serialize)]
pub struct BackupSummary {
    pub path: String,
    pub bytes: u64,
    /// How many requests that webhooks have accepted and not imported it holds.
    pub queued_requests: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RestoreSummary {
    pub connectors: u64,
    pub documents: u64,
    /// The connectors whose folder or file is not where it was.
    pub to_locate: Vec<String>,
    pub unaccepted: Vec<Unaccepted>,
    /// The files of an archive that could not be read. All else was restored.
    pub damaged: Vec<String>,
}

/// What one connector's documents take, compressed and without the search index. Text that
/// several share counts for each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Usage {
    pub connector: String,
    /// It was removed, and only its history is left.
    pub removed: bool,
    pub versions: u64,
    pub text_bytes: u64,
    pub original_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct PruneSummary {
    pub dry_run: bool,
    pub versions: u64,
    /// The texts that no other version has, and whose citations therefore end.
    pub snapshots: u64,
    /// The size of the text and the originals.
    pub bytes: u64,
}

/// What applying a set-up file does to one thing. Just one of the names is there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Applied {
    #[serde(flatten)]
    pub subject: Subject,
    pub outcome: ApplyOutcome,
    pub changes: Vec<FieldChange>,
    /// What is still at its former address.
    pub left_behind: Option<Error>,
}

/// One key of a set-up file. A value is null where it is not set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FieldChange {
    pub field: String,
    #[ts(type = "unknown")]
    pub from: Value,
    #[ts(type = "unknown")]
    pub to: Value,
    /// Whether it shows more text, or shows text to more places.
    pub exposes: bool,
}

/// What a set-up file would do.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ConfigPlan {
    pub path: String,
    pub applied: Vec<Applied>,
    /// Stands for all of the above, so that an approval covers only what was shown.
    pub digest: String,
}

impl ConfigPlan {
    /// Whether it can leave documents out, which must then leave the destinations at once.
    pub fn may_narrow(&self) -> bool {
        let changes =
            self.applied.iter().filter(|one| one.outcome == ApplyOutcome::Changed).flat_map(|one| &one.changes);
        changes.into_iter().any(|change| ["include", "exclude", "hidden"].contains(&&*change.field))
    }

    pub fn needs_approval(&self) -> bool {
        self.applied.iter().flat_map(|one| &one.changes).any(|change| change.exposes)
    }
}

impl Applied {
    pub(crate) fn new(subject: Subject, outcome: ApplyOutcome) -> Self {
        Self { subject, outcome, changes: Vec::new(), left_behind: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Connector(String),
    Destination(String),
    Database(String),
    /// By its role.
    Model(String),
    Collection(String),
    /// Its name is always `settings`.
    Settings(String),
}

impl Subject {
    pub(crate) fn settings() -> Self {
        Self::Settings("settings".into())
    }

    pub fn kind_and_name(&self) -> (&'static str, &str) {
        match self {
            Self::Connector(name) => ("connector", name),
            Self::Destination(name) => ("destination", name),
            Self::Database(name) => ("database", name),
            Self::Model(role) => ("model", role),
            Self::Collection(name) => ("collection", name),
            Self::Settings(name) => ("library", name),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ApplyOutcome {
    Added,
    Changed,
    Unchanged,
    /// The file does not name it, and it was left alone.
    NotInFile,
}
