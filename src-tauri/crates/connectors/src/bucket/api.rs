//! What differs between the clouds: the URLs, and how answers read.

use futures_util::future::LocalBoxFuture;
use headwater_access::http::Request;
use headwater_document::{RawHash, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::fault::{Answer, Fault, Kind};
use crate::Fingerprint;

/// All that a signature's canonical form encodes.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) type Tags = Vec<(String, String)>;

pub(super) trait Api: Send + Sync {
    fn sign<'a>(&'a self, request: &'a mut Request) -> LocalBoxFuture<'a, Result<()>>;
    fn account(&self) -> Account;

    fn list_url(&self, query: &Query<'_>) -> Url;
    fn page(&self, body: &[u8], detail: Detail) -> Result<Page, Fault>;
    /// Whether [`Detail::Basic`] is another request than [`Detail::Full`].
    fn has_basic_listing(&self) -> bool;

    fn object_url(&self, name: &str) -> Url;
    fn tags_url(&self, name: &str) -> Url;
    fn tags(&self, body: &[u8]) -> Option<Tags>;

    /// What a refusal means, and the cloud's code for it.
    fn judge(&self, answer: &Answer) -> (Kind, String);

    /// Whether the answer said where else the bucket is. Later URLs then lead there.
    fn follow(&self, _: &Answer) -> bool {
        false
    }
}

/// What errors say of who is asking.
pub(super) struct Account {
    pub(super) cloud: &'static str,
    pub(super) anonymous: bool,
    pub(super) sign_in: String,
    /// The remedy for a lack of rights.
    pub(super) grant: &'static str,
}

/// The full listing needs a right that the basic one does not: to versions on S3, and to tags on Azure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    Full,
    Basic,
}

/// The parameters that ask for the next page.
pub(super) type Cursor = Vec<(&'static str, String)>;

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) prefix: &'a str,
    pub(super) limit: u32,
    pub(super) detail: Detail,
    pub(super) cursor: &'a [(&'static str, String)],
}

pub(super) struct Page {
    pub(super) objects: Vec<Object>,
    /// It held no entry at all, not even a deleted object's.
    pub(super) blank: bool,
    pub(super) next: Option<Cursor>,
}

/// What the listing does not give is empty.
#[derive(Debug, Default)]
pub(super) struct Object {
    pub(super) name: String,
    pub(super) bytes: u64,
    pub(super) content_type: Option<String>,
    pub(super) version: String,
    pub(super) checksum: String,
    pub(super) modified: String,
    pub(super) etag: String,
    pub(super) tags: Tags,
}

impl Object {
    /// Every field, so that any one that differs means a change.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let mut tags: Vec<String> = self.tags.iter().map(|(key, value)| format!("{key}\0{value}")).collect();
        tags.sort();
        let tags = if tags.is_empty() { String::new() } else { RawHash::of(tags.join("\0")).to_string() };
        let Self { version, checksum, bytes, modified, etag, .. } = self;
        Fingerprint(format!("{version}\n{checksum}\n{bytes}\n{modified}\n{}\n{tags}", etag.trim_matches('"')).into())
    }
}

/// What a fetch needs to know of the listing.
pub(super) struct Listed<'a> {
    pub(super) etag: &'a [u8],
    pub(super) tagged: bool,
}

impl<'a> From<&'a Fingerprint> for Listed<'a> {
    fn from(fingerprint: &'a Fingerprint) -> Self {
        let mut fields = fingerprint.0.rsplit(|&byte| byte == b'\n');
        let tagged = fields.next().is_some_and(|tags| !tags.is_empty());
        Self { tagged, etag: fields.next().unwrap_or_default() }
    }
}

pub(super) fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(super) fn has_dot_segment(name: &str) -> bool {
    name.split('/').any(|segment| matches!(segment, "." | ".."))
}

/// A URL resolves `.` and `..` between slashes, so in such a name the slashes are encoded too.
pub(super) fn object_path(name: &str) -> String {
    if has_dot_segment(name) { encoded(name) } else { encoded(name).replace("%2F", "/") }
}

/// `path` is encoded already.
pub(super) fn url(base: &Url, path: &str, query: &[(&str, &str)], cursor: &[(&str, String)]) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    let pairs = query.iter().copied().chain(cursor.iter().map(|(name, value)| (*name, value.as_str())));
    let pairs: Vec<String> = pairs.map(|(name, value)| format!("{name}={}", encoded(value))).collect();
    url.set_query(Some(pairs.join("&")).filter(|query| !query.is_empty()).as_deref());
    url
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_field_that_differs_changes_the_fingerprint() {
        let edits: [fn(&mut Object); 6] = [
            |object| object.version.push('1'),
            |object| object.checksum.push('1'),
            |object| object.bytes += 1,
            |object| object.modified.push('1'),
            |object| object.etag.push('1'),
            |object| object.tags.push(Default::default()),
        ];
        for edit in edits {
            let mut object = Object::default();
            edit(&mut object);
            assert_ne!(object.fingerprint(), Object::default().fingerprint());
        }
    }
}
