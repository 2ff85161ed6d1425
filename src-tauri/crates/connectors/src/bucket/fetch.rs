//! Reads one object, and decides whether a failure is that object's or the whole bucket's.

use futures_util::future::join_all;
use headwater_access::{
    bucket::{
        api::{Detail, Query, has_dot_segment},
        client::Client,
        fault::{Fault, Kind},
        location::Cloud,
    },
    http::{self, Method, Response},
};
use headwater_document::{Code, Diagnostic};

use super::{Bucket, fingerprint::Listed};
use crate::{Admit, FetchError, Fetched, Item, Label};

const SAMPLE: usize = 32;

/// Up to [`SAMPLE`] names, spread evenly over a listing of any length.
#[derive(Default)]
pub(super) struct Sample {
    names: Vec<String>,
    seen: u64,
    halvings: u32,
}

impl Sample {
    pub(super) fn consider(&mut self, name: &str) {
        if self.seen.trailing_zeros() >= self.halvings {
            if self.names.len() == SAMPLE {
                self.names = self.names.drain(..).step_by(2).collect();
                self.halvings += 1;
            }
            self.names.push(name.to_owned());
        }
        self.seen += 1;
    }
}

/// Returns a header's value, which need not be ASCII, or an empty string if it is missing.
pub(super) fn header(response: &Response, name: &str) -> String {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into()).unwrap_or_default()
}

pub(super) fn label(name: &str, content_type: String) -> Label {
    let last = name.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    Label { content_type: Some(content_type).filter(|text| !text.is_empty()), ..Label::named(last) }
}

fn unaddressable() -> FetchError {
    FetchError::Failed(Diagnostic::new(
        Code::Unreadable,
        "The object’s key has a part that cannot be asked for exactly, such as “.” or “..”.",
        "Copy the object to a plainer key, or exclude it.",
    ))
}

impl Bucket {
    pub(super) async fn read(&self, item: &Item, admit: &Admit) -> Result<Fetched, FetchError> {
        let client = self.client().await.map_err(FetchError::Root)?;
        let (name, listed) = (self.location.object(&item.key), Listed::from(&item.fingerprint));
        if matches!(name.as_str(), "." | "..") {
            return Err(unaddressable());
        }
        // A server or a proxy may resolve the dots after all, and send another object.
        let is_ambiguous = self.location.cloud != Cloud::Gcs && (has_dot_segment(&name) || name.contains('\u{FFFD}'));
        let attempt = async || {
            let response = client.send(Method::GET, || client.api().object_url(&name)).await?;
            // Another fetch may have set it already.
            let _ = self.may_read.set(true);
            if is_ambiguous && header(&response, "etag").trim_matches('"').as_bytes() != listed.etag {
                return Ok(Err(unaddressable()));
            }
            let label = label(&name, header(&response, "content-type"));
            let limit = match admit(&label) {
                Ok(limit) => limit,
                Err(why) => return Ok(Err(FetchError::Refused(Box::new(label), why))),
            };
            let counts = ["x-amz-tagging-count", "x-ms-tag-count"].map(|name| header(&response, name));
            let tagged = listed.tagged || counts.iter().any(|count| !matches!(count.as_str(), "" | "0"));
            Ok(Ok((http::body(response, limit).await?, label, tagged)))
        };
        let (bytes, label, tagged) = match client.retried(attempt).await {
            Ok(read) => read?,
            Err(fault)
                if is_ambiguous && fault.kind().is_some_and(|kind| kind != Kind::Busy && kind != Kind::Archived) =>
            {
                return Err(unaddressable());
            }
            Err(fault) => return Err(self.classify_fault(client, item, fault).await),
        };
        let tags = match if tagged { client.tags(&name).await } else { Ok(Vec::new()) } {
            Ok(tags) => tags,
            Err(fault) => return Err(self.classify_fault(client, item, fault).await),
        };
        Ok(Fetched { tags, ..Fetched::settled(bytes, item.fingerprint.clone(), label) })
    }

    async fn classify_fault(&self, client: &Client, item: &Item, fault: Fault) -> FetchError {
        let ends_the_run = match fault.kind() {
            Some(Kind::NoObject) => return FetchError::Gone,
            Some(Kind::NoBucketOrObject) => {
                let listing = client.first_page(&self.location.prefix, 1).await;
                return listing.map_or_else(|fault| FetchError::Root(client.error(fault)), |_| FetchError::Gone);
            }
            Some(Kind::Credentials | Kind::Clock | Kind::NoBucket | Kind::NoPayer | Kind::Elsewhere) => true,
            Some(Kind::Denied) => !*self.may_read.get_or_init(|| self.may_read_any(client)).await,
            _ if matches!(fault, Fault::SignIn(_)) => true,
            _ => fault.is_transient() && self.is_down(client).await,
        };
        if ends_the_run {
            FetchError::Root(client.error(fault))
        } else {
            self.deferred.lock().extend(fault.is_transient().then(|| item.key.clone()));
            FetchError::Failed(fault.into_diagnostic(&client.api().account()))
        }
    }

    async fn is_down(&self, client: &Client) -> bool {
        let query = Query { prefix: &self.location.prefix, limit: 1, detail: Detail::Basic, cursor: &[] };
        client.page_once(query).await.is_err_and(|fault| fault.is_transient())
    }

    /// Tries a sample of objects, so that a right to list without a right to read is one error, not one an object.
    async fn may_read_any(&self, client: &Client) -> bool {
        let names = self.sample.lock().names.clone();
        let is_denied = async |name: &String| {
            let answer = client.send(Method::HEAD, || client.api().object_url(name)).await;
            answer.is_err_and(|fault| fault.kind() == Some(Kind::Denied))
        };
        names.len() < 2 || join_all(names.iter().map(is_denied)).await.contains(&false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_spans_the_whole_listing() {
        let mut sample = Sample::default();
        (0..1000).for_each(|n| sample.consider(&n.to_string()));
        assert_eq!(sample.names, (0..1000).step_by(32).map(|n| n.to_string()).collect::<Vec<_>>());
    }
}
