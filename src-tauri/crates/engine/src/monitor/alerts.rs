//! Calls a webhook when something stops working, and again when that is over.

use std::{
    fs::{self, File},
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
    store::{Store, locks},
};

/// With this file, a restart neither repeats an outage nor misses its end.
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
fn sentence(Outage { kind, name, code, .. }: &Outage, is_failing: bool) -> String {
    let name = name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('@', "@\u{200b}");
    let part = match kind {
        PartKind::Connector => format!("connector “{name}”"),
        PartKind::Destination => format!("destination “{name}”"),
        PartKind::Model => format!("model “{name}”"),
        PartKind::Library => "library".into(),
    };
    match is_failing {
        true => format!(
            "Headwater’s {part} cannot work ({}). `headwater doctor` says what to do.",
            json!(code).as_str().unwrap_or_default()
        ),
        false => format!("Headwater’s {part} is no longer failing."),
    }
}

fn has(outages: &[Outage], one: &Outage) -> bool {
    outages.iter().any(|other| other.id == one.id)
}

impl Monitor {
    /// Runs until `stop`. One process at a time does so for a library. `on_failure` hears when calls begin to fail.
    pub fn send_alerts(&self, webhook: &Webhook, stop: &CancellationToken, on_failure: &dyn Fn(&Error)) {
        let (mut told, mut before, mut failures) = (None, None::<Vec<Outage>>, 0);
        while !stop.is_cancelled() {
            let mut look = || {
                if told.is_none() {
                    told = Told::take(&self.store)?;
                }
                let Some(told) = &mut told else { return Ok(()) };
                let now = self.outages().unwrap_or_else(|error| told.with_library(error.code));
                before.replace(now.clone()).map_or(Ok(()), |before| told.tell(webhook, &before, &now, stop))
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
}

/// The outages that the webhook was told of. They are kept in memory too, since the failure may be a full disk.
struct Told<'a> {
    store: &'a Store,
    outages: Vec<Outage>,
    _lock: File,
}

impl<'a> Told<'a> {
    /// Returns `None` while another process sends the alerts.
    fn take(store: &'a Store) -> Result<Option<Self>> {
        let Some(_lock) = locks::take(store.folder(), locks::ALERTER)? else { return Ok(None) };
        let saved = fs::read(store.folder().join(TOLD)).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Ok(Some(Self { store, outages: saved.unwrap_or_default(), _lock }))
    }

    /// While the library cannot be read, nothing else is known to have changed.
    fn with_library(&self, code: ErrorCode) -> Vec<Outage> {
        let library = Outage { kind: PartKind::Library, id: "library".into(), name: "library".into(), code };
        self.outages.iter().cloned().chain([library]).collect()
    }

    fn tell(&mut self, webhook: &Webhook, before: &[Outage], now: &[Outage], stop: &CancellationToken) -> Result<()> {
        for over in self.outages.clone().iter().filter(|one| !has(now, one) && !has(before, one)) {
            webhook.call(over, false, stop)?;
            self.outages.retain(|one| one != over);
            self.save()?;
        }
        for outage in now.iter().filter(|one| has(before, one)) {
            if !has(&self.outages, outage) {
                webhook.call(outage, true, stop)?;
                self.outages.push(outage.clone());
                self.save()?;
            }
        }
        Ok(())
    }

    fn save(&self) -> Result<()> {
        write_file(&self.store.folder().join(TOLD), |write| Ok(write(json!(self.outages).to_string().as_bytes())?))
            .map_err(|failure| failure.explain(self.store.folder()))
    }
}
