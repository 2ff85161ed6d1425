//! Builds every answer but 202. Senders rely on the statuses and codes, so they never change.

use headwater_document::{Diagnostic, Error, Remedy, wording::size};
use hyper::{
    Response, StatusCode,
    header::{ALLOW, CONNECTION, CONTENT_TYPE, HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE},
};
use serde_json::{Value, json};

pub(super) struct Refusal {
    status: StatusCode,
    code: &'static str,
    message: String,
    remedy: String,
}

impl Refusal {
    fn new(status: StatusCode, code: &'static str, message: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self { status, code, message: message.into(), remedy: remedy.into().to_string() }
    }

    pub(super) fn bad_request(message: &str, remedy: &str) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message, remedy)
    }

    pub(super) fn wrong_secret() -> Self {
        let remedy = "Send the connector’s secret in the header “Authorization: Bearer SECRET”.";
        Self::new(StatusCode::UNAUTHORIZED, "wrong_secret", "The secret is missing or wrong.", remedy)
    }

    pub(super) fn no_route(status: StatusCode) -> Self {
        Self::new(status, "no_route", "There is no such route.", "Use PUT /documents/ID or DELETE /documents/ID.")
    }

    pub(super) fn left_out() -> Self {
        let remedy = "Change the connector’s --include or --exclude if it should be taken.";
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "left_out", "The connector’s globs leave this ID out.", remedy)
    }

    pub(super) fn too_slow() -> Self {
        let remedy = "Send it again, with no pauses and the right Content-Length.";
        Self::new(StatusCode::REQUEST_TIMEOUT, "too_slow", "The body took too long to arrive.", remedy)
    }

    pub(super) fn too_large(limit: u64) -> Self {
        let Diagnostic { message, remedy, .. } = Diagnostic::download_too_large(limit);
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message, remedy)
    }

    pub(super) fn larger_than_queue(capacity: u64) -> Self {
        let message = format!("The file would not fit in the queue, which holds {}.", size(capacity));
        let remedy = Remedy::by("Split the file, or raise the queue’s limit", "--max-queue-bytes");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message, remedy)
    }

    pub(super) fn id_too_long(length: usize, limit: usize) -> Self {
        let message = format!("The ID is {length} bytes long, and the limit is {limit}.");
        Self::new(StatusCode::URI_TOO_LONG, "id_too_long", message, "Use a shorter ID, such as a hash of this one.")
    }

    pub(super) fn unsupported(message: &str, remedy: &str) -> Self {
        Self::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "unsupported_format", message, remedy)
    }

    pub(super) fn not_stored(Error { message, remedy, .. }: Error) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "not_stored", message, remedy)
    }

    pub(super) fn full() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "queue_full", "The queue is full.", "Send it again in a moment.")
    }

    /// The status is neither a success, which would be untrue, nor 503, which asks for a retry.
    pub(super) fn dropped() -> Self {
        let (message, remedy) =
            ("The queue is full, so the request was dropped.", "Send it again later if it matters.");
        Self::new(StatusCode::INSUFFICIENT_STORAGE, "dropped", message, remedy)
    }

    pub(super) fn into_response(self) -> Response<String> {
        let Self { status, code, message, remedy } = self;
        let mut response = in_json(status, &json!({"error": {"code": code, "message": message, "remedy": remedy}}));
        let particular = match status {
            StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
            StatusCode::METHOD_NOT_ALLOWED => Some((ALLOW, "PUT, DELETE")),
            StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, "1")),
            _ => None,
        };
        // The body may be unread, so the connection can take no further request.
        for (name, value) in particular.into_iter().chain([(CONNECTION, "close")]) {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}

pub(super) fn in_json(status: StatusCode, body: &Value) -> Response<String> {
    let mut response = Response::new(format!("{body}\n"));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}
