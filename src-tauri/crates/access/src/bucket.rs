//! Requests to object stores: S3 and what is compatible with it, Google Cloud Storage and Azure Blob Storage.
//!
//! They are made here rather than by `object_store`, which fails a whole listing on a key such as
//! `a//b`, leaves versions and checksums out of it, and cannot read tags.

pub mod api;
pub mod azure;
pub mod client;
pub mod fault;
pub mod gcs;
pub mod location;
pub mod s3;
mod xml;

use headwater_document::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::cloud;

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

impl BucketOptions {
    /// A blank option is none.
    pub fn checked(&self) -> Result<Self> {
        let given = |option: &Option<String>| Some(option.as_ref()?.trim().to_owned()).filter(|text| !text.is_empty());
        let [endpoint, region, profile, account, project] =
            [&self.endpoint, &self.region, &self.profile, &self.account, &self.project].map(given);
        endpoint.as_deref().map(cloud::endpoint).transpose()?;
        for (name, message, remedy) in [
            (&region, "The region is not valid.", "Give its short name, such as eu-west-1."),
            (&account, "The storage account is not valid.", "Give its name alone, with no address or key."),
        ] {
            if name.as_deref().is_some_and(|name| !cloud::is_host_label(name)) {
                return Err(Error::invalid(message, remedy));
            }
        }
        Ok(Self { endpoint, region, profile, account, project })
    }
}
