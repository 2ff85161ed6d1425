//! Makes one gRPC call, with one message each way. The caller encodes and decodes the messages.

use std::time::Duration;

use http_body_util::BodyExt;
use reqwest::Body;
use url::Url;

use super::{
    Failure, Method, Protocol, Request, Route, StatusCode, client, execute,
    header::{CONTENT_TYPE, HeaderMap, HeaderValue, TE},
};
use crate::address::decode;

/// A server sends nothing until it has done all the work of a call.
const READ_TIMEOUT: Duration = Duration::from_secs(120);
/// Before a message stand a byte that says whether it is compressed, and four with its length.
const PREFIX_BYTES: usize = 5;

pub const PERMISSION_DENIED: u32 = 7;
pub const RESOURCE_EXHAUSTED: u32 = 8;
pub const UNIMPLEMENTED: u32 = 12;
pub const UNAVAILABLE: u32 = 14;
pub const UNAUTHENTICATED: u32 = 16;

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Message(Vec<u8>),
    /// The call ended with a gRPC status other than OK.
    Refused {
        code: u32,
        reason: String,
    },
    /// Something else answered, such as a gateway or a web server.
    NotGrpc(StatusCode),
}

/// The path of `url` is `/package.Service/Method`. The answer may have up to `limit` bytes.
pub async fn call(url: Url, metadata: HeaderMap, message: &[u8], limit: u64) -> Result<Answer, Failure> {
    // A proxy passes HTTP/2 on only inside a tunnel, which the client opens only for TLS.
    let route = if url.scheme() == "https" { Route::to(&url) } else { Route::Direct };
    let mut request = Request::new(Method::POST, url);
    *request.headers_mut() = metadata;
    request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
    request.headers_mut().insert(TE, HeaderValue::from_static("trailers"));
    *request.body_mut() = Some(framed(message).into());

    let response = execute(&client(route, Protocol::Http2, READ_TIMEOUT)?, request).await?;
    // A refusal may have its status among the headers, and no trailers.
    let (status, mut headers) = (response.status(), response.headers().clone());
    let (mut body, mut bytes) = (Body::from(response), Vec::new());
    while let Some(frame) = body.frame().await {
        match frame?.into_data() {
            Ok(data) => bytes.extend_from_slice(&data),
            Err(frame) => headers.extend(frame.into_trailers().unwrap_or_default()),
        }
        if bytes.len() as u64 > limit {
            return Err(Failure::TooLarge { bytes: None, limit });
        }
    }
    answer(status, &headers, &bytes)
}

fn framed(message: &[u8]) -> Vec<u8> {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

fn answer(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Result<Answer, Failure> {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    match (header("grpc-status").and_then(|code| code.parse().ok()), body.split_first_chunk::<PREFIX_BYTES>()) {
        (None, _) => Ok(Answer::NotGrpc(status)),
        (Some(0), Some(([0, length @ ..], message))) if u32::from_be_bytes(*length) as usize == message.len() => {
            Ok(Answer::Message(message.to_vec()))
        }
        (Some(0), _) => Err(Failure::Broken("it is not one whole gRPC message".into())),
        (Some(code), _) => Ok(Answer::Refused { code, reason: decode(header("grpc-message").unwrap_or_default()) }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ending(code: &'static str, body: &[u8]) -> Result<Answer, Failure> {
        let mut headers = HeaderMap::new();
        headers.insert("grpc-status", HeaderValue::from_static(code));
        headers.insert("grpc-message", HeaderValue::from_static("no%20entry"));
        answer(StatusCode::OK, &headers, body)
    }

    #[test]
    fn only_a_whole_message_with_the_status_ok_is_an_answer() {
        let body = framed(b"abc");
        assert_eq!(ending("0", &body), Ok(Answer::Message(b"abc".to_vec())));
        assert_eq!(ending("0", &framed(b"")), Ok(Answer::Message(Vec::new())));
        assert!(ending("0", &body[..7]).is_err() && ending("0", b"").is_err());
        assert_eq!(ending("7", &body), Ok(Answer::Refused { code: PERMISSION_DENIED, reason: "no entry".into() }));
        assert_eq!(answer(StatusCode::OK, &HeaderMap::new(), &body), Ok(Answer::NotGrpc(StatusCode::OK)));
    }
}
