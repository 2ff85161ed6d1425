//! Finds credentials in each cloud's standard chain, and signs requests with them. When a chain holds none, requests go
//! unsigned, which is enough for a public bucket.

mod adapters;
mod aws;
mod azure;
mod google;

use std::{
    env,
    error::Error as StdError,
    iter,
    time::{Duration, SystemTime},
};

use headwater_document::{Error, ErrorCode, Remedy, Result};
use tokio::sync::Mutex;
use url::Url;

pub use self::{
    aws::{Aws, AwsOptions, aws_profiles},
    azure::Azure,
    google::Google,
};
use crate::http::{Failure, header::HeaderValue};

/// The timeout for a virtual machine's metadata service. A desktop has none, and the request may hang.
const METADATA_TIMEOUT: Duration = Duration::from_secs(2);
const RENEW_EARLY: Duration = Duration::from_secs(120);

/// Parses the base URL of a service. The error never repeats it, since it may hold a secret.
pub fn endpoint(text: &str) -> Result<Url> {
    let invalid = |message, remedy| Err(Error::invalid(message, remedy));
    if text.contains(['@', '?', '#']) {
        return invalid(
            "An endpoint may not hold a user name, a password or a query.",
            "Give only its address, and keep credentials in the environment or the cloud’s own files.",
        );
    }
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => invalid("The endpoint is not an http or https URL.", "Write it in full, such as https://s3.example.org."),
    }
}

/// Whether a region or an account can stand in a host name without changing which host is meant.
pub fn is_host_label(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}

fn env_var(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn auth_error(message: impl Into<String>, remedy: impl Into<Remedy>) -> Error {
    Error::new(ErrorCode::Credentials, message, remedy)
}

/// The signers panic on a token that cannot stand in a header.
fn header_value(text: &str) -> Result<HeaderValue> {
    let value = HeaderValue::from_str(text).ok().filter(|_| text.is_ascii());
    value.ok_or_else(|| {
        auth_error("The credentials hold a character that no key has.", "Copy them again, or sign in again.")
    })
}

/// Finds a network failure behind a provider's error, which then says nothing about the credentials. The provider's own
/// message is never shown: it can quote a file or a program's output.
fn outage(error: &(dyn StdError + 'static)) -> Option<Error> {
    let failure =
        iter::successors(Some(error), |&cause| cause.source()).find_map(|cause| cause.downcast_ref::<Failure>());
    failure.cloned().map(sign_in_outage)
}

fn sign_in_outage(failure: Failure) -> Error {
    Error::from(failure).context("Could not sign in.")
}

type Expiring<T> = (T, Option<SystemTime>);

/// A credential that is renewed shortly before it expires, by one caller at a time.
struct Cached<T>(Mutex<Expiring<T>>);

impl<T: Clone> Cached<T> {
    fn new(first: Expiring<T>) -> Self {
        Self(Mutex::new(first))
    }

    async fn get(&self, renew: impl Future<Output = Result<Expiring<T>>>) -> Result<T> {
        let mut held = self.0.lock().await;
        if held.1.is_some_and(|expiry| expiry < SystemTime::now() + RENEW_EARLY) {
            *held = renew.await?;
        }
        Ok(held.0.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::runtime;

    #[test]
    fn an_endpoint_that_could_hold_a_secret_is_refused_and_not_repeated() {
        for text in ["http://me:hunter2@host", "http://me:a/hunter2@host", "https://host/?sig=hunter2", "hunter2:9000"]
        {
            let error = endpoint(text).unwrap_err();
            assert!(error.code == ErrorCode::InvalidArgument && !error.to_string().contains("hunter2"), "{error}");
        }
        assert!(endpoint("http://127.0.0.1:10000/account").is_ok());
    }

    #[test]
    fn a_credential_is_renewed_only_near_its_expiry() {
        let after = |seconds| {
            let held = Cached::new(("old", Some(SystemTime::now() + Duration::from_secs(seconds))));
            runtime().block_on(held.get(async { Ok(("new", None)) })).unwrap()
        };
        assert_eq!((after(3600), after(30)), ("old", "new"));
    }
}
