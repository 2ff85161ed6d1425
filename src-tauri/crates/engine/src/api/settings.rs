use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ReadOptions, Values};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// No watcher or schedule runs.
    pub paused: bool,
    /// Whether the desktop is told of a run that needs action.
    pub notifications: bool,
    /// For each connector.
    pub runs_kept: u32,
    /// In the whole library.
    pub events_kept: u32,
    /// The OCR and limits that a new connector starts with.
    pub defaults: ReadOptions,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            paused: false,
            notifications: true,
            runs_kept: 200,
            events_kept: 100_000,
            defaults: ReadOptions::default(),
        }
    }
}

/// A field that is left out stays as it is.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SettingsChange {
    pub paused: Option<bool>,
    pub notifications: Option<bool>,
    pub runs_kept: Option<u32>,
    pub events_kept: Option<u32>,
    /// A patch of the read options.
    #[ts(type = "Record<string, unknown>", optional)]
    pub defaults: Option<Values>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Collection {
    pub name: String,
    pub connectors: u64,
    pub documents: u64,
    /// The most that a passage holds, in bytes of UTF-8.
    pub chunk_size: usize,
}
