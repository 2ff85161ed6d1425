//! Describes one document, before and after it is read.

use std::ffi::OsString;

use headwater_document::{Diagnostic, Error, Label, Time};
use serde::{Deserialize, Serialize};

use crate::FileId;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Item {
    /// The path under the root, with `/` between its parts. It is empty when the root is the item.
    pub key: String,
    pub bytes: u64,
    pub fingerprint: Fingerprint,
    /// An identity that survives a rename, if the source has one.
    pub file_id: Option<FileId>,
    /// Something has changed that the fingerprint does not show, so it must be fetched again.
    pub is_stale: bool,
    /// Set when the listing shows more than the key does.
    pub label: Option<Box<Label>>,
    /// Why the item must not be fetched, if the listing already shows that.
    pub refusal: Option<Box<Diagnostic>>,
    /// The content, if the listing had to read it. It may be dropped, and fetched again.
    #[serde(skip)]
    pub prefetched: Option<Box<Fetched>>,
    /// Someone sent the item, so a new fingerprint asks for another try even if the bytes have failed before.
    pub was_sent: bool,
    /// How many bytes at the end of the key lie inside a container. It is 0 for all that a connector lists.
    pub member_len: usize,
    /// What to fetch, when the key cannot spell it exactly.
    pub(crate) exact: Option<OsString>,
}

impl Item {
    /// Makes an item with which to fetch a key that an earlier listing showed.
    pub fn of(key: &str) -> Self {
        Self { key: key.to_owned(), ..Self::default() }
    }

    /// Makes the item of a member, whose key is this one's and then `path`.
    pub fn member(&self, path: &str) -> Self {
        let (key, member_len) = (self.key.clone() + path, self.member_len + path.len());
        Self { key, member_len, exact: self.exact.clone(), ..Self::default() }
    }

    /// Makes an item with which to fetch the listed file that this one lies in.
    pub fn outermost(&self) -> Self {
        Self { exact: self.exact.clone(), ..Self::of(&self.key[..self.key.len() - self.member_len]) }
    }

    pub fn refused(key: String, why: Diagnostic) -> Self {
        Self { key, refusal: Some(Box::new(why)), ..Self::default() }
    }
}

/// An opaque version of an item. If two differ the content may have changed; if they are equal, and the first was
/// [settled](Fetched::settled), it has not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(pub Vec<u8>);

#[derive(Debug, Default)]
pub struct Fetched {
    pub bytes: Vec<u8>,
    /// The fingerprint is never newer than `bytes`, which may be newer than the listing.
    pub fingerprint: Fingerprint,
    /// False when another write could still come and leave the fingerprint as it is.
    pub settled: bool,
    /// Set when the source says more than the key does.
    pub label: Option<Label>,
    /// When the item was last changed, if the source says so and its fingerprint does not.
    pub modified: Option<Time>,
    /// Key and value pairs, to which the engine applies the limits.
    pub tags: Vec<(String, String)>,
}

impl Fetched {
    pub(crate) fn settled(bytes: Vec<u8>, fingerprint: Fingerprint, label: Label) -> Self {
        Self { bytes, fingerprint, settled: true, label: Some(label), ..Self::default() }
    }
}

#[derive(Debug)]
pub enum FetchError {
    Gone,
    Failed(Diagnostic),
    /// The item was not admitted. The engine remembers the label, so that it does not ask again.
    Refused(Box<Label>, Diagnostic),
    /// The whole root is out of reach, which is one error and not one for each item.
    Root(Error),
    Stopped,
}
