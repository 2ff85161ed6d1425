use std::sync::Arc;

use headwater_access::bucket::{AZURE, BucketOptions, GCS, S3, location};
use headwater_document::{
    Error, Result, Time,
    options::{OptionSet, Options, Values},
    provider::{About, AddressField, Icon},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bucket, fingerprint::Listed};
use crate::{Capabilities, Connector, Driver, Fingerprint, Place, Provider, Root, Setup};

pub(crate) static BUCKET: Provider = Provider {
    about: About {
        name: "bucket",
        label: "Bucket",
        icon: Icon::Cloud,
        summary: "Headwater only reads them, and changes nothing in the bucket.",
        schemes: &[S3, GCS, AZURE],
        address: AddressField {
            label: "Bucket address",
            example: "s3://bucket/folder",
            hint: "Start with s3:// (Amazon and compatible), gs:// (Google) or az:// (Azure).",
        },
        secret: None,
        options: OptionSet::of::<BucketSettings>(),
    },
    item: "object",
    gone: "no longer in the bucket",
    id_prefix: None,
    can: Capabilities::FILE_SERVER,
    driver: &Buckets,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct BucketSettings {
    #[serde(flatten)]
    pub bucket: BucketOptions,
    /// # Queue of its events (optional)
    /// The SQS queue that an S3 bucket’s events go to.
    #[schemars(extend(
        "fact" = "queue {}",
        "placeholder" = "https://sqs.eu-west-1.amazonaws.com/123456789012/queue",
        "hint" = "An SQS queue brings changes in as they happen. Headwater deletes its messages, so give it its own.",
        "value_name" = "URL", "only" = ["s3"], "format" = "stream"
    ))]
    pub queue: Option<String>,
}

impl Options for BucketSettings {}

struct Buckets;

impl Driver for Buckets {
    fn resolve(&self, address: &str, _: &Values) -> Result<Place> {
        let location = location::resolve(address)
            .unwrap_or_else(|| Err(Error::invalid("That is no bucket’s address.", "Give one address alone.")))?;
        Ok(Root::new(&BUCKET, location).into())
    }

    fn open(&self, root: &Root, setup: &Setup) -> Result<Box<dyn Connector>> {
        Ok(Box::new(Arc::new(Bucket::new(&root.location, setup)?)))
    }

    fn acts(&self, root: &Root, options: &Values) -> Vec<String> {
        let BucketSettings { bucket, queue } = BucketSettings::of(options).unwrap_or_default();
        let reads = format!("Reads {} with this computer’s cloud credentials.", bucket.at(&root.location));
        [reads].into_iter().chain(queue.map(|queue| format!("Takes and deletes the messages of {queue}."))).collect()
    }

    fn modified(&self, fingerprint: &Fingerprint) -> Option<Time> {
        Time::parse(str::from_utf8(Listed::from(fingerprint).modified).ok()?)
    }

    fn stream_address(&self, _: &Root, options: &Values) -> Option<String> {
        options.get("queue")?.as_str().map(str::to_owned)
    }
}
