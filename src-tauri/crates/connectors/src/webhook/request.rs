//! Checks one request, and writes it to the queue.

use std::{
    io,
    sync::Arc,
    time::{Duration, SystemTime},
};

use headwater_access::http::Handler;
use headwater_document::{Diagnostic, RawHash, limits};
use http_body_util::BodyExt;
use hyper::{
    HeaderMap, Method, Request, Response, StatusCode, Uri,
    body::{Body, Incoming},
    header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_RANGE, CONTENT_TYPE},
};
use percent_encoding::percent_decode_str;
use serde_json::json;
use subtle::ConstantTimeEq;
use tokio::{
    fs::File,
    io::AsyncWriteExt,
    task::spawn_blocking,
    time::{Instant, timeout_at},
};

use super::{
    Backpressure,
    entry::Head,
    queue::{self, OVERHEAD_BYTES, Queue, Upload},
    refusal::{Refusal, in_json},
};
use crate::{Admit, Label, globs::Globs};

const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const BODY_TIME: Duration = Duration::from_secs(600);
/// The content types that clients send by default. The last is curl's.
const DEFAULT_TYPES: &[&str] = &["", "application/octet-stream", "application/x-www-form-urlencoded"];

pub(super) struct Receiver {
    /// Hashes are compared, so that not even the secret's length shows in the time taken.
    pub(super) secret_hash: RawHash,
    pub(super) longest_id: usize,
    pub(super) backpressure: Backpressure,
    pub(super) admit: Admit,
    pub(super) globs: Arc<Globs>,
    pub(super) queue: Arc<Queue>,
}

impl Handler for Receiver {
    type Body = String;

    async fn answer(&self, request: Request<Incoming>) -> Response<String> {
        match self.receive(request).await {
            Ok(id) => in_json(StatusCode::ACCEPTED, &json!({"id": id})),
            Err(refusal) => refusal.into_response(),
        }
    }
}

impl Receiver {
    async fn receive(&self, request: Request<Incoming>) -> Result<String, Refusal> {
        let (request, body) = request.into_parts();
        if !self.knows_secret(&request.headers) {
            return Err(Refusal::wrong_secret());
        }
        let id = self.id_in(&request.uri, &request.method)?;
        let (label, limit) = match request.method {
            Method::PUT if !self.globs.takes(&id) => return Err(Refusal::left_out()),
            Method::PUT => {
                let label = label_of(&id, &request.headers)?;
                let limit = (self.admit)(&label).map_err(unsupported)?;
                (Some(label), limit)
            }
            Method::DELETE => (None, 0),
            _ => return Err(Refusal::no_route(StatusCode::METHOD_NOT_ALLOWED)),
        };
        let head = Head { id, label, received: SystemTime::now() };
        self.store(&head, head.label.is_some().then_some(body), limit).await?;
        Ok(head.id)
    }

