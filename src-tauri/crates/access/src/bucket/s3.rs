//! Amazon S3, and the services that copy its API.

use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::future::LocalBoxFuture;
use headwater_document::Result;
use md5::{Digest, Md5};
use parking_lot::RwLock;
use url::Url;

use super::{
    api::{Account, Api, Detail, Object, Page, Query, object_path, url},
    fault::{Answer, Fault, Kind},
};
use crate::{
    address::decode,
    cloud::{Aws, is_host_label},
    http::{
        Request,
        header::{HeaderName, HeaderValue},
    },
    xml::Element,
};

pub struct S3 {
    aws: Aws,
    bucket: String,
    /// The configured region, until a redirect names the bucket's own.
    region: RwLock<String>,
}

impl S3 {
    pub fn new(aws: Aws, bucket: &str) -> Self {
        Self { region: RwLock::new(aws.region.clone()), aws, bucket: bucket.to_owned() }
    }

    fn region(&self) -> String {
        self.region.read().clone()
    }

    fn base(&self) -> Url {
        bucket_url(&self.bucket, &self.region(), self.aws.endpoint.as_ref(), self.aws.virtual_hosts)
    }
}

/// A bucket name with a dot goes in the path, since no certificate covers it as part of the host.
fn bucket_url(bucket: &str, region: &str, endpoint: Option<&Url>, virtual_hosts: bool) -> Url {
    let service = endpoint.cloned().unwrap_or_else(|| {
        let china = if region.starts_with("cn-") { ".cn" } else { "" };
        Url::parse(&format!("https://s3.{region}.amazonaws.com{china}")).expect("a region is a host label")
    });
    let fits_host = bucket.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    let in_host = service.domain().filter(|_| fits_host && (endpoint.is_none() || virtual_hosts)).and_then(|domain| {
        let mut url = service.clone();
        url.set_host(Some(&format!("{bucket}.{domain}"))).ok().map(|()| url)
    });
    in_host.unwrap_or_else(|| url(&service, bucket, &[], &[]))
}

impl Api for S3 {
    fn sign<'a>(&'a self, request: &'a mut Request) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(async move { self.aws.sign(request, "s3", &self.region()).await })
    }

    fn account(&self) -> Account {
        let grant =
            "Use credentials that have s3:ListBucket and s3:GetObject there, and kms:Decrypt if it is encrypted.";
        Account { cloud: "AWS", anonymous: self.aws.is_anonymous(), sign_in: self.aws.sign_in(), grant }
    }

    fn list_url(&self, query: &Query<'_>) -> Url {
        let kind = if query.detail == Detail::Full { ("versions", "") } else { ("list-type", "2") };
        let limit = query.limit.to_string();
        let pairs = [kind, ("encoding-type", "url"), ("max-keys", &limit), ("prefix", query.prefix)];
        let mut url = url(&self.base(), "", &pairs, query.cursor);
        // Some servers take `/bucket/` for an object.
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(&path);
        url
    }

    fn page(&self, body: &[u8], detail: Detail) -> Result<Page, Fault> {
        page(&Element::parse(body).ok_or(Fault::Garbled)?, detail).ok_or(Fault::Foreign)
    }

    fn object_url(&self, name: &str) -> Url {
        url(&self.base(), &object_path(name), &[], &[])
    }

    fn tags_url(&self, name: &str) -> Url {
        url(&self.base(), &object_path(name), &[("tagging", "")], &[])
    }

    /// A bucket with a default Object Lock retention refuses an upload without `Content-MD5`.
    fn checksum(&self, body: &[u8]) -> Option<(HeaderName, HeaderValue)> {
        let digest = HeaderValue::from_str(&BASE64_STANDARD.encode(Md5::digest(body))).ok()?;
        Some((HeaderName::from_static("content-md5"), digest))
    }

    fn judge(&self, answer: &Answer) -> (Kind, String) {
        let code = Element::parse(&answer.body).unwrap_or_default().get("Code").to_owned();
        let kind = match code.as_str() {
            "NoSuchBucket" | "InvalidBucketName" => Kind::NoBucket,
            "NoSuchKey" => Kind::NoObject,
            "InvalidAccessKeyId"
            | "SignatureDoesNotMatch"
            | "InvalidToken"
            | "InvalidTokenId"
            | "InvalidSecurity"
            | "InvalidClientTokenId"
            | "ExpiredToken"
            | "TokenRefreshRequired" => Kind::Credentials,
            "RequestTimeTooSkewed" => Kind::Clock,
            "InvalidObjectState" => Kind::Archived,
            "PermanentRedirect" | "AuthorizationHeaderMalformed" | "IllegalLocationConstraintException" => {
                Kind::Elsewhere
            }
            "RequestTimeout" | "SlowDown" | "OperationAborted" => Kind::Busy,
            _ => Kind::of(answer.status),
        };
        (kind, code)
    }

    fn follow(&self, answer: &Answer) -> bool {
        if !matches!(answer.status.as_u16(), 301 | 307 | 400) {
            return false;
        }
        let error = Element::parse(&answer.body).unwrap_or_default();
        let region = answer.header("x-amz-bucket-region").unwrap_or(error.get("Region"));
        let usable = is_host_label(region);
        if usable {
            region.clone_into(&mut self.region.write());
        }
        usable
    }
}

