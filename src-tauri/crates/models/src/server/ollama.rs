//! What Ollama says of a model, by either of its protocols. It passes a cloud model's requests on to another
//! host, and a model that was made from a cloud model can have any name.

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use headwater_access::retry::is_transient;
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use url::Url;

use super::{RetryPolicy, Server};
use crate::Api;

/// A model can be recreated under the same name while a process runs.
const RECHECK_AFTER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Cache {
    is_ollama: OnceLock<bool>,
    was_local_at: Mutex<Option<Instant>>,
}

impl Server {
    pub(crate) fn is_ollama(&self, policy: RetryPolicy, stop: &CancellationToken) -> Result<bool> {
        if self.setting.provider.api != Api::Openai {
            return Ok(self.setting.provider.api == Api::Ollama);
        }
        if let Some(known) = self.ollama.is_ollama.get() {
            return Ok(*known);
        }
        let answer = self.look_up("../api/version", None, policy, stop)?.json().unwrap_or_default();
        // Other servers that answer there say more than this.
        let only_version = answer["version"].is_string() && answer.as_object().is_some_and(|all| all.len() == 1);
        Ok(*self.ollama.is_ollama.get_or_init(|| only_version))
    }

    /// Returns `None` for another server, or if Ollama does not offer the model.
    pub(crate) fn model_details(&self, policy: RetryPolicy, stop: &CancellationToken) -> Result<Option<Value>> {
        if !self.is_ollama(policy, stop)? {
            return Ok(None);
        }
        let path = if self.setting.provider.api == Api::Ollama { "api/show" } else { "../api/show" };
        let answer = self.look_up(path, Some(&json!({"model": self.setting.model})), policy, stop)?;
        if is_transient(answer.status) {
            return Err(self.refusal(&answer).into());
        }
        Ok(answer.json())
    }

    pub(crate) fn remote_host(&self, policy: RetryPolicy, stop: &CancellationToken) -> Result<Option<String>> {
        Ok(self.model_details(policy, stop)?.as_ref().and_then(remote_host))
    }

    /// Fails if the user was told that text stays on this computer, and it would not.
    pub(super) fn check_locality(&self, policy: RetryPolicy, stop: &CancellationToken) -> Result<()> {
        let was_local_at = || self.ollama.was_local_at.lock();
        let is_fresh = was_local_at().is_some_and(|time| time.elapsed() < RECHECK_AFTER);
        if is_fresh || self.setting.sends_to().is_some() {
            return Ok(());
        }
        let Some(details) = self.model_details(policy, stop)? else { return Ok(()) };
        if let Some(host) = remote_host(&details) {
            let model = &self.setting.model;
            return Err(Error::new(
                ErrorCode::NotSetUp,
                format!(
                    "Ollama runs {model} at {host}, but it was set as a model on this computer, so no text is sent."
                ),
                format!("Choose a model that runs here, or set this one again to let text go to {host}."),
            ));
        }
        *was_local_at() = Some(Instant::now());
        Ok(())
    }
}

fn remote_host(details: &Value) -> Option<String> {
    let address = details["remote_host"].as_str().filter(|address| !address.is_empty())?;
    let host = Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned));
    Some(host.unwrap_or_else(|| "another host".to_owned()))
}