    fn knows_secret(&self, headers: &HeaderMap) -> bool {
        let given = headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked("Bearer ".len()));
        given.is_some_and(|(scheme, secret)| {
            scheme.eq_ignore_ascii_case(b"Bearer ")
                && RawHash::of(secret.trim_ascii()).0.ct_eq(&self.secret_hash.0).into()
        })
    }

    fn id_in(&self, uri: &Uri, method: &Method) -> Result<String, Refusal> {
        // A document may have come in under a shorter name of the connector.
        let longest = if method == Method::DELETE { limits::SOURCE_ID_BYTES } else { self.longest_id };
        let id = uri.path().strip_prefix("/documents/").filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| Refusal::no_route(StatusCode::NOT_FOUND))?;
        // Ignoring a query would make one document of IDs that differ only there.
        if uri.query().is_some() {
            return Err(Refusal::bad_request("The route takes no query.", "Write a question mark in an ID as %3F."));
        }
        match percent_decode_str(id).decode_utf8() {
            Ok(id) if id.len() > longest => Err(Refusal::id_too_long(id.len(), longest)),
            Ok(id) if !id.contains(char::is_control) => Ok(id.into_owned()),
            _ => Err(Refusal::bad_request(
                "The ID is not UTF-8, or holds a control character.",
                "Use printable text, percent-encoded as UTF-8.",
            )),
        }
    }

    /// The body is first asked for once there is room, which is when hyper answers `Expect: 100-continue`.
    async fn store(&self, head: &Head, body: Option<Incoming>, limit: u64) -> Result<(), Refusal> {
        let declared = body.as_ref().map_or(0, |body| body.size_hint().lower());
        self.check_size(declared, limit)?;
        let upload = Upload::begin(&self.queue, declared, self.backpressure == Backpressure::Wait).await;
        let mut upload = upload.ok_or_else(|| self.no_room())?;
        let failed = |cause| self.not_stored(cause);
        let mut file = File::from_std(upload.create().map_err(failed)?);
        file.write_all(&head.line().map_err(failed)?).await.map_err(failed)?;
        if let Some(body) = body {
            self.copy(body, &mut file, &mut upload, limit).await?;
        }
        file.flush().await.map_err(failed)?;
        let file = file.into_std().await;
        spawn_blocking(move || upload.finish(file)).await.map_err(io::Error::other).flatten().map_err(failed)
    }

    async fn copy(&self, mut body: Incoming, file: &mut File, upload: &mut Upload, limit: u64) -> Result<(), Refusal> {
        let (deadline, mut bytes) = (Instant::now() + BODY_TIME, 0);
        loop {
            let frame = timeout_at(deadline.min(Instant::now() + LONGEST_PAUSE), body.frame()).await;
            let Some(frame) = frame.map_err(|_| Refusal::too_slow())? else { return Ok(()) };
            let frame = frame.map_err(|_| Refusal::bad_request("The body was cut short.", "Send it again."))?;
            let data = frame.into_data().unwrap_or_default();
            bytes += data.len() as u64;
            self.check_size(bytes, limit)?;
            if !upload.grow_to(bytes, self.backpressure == Backpressure::Wait).await {
                return Err(self.no_room());
            }
            file.write_all(&data).await.map_err(|cause| self.not_stored(cause))?;
        }
    }

    fn check_size(&self, bytes: u64, limit: u64) -> Result<(), Refusal> {
        if bytes > limit {
            Err(Refusal::too_large(limit))
        } else if bytes + OVERHEAD_BYTES > self.queue.capacity {
            Err(Refusal::larger_than_queue(self.queue.capacity))
        } else {
            Ok(())
        }
    }

    fn no_room(&self) -> Refusal {
        if self.backpressure != Backpressure::Drop {
            return Refusal::full();
        }
        self.queue.count_drop();
        Refusal::dropped()
    }

    fn not_stored(&self, cause: io::Error) -> Refusal {
        Refusal::not_stored(queue::failure(&self.queue.folder, &cause))
    }
}

fn label_of(id: &str, headers: &HeaderMap) -> Result<Label, Refusal> {
    let name = id.rsplit('/').next().unwrap_or(id);
    let given = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let media_type = given.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let is_encoded = headers.get(CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity");
    if media_type == "multipart/form-data" || is_encoded || headers.contains_key(CONTENT_RANGE) {
        return Err(Refusal::unsupported(
            "The body is a form, is compressed, or is only a part of a file.",
            "Send the whole file as it is, as `curl --upload-file` does.",
        ));
    }
    let content_type = if DEFAULT_TYPES.contains(&&*media_type) {
        // The text format gives way to whatever signature the bytes turn out to have.
        (!name.contains('.')).then_some("text/plain")
    } else {
        Some(given)
    };
    Ok(Label { content_type: content_type.map(str::to_owned), ..Label::named(name) })
}

fn unsupported(why: Diagnostic) -> Refusal {
    let otherwise = "End the ID in the file’s extension, send its Content-Type, or convert it to text.";
    Refusal::unsupported(&why.message, if why.cause.is_some() { &why.remedy } else { otherwise })
}
