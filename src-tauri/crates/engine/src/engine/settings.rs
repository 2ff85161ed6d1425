//! What is set for the library as a whole.

use headwater_document::{Error, ErrorCode, Result};

use super::{Engine, change::label};
use crate::{
    api::{Collection, Settings, SettingsChange},
    store::{connectors, settings},
};

/// A connector's state is told from its last run, so one is always kept beside the one under way.
const FEWEST_RUNS: u32 = 2;

impl SettingsChange {
    pub(super) fn applied_to(&self, old: &Settings) -> Result<Settings> {
        if self.runs_kept.is_some_and(|runs| runs < FEWEST_RUNS) {
            let message = format!("History must keep at least {FEWEST_RUNS} runs of each connector.");
            return Err(Error::new(ErrorCode::InvalidArgument, message, "Choose a larger number."));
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

    pub fn collections(&self) -> Result<Vec<Collection>> {
        self.store.read(connectors::collections)
    }

    pub fn rename_collection(&self, old: &str, new: &str) -> Result<()> {
        let new = &label("A collection’s name", new)?;
        self.store.write(|db| {
            if connectors::collections(db)?.iter().any(|collection| collection.name == *new) {
                let message = format!("There is already a collection named “{new}”.");
                let remedy = "Choose another name, or edit each connector to move it there.";
                return Err(Error::new(ErrorCode::AlreadyExists, message, remedy).into());
            }
            if old == new || !connectors::rename_collection(db, old, new)? {
                let message = format!("There is no collection named “{old}”.");
                return Err(
                    Error::new(ErrorCode::NotFound, message, "Use one that `headwater collections` lists.").into()
                );
            }
            Ok(())
        })
    }

    /// The languages that Tesseract has. The error says how to install it.
    pub fn ocr_languages(&self) -> Result<Vec<String>> {
        headwater_models::ocr::tesseract_languages()
    }
}
