//! Reads the objects under a prefix in S3, Google Cloud Storage or Azure.

mod fetch;
mod fingerprint;
mod ignore;
mod list;
mod lookup;
mod provider;
mod queue;
#[cfg(all(test, unix))]
mod tests;

use std::{collections::HashSet, sync::Arc};

use headwater_access::{
    bucket::{BucketOptions, client::Client, location::Location},
    http::block_on,
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result, options::Options};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

pub(crate) use self::provider::BUCKET;
use self::{
    fetch::Sample,
    queue::{Address, Events, Sqs},
};
use crate::{Admit, Connector, FetchError, Fetched, Following, Item, Listing, Setup, Sink, Stream, selection::Rules};

const FETCHES_AT_ONCE: usize = 32;

pub(crate) struct Bucket {
    location: Location,
    options: BucketOptions,
    queue: Option<Address>,
    rules: Rules,
    ignore_files: Mutex<ignore::IgnoreFiles>,
    stop: CancellationToken,
    /// The client is made at the first request, so credentials are looked for only once.
    client: OnceCell<Result<Client>>,
    sample: Mutex<Sample>,
    may_read: OnceCell<bool>,
    /// The keys whose fetch failed with a transient error. Their events stay in the queue.
    deferred: Mutex<HashSet<String>>,
}

impl Bucket {
    pub(crate) fn new(location: &str, setup: &Setup) -> Result<Self> {
        let (parsed, settings) = (Location::parse(location)?, provider::BucketSettings::of(&setup.options)?);
        Ok(Self {
            queue: settings.queue.as_deref().map(|url| Address::parse(url, parsed.cloud)).transpose()?,
            location: parsed,
            options: settings.bucket.checked()?,
            rules: Rules::new(location, &setup.selection)?,
            ignore_files: Mutex::default(),
            stop: setup.stop.clone(),
            client: OnceCell::new(),
            sample: Mutex::default(),
            may_read: OnceCell::new(),
            deferred: Mutex::default(),
        })
    }

    async fn client(&self) -> Result<&Client> {
        let connect = || Box::pin(Client::connect(&self.location, &self.options));
        self.client.get_or_init(connect).await.as_ref().map_err(Error::clone)
    }
}

impl Connector for Arc<Bucket> {
    fn check(&self) -> Result<()> {
        let stopped = || Err(Error::new(ErrorCode::Unreachable, "The check was stopped.", "Check again."));
        let check = async {
            self.first_page(1).await?;
            let Some(queue) = &self.queue else { return Ok(()) };
            Sqs::connect(queue, &self.options).await?.attributes().await.map(drop)
        };
        block_on(&self.stop, check).unwrap_or_else(stopped)
    }

    fn changes(&self, _: &Listing<'_>, sink: &mut Sink<'_>) -> Result<()> {
        self.list(sink).break_value().unwrap_or(Ok(()))
    }

    fn fetch(&self, item: &Item, admit: &Admit) -> Result<Fetched, FetchError> {
        block_on(&self.stop, self.read(item, admit)).unwrap_or(Err(FetchError::Stopped))
    }

    fn left_out<'k>(&self, mut keys: Vec<&'k str>) -> Vec<&'k str> {
        keys.retain(|key| self.leaves_out(key).unwrap_or(false));
        keys
    }

    fn width(&self) -> usize {
        FETCHES_AT_ONCE
    }

    fn follow(&self, following: Following) -> Result<Box<dyn Stream>> {
        let queue = self.queue.as_ref().ok_or_else(|| Error::internal("this bucket has no queue"))?;
        let stopped = || Err(Error::new(ErrorCode::Stopped, "Opening the queue was stopped.", "Sync again."));
        Ok(Box::new(block_on(&self.stop, Events::open(self.clone(), queue, following.live)).unwrap_or_else(stopped)?))
    }
}
