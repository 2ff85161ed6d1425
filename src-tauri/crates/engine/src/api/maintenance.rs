//! The types for backups, disk space and set-up files.

use headwater_document::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Unaccepted;

#[derive(Clone, Debug, Serialize)]
pub struct BackupSummary {
    pub path: String,
    pub bytes: u64,
    /// The number of webhook requests in the backup that were accepted and not yet imported.
    pub queued_requests: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RestoreSummary {
    pub connectors: u64,
    pub documents: u64,
    /// The connectors whose folder or file is not where it was.
    pub to_locate: Vec<String>,
    pub unaccepted: Vec<Unaccepted>,
    /// The archive files that could not be read. Everything else was restored.
    pub damaged: Vec<String>,
}

/// The space that one connector's documents take, compressed and without the search index. Text that several connectors
/// share counts for each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Usage {
    pub connector: String,
    /// The connector was removed, and only its history is left.
    pub removed: bool,
    pub versions: u64,
    pub text_bytes: u64,
    pub original_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct PruneSummary {
    pub dry_run: bool,
    pub versions: u64,
    /// The number of texts that no other version has, and whose citations therefore stop resolving.
    pub snapshots: u64,
    pub bytes: u64,
}

/// What applying a set-up file does to one connector, destination or other subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Applied {
    #[serde(flatten)]
    pub subject: Subject,
    pub outcome: ApplyOutcome,
    pub changes: Vec<FieldChange>,
    /// A warning about what stays at the former address.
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
    /// True if the change exposes more text, or sends text to more places.
    pub exposes: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConfigPlan {
    pub path: String,
    pub applied: Vec<Applied>,
    /// A hash of the changes, so that an approval covers only what was shown.
    pub digest: String,
}

impl ConfigPlan {
    /// Returns true if the plan can leave documents out, which must then leave the destinations at once.
    pub fn may_narrow(&self) -> bool {
        let changed = self.applied.iter().filter(|one| one.outcome == ApplyOutcome::Changed);
        changed.flat_map(|one| &one.changes).any(|change| ["include", "exclude", "hidden"].contains(&&*change.field))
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
    /// A model is named by its role.
    Model(String),
    Collection(String),
    /// The name is always `settings`.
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
    /// The file does not name the subject, which was left alone.
    NotInFile,
}
