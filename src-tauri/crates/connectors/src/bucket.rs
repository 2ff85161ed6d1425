//! Object stores.

use headwater_document::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Admit, Connector, FetchError, Fetched, Item, Listing, Setup, Sink};

/// Null means that the cloud's own configuration decides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct BucketOptions {
    /// The URL of a compatible service or an emulator.
    pub endpoint: Option<String>,
    pub region: Option<String>,
    /// A profile of `~/.aws`.
    pub profile: Option<String>,
    /// The Azure storage account.
    pub account: Option<String>,
    /// The Google Cloud project that pays for requests.
    pub project: Option<String>,
}

pub(crate) fn resolve(reference: &str) -> Option<Result<String>> {
    ["s3://", "gs://", "az://"].iter().any(|scheme| reference.starts_with(scheme)).then(|| Ok(reference.to_owned()))
}

pub(crate) struct Bucket;

impl Bucket {
    pub(crate) fn new(_: &str, _: &Setup) -> Result<Self> {
        Err(Error::internal("buckets are not built yet"))
    }
}

impl Connector for Bucket {
    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn changes(&self, _: &Listing<'_>, _: &mut Sink<'_>) -> Result<()> {
        Ok(())
    }

    fn fetch(&self, _: &Item, _: &Admit) -> Result<Fetched, FetchError> {
        Err(FetchError::Gone)
    }
}
