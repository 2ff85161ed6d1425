//! The options of a connector, which `add`, `ingest` and `edit` share, and the settings of the library.

use clap::Args;
use headwater_engine::{ConnectorChange, SettingsChange};
use serde_json::json;

use super::flags::{Flags, ForConnector, ForDefaults};

#[derive(Args)]
pub(crate) struct ConnectorArgs {
    /// [default: from the path or the address]
    #[arg(long)]
    name: Option<String>,
    /// Searches stay within one collection [default: default]
    #[arg(long, value_name = "NAME")]
    collection: Option<String>,
    /// Take a glob off the list of excludes
    #[arg(long, value_name = "GLOB")]
    unexclude: Vec<String>,
    /// Sync only on request
    #[arg(long, conflicts_with_all = ["watch", "every", "cron"])]
    manual: bool,
    /// Keep the connector's password or secret in the system keyring; it is asked for, or read from standard input
    #[arg(long, conflicts_with = "secret_env")]
    pub(crate) ask_secret: bool,
    #[command(flatten)]
    flags: Flags<ForConnector>,
}

impl From<ConnectorArgs> for ConnectorChange {
    fn from(ConnectorArgs { name, collection, unexclude, manual, flags, .. }: ConnectorArgs) -> Self {
        let mut options = flags.0;
        // The flag adds to the list, unless an empty glob clears that first.
        let add_excludes: Vec<String> =
            options.remove("exclude").and_then(|all| serde_json::from_value(all).ok()).unwrap_or_default();
        options.extend(add_excludes.iter().any(|glob| glob.trim().is_empty()).then(|| ("exclude".into(), json!([]))));
        options.extend(manual.then(|| ("watch".into(), false.into())));
        Self { name, collection, add_excludes, remove_excludes: unexclude, options, ..Self::default() }
    }
}

#[derive(Args)]
pub(crate) struct SettingsArgs {
    /// Whether the window notifies of a run that needs action
    #[arg(long, value_name = "BOOL")]
    notifications: Option<bool>,
    /// How many runs of each connector history keeps
    #[arg(long, value_name = "N")]
    runs_kept: Option<u32>,
    /// How many documents that changed or failed history keeps, in all
    #[arg(long, value_name = "N")]
    events_kept: Option<u32>,
    #[command(flatten)]
    defaults: Flags<ForDefaults>,
}

impl From<SettingsArgs> for SettingsChange {
    fn from(SettingsArgs { notifications, runs_kept, events_kept, defaults }: SettingsArgs) -> Self {
        Self { paused: None, notifications, runs_kept, events_kept, defaults: Some(defaults.0) }
    }
}
