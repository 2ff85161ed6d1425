//! Calls a webhook when something stops working, and again when that is over.

use std::{
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use headwater_access::{
    http::{
        self, Method, Reach, Request, block_on,
        header::{CONTENT_TYPE, HeaderValue},
    },
    retry::long_backoff,
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use serde_json::json;
use url::Url;

use super::Monitor;
use crate::{
    api::{Outage, PartKind, Time},
    files::write_file,
    store::locks,
};

/// The outages that the webhook was told of, so that a restart neither repeats one nor misses its end.
const TOLD: &str = "alerts.json";
const TICK: Duration = Duration::from_millis(250);
/// A change is told only if it is still there at the next look, so that a connection that is made again at once is not.
const LOOK_EVERY: Duration = Duration::from_secs(3);

/// The address is often a secret, so no message repeats it.
pub struct Webhook(Url);

impl Webhook {
    pub fn parse(address: &str) -> Result<Self> {
        let url = Url::parse(address.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let remedy = "Give --notify or HEADWATER_NOTIFY an address that starts with https:// or http://.";
        url.map(Self).ok_or_else(|| Error::invalid("The address of the webhook for alerts is not valid.", remedy))
    }

    fn call(&self, outage: &Outage, is_failing: bool, stop: &CancellationToken) -> Result<()> {
        let body = json!({
            "text": sentence(outage, is_failing),
            "state": if is_failing { "failing" } else { "recovered" },
            "kind": outage.kind, "name": outage.name, "code": outage.code, "time": Time::now(),
        });
        let mut request = Request::new(Method::POST, self.0.clone());
        request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        *request.body_mut() = Some(body.to_string().into());
        let cause = match block_on(stop, http::send(request, Reach::Anywhere)).ok_or_else(Error::stopped)? {
            Ok(response) if response.status().is_success() => return Ok(()),
            Ok(response) => format!("It answered {}.", response.status()),
            Err(failure) => failure.to_string(),
        };
        let message = format!("The webhook for alerts could not be called. {cause}");
        Err(Error::new(ErrorCode::Unreachable, message, "Check its address; the alert is sent again until it arrives."))
    }
}

/// Chat services show `text`, and take `<…>` and `@` in it for links and mentions.
fn sentence(Outage { kind, name, code }: &Outage, is_failing: bool) -> String {
    let kind = match kind {
        PartKind::Connector => "connector",
        PartKind::Destination => "destination",
        PartKind::Model => "model",
    };
    let name = name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@\u{200b}");
    match is_failing {
        true => format!(
            "Headwater’s {kind} “{name}” cannot work ({}). `headwater doctor` says what to do.",
            json!(code).as_str().unwrap_or_default()
        ),
        false => format!("Headwater’s {kind} “{name}” is no longer failing."),
    }
}

fn has(outages: &[Outage], one: &Outage) -> bool {
    outages.iter().any(|other| (other.kind, &other.name) == (one.kind, &one.name))
}

impl Monitor {
    /// Runs until `stop`. One process at a time does so for a library. `on_failure` hears when calls begin to fail.
    pub fn send_alerts(&self, webhook: &Webhook, stop: &CancellationToken, on_failure: &dyn Fn(&Error)) {
        let (mut lock, mut before, mut failures) = (None, None::<Vec<Outage>>, 0);
        while !stop.is_cancelled() {
            let mut look = || {
                if lock.is_none() {
                    lock = locks::take(self.store.folder(), locks::ALERTER)?;
                }
                let now = self.outages()?;
                let before = before.replace(now.clone()).filter(|_| lock.is_some());
                before.map_or(Ok(()), |before| self.tell(webhook, &before, &now, stop))
            };
            failures = match look() {
                Ok(()) => 0,
                Err(error) if failures == 0 && !stop.is_cancelled() => {
                    on_failure(&error);
                    1
                }
                Err(_) => failures + 1,
            };
            let until = Instant::now() + LOOK_EVERY.max(long_backoff(failures));
            while Instant::now() < until && !stop.is_cancelled() {
                thread::sleep(TICK);
            }
        }
    }

    fn tell(&self, webhook: &Webhook, before: &[Outage], now: &[Outage], stop: &CancellationToken) -> Result<()> {
        let path = self.store.folder().join(TOLD);
        let mut told: Vec<Outage> =
            fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        for over in told.clone().iter().filter(|one| !has(now, one) && !has(before, one)) {
            webhook.call(over, false, stop)?;
            told.retain(|one| one != over);
            self.save(&path, &told)?;
        }
        for outage in now.iter().filter(|one| has(before, one)) {
            if !has(&told, outage) {
                webhook.call(outage, true, stop)?;
                told.push(outage.clone());
                self.save(&path, &told)?;
            }
        }
        Ok(())
    }

    fn save(&self, path: &Path, told: &[Outage]) -> Result<()> {
        write_file(path, |write| Ok(write(json!(told).to_string().as_bytes())?))
            .map_err(|failure| failure.explain(self.store.folder()))
    }
}
