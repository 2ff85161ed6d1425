//! What a connector says of one document, before and after it is read.

use std::ffi::OsString;

use headwater_document::{Diagnostic, Error, Label};

use crate::FileId;

#[derive(Debug, Default)]
pub struct Item {
    /// Relative to the root, with `/` between its parts. Empty when the root is the item.
    pub key: String,
    pub bytes: u64,
    pub fingerprint: Fingerprint,
    /// What a rename keeps, where the source has such a thing.
    pub file_id: Option<FileId>,
    /// Something has changed that the fingerprint does not show, so it must be fetched again.
    pub is_stale: bool,
    /// When the listing shows more than the key does.
    pub label: Option<Box<Label>>,
    /// Why it must not be fetched, when the listing already shows that.
    pub refusal: Option<Box<Diagnostic>>,
    /// When it had to be read in order to be listed. It may be dropped, and fetched again.
    pub prefetched: Option<Box<Fetched>>,
    /// Someone sent it, so a new fingerprint asks for another try even if the bytes have failed before.
    pub was_sent: bool,
    /// What to fetch, when the key cannot spell it exactly.
    pub(crate) exact: Option<OsString>,
}

impl Item {
    /// For fetching a key that an earlier listing showed.
    pub fn of(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    pub fn refused(key: String, why: Diagnostic) -> Self {
        Self { key, refusal: Some(Box::new(why)), ..Self::default() }
    }
}

/// Opaque. If two differ the content may have changed; if they are equal, and the first was
/// [settled](Fetched::settled), it has not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub Vec<u8>);

#[derive(Debug, Default)]
pub struct Fetched {
    pub bytes: Vec<u8>,
    /// Never newer than these bytes, which may be newer than the listing.
    pub fingerprint: Fingerprint,
    /// False when another write could still come and leave the fingerprint as it is.
    pub settled: bool,
    /// When the source says more than the key does.
    pub label: Option<Label>,
    /// Keys and values. The engine applies the limits.
    pub tags: Vec<(String, String)>,
}

#[derive(Debug)]
pub enum FetchError {
    /// It was listed, and is no longer there.
    Gone,
    Failed(Diagnostic),
    /// It was not admitted under this label, which is remembered so that it is not asked for again.
    Refused(Box<Label>, Diagnostic),
    /// The whole root is out of reach, which is one error and not one for each item.
    Root(Error),
    Stopped,
}
