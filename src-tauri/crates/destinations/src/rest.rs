//! Sends JSON over HTTP, for the stores whose address is `kind+http(s)://host:port/name`.

use headwater_access::{
    address::decode,
    http::{
        self, Method, Reach, Request, StatusCode,
        header::{CONTENT_TYPE, HeaderName, HeaderValue},
    },
    retry::is_transient,
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use serde_json::Value;
use url::{Position, Url};

use crate::refusals;

/// Well under the 10 MiB that the smallest hosted servers take.
const REQUEST_BYTES: usize = 4 << 20;
const ANSWER_BYTES: u64 = 64 << 20;
/// A filter has a few clauses for each document, and servers limit the clauses of a query.
pub(crate) const DOCUMENTS_PER_FILTER: usize = 100;
pub(crate) const JSON: &str = "application/json";

pub(crate) struct Rest {
    /// The index or collection: the last part of the path. What comes before it is a proxy's prefix.
    pub(crate) name: String,
    base: String,
    product: &'static str,
    /// The remedy for a lack of rights.
    rights: &'static str,
    login: Option<(HeaderName, HeaderValue)>,
    stop: CancellationToken,
}

pub(crate) struct Answer {
    pub(crate) status: StatusCode,
    /// The body is null if it is not JSON.
    pub(crate) body: Value,
}

impl Rest {
    pub(crate) fn new(product: &'static str, rights: &'static str, url: &Url, stop: CancellationToken) -> Result<Self> {
        let form = format!("Write it as {}://host:port/name.", url.scheme());
        if url.query().is_some() {
            return Err(refusals::invalid("has a parameter that Headwater does not know", &form));
        }
        let (prefix, name) = url.path().trim_end_matches('/').rsplit_once('/').unwrap_or_default();
        let scheme = url.scheme().rsplit('+').next().unwrap_or_default();
        let base = format!("{scheme}://{}{prefix}", &url[Position::BeforeHost..Position::AfterPort]);
        let name = decode(name);
        if !url.has_host() || Url::parse(&base).is_err() || name.is_empty() {
            return Err(refusals::invalid("lacks a host or a name", &form));
        }
        // Other characters are wildcards, lists or calls to these servers.
        let plain = |character: char| character.is_ascii_alphanumeric() || "-_.".contains(character);
        if name.len() > 255 || !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) {
            let remedy = "Start the name with a letter or digit, and use only those, hyphens, underscores and dots.";
            return Err(refusals::invalid("ends in a name that cannot be used", remedy));
        }
        Ok(Self { name, base, product, rights, login: None, stop })
    }

    pub(crate) fn log_in(&mut self, header: &'static str, value: &str) -> Result<()> {
        let mut value = HeaderValue::from_str(value).map_err(|_| {
            Error::new(ErrorCode::Credentials, "The key holds a line break or the like.", "Copy the key again.")
        })?;
        value.set_sensitive(true);
        self.login = Some((HeaderName::from_static(header), value));
        Ok(())
    }

    /// An error status is returned as an answer. An empty body is not sent.
    pub(crate) fn send(&self, method: Method, path: &str, kind: &'static str, body: String) -> Result<Answer> {
        let mut request = Request::new(method, format!("{}/{path}", self.base).parse().map_err(Error::internal)?);
        request.headers_mut().extend(self.login.clone());
        if !body.is_empty() {
            request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
            *request.body_mut() = Some(body.into());
        }
        let exchange = async {
            let response = http::send(request, Reach::Anywhere).await?;
            Ok((response.status(), http::body(response, ANSWER_BYTES).await?))
        };
        let answer: Result<_, http::Failure> = http::block_on(&self.stop, exchange).ok_or_else(Error::stopped)?;
        let (status, body) = answer.map_err(|failure| match failure {
            http::Failure::NoConnection(_) => Error {
                remedy: format!("Check that {} is running, and the host and port in the address.", self.product).into(),
                ..failure.into()
            },
            _ => failure.into(),
        })?;
        Ok(Answer { status, body: serde_json::from_slice(&body).unwrap_or_default() })
    }

    pub(crate) fn ask(&self, method: Method, path: &str, body: &Value) -> Result<Answer> {
        self.send(method, path, JSON, if body.is_null() { String::new() } else { body.to_string() })
    }

    pub(crate) fn refusal(&self, status: StatusCode, reason: Option<&str>) -> Error {
        let (code, remedy) = match status.as_u16() {
            401 => {
                (ErrorCode::Credentials, "Check the destination’s password or key, and any user name in its address.")
            }
            403 => (ErrorCode::AccessDenied, self.rights),
            413 => (ErrorCode::Rejected, "Let the server and its proxy take requests of 4 MiB."),
            _ if is_transient(status) => (ErrorCode::Unreachable, "Try again later, or see the server’s log."),
            _ => (ErrorCode::BadAnswer, "Check the address and its port, and see the server’s log."),
        };
        // A server may repeat the key that it refused.
        let reason = reason.filter(|_| code != ErrorCode::Credentials).or(status.canonical_reason());
        let reason: String = reason.unwrap_or("no reason").trim_end_matches('.').chars().take(300).collect();
        Error::new(code, format!("{} answered {}: {reason}.", self.product, status.as_u16()), remedy)
    }

    pub(crate) fn bad_answer(&self) -> Error {
        let message = format!("The server did not answer as {} does.", self.product);
        Error::new(ErrorCode::BadAnswer, message, "Check the address and its port.")
    }
}

pub(crate) fn rejected(error: Error) -> Error {
    Error { code: ErrorCode::Rejected, remedy: "Change or retract the document that it refuses.".into(), ..error }
}

pub(crate) fn in_batches(
    parts: impl Iterator<Item = Result<String>>,
    mut send: impl FnMut(&[String]) -> Result<()>,
) -> Result<()> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for part in parts {
        let part = part?;
        if bytes + part.len() > REQUEST_BYTES && !batch.is_empty() {
            send(&std::mem::take(&mut batch))?;
            bytes = 0;
        }
        bytes += part.len() + 1;
        batch.push(part);
    }
    if batch.is_empty() { Ok(()) } else { send(&batch) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_are_bounded_and_nothing_is_left_out() {
        let (parts, mut sent) = ([5, 1, 2, 3, 0].map(|mebibytes| Ok("x".repeat(mebibytes << 20))), Vec::new());
        let record = |batch: &[String]| {
            sent.push(batch.iter().map(|part| part.len() >> 20).collect::<Vec<_>>());
            Ok(())
        };
        in_batches(parts.into_iter(), record).unwrap();
        assert_eq!(sent, [vec![5], vec![1, 2], vec![3, 0]]);
    }
}
