//! The keys and passwords of models, destinations and streams. The library knows only where each is.

use std::env;

use headwater_access::Secret;
use headwater_document::{Error, ErrorCode, Remedy, Result};

use crate::api::KeySource;

/// A key's place in the system keyring.
pub(crate) struct Slot<'a> {
    pub(crate) owner_uuid: &'a str,
    pub(crate) purpose: &'a str,
    /// The one that names a variable instead.
    pub(crate) option: &'a str,
}

impl Slot<'_> {
    fn secret(&self) -> Result<Secret> {
        Secret::of(self.owner_uuid, self.purpose).map_err(|error| self.or_use_variable(error))
    }

    pub(crate) fn get(&self, source: &KeySource) -> Result<Option<String>> {
        let missing = |message: String, remedy: &str| Error::new(ErrorCode::Credentials, message, remedy);
        let key = match &source.key_env {
            Some(name) => env::var(name).ok().filter(|key| !key.trim().is_empty()).ok_or_else(|| {
                let remedy = "Set it before Headwater starts, or keep the secret in the system keyring instead.";
                missing(format!("The variable {name}, which should hold the secret, is not set or is empty."), remedy)
            })?,
            None if source.key_in_keyring => {
                self.secret()?.get().map_err(|error| self.or_use_variable(error))?.ok_or_else(|| {
                    missing("This computer’s keyring does not hold the secret.".into(), "Enter it again.")
                })?
            }
            None => return Ok(None),
        };
        Ok(Some(key.trim_end_matches(['\r', '\n']).to_owned()))
    }

    fn or_use_variable(&self, error: Error) -> Error {
        let remedy =
            Remedy::by("Start or unlock the keyring, or put the secret in a variable and name that", self.option);
        Error { remedy, ..error }
    }

    pub(crate) fn put(&self, key: &str) -> Result<()> {
        self.secret()?.set(key).map_err(|error| self.or_use_variable(error))
    }

    /// A keyring that is out of reach keeps it safe, so that is no failure.
    pub(crate) fn clear(&self, source: &KeySource) {
        if source.key_in_keyring {
            let _ = self.secret().and_then(|secret| secret.clear());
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

/// `--key-env "$KEY"` is an easy slip, and must not put the key into the library or a message.
pub(crate) fn variable_name(option: &str, text: &str) -> Result<String> {
    let looks_like_one = text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    if looks_like_one || env::var_os(text).is_some() {
        return Ok(text.to_owned());
    }
    let remedy = Remedy::by("Put the secret in a variable, and give its name with no $", option);
    Err(Error::invalid("There is no environment variable of that name.", remedy))
}