/// Returns `None` for anything but the listing that was asked for, so that it cannot read as an empty bucket.
fn page(root: &Element, detail: Detail) -> Option<Page> {
    let (name, entry) = match detail {
        Detail::Full => ("ListVersionsResult", "Version"),
        Detail::Basic => ("ListBucketResult", "Contents"),
    };
    if root.name != name {
        return None;
    }
    // Not every server encodes when it is asked to.
    let key = |text: &str| match root.get("EncodingType") {
        "url" => decode(&text.replace('+', " ")),
        _ => text.to_owned(),
    };
    let object = |entry: &Element| {
        Some(Object {
            name: key(&entry.child("Key")?.text),
            bytes: entry.get("Size").parse().ok()?,
            version: Some(entry.get("VersionId")).filter(|&id| id != "null").unwrap_or_default().to_owned(),
            modified: entry.get("LastModified").to_owned(),
            etag: entry.get("ETag").to_owned(),
            ..Object::default()
        })
    };
    let objects =
        root.all(entry).filter(|entry| entry.get("IsLatest") != "false").map(object).collect::<Option<_>>()?;
    // Older Ceph encodes the keys but not the marker, which decoding would then move past other keys.
    let marker = |text: &str| {
        let last = [entry, "DeleteMarker"].map(|kind| root.all(kind).last().map(|last| key(last.get("Key"))));
        if last.into_iter().flatten().max().as_deref() == Some(text) { text.to_owned() } else { key(text) }
    };
    let mut cursor = match detail {
        Detail::Full => vec![
            ("key-marker", marker(root.get("NextKeyMarker"))),
            ("version-id-marker", root.get("NextVersionIdMarker").to_owned()),
        ],
        Detail::Basic => vec![("continuation-token", root.get("NextContinuationToken").to_owned())],
    };
    cursor.retain(|(_, value)| !value.is_empty());
    let next = match root.get("IsTruncated") {
        "true" if cursor.is_empty() => return None,
        "true" => Some(cursor),
        _ => None,
    };
    Some(Page { objects, blank: root.child(entry).or(root.child("DeleteMarker")).is_none(), next })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bucket_is_named_in_the_host_only_where_that_works() {
        let own = Url::parse("https://store.example.org/s3/").unwrap();
        for (url, expected) in [
            (bucket_url("docs", "eu-west-1", None, false), "https://docs.s3.eu-west-1.amazonaws.com/"),
            (bucket_url("docs.acme", "eu-west-1", None, false), "https://s3.eu-west-1.amazonaws.com/docs.acme"),
            (bucket_url("docs", "cn-north-1", None, false), "https://docs.s3.cn-north-1.amazonaws.com.cn/"),
            (bucket_url("docs", "auto", Some(&own), false), "https://store.example.org/s3/docs"),
            (bucket_url("docs", "auto", Some(&own), true), "https://docs.store.example.org/s3/"),
        ] {
            assert_eq!(url.as_str(), expected);
        }
    }

    #[test]
    fn a_page_that_is_cut_short_and_names_no_next_one_is_refused() {
        let root = Element::parse(b"<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>").unwrap();
        assert!(page(&root, Detail::Basic).is_none());
    }
}
