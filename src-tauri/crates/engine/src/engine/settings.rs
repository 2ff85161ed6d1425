//! What is set for the library as a whole.

use headwater_document::{Error, Result};

use super::Engine;
use crate::{
    api::{Settings, SettingsChange},
    store::settings,
};

/// A connector's state is told from its last run, so one is always kept beside the one under way.
const FEWEST_RUNS: u32 = 2;

impl SettingsChange {
    pub(super) fn applied_to(&self, old: &Settings) -> Result<Settings> {
        if self.runs_kept.is_some_and(|runs| runs < FEWEST_RUNS) {
            let message = format!("History must keep at least {FEWEST_RUNS} runs of each connector.");
            return Err(Error::invalid(message, "Choose a larger number."));
        }
        Ok(Settings {
            paused: self.paused.unwrap_or(old.paused),
            notifications: self.notifications.unwrap_or(old.notifications),
            runs_kept: self.runs_kept.unwrap_or(old.runs_kept),
            events_kept: self.events_kept.unwrap_or(old.events_kept),
            defaults: self.defaults.clone().unwrap_or_default().read_options(&old.defaults)?,
        })
    }
}

impl Engine {
    pub fn settings(&self) -> Result<Settings> {
        self.store.read(settings::get)
    }

    /// A shorter history takes effect with the next runs.
    pub fn change_settings(&self, change: &SettingsChange) -> Result<Settings> {
        self.store.write(|db| {
            let new = change.applied_to(&settings::get(db)?)?;
            settings::save(db, &new).map(|()| new)
        })
    }

    /// The languages that Tesseract has. The error says how to install it.
    pub fn ocr_languages(&self) -> Result<Vec<String>> {
        headwater_models::ocr::tesseract_languages()
    }
}
