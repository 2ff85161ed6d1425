use headwater_document::options::{OptionSpec, Options};
use serde::Serialize;
use ts_rs::TS;

use super::ConnectorOptions;

/// Every provider with its options. The command's flags and the window's forms are built from it.
#[derive(Serialize, TS)]
pub struct Catalog {
    pub common: Vec<OptionSpec>,
    pub connectors: &'static [&'static headwater_connectors::Provider],
    pub destinations: &'static [&'static headwater_destinations::Provider],
    pub models: &'static [&'static headwater_models::Provider],
}

impl Catalog {
    pub fn get() -> Self {
        Self {
            common: ConnectorOptions::specs(),
            connectors: headwater_connectors::PROVIDERS,
            destinations: headwater_destinations::PROVIDERS,
            models: headwater_models::PROVIDERS,
        }
    }

    pub(crate) fn connector_options(self) -> impl Iterator<Item = OptionSpec> {
        self.common.into_iter().chain(self.connectors.iter().flat_map(|one| one.about.options.specs()))
    }
}
