//! The interface to what differs between the clouds: URLs and the parsing of responses.

use futures_util::future::LocalBoxFuture;
use headwater_document::{Remedy, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::fault::{Answer, Fault, Kind};
use crate::{
    http::{
        Method, Request,
        header::{HeaderName, HeaderValue},
    },
    xml::Element,
};

/// The characters that a signature's canonical form encodes.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub type Tags = Vec<(String, String)>;

pub trait Api: Send + Sync {
    fn sign<'a>(&'a self, request: &'a mut Request) -> LocalBoxFuture<'a, Result<()>>;
    fn account(&self) -> Account;

    fn list_url(&self, query: &Query<'_>) -> Url;
    fn page(&self, body: &[u8], detail: Detail) -> Result<Page, Fault>;
    /// Whether [`Detail::Basic`] is another request than [`Detail::Full`].
    fn has_basic_listing(&self) -> bool {
        true
    }

    fn object_url(&self, name: &str) -> Url;
    fn tags_url(&self, name: &str) -> Url;
    fn tags(&self, body: &[u8]) -> Option<Tags> {
        Some(Element::parse(body)?.tags())
    }

    /// Returns an upload request without its body.
    fn upload(&self, name: &str) -> Request {
        Request::new(Method::PUT, self.object_url(name))
    }

    /// Returns the checksum header of an upload, if the cloud may require one.
    fn checksum(&self, _body: &[u8]) -> Option<(HeaderName, HeaderValue)> {
        None
    }

    fn removal(&self, name: &str) -> Request {
        Request::new(Method::DELETE, self.object_url(name))
    }

    /// Classifies an error response, and returns the cloud's code for it.
    fn judge(&self, answer: &Answer) -> (Kind, String);

    /// Returns true if the response said where else the bucket is. Later URLs then lead there.
    fn follow(&self, _: &Answer) -> bool {
        false
    }
}

/// The caller's identity, as error messages describe it.
pub struct Account {
    pub cloud: &'static str,
    pub anonymous: bool,
    pub sign_in: Remedy,
    /// The remedy for a lack of rights.
    pub grant: &'static str,
}

/// The full listing needs a right that the basic one does not: to versions on S3, and to tags on Azure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Full,
    Basic,
}

pub type Cursor = Vec<(&'static str, String)>;

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub prefix: &'a str,
    pub limit: u32,
    pub detail: Detail,
    pub cursor: &'a [(&'static str, String)],
}

pub struct Page {
    pub objects: Vec<Object>,
    /// The page held no entry at all, not even a deleted object's.
    pub blank: bool,
    pub next: Option<Cursor>,
}

/// An object in a listing. Fields that the listing does not give are empty.
#[derive(Debug, Default)]
pub struct Object {
    pub name: String,
    pub bytes: u64,
    pub content_type: Option<String>,
    pub version: String,
    pub checksum: String,
    pub modified: String,
    pub etag: String,
    pub tags: Tags,
}

pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn has_dot_segment(name: &str) -> bool {
    name.split('/').any(|segment| matches!(segment, "." | ".."))
}

/// A URL resolves `.` and `..` between slashes, so in such a name the slashes are encoded too.
pub fn object_path(name: &str) -> String {
    if has_dot_segment(name) { encoded(name) } else { encoded(name).replace("%2F", "/") }
}

/// Builds a URL. `path` must already be encoded.
pub fn url(base: &Url, path: &str, query: &[(&str, &str)], cursor: &[(&str, String)]) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    let pairs = query.iter().copied().chain(cursor.iter().map(|(name, value)| (*name, value.as_str())));
    let pairs: Vec<String> = pairs.map(|(name, value)| format!("{name}={}", encoded(value))).collect();
    url.set_query(Some(pairs.join("&")).filter(|query| !query.is_empty()).as_deref());
    url
}
