//! Keeps the secret parts of a site's addresses, and its secret headers.

use std::collections::{BTreeMap, HashMap, HashSet};

use headwater_connectors::{Place, WebSecrets, origin};
use headwater_document::{Error, ErrorCode, Remedy, Result};
use parking_lot::{Mutex, MutexGuard};

use super::Slot;
use crate::api::{Connector, ConnectorChange, SecretStorage};

fn slot(connector: &Connector) -> Slot<'_> {
    Slot { owner_uuid: &connector.uuid, purpose: "web", option: "--header-env" }
}

/// With no keyring, the secrets last as long as this process. They are kept by the connector's UUID.
fn in_memory() -> MutexGuard<'static, BTreeMap<String, WebSecrets>> {
    static SECRETS: Mutex<BTreeMap<String, WebSecrets>> = Mutex::new(BTreeMap::new());
    SECRETS.lock()
}

fn not_kept(message: impl Into<String>) -> Error {
    let remedy = "Start or unlock the system keyring and give it again. With no keyring, take a header from an environment variable";
    let remedy =
        Remedy::by(remedy, "--header-env").then(", and sync a URL by giving it in full to `headwater ingest`.");
    Error::new(ErrorCode::NoKeyring, message, remedy)
}

impl Connector {
    /// The warning for a user who has just added or changed the connector.
    pub fn warning(&self) -> Option<Error> {
        let message =
            "There is no system keyring to keep the secret in, so once Headwater has ended, syncs go without it.";
        (self.options.secrets == Some(SecretStorage::NotKept)).then(|| not_kept(message))
    }
}

fn went_without(cause: &str) -> Error {
    not_kept(format!("This sync went without the secret in the connector’s address or headers. {cause}"))
}

fn find(connector: &Connector) -> Result<Option<WebSecrets>> {
    let mut found = match connector.options.secrets {
        None => Some(WebSecrets::default()),
        Some(SecretStorage::NotKept) => in_memory().get(&connector.uuid).cloned(),
        Some(SecretStorage::Keyring) => slot(connector).read()?.and_then(|json| serde_json::from_str(&json).ok()),
    };
    // A login for one site must not follow the connector to another.
    if let Some(secrets) = found.as_mut().filter(|secrets| secrets.origin != origin(&connector.root.location)) {
        secrets.headers.clear();
    }
    Ok(found)
}

/// Returns the connector's secrets, with a warning if they are missing now or will be later.
pub(crate) fn get(connector: &Connector) -> (WebSecrets, Option<Error>) {
    let cause = match find(connector) {
        Ok(Some(secrets)) if !secrets.are_missing => return (secrets, connector.warning()),
        Ok(Some(some)) => return (some, Some(went_without("The keyring holds only a part of it."))),
        Ok(None) => "No keyring holds it.".into(),
        Err(error) => error.message,
    };
    (WebSecrets { are_missing: true, ..WebSecrets::default() }, Some(went_without(&cause)))
}

/// Returns the connector's secrets, with `urls` and the change's headers replacing their older values.
pub(crate) fn merged(connector: &Connector, urls: &[String], change: &ConnectorChange) -> Result<WebSecrets> {
    let mut secrets = WebSecrets { are_missing: false, ..find(connector)?.unwrap_or_default() };
    let by_id = secrets.urls.iter().chain(urls).filter_map(|url| Some((Place::id_of(url).ok()?, url.clone())));
    let mut by_id: HashMap<String, String> = by_id.collect();
    let ids = [&connector.root.location].into_iter().chain(&connector.options.more_urls);
    secrets.urls = ids.filter_map(|id| by_id.remove(id)).collect();
    origin(&connector.root.location).clone_into(&mut secrets.origin);
    if let Some(headers) = &change.secret_headers {
        let is_replaced = |old: &str| headers.iter().any(|(name, _)| name.trim().eq_ignore_ascii_case(old));
        secrets.headers.retain(|(name, _)| !headers.is_empty() && !is_replaced(name));
        secrets.headers.extend(
            headers
                .iter()
                .filter(|(_, value)| !value.is_empty())
                .map(|(name, value)| (name.trim().to_owned(), value.clone())),
        );
    }
    Ok(secrets)
}

/// Takes in URLs that the library itself held, and returns where the secrets are now kept.
pub(crate) fn adopt(connector: &Connector, mut urls: Vec<String>) -> Option<SecretStorage> {
    let lost = || WebSecrets { are_missing: true, ..WebSecrets::default() };
    let mut secrets = find(connector).ok().flatten().unwrap_or_else(lost);
    // The keyring's own form of a URL has the parts that the library never held.
    let kept: HashSet<String> = secrets.urls.iter().filter_map(|url| Place::id_of(url).ok()).collect();
    urls.retain(|url| Place::id_of(url).is_ok_and(|id| !kept.contains(&id)));
    secrets.urls.extend(urls);
    origin(&connector.root.location).clone_into(&mut secrets.origin);
    keep(connector, secrets)
}

/// Stores the secrets, and returns where they are kept, or `None` if there are none.
pub(crate) fn keep(connector: &Connector, secrets: WebSecrets) -> Option<SecretStorage> {
    if secrets.urls.is_empty() && secrets.headers.is_empty() {
        clear(connector);
        return None;
    }
    let json = serde_json::to_string(&secrets).map_err(Error::internal);
    if json.and_then(|json| slot(connector).put(&json)).is_ok() {
        return Some(SecretStorage::Keyring);
    }
    in_memory().insert(connector.uuid.clone(), secrets);
    Some(SecretStorage::NotKept)
}

pub(crate) fn clear(connector: &Connector) {
    in_memory().remove(&connector.uuid);
    slot(connector).discard(connector.options.secrets == Some(SecretStorage::Keyring));
}
