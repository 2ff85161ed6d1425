use headwater_document::{Action, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ConnectorStatus, DestinationStatus, FormerDestination, Model, Settings, Unaccepted};

#[derive(Clone, Debug, Serialize, TS)]
pub struct LibraryInfo {
    pub library: String,
    pub uuid: String,
    pub format_version: u32,
    pub bytes: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Overview {
    pub library: LibraryInfo,
    pub connectors: Vec<ConnectorStatus>,
    pub destinations: Vec<DestinationStatus>,
    pub former_destinations: Vec<FormerDestination>,
    pub models: Vec<Model>,
    pub unaccepted: Vec<Unaccepted>,
    pub settings: Settings,
    pub scheduler_is_running: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Check {
    pub check: String,
    pub ok: bool,
    /// The check passed, so `ok` is true, but the remedy is advisable.
    pub warning: bool,
    pub message: String,
    pub remedy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub action: Option<Action>,
}

impl Check {
    pub fn of(check: impl Into<String>, outcome: Result<String>) -> Self {
        let (check, ok) = (check.into(), outcome.is_ok());
        let (message, remedy) = outcome.map_or_else(|error| (error.message, Some(error.remedy)), |fine| (fine, None));
        let action = remedy.as_ref().and_then(|remedy| remedy.action().cloned());
        Self { check, ok, warning: false, message, remedy: remedy.map(|remedy| remedy.to_string()), action }
    }
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ForgetSummary {
    pub sources: u64,
    pub versions: u64,
    pub snapshots: u64,
    /// Sources that hold the same text, which therefore stays.
    pub shared_with: Vec<String>,
    /// The places where the text may remain, and what to do about each.
    pub not_reached: Vec<String>,
    /// Backups and exports that were written while the library had the text.
    pub saved_copies: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Markdown,
    Jsonl,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ExportSummary {
    /// The export's folder, or for JSONL the file in it.
    pub path: String,
    pub format: ExportFormat,
    pub documents: u64,
    pub chunks: u64,
    /// The number of files from an earlier export that were removed as no longer current.
    pub removed: u64,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct BackfillSummary {
    /// Null for the built-in indexes.
    pub destination: Option<String>,
    pub documents: u64,
    pub chunks: u64,
    /// The work left: documents to deliver for a destination, and otherwise passages without vectors.
    pub pending: u64,
}
