use headwater_document::{
    Error, Result,
    options::{Options, check_text},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{checked_cron, checked_interval};

/// When a connector syncs by itself. Without `watch`, `every` or `cron`, it is synced only on request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Schedule {
    /// # When it changes
    /// Syncs a folder’s or a stream’s changes as they happen, while `headwater watch` or the window runs.
    pub watch: bool,
    /// # At intervals
    /// Syncs at this interval, such as 15m (s, m, h or d). Beside watch, it times the full passes.
    #[schemars(extend("value_name" = "INTERVAL"))]
    pub every: Option<String>,
    /// # At set times
    /// Syncs at these local times, such as "30 7 * * 1-5".
    #[schemars(extend("value_name" = "EXPR"))]
    pub cron: Option<String>,
    /// # Paused
    /// Its watcher and its schedule rest.
    pub paused: bool,
}

impl Options for Schedule {
    fn check(&mut self, before: &Self) -> Result<()> {
        check_text(&mut self.every, &before.every, checked_interval)?;
        check_text(&mut self.cron, &before.cron, checked_cron)?;
        if self.every.is_some() && self.cron.is_some() {
            return Err(Error::invalid(
                "A connector runs either at an interval or at set times.",
                "Give --every or --cron, not both.",
            ));
        }
        Ok(())
    }
}

impl Schedule {
    pub fn is_automatic(&self) -> bool {
        self.watch || self.every.is_some() || self.cron.is_some()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    #[default]
    Manual,
    /// A full pass that was due, or that a watcher needed.
    Schedule,
    /// A pass of only the paths that had changed.
    Watch,
    /// A full pass of a folder that cannot be watched.
    Poll,
    /// A pass of what a stream had announced.
    Stream,
}
