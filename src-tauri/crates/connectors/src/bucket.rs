//! Object stores: S3 and what is compatible with it, Google Cloud Storage and Azure Blob Storage.
//!
//! The requests are made here rather than by `object_store`, which fails a whole listing on a key such as
//! `a//b`, leaves versions and checksums out of it, and cannot read tags.

mod api;
mod azure;
mod client;
mod fault;
mod fetch;
mod gcs;
mod list;
mod location;
mod s3;
#[cfg(all(test, unix))]
mod tests;
mod xml;

use std::sync::Mutex;

use headwater_access::{cloud, http::block_on};
use headwater_document::{Error, ErrorCode, Result, Stop};
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;
use ts_rs::TS;

pub(crate) use self::location::resolve;
use self::{client::Client, fetch::Sample, location::Location};
use crate::{Admit, Connector, FetchError, Fetched, Item, Listing, Setup, Sink, globs::Globs};

const FETCHES_AT_ONCE: usize = 32;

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
    fn checked(&self) -> Result<Self> {
        let given = |option: &Option<String>| Some(option.as_ref()?.trim().to_owned()).filter(|text| !text.is_empty());
        let [endpoint, region, profile, account, project] =
            [&self.endpoint, &self.region, &self.profile, &self.account, &self.project].map(given);
        endpoint.as_deref().map(cloud::endpoint).transpose()?;
        for (name, message, remedy) in [
            (&region, "The region is not valid.", "Give its short name, such as eu-west-1."),
            (&account, "The storage account is not valid.", "Give its name alone, with no address or key."),
        ] {
            if name.as_deref().is_some_and(|name| !cloud::is_host_label(name)) {
                return Err(Error::new(ErrorCode::InvalidArgument, message, remedy));
            }
        }
        Ok(Self { endpoint, region, profile, account, project })
    }
}

pub(crate) struct Bucket {
    location: Location,
    options: BucketOptions,
    globs: Globs,
    stop: Stop,
    /// Credentials are looked for once, at the first request.
    client: OnceCell<Result<Client>>,
    sample: Mutex<Sample>,
    /// Whether any object may be read, once that is known.
    may_read: OnceCell<bool>,
}

impl Bucket {
    pub(crate) fn new(location: &str, setup: &Setup) -> Result<Self> {
        Ok(Self {
            location: Location::parse(location)?,
            options: setup.bucket.checked()?,
            globs: Globs::new(location, &setup.selection)?,
            stop: setup.stop.clone(),
            client: OnceCell::new(),
            sample: Mutex::default(),
            may_read: OnceCell::new(),
        })
    }

    async fn client(&self) -> Result<&Client> {
        let connect = || Box::pin(Client::connect(&self.location, &self.options));
        self.client.get_or_init(connect).await.as_ref().map_err(Error::clone)
    }
}

impl Connector for Bucket {
    fn check(&self) -> Result<()> {
        let stopped = || Err(Error::new(ErrorCode::Unreachable, "The check was stopped.", "Check again."));
        block_on(&self.stop, self.first_page(1)).map_or_else(stopped, |start| start.map(drop))
    }

    fn changes(&self, _: &Listing<'_>, sink: &mut Sink<'_>) -> Result<()> {
        self.list(sink)
    }

    fn fetch(&self, item: &Item, admit: &Admit) -> Result<Fetched, FetchError> {
        block_on(&self.stop, self.read(item, admit)).unwrap_or(Err(FetchError::Stopped))
    }

    fn width(&self) -> usize {
        FETCHES_AT_ONCE
    }
}
