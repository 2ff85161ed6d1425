//! Where bytes come from. A connector says what it holds and hands over one item at a time; what
//! has changed is for the engine to work out.

#[cfg(test)]
mod conformance;
mod folder;
mod root;

use std::{ffi::OsString, ops::ControlFlow};

use headwater_document::{Diagnostic, Result};

pub use folder::{Selection, local_path};
pub use root::{ConnectorKind, Root};

pub trait Connector: Send + Sync {
    /// Whether the root can be reached now.
    fn check(&self) -> Result<()>;

    /// Lists every item without reading its content, until `sink` breaks. No order is promised.
    fn changes(&self, sink: &mut Sink<'_>) -> Result<()>;

    /// Reads no more than `max_bytes`.
    fn fetch(&self, item: &Item, max_bytes: u64) -> Result<Fetched, FetchError>;
}

pub type Sink<'a> = dyn FnMut(Change) -> ControlFlow<()> + 'a;

#[derive(Debug)]
pub enum Change {
    Seen(Item),
    /// The keys that start with this could not be listed, so their absence means nothing.
    Unlisted(String),
    /// The listing reached its end on a healthy root. Without it, nothing counts as deleted.
    Complete,
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    /// Relative to the root, with `/` between its parts. Empty when the root is the item.
    pub key: String,
    pub bytes: u64,
    pub fingerprint: Fingerprint,
    /// Why it must not be fetched, when the listing already shows that.
    pub refusal: Option<Box<Diagnostic>>,
    /// What to fetch, when the key cannot spell it exactly.
    pub(crate) exact: Option<OsString>,
}

/// Opaque. If two differ the content may have changed; if they are equal, and the first was
/// [settled](Fetched::settled), it has not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub Vec<u8>);

#[derive(Debug)]
pub struct Fetched {
    pub bytes: Vec<u8>,
    /// Of these bytes, which may be newer than the listing.
    pub fingerprint: Fingerprint,
    /// False when another write could still come and leave the fingerprint as it is.
    pub settled: bool,
}

#[derive(Debug)]
pub enum FetchError {
    /// It was listed, and is no longer there.
    Gone,
    Failed(Diagnostic),
}
