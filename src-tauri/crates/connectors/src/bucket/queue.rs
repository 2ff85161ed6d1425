//! Follows a bucket by the SQS queue that its events go to. An event only prompts a look at the object, so
//! order and repeats do not matter.

mod address;
mod event;
mod inbox;
mod sqs;

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::Arc,
};

use futures_util::{StreamExt, TryStreamExt, stream};
use headwater_access::http::block_on;
use headwater_document::{Error, ErrorCode, Result};

pub(super) use self::{address::Address, sqs::Sqs};
use self::{event::Event, inbox::Inbox, sqs::Message};
use super::{Bucket, FETCHES_AT_ONCE};
use crate::{Batch, Change, Changes, Item, Lag, Stream};

pub(super) struct Events {
    bucket: Arc<Bucket>,
    inbox: Inbox,
}

impl Events {
    pub(super) async fn open(bucket: Arc<Bucket>, address: &Address, live: bool) -> Result<Self> {
        let inbox = Inbox::open(Sqs::connect(address, &bucket.options).await?, live).await?;
        Ok(Self { bucket, inbox })
    }

    async fn changes(&self, messages: &[Message]) -> Result<Vec<Change>> {
        let mut retagged = BTreeMap::<&str, bool>::new();
        for event in messages.iter().flat_map(|message| message.events.iter().flatten()) {
            if let Some(key) = self.key_of(event) {
                *retagged.entry(key).or_default() |= event.is_tagging;
            }
        }
        let prefixes: BTreeSet<&str> = retagged
            .keys()
            .filter(|key| !key.is_empty())
            .flat_map(|key| key.match_indices('/').map(|(at, _)| &key[..=at]).chain([""]))
            .collect();
        self.bucket.ignore_files.lock().clear();
        let ignore_files = prefixes.into_iter().map(async |prefix| self.bucket.look_for_ignore_file(prefix).await);
        stream::iter(ignore_files).buffer_unordered(FETCHES_AT_ONCE).try_collect::<()>().await?;
        retagged.retain(|key, _| self.bucket.takes(key));
        let looks = retagged.into_iter().map(async |(key, is_stale)| {
            Ok::<_, Error>(match self.bucket.look_up(key).await? {
                Some(Change::Seen(item)) => Some(Change::Seen(Item { is_stale, ..item })),
                other => other,
            })
        });
        let looked: Vec<Option<Change>> = stream::iter(looks).buffer_unordered(FETCHES_AT_ONCE).try_collect().await?;
        let unknown = messages.iter().filter(|message| message.events.contains(&None)).map(not_understood);
        Ok(looked.into_iter().flatten().chain(unknown.map(Change::Warning)).collect())
    }

    fn key_of<'a>(&self, event: &'a Event) -> Option<&'a str> {
        self.bucket.key_of(&event.name).filter(|_| event.bucket == self.bucket.location.bucket)
    }
}

impl Stream for Events {
    fn next(&mut self) -> Result<Option<Batch>> {
        self.bucket.deferred.lock().clear();
        let batch = async {
            let messages = self.inbox.take().await?;
            if messages.is_empty() {
                return Ok(None);
            }
            let mut keys = messages
                .iter()
                .flat_map(|message| message.events.iter().flatten())
                .filter_map(|event| self.key_of(event));
            let has_new_rules = keys.any(|key| super::ignore::prefix_ruled_by(key).is_some());
            let changes =
                if has_new_rules { Changes::Everything } else { Changes::These(self.changes(&messages).await?) };
            Ok(Some(Batch { changes, cursor: None }))
        };
        block_on(&self.bucket.stop, batch).unwrap_or(Ok(None))
    }

    fn acknowledge(&mut self) -> Result<()> {
        let deferred = mem::take(&mut *self.bucket.deferred.lock());
        let is_deferred = |event: &Event| self.key_of(event).is_some_and(|key| deferred.contains(key));
        let deleted = self.inbox.finish(|message| !message.events.iter().flatten().any(is_deferred));
        block_on(&self.bucket.stop, deleted).unwrap_or(Ok(()))
    }

    fn lag(&mut self) -> Lag {
        self.inbox.lag()
    }
}

/// Never quotes the body, since a message that was meant for someone else can hold anything.
fn not_understood(message: &Message) -> Error {
    let id: String = message.id.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').take(40).collect();
    Error::new(
        ErrorCode::Dropped,
        format!("The queue’s message {id} is not an S3 event, so it was passed over and deleted."),
        "Give the connector a queue of its own, which gets only the bucket’s events.",
    )
}
