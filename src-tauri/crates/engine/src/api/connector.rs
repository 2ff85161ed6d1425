pub use headwater_connectors::{Backpressure, Lag};
use headwater_connectors::{BucketOptions, Root, StreamOptions, WebOptions};
pub use headwater_convert::ReadOptions;
use headwater_document::Error;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Progress, RunReport, Schedule, Time};

pub const DEFAULT_COLLECTION: &str = "default";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Connector {
    pub name: String,
    pub uuid: String,
    #[serde(flatten)]
    pub root: Root,
    pub collection: String,
    #[serde(flatten)]
    pub options: ConnectorOptions,
    pub created_at: Time,
    /// It came with a restore or a copy, and the user has not yet agreed to what it does.
    pub unaccepted: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Edited {
    #[serde(flatten)]
    pub connector: Connector,
    /// What it had made at its former address, and could not remove.
    pub left_behind: Option<Error>,
    /// How many documents the change has left out, and so withdrawn.
    pub left_out: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Removed {
    #[serde(flatten)]
    pub connector: Connector,
    /// After a purge, other sources that hold the same text, which therefore stays.
    pub shared_with: Vec<String>,
    /// After a purge, where the text may still be, and what to do about it.
    pub not_reached: Vec<String>,
    /// After a purge, backups and exports that may hold the text.
    pub saved_copies: Vec<String>,
    /// The IDs of a webhook's requests that were accepted and not imported. A purge drops them; else they are
    /// kept until the webhook is added again.
    pub queued: Vec<String>,
}

/// How well a folder fits a connector that is to be pointed at it.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Fit {
    pub documents: u64,
    /// How many of those have a file of their name there.
    pub found: u64,
}

impl Connector {
    pub fn has_stream(&self) -> bool {
        self.root.kind.is_only_stream() || self.options.stream.queue.is_some()
    }

    /// Whether its stream is followed while the schedulers run.
    pub fn is_live(&self) -> bool {
        self.has_stream() && self.options.schedule.watch
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ConnectorOptions {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// The excludes that followed a rename. A set-up file cannot know of them, and so does not undo them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub followed_excludes: Vec<String>,
    /// Whether hidden files and folders are read.
    pub hidden: bool,
    pub on_delete: OnDelete,
    pub on_error: OnError,
    /// Whether each version's file is stored too.
    pub keep_originals: bool,
    /// Such as `30d`. Bytes that the collection took in within that time are recorded as a copy.
    pub dedup: Option<String>,
    #[serde(flatten)]
    pub schedule: Schedule,
    #[serde(flatten)]
    pub read: ReadOptions,
    #[serde(flatten)]
    pub web: WebOptions,
    #[serde(flatten)]
    pub bucket: BucketOptions,
    #[serde(flatten)]
    pub stream: StreamOptions,
    /// Where the secret parts of its URLs and its secret headers are. Null when it has none.
    pub secrets: Option<Keeping>,
    /// The names of those headers.
    pub secret_headers: Vec<String>,
}

impl ConnectorOptions {
    pub(crate) fn add_excludes(&mut self, patterns: impl IntoIterator<Item = String>) {
        for pattern in patterns {
            // A later `!` line may have overruled it.
            let last = self.exclude.iter().rposition(|old| *old == pattern || old.starts_with('!'));
            if last.is_none_or(|last| self.exclude[last] != pattern) {
                self.exclude.retain(|old| *old != pattern);
                self.exclude.push(pattern);
            }
        }
    }

    pub(crate) fn selects_as(&self, other: &Self) -> bool {
        (&self.include, &self.exclude, self.hidden) == (&other.include, &other.exclude, other.hidden)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Keeping {
    Keyring,
    /// There was no keyring, so they last only as long as the process that was given them.
    NotKept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OnDelete {
    /// Mark the source missing and leave it searchable.
    Report,
    #[default]
    Retract,
    Mirror,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OnError {
    #[default]
    Skip,
    Fail,
}

/// What to set when a connector is added or edited. A field that is left out stays as it is, and a
/// limit of 0 or an empty text goes back to the default.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ConnectorChange {
    pub name: Option<String>,
    pub root: Option<String>,
    pub collection: Option<String>,
    pub include: Option<Vec<String>>,
    /// The whole list.
    pub exclude: Option<Vec<String>>,
    #[serde(skip)]
    #[ts(skip)]
    pub add_excludes: Vec<String>,
    #[serde(skip)]
    #[ts(skip)]
    pub remove_excludes: Vec<String>,
    pub hidden: Option<bool>,
    pub on_delete: Option<OnDelete>,
    pub on_error: Option<OnError>,
    pub keep_originals: Option<bool>,
    /// `off` turns it off.
    pub dedup: Option<String>,
    /// Any of `watch`, `every` and `cron` replaces the whole schedule, so `watch: false` alone ends it. For
    /// a stream, `watch` means that it is followed live, which a new one is unless it is given a schedule.
    pub watch: Option<bool>,
    pub every: Option<String>,
    pub cron: Option<String>,
    pub paused: Option<bool>,
    /// `off` turns it off.
    pub ocr: Option<String>,
    pub ocr_languages: Option<String>,
    pub password_env: Option<String>,
    pub max_file_bytes: Option<u64>,
    pub max_convert_seconds: Option<u64>,
    pub max_convert_memory_mib: Option<u64>,
    pub crawl: Option<u32>,
    pub sitemap: Option<bool>,
    pub max_pages: Option<u32>,
    pub allow_private_networks: Option<bool>,
    pub header_env: Option<Vec<String>>,
    /// Names and values, for the keyring. Each replaces one of its name, or removes it if its value is
    /// empty; an empty list removes them all.
    pub secret_headers: Option<Vec<(String, String)>>,
    pub endpoint: Option<String>,
    pub region: Option<String>,
    pub profile: Option<String>,
    pub account: Option<String>,
    pub project: Option<String>,
    pub queue: Option<String>,
    /// It becomes a part of the root.
    pub table: Option<String>,
    pub slot: Option<String>,
    pub publication: Option<String>,
    pub secret_env: Option<String>,
    /// A webhook's secret or a database's password, for the keyring. An empty one is removed from there.
    pub secret: Option<String>,
    pub backpressure: Option<Backpressure>,
    pub max_queue_bytes: Option<u64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConnectorStatus {
    #[serde(flatten)]
    pub connector: Connector,
    pub state: ConnectorState,
    /// How many are searchable.
    pub documents: u64,
    /// How many of those are no longer at the source.
    pub missing: u64,
    pub deletions_held: u64,
    /// How many are left out, and still have their history in the library.
    pub left_out: u64,
    /// Open problems, without those that are only for information.
    pub problems: u64,
    /// Why the last run could not run.
    pub error: Option<Error>,
    /// When its next full pass is due. Null when there is no schedule, or it is paused or waits for the user.
    pub next_run: Option<Time>,
    /// Its schedule rests until the user has mended the error and synced or edited it.
    pub waits_for_user: bool,
    /// Why it is polled although it is set to be watched.
    pub polling: Option<Error>,
    /// Null unless some process is following its stream live, or trying to.
    pub stream: Option<StreamStatus>,
    /// The run under way, whichever process started it.
    pub progress: Option<Progress>,
    /// The last runs that ended, newest first.
    pub recent_runs: Vec<RunReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct StreamStatus {
    pub state: StreamState,
    pub lag: Lag,
    /// Why it is reconnecting.
    pub error: Option<Error>,
    pub retry_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StreamState {
    Connecting,
    Live,
    Reconnecting,
}

/// The one thing that matters most about a connector now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ConnectorState {
    Syncing,
    NotAccepted,
    Unavailable,
    NeedsApproval,
    Paused,
    NeverSynced,
    Interrupted,
    HasProblems,
    UpToDate,
}
