//! Stores an archive under a prefix in a bucket.
//!
//! - An object appears whole, and is durable once its upload is answered.
//! - Google answers alike for a missing object and a missing bucket; only a listing tells them apart.
//! - A bucket that keeps versions also keeps what is removed here.

use std::collections::HashSet;

use futures_util::{StreamExt, TryStreamExt, stream};
use headwater_access::{
    bucket::{
        BucketOptions,
        api::{Detail, Query},
        client::Client,
        fault::{Fault, Kind},
        location::Location,
    },
    http::{
        self, Method, block_on,
        header::{CONTENT_LENGTH, CONTENT_TYPE, HeaderValue},
    },
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result, limits::MIB};
use tokio::sync::OnceCell;

use super::BlobStore;

const REQUESTS_AT_ONCE: usize = 16;
const PAGE_LENGTH: u32 = 1000;
const LARGEST_FILE: u64 = 1024 * MIB;

pub(super) struct Bucket {
    location: Location,
    options: BucketOptions,
    stop: CancellationToken,
    client: OnceCell<Client>,
}

fn if_exists<T>(outcome: Result<T, Fault>) -> Result<Option<T>, Fault> {
    match outcome {
        Err(fault) if matches!(fault.kind(), Some(Kind::NoObject | Kind::NoBucketOrObject)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// JSON goes as plain text too, since a GCS emulator takes an upload of JSON for an object's metadata.
fn content_type(path: &str) -> HeaderValue {
    HeaderValue::from_static(if path.ends_with(".md") {
        "text/markdown; charset=utf-8"
    } else {
        "text/plain; charset=utf-8"
    })
}

impl Bucket {
    pub(super) fn new(url: &str, options: &BucketOptions, stop: &CancellationToken) -> Result<Self> {
        Ok(Self {
            location: Location::parse(url)?,
            options: options.checked()?,
            stop: stop.clone(),
            client: OnceCell::new(),
        })
    }

    /// Runs `attempt` on the items in parallel, and retries transient failures.
    fn each<I, T>(&self, items: &[I], attempt: impl AsyncFn(&Client, &I) -> Result<T, Fault>) -> Result<Vec<T>> {
        let work = async {
            let client =
                self.client.get_or_try_init(|| Box::pin(Client::connect(&self.location, &self.options))).await?;
            let attempt = &attempt;
            let all = stream::iter(items).map(|item| client.retried(async move || attempt(client, item).await));
            all.buffered(REQUESTS_AT_ONCE).try_collect().await.map_err(|fault| self.error(client, fault))
        };
        block_on(&self.stop, work).unwrap_or_else(|| Err(Error::stopped()))
    }

    async fn upload(&self, client: &Client, path: &str, bytes: &[u8]) -> Result<http::Response, Fault> {
        let request = || {
            let mut request = client.api().upload(&self.location.object(path));
            request.headers_mut().extend([(CONTENT_TYPE, content_type(path)), (CONTENT_LENGTH, bytes.len().into())]);
            request.headers_mut().extend(client.api().checksum(bytes));
            *request.body_mut() = Some(bytes.to_vec().into());
            request
        };
        client.request(request).await
    }

    /// Rewords the client's errors, which are about reading.
    fn error(&self, client: &Client, fault: Fault) -> Error {
        if let Fault::Refused { kind: Kind::Other | Kind::Archived, said, .. } = &fault {
            let message = format!("The server refused a request to the bucket {} ({said}).", self.location.bucket);
            let remedy = "Check the endpoint, and the bucket’s quota, locks and storage class.";
            return Error::new(ErrorCode::Unreachable, message, remedy);
        }
        let mut error = client.error(fault);
        if error.code == ErrorCode::AccessDenied {
            error.remedy = "Use credentials that may list, read, write and delete objects there.".into();
        }
        error
    }
}

impl BlobStore for Bucket {
    fn is_removable(&self) -> bool {
        false
    }

    fn check(&self) -> Result<()> {
        let query = Query { prefix: &self.location.prefix, limit: 1, detail: Detail::Basic, cursor: &[] };
        self.each(&[query], async |client, query| client.page_once(*query).await).map(drop)
    }

    fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        self.each(paths, async |client, path| {
            let url = || client.api().object_url(&self.location.object(path));
            let Some(response) = if_exists(client.send(Method::GET, url).await)? else { return Ok(None) };
            Ok(Some(http::body(response, LARGEST_FILE).await?))
        })
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, u64)>> {
        let prefix = format!("{}/", self.location.object(folder));
        let (mut files, mut next, mut seen) = (Vec::new(), Some(Vec::new()), HashSet::new());
        while let Some(cursor) = next.take() {
            let is_new = seen.insert(cursor.clone());
            let ask = async |client: &Client, query: &Query<'_>| {
                if is_new { client.page_once(*query).await } else { Err(Fault::Foreign) }
            };
            let query = Query { prefix: &prefix, limit: PAGE_LENGTH, detail: Detail::Basic, cursor: &cursor };
            for page in self.each(&[query], ask)? {
                let objects = page.objects.into_iter().filter(|object| !object.name.ends_with('/'));
                files.extend(objects.filter_map(|object| {
                    Some((object.name.strip_prefix(&self.location.prefix)?.to_owned(), object.bytes))
                }));
                next = page.next;
            }
        }
        Ok(files)
    }

    fn write(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        self.each(files, async |client, (path, bytes)| self.upload(client, path, bytes).await.map(drop)).map(drop)
    }

    /// Google's answer does not tell.
    fn keeps_versions(&self, path: &str) -> Result<bool> {
        let answers = self.each(&[path], async |client, path| self.upload(client, path, &[]).await)?;
        let version = |header: &str| answers.first()?.headers().get(header).filter(|id| *id != "null");
        self.remove(&[path.to_owned()])?;
        Ok(["x-amz-version-id", "x-ms-version-id"].into_iter().any(|header| version(header).is_some()))
    }

    fn remove(&self, paths: &[String]) -> Result<()> {
        let remove = async |client: &Client, path: &String| {
            if_exists(client.request(|| client.api().removal(&self.location.object(path))).await).map(drop)
        };
        self.each(paths, remove).map(drop)
    }
}
