//! Secrets, in the system's keyring. Nothing else in Headwater stores one.

use headwater_document::{Error, ErrorCode, Result};
use keyring::Entry;

const SERVICE: &str = "headwater";

/// The passwords that are tried on one connector's locked files.
pub struct Passwords(Entry);

impl Passwords {
    pub fn of(connector_uuid: &str) -> Result<Self> {
        Entry::new(SERVICE, &format!("{connector_uuid}/passwords")).map(Self).map_err(unreachable)
    }

    pub fn all(&self) -> Result<Vec<String>> {
        match self.0.get_password() {
            // An entry that was edited by hand holds one password.
            Ok(stored) => Ok(serde_json::from_str(&stored).unwrap_or_else(|_| vec![stored])),
            Err(keyring::Error::NoEntry) => Ok(Vec::new()),
            Err(cause) => Err(unreachable(cause)),
        }
    }

    /// Returns how many there now are.
    pub fn add(&self, password: &str) -> Result<usize> {
        let mut all = self.all()?;
        all.retain(|known| known != password);
        all.push(password.to_owned());
        self.0.set_password(&serde_json::Value::from(all.as_slice()).to_string()).map_err(unreachable)?;
        Ok(all.len())
    }

    pub fn clear(&self) -> Result<()> {
        match self.0.delete_credential() {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(cause) => Err(unreachable(cause)),
        }
    }
}

fn unreachable(cause: keyring::Error) -> Error {
    let message = match cause {
        keyring::Error::NoDefaultStore => "This desktop session has no system keyring.".to_owned(),
        cause => format!("The system keyring could not be used: {cause}."),
    };
    Error::new(ErrorCode::NoKeyring, message, "Start or unlock the keyring, or give the password with --password-env.")
}
