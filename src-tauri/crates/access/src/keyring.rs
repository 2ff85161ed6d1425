//! Secrets, in the system's keyring. Nothing else in Headwater stores one.

use headwater_document::{Error, ErrorCode, Remedy, Result};
use keyring::Entry;

const SERVICE: &str = "headwater";

/// One entry of the keyring.
pub struct Secret(Entry);

impl Secret {
    pub fn of(owner_uuid: &str, purpose: &str) -> Result<Self> {
        Entry::new(SERVICE, &format!("{owner_uuid}/{purpose}")).map(Self).map_err(unreachable)
    }

    pub fn get(&self) -> Result<Option<String>> {
        match self.0.get_password() {
            Err(keyring::Error::NoEntry) => Ok(None),
            found => found.map(Some).map_err(unreachable),
        }
    }

    pub fn set(&self, value: &str) -> Result<()> {
        self.0.set_password(value).map_err(unreachable)
    }

    pub fn clear(&self) -> Result<()> {
        match self.0.delete_credential() {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(cause) => Err(unreachable(cause)),
        }
    }
}

/// The passwords that are tried on one connector's locked files.
pub struct Passwords(Secret);

impl Passwords {
    pub fn of(connector_uuid: &str) -> Result<Self> {
        Secret::of(connector_uuid, "passwords").map(Self).map_err(or_use_variable)
    }

    pub fn all(&self) -> Result<Vec<String>> {
        let stored = self.0.get().map_err(or_use_variable)?;
        // An entry that was edited by hand holds one password.
        Ok(stored.map(|stored| serde_json::from_str(&stored).unwrap_or_else(|_| vec![stored])).unwrap_or_default())
    }

    /// Returns how many there now are.
    pub fn add(&self, password: &str) -> Result<usize> {
        let mut all = self.all()?;
        all.retain(|known| known != password);
        all.push(password.to_owned());
        self.0.set(&serde_json::Value::from(all.as_slice()).to_string()).map_err(or_use_variable)?;
        Ok(all.len())
    }

    pub fn clear(&self) -> Result<()> {
        self.0.clear()
    }
}

fn unreachable(cause: keyring::Error) -> Error {
    let message = match cause {
        keyring::Error::NoDefaultStore => "This desktop session has no system keyring.".to_owned(),
        cause => format!("The system keyring could not be used: {cause}."),
    };
    Error::new(ErrorCode::NoKeyring, message, "Start or unlock the keyring, and try again.")
}

fn or_use_variable(error: Error) -> Error {
    Error {
        remedy: Remedy::by(
            "Start or unlock the keyring, or put the password in a variable and name that",
            "--password-env",
        ),
        ..error
    }
}
