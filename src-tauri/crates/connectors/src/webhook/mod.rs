//! Receives documents that other programs send over HTTP. Each request waits on disk until its change is committed.

mod address;
mod entry;
mod inbox;
mod provider;
mod queue;
mod refusal;
mod request;
mod stored;
#[cfg(test)]
mod tests;

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::Arc,
};

use headwater_access::http::Server;
use headwater_document::{
    Code, Diagnostic, Error, ErrorCode, RawHash, Remedy, Result, limits, options::Options, wording,
};

pub(crate) use self::provider::WEBHOOK;
pub use self::stored::StoredRequests;
use self::{
    entry::Entry,
    inbox::Inbox,
    provider::{Backpressure, DEFAULT_QUEUE_BYTES, WebhookOptions},
    queue::Queue,
    request::Receiver,
};
use crate::{
    Admit, Connector, FetchError, Fetched, Following, Item, Listing, Owner, Root, Setup, Sink, Stream, globs::Globs,
};

const LEAST_QUEUE_BYTES: u64 = 4 * queue::OVERHEAD_BYTES;

pub(crate) struct Webhook {
    address: SocketAddr,
    /// The bytes that a source id has left after the connector's name.
    longest_id: usize,
    backpressure: Backpressure,
    queue_bytes: u64,
    globs: Arc<Globs>,
    owner: Owner,
}

impl Webhook {
    pub(crate) fn new(root: &Root, Setup { selection, options, owner, .. }: &Setup) -> Result<Self> {
        let options = WebhookOptions::of(options)?;
        let queue_bytes = options.max_queue_bytes.unwrap_or(DEFAULT_QUEUE_BYTES);
        if queue_bytes < LEAST_QUEUE_BYTES {
            let message = format!("A webhook’s queue needs at least {}.", wording::size(LEAST_QUEUE_BYTES));
            return Err(Error::invalid(message, Remedy::by("Raise its limit", "--max-queue-bytes")));
        }
        Ok(Self {
            address: address::parse(&root.location)?,
            longest_id: limits::SOURCE_ID_BYTES.saturating_sub(root.source_id_len("")),
            backpressure: options.backpressure,
            queue_bytes,
            globs: Arc::new(Globs::new(&root.location, selection)?),
            owner: owner.clone(),
        })
    }

    /// Returns the last request for each ID, unless it is a deletion. Another process may be taking them meanwhile.
    fn documents(&self) -> Result<impl Iterator<Item = Entry>> {
        let folder = &self.owner.folder;
        let numbers = entry::numbers(folder).map_err(|cause| queue::failure(folder, &cause))?;
        let entries = numbers.into_iter().filter_map(|number| Entry::open(folder, number).ok());
        Ok(entry::last_of_each(entries).filter(|entry| entry.head.label.is_some()))
    }
}

/// Spaces around a secret could not be sent in a header, so they are no part of it.
pub fn webhook_secret(found: Option<String>) -> Result<String> {
    found.map(|secret| secret.trim().to_owned()).filter(|secret| !secret.is_empty()).ok_or_else(|| {
        let remedy = Remedy::by("Put a long random one in an environment variable, and name that", "--secret-env VAR");
        Error::invalid("A webhook needs a secret, which its senders must give.", remedy)
    })
}

impl Connector for Webhook {
    fn check(&self) -> Result<()> {
        webhook_secret((self.owner.secret)()?)?;
        TcpListener::bind(self.address).map(drop).map_err(|cause| cannot_listen(self.address, &cause))
    }

    /// The listing is never complete: the queue says nothing of the documents that have left it.
    fn changes(&self, _: &Listing<'_>, sink: &mut Sink<'_>) -> Result<()> {
        // The listing ends here, whatever the sink answers.
        let _ = self.documents()?.map(Entry::into_change).try_for_each(sink);
        Ok(())
    }

    fn fetch(&self, item: &Item, admit: &Admit) -> Result<Fetched, FetchError> {
        // This is not the document's failure, since its request would then be acknowledged and lost.
        let unreadable = |cause| FetchError::Root(queue::failure(&self.owner.folder, &cause));
        let entry = match item.exact.as_deref().and_then(entry::number_of) {
            Some(number) => Entry::open(&self.owner.folder, number).map_err(unreadable)?,
            None => {
                let mut documents = self.documents().map_err(FetchError::Root)?;
                documents.find(|entry| entry.head.id == item.key).ok_or_else(no_longer_queued)?
            }
        };
        let label = entry.head.label.clone().ok_or_else(no_longer_queued)?;
        let limit = admit(&label).map_err(|why| FetchError::Refused(Box::new(label.clone()), why))?;
        if entry.body_len > limit {
            return Err(FetchError::Failed(Diagnostic::file_too_large(entry.body_len, limit)));
        }
        Ok(Fetched::settled(entry.body().map_err(unreadable)?, entry.fingerprint(), label))
    }

    fn follow(&self, Following { live, admit, .. }: Following) -> Result<Box<dyn Stream>> {
        let folder = &self.owner.folder;
        let queue = Queue::open(folder, self.queue_bytes).map_err(|cause| queue::failure(folder, &cause))?;
        let listen = || {
            let secret = webhook_secret((self.owner.secret)()?)?;
            let receiver = Receiver {
                secret_hash: RawHash::of(secret),
                longest_id: self.longest_id,
                backpressure: self.backpressure,
                admit,
                globs: Arc::clone(&self.globs),
                queue: Arc::clone(&queue),
            };
            Server::start(self.address, receiver).map_err(|cause| cannot_listen(self.address, &cause))
        };
        let server = live.then(listen).transpose()?;
        Ok(Box::new(Inbox::new(queue, server)))
    }

    fn left_out<'k>(&self, mut keys: Vec<&'k str>) -> Vec<&'k str> {
        keys.retain(|key| !self.globs.takes(key));
        keys
    }
}

fn no_longer_queued() -> FetchError {
    FetchError::Failed(Diagnostic::new(
        Code::Unreadable,
        "A webhook keeps a file only until it has been read.",
        Remedy::by("Send it again, and first turn on keeping of originals", "--keep-originals")
            .then(" if the library should keep the file."),
    ))
}

fn cannot_listen(address: SocketAddr, cause: &io::Error) -> Error {
    let (why, remedy) = match cause.kind() {
        io::ErrorKind::AddrInUse => {
            ("the port is taken".into(), "Stop the program or connector that uses it, or choose another port")
        }
        _ => (cause.to_string(), "Choose an address of this computer and a port above 1023"),
    };
    let remedy = Remedy::by(remedy, "`headwater edit --root`");
    Error::new(ErrorCode::RootUnavailable, format!("Could not listen on {address}: {why}."), remedy)
}
