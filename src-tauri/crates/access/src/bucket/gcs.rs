//! Google Cloud Storage, through its JSON API, whose listing has generations, checksums and content types.

use std::{collections::BTreeMap, env};

use futures_util::future::LocalBoxFuture;
use headwater_document::Result;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::{
    BucketOptions,
    api::{Account, Api, Detail, Object, Page, Query, Tags, encoded, url},
    fault::{Answer, Fault, Kind},
};
use crate::{
    cloud::{self, Google},
    http::{Method, Request},
};

const SERVICE: &str = "https://storage.googleapis.com";
const FIELDS: &str =
    "kind,nextPageToken,items(name,size,contentType,generation,metageneration,crc32c,updated,etag,metadata)";

pub struct Gcs {
    pub google: Google,
    pub endpoint: Url,
    pub bucket: String,
    pub project: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Objects {
    kind: String,
    #[serde(default)]
    items: Vec<Resource>,
    next_page_token: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Resource {
    name: String,
    size: String,
    content_type: Option<String>,
    generation: String,
    metageneration: String,
    crc32c: String,
    updated: String,
    etag: String,
    metadata: Option<BTreeMap<String, Option<String>>>,
}

impl Resource {
    fn tags(&self) -> Tags {
        self.metadata.iter().flatten().map(|(key, value)| (key.clone(), value.clone().unwrap_or_default())).collect()
    }

    fn object(self) -> Option<Object> {
        Some(Object {
            tags: self.tags(),
            bytes: self.size.parse().ok()?,
            version: format!("{}.{}", self.generation, self.metageneration),
            name: self.name,
            content_type: self.content_type,
            checksum: self.crc32c,
            modified: self.updated,
            etag: self.etag,
        })
    }
}

impl Gcs {
    /// An emulator that the environment names gets no credentials, as with Google's own libraries.
    pub async fn connect(bucket: &str, options: &BucketOptions) -> Result<Self> {
        let emulator = env::var("STORAGE_EMULATOR_HOST").ok().filter(|host| !host.is_empty());
        let (address, google) = match (options.endpoint.as_deref(), emulator) {
            (None, Some(host)) if host.contains("://") => (host, Google::anonymous()),
            (None, Some(host)) => (format!("http://{host}"), Google::anonymous()),
            (given, _) => (given.unwrap_or(SERVICE).to_owned(), Google::load().await?),
        };
        let endpoint = cloud::endpoint(address.trim_end_matches('/').trim_end_matches("/storage/v1"))?;
        Ok(Self { google, endpoint, bucket: bucket.to_owned(), project: options.project.clone() })
    }

    fn resource_url(&self, name: &str, query: &[(&str, &str)]) -> Url {
        self.url("storage", &format!("/{}", encoded(name)), query, &[])
    }

    fn url(&self, service: &str, path: &str, query: &[(&str, &str)], cursor: &[(&str, String)]) -> Url {
        let payer = self.project.as_deref().map(|project| ("userProject", project));
        let query: Vec<_> = query.iter().copied().chain(payer).collect();
        url(&self.endpoint, &format!("{service}/v1/b/{}/o{path}", self.bucket), &query, cursor)
    }
}

impl Api for Gcs {
    fn sign<'a>(&'a self, request: &'a mut Request) -> LocalBoxFuture<'a, Result<()>> {
        Box::pin(self.google.sign(request))
    }

    fn account(&self) -> Account {
        let grant = "Use an account that has the role Storage Object Viewer there.";
        Account { cloud: "Google Cloud", anonymous: self.google.is_anonymous(), sign_in: self.google.sign_in(), grant }
    }

    fn list_url(&self, query: &Query<'_>) -> Url {
        let limit = query.limit.to_string();
        self.url("storage", "", &[("fields", FIELDS), ("maxResults", &limit), ("prefix", query.prefix)], query.cursor)
    }

    fn page(&self, body: &[u8], _: Detail) -> Result<Page, Fault> {
        let listed: Objects = serde_json::from_slice(body).map_err(|_| Fault::Garbled)?;
        let objects: Option<Vec<_>> = listed.items.into_iter().map(Resource::object).collect();
        let objects = objects.filter(|_| listed.kind == "storage#objects").ok_or(Fault::Foreign)?;
        let next = listed.next_page_token.filter(|token| !token.is_empty()).map(|token| vec![("pageToken", token)]);
        Ok(Page { blank: objects.is_empty(), objects, next })
    }

    fn has_basic_listing(&self) -> bool {
        false
    }

    fn object_url(&self, name: &str) -> Url {
        self.resource_url(name, &[("alt", "media")])
    }

    fn tags_url(&self, name: &str) -> Url {
        self.resource_url(name, &[("fields", "metadata")])
    }

    fn tags(&self, body: &[u8]) -> Option<Tags> {
        Some(serde_json::from_slice::<Resource>(body).ok()?.tags())
    }

    fn upload(&self, name: &str) -> Request {
        Request::new(Method::POST, self.url("upload/storage", "", &[("uploadType", "media"), ("name", name)], &[]))
    }

    fn removal(&self, name: &str) -> Request {
        Request::new(Method::DELETE, self.resource_url(name, &[]))
    }

    /// A missing bucket and a missing object have one code.
    fn judge(&self, answer: &Answer) -> (Kind, String) {
        let body: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
        let reason = body["error"]["errors"][0]["reason"].as_str().unwrap_or_default();
        let message = body["error"]["message"].as_str().unwrap_or_default().to_ascii_lowercase();
        let kind = match (answer.status.as_u16(), reason) {
            (400, _) if message.contains("requester pays") || message.contains("user project") => Kind::NoPayer,
            (403, "rateLimitExceeded" | "userRateLimitExceeded") => Kind::Busy,
            (404, _) => Kind::NoBucketOrObject,
            _ => Kind::of(answer.status),
        };
        (kind, reason.to_owned())
    }
}
