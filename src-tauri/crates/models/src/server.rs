//! What every call to a model server needs: its address, credentials, pacing and retries.

mod bedrock;
mod ollama;
mod rate_limit;
mod reason;
mod refusal;

use std::time::Duration;

use headwater_access::{
    http::{
        self, Failure, Method, Request, StatusCode,
        header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderValue},
    },
    retry::retry,
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

pub(crate) use self::refusal::{Refusal, as_model_fault};
use self::{bedrock::Bedrock, rate_limit::RateLimiter};
use crate::{Api, ModelSetting};

const LARGEST_ANSWER: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub(crate) struct RetryPolicy {
    /// The limit for the whole call, with its pauses and retries.
    deadline: Duration,
    /// A longer `Retry-After` fails the call, and those that follow until it has passed.
    longest_pause: Duration,
    attempts: u32,
}

impl RetryPolicy {
    /// Background work makes few attempts, since the engine retries later by itself.
    pub(crate) const BACKGROUND: Self =
        Self { deadline: Duration::from_secs(300), longest_pause: Duration::from_secs(60), attempts: 4 };
    /// This deadline is long enough for a server to load a small model.
    pub(crate) const INTERACTIVE: Self =
        Self { deadline: Duration::from_secs(20), longest_pause: Duration::from_secs(3), attempts: 3 };
    /// The policy for probing a server on this computer, which need not be running.
    pub(crate) const PROBE: Self = Self { deadline: Duration::from_secs(3), attempts: 1, ..Self::INTERACTIVE };

    pub(crate) fn until(deadline: Duration) -> Self {
        Self { deadline, ..Self::BACKGROUND }
    }
}

pub(crate) struct Server {
    pub(crate) setting: ModelSetting,
    key: Option<String>,
    bedrock: Option<Bedrock>,
    limiter: RateLimiter,
    ollama: ollama::Cache,
}

/// The outer error is a request that could not be made, and the inner one a request that got no answer.
type Exchanged = Result<Result<Answer, Failure>>;

struct Answer {
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Answer {
    /// Returns `None` for an error status too.
    fn json(&self) -> Option<Value> {
        serde_json::from_slice(&self.body).ok().filter(|_| self.status.is_success())
    }
}

impl Server {
    /// Makes no request.
    pub(crate) fn new(setting: &ModelSetting, key: Option<String>) -> Result<Self> {
        let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| matches!(byte, b' '..=b'~'))) {
            let message = "The model’s key holds a character that no key has.";
            return Err(Error::new(ErrorCode::Credentials, message, "Copy the key again."));
        }
        let bedrock = (setting.provider.api == Api::Bedrock).then(Bedrock::default);
        Ok(Self {
            setting: setting.clone(),
            key,
            bedrock,
            limiter: RateLimiter::of(setting),
            ollama: ollama::Cache::default(),
        })
    }

    /// `path` is below the server's base, or for Bedrock below the model.
    pub(crate) fn post(
        &self,
        path: &str,
        body: &Value,
        policy: RetryPolicy,
        stop: &CancellationToken,
    ) -> Result<Value, Refusal> {
        self.check_locality(policy, stop)?;
        let answer = self.within(policy, stop, self.post_with_retries(path, body, policy))?;
        if !answer.status.is_success() {
            return Err(self.refusal(&answer));
        }
        Ok(answer.json().ok_or_else(|| self.bad_answer("JSON"))?)
    }

    /// Asks about the server itself. This bypasses the rate limiter, and only a failed connection is retried.
    fn look_up(
        &self,
        path: &str,
        body: Option<&Value>,
        policy: RetryPolicy,
        stop: &CancellationToken,
    ) -> Result<Answer> {
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let attempt = || async { Ok(exchange(self.request(method.clone(), path, body).await?).await) };
        let should_retry = |outcome: &Exchanged| {
            matches!(outcome, Ok(Err(failure)) if failure.is_transient()).then_some(Duration::ZERO)
        };
        self.within(policy, stop, retry(policy.attempts, attempt, should_retry))
    }

    fn within(
        &self,
        policy: RetryPolicy,
        stop: &CancellationToken,
        work: impl Future<Output = Exchanged>,
    ) -> Result<Answer> {
        let done = http::block_on(stop, async { timeout(policy.deadline, work).await }).ok_or_else(Error::stopped)?;
        done.unwrap_or(Ok(Err(Failure::TimedOut)))?.map_err(|failure| self.unreachable(&failure))
    }

    /// Returns the first answer that a retry would not change, or else the last.
    async fn post_with_retries(&self, path: &str, body: &Value, policy: RetryPolicy) -> Exchanged {
        let attempt = || async {
            self.limiter.turn(policy.longest_pause).await.map_err(|pause| self.paused(pause))?;
            Ok(exchange(self.request(Method::POST, path, Some(body)).await?).await)
        };
        // A pause that the server asks for holds for all its callers, so the rate limiter keeps it.
        let should_retry = |outcome: &Exchanged| match outcome.as_ref().ok()? {
            Ok(answer) if reason::should_retry(answer) => {
                self.limiter.hold(reason::pause(answer).unwrap_or_default());
                Some(Duration::ZERO)
            }
            answer => answer.as_ref().err()?.is_transient().then_some(Duration::ZERO),
        };
        retry(policy.attempts, attempt, should_retry).await
    }

    async fn request(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Request> {
        let base = match &self.bedrock {
            Some(bedrock) => bedrock.model_url(&self.setting, self.key.is_some()).await?,
            None => self.setting.url.clone().unwrap_or_default(),
        };
        let mut request = Request::new(method, Url::parse(&format!("{base}/{path}")).map_err(Error::internal)?);
        if let Some(body) = body {
            request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            *request.body_mut() = Some(body.to_string().into());
        }
        if let Some(key) = &self.key {
            let mut bearer = HeaderValue::from_str(&format!("Bearer {key}")).map_err(Error::internal)?;
            bearer.set_sensitive(true);
            request.headers_mut().insert(AUTHORIZATION, bearer);
        } else if let Some(bedrock) = &self.bedrock {
            bedrock.sign(&self.setting, &mut request).await?;
        }
        Ok(request)
    }
}

async fn exchange(request: Request) -> Result<Answer, Failure> {
    let response = http::send_patiently(request).await?;
    let (status, headers) = (response.status(), response.headers().clone());
    Ok(Answer { status, headers, body: http::body(response, LARGEST_ANSWER).await? })
}

/// Returns one `field` of each row, ordered by the rows' `index`, or `None` if an index is missing or repeated.
pub(crate) fn in_order<'a>(rows: &'a Value, field: &str) -> Option<Vec<&'a Value>> {
    let rows = rows.as_array()?;
    let mut ordered = vec![None; rows.len()];
    for (place, row) in rows.iter().enumerate() {
        // A server that gives no index answers in order.
        let index = row.get("index").map_or(Some(place as u64), Value::as_u64)?;
        *ordered.get_mut(index as usize)? = Some(&row[field]);
    }
    ordered.into_iter().collect()
}
