//! The one secret store. Every secret is in the system keyring or in an environment variable, and the library knows
//! only which.

mod parts;
pub(crate) mod web_secrets;

use std::env;

use headwater_document::{Error, ErrorCode, Remedy, Result, options::variable_name};

use crate::api::KeySource;

/// One entry of the keyring.
pub(crate) struct Slot<'a> {
    pub(crate) owner_uuid: &'a str,
    pub(crate) purpose: &'a str,
    /// The flag that names a variable instead.
    pub(crate) option: &'a str,
}

impl<'a> Slot<'a> {
    /// Holds the passwords that are tried on a connector's locked files.
    pub(crate) fn passwords(connector_uuid: &'a str) -> Self {
        Self { owner_uuid: connector_uuid, purpose: "passwords", option: "--password-env" }
    }

    /// Returns `None` if the keyring has no such entry.
    fn with_entry<T>(&self, work: impl FnOnce(&str) -> keyring::Result<T>) -> Result<Option<T>> {
        let message = match work(&format!("{}/{}", self.owner_uuid, self.purpose)) {
            Ok(value) => return Ok(Some(value)),
            Err(keyring::Error::NoEntry) => return Ok(None),
            Err(keyring::Error::NoDefaultStore) => "This desktop session has no system keyring.".to_owned(),
            Err(cause) => format!("The system keyring could not be used: {cause}."),
        };
        let remedy =
            Remedy::by("Start or unlock the keyring, or put the secret in a variable and name that", self.option);
        Err(Error::new(ErrorCode::NoKeyring, message, remedy))
    }

    fn read(&self) -> Result<Option<String>> {
        self.with_entry(parts::read)
    }

    pub(crate) fn put(&self, secret: &str) -> Result<()> {
        self.with_entry(|name| parts::write(name, secret)).map(drop)
    }

    pub(crate) fn delete(&self) -> Result<()> {
        self.with_entry(parts::delete).map(drop)
    }

    pub(crate) fn get(&self, source: &KeySource) -> Result<Option<String>> {
        let missing = |message: String, remedy: &str| Error::new(ErrorCode::Credentials, message, remedy);
        let key = match &source.key_env {
            Some(name) => env::var(name).ok().filter(|key| !key.trim().is_empty()).ok_or_else(|| {
                let remedy = "Set it before Headwater starts, or keep the secret in the system keyring instead.";
                missing(format!("The variable {name}, which should hold the secret, is not set or is empty."), remedy)
            })?,
            None if source.key_in_keyring => self.read()?.ok_or_else(|| {
                missing("This computer’s keyring does not hold the secret.".into(), "Enter it again.")
            })?,
            None => return Ok(None),
        };
        Ok(Some(key.trim_end_matches(['\r', '\n']).to_owned()))
    }

    /// Reads a list. An entry that was edited by hand holds one item.
    pub(crate) fn list(&self) -> Result<Vec<String>> {
        Ok(self.read()?.map(|text| serde_json::from_str(&text).unwrap_or_else(|_| vec![text])).unwrap_or_default())
    }

    /// Adds to a list, and returns its new length.
    pub(crate) fn push(&self, secret: &str) -> Result<usize> {
        let mut all = self.list()?;
        all.retain(|known| known != secret);
        all.push(secret.to_owned());
        self.put(&serde_json::json!(all).to_string()).map(|()| all.len())
    }

    /// Deletes a secret that is no longer needed. A keyring that is out of reach keeps it safe, so that is no failure.
    pub(crate) fn discard(&self, is_in_keyring: bool) {
        if is_in_keyring && let Err(error) = self.delete() {
            tracing::warn!(purpose = self.purpose, %error, "a secret that is no longer needed stays in the keyring");
        }
    }
}

impl KeySource {
    /// Whichever of the two is given takes the other's place, and an empty one removes itself.
    pub(crate) fn changed(&self, option: &str, key_env: Option<&str>, key: Option<&str>) -> Result<Self> {
        Ok(match (key_env.map(str::trim), key) {
            (_, Some(key)) if !key.is_empty() => Self { key_env: None, key_in_keyring: true },
            (Some(name), _) if !name.is_empty() => {
                Self { key_env: Some(variable_name(option, name)?), key_in_keyring: false }
            }
            _ => Self {
                key_env: self.key_env.clone().filter(|_| key_env.is_none()),
                key_in_keyring: self.key_in_keyring && key.is_none(),
            },
        })
    }
}
