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

use headwater_document::{Error, Result, options::Options, provider::Scheme};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cloud;

pub const S3: Scheme = Scheme {
    name: "s3",
    label: "Amazon S3, or a service compatible with it",
    credentials: "Credentials come from the AWS environment variables or from a profile in ~/.aws, with SSO too.",
};
pub const GCS: Scheme = Scheme {
    name: "gs",
    label: "Google Cloud Storage",
    credentials: "Credentials are Google’s default ones, as “gcloud auth application-default login” sets them up.",
};
pub const AZURE: Scheme = Scheme {
    name: "az",
    label: "Azure Blob Storage",
    credentials: "Credentials come from Azure’s environment variables, from “az login”, or from a managed identity.",
};

/// Where an option is not set, the cloud's own configuration decides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BucketOptions {
    /// # Profile
    /// A profile of ~/.aws.
    #[schemars(extend(
        "fact" = "profile {}", "format" = "aws_profile", "only" = ["s3"], "access" = true, "exposes" = true
    ))]
    pub profile: Option<String>,
    /// # Region
    /// The AWS region.
    #[schemars(extend("placeholder" = "Automatic", "only" = ["s3"], "access" = true))]
    pub region: Option<String>,
    /// # Storage account
    /// The Azure storage account.
    #[schemars(extend(
        "fact" = "account {}", "placeholder" = "From the environment", "only" = ["az"], "access" = true, "identifies" = true
    ))]
    pub account: Option<String>,
    /// # Project
    /// The Google Cloud project that pays for requests.
    #[schemars(extend("placeholder" = "Only where the requester pays", "only" = ["gs"], "access" = true))]
    pub project: Option<String>,
    /// # Endpoint
    /// The address of a compatible service or an emulator.
    #[schemars(extend(
        "fact" = "at {}",
        "placeholder" = "Only for a compatible service or an emulator",
        "value_name" = "URL", "only" = ["s3", "gs", "az"], "access" = true, "identifies" = true
    ))]
    pub endpoint: Option<String>,
}

impl Options for BucketOptions {}

impl BucketOptions {
    pub fn at(&self, address: &str) -> String {
        self.endpoint.as_ref().map_or_else(|| address.to_owned(), |endpoint| format!("{address} at {endpoint}"))
    }

    /// Validates the options, and treats a blank one as unset.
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
