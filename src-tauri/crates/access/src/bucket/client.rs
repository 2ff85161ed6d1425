//! Signs and sends a bucket's requests, and repeats those that may yet succeed.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use headwater_document::{Error, Result, limits::MIB};
use url::Url;

use super::{
    BucketOptions,
    api::{Api, Detail, Page, Query, Tags},
    azure::Blobs,
    fault::{Answer, Fault, Kind},
    gcs::Gcs,
    location::{Cloud, Location},
    s3::S3,
};
use crate::{
    cloud::{Aws, AwsOptions, Azure},
    http::{self, Method, Reach, Request, Response},
    retry::retry,
};

const ATTEMPTS: u32 = 6;
/// Fewer attempts are made until a server has answered, since the likelier cause is then a wrong address.
const ATTEMPTS_AT_FIRST: u32 = 4;
const PAGE_BYTES: u64 = 64 * MIB;

pub struct Client {
    api: Box<dyn Api>,
    bucket: String,
    answered: AtomicBool,
}

impl Client {
    pub async fn connect(location: &Location, options: &BucketOptions) -> Result<Self> {
        let (bucket, endpoint) = (&location.bucket, options.endpoint.as_deref());
        Ok(match location.cloud {
            Cloud::S3 => {
                let chosen =
                    AwsOptions { profile: options.profile.as_deref(), region: options.region.as_deref(), endpoint };
                Self::new(S3::new(Aws::load("S3", chosen).await?, bucket), bucket)
            }
            Cloud::Gcs => Self::new(Gcs::connect(bucket, options).await?, bucket),
            Cloud::Azure => {
                let azure = Azure::load(options.account.as_deref(), endpoint).await?;
                Self::new(Blobs { azure, container: bucket.clone() }, bucket)
            }
        })
    }

    pub fn new(api: impl Api + 'static, bucket: &str) -> Self {
        Self { api: Box::new(api), bucket: bucket.to_owned(), answered: AtomicBool::new(false) }
    }

    pub fn api(&self) -> &dyn Api {
        &*self.api
    }

    pub fn error(&self, fault: Fault) -> Error {
        fault.into_error(&self.bucket, &self.api.account())
    }

    pub async fn retried<T>(&self, attempt: impl AsyncFn() -> Result<T, Fault>) -> Result<T, Fault> {
        let attempts = if self.answered.load(Relaxed) { ATTEMPTS } else { ATTEMPTS_AT_FIRST };
        retry(attempts, || attempt(), |outcome| outcome.as_ref().err()?.pause()).await
    }

    pub async fn send(&self, method: Method, url: impl Fn() -> Url) -> Result<Response, Fault> {
        self.request(|| Request::new(method.clone(), url())).await
    }

    /// Makes one attempt, and fails unless the status is a success. A redirect to another region is followed once.
    pub async fn request(&self, make: impl Fn() -> Request) -> Result<Response, Fault> {
        let mut followed = false;
        loop {
            let mut request = make();
            self.api.sign(&mut request).await.map_err(Fault::SignIn)?;
            let response = http::send(request, Reach::Anywhere).await?;
            self.answered.store(true, Relaxed);
            if response.status().is_success() {
                return Ok(response);
            }
            let (status, headers) = (response.status(), response.headers().clone());
            let body = match http::body(response, MIB).await {
                // Without the code in its body, one denial could be mistaken for another.
                Err(failure) if failure.is_transient() => return Err(failure.into()),
                body => body.unwrap_or_default(),
            };
            let answer = Answer { status, headers, body };
            if followed || !self.api.follow(&answer) {
                return Err(Fault::of(&answer, self.api()));
            }
            followed = true;
        }
    }

    pub async fn page_once(&self, query: Query<'_>) -> Result<Page, Fault> {
        let response = self.send(Method::GET, || self.api.list_url(&query)).await?;
        self.api.page(&http::body(response, PAGE_BYTES).await?, query.detail)
    }

    pub async fn page(&self, query: Query<'_>) -> Result<Page, Fault> {
        self.retried(async || self.page_once(query).await).await
    }

    /// Lists the first page in as much detail as the server and the user's rights allow. An empty full listing is
    /// confirmed by a basic one, since a server that keeps no versions may list none.
    pub async fn first_page(&self, prefix: &str, limit: u32) -> Result<(Page, Detail), Fault> {
        let query = Query { prefix, limit, detail: Detail::Full, cursor: &[] };
        let full = self.page(query).await;
        let in_doubt = match &full {
            Ok(page) => page.blank && page.next.is_none(),
            Err(fault) => matches!(fault, Fault::Foreign | Fault::Refused { kind: Kind::Denied | Kind::Other, .. }),
        };
        if !in_doubt || !self.api.has_basic_listing() {
            return Ok((full?, Detail::Full));
        }
        match (self.page(Query { detail: Detail::Basic, ..query }).await, full) {
            (Ok(basic), Ok(full)) if basic.blank => Ok((full, Detail::Full)),
            (Err(fault), Ok(full)) if fault.kind() == Some(Kind::Denied) => Ok((full, Detail::Full)),
            (basic, _) => Ok((basic?, Detail::Basic)),
        }
    }

    /// Returns no tags if the user may not read them, or the server has no such feature.
    pub async fn tags(&self, name: &str) -> Result<Tags, Fault> {
        let attempt = async || {
            let response = self.send(Method::GET, || self.api.tags_url(name)).await?;
            self.api.tags(&http::body(response, MIB).await?).ok_or(Fault::Garbled)
        };
        match self.retried(attempt).await {
            Err(Fault::Refused { kind: Kind::Denied | Kind::Other, .. }) => Ok(Tags::new()),
            tags => tags,
        }
    }
}
