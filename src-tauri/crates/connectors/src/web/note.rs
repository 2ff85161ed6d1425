//! What is kept of a URL from one listing to the next. It is kept under the URL that was asked for.
//!
//! A note may be ahead of the library, as after a kill. The fingerprint in it then differs from the
//! checkpoint's, and the engine fetches the page.

use serde::{Deserialize, Serialize};

use super::page::Validators;
use crate::{Label, Notes};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Note {
    /// Where it ended.
    pub(super) key: String,
    pub(super) validators: Validators,
    pub(super) fingerprint: Vec<u8>,
    pub(super) bytes: u64,
    pub(super) label: Label,
    /// Their keys. `None` when they were not wanted, or could not be kept without a secret.
    pub(super) links: Option<Vec<String>>,
    pub(super) asks_for_password: bool,
    /// It was a page itself, and has since been redirected only temporarily.
    pub(super) was_a_page: bool,
}

impl Note {
    pub(super) fn of(notes: &dyn Notes, asked: &str) -> Option<Self> {
        serde_json::from_slice(&notes.get(asked)?).ok()
    }

    pub(super) fn to_bytes(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(self).ok()
    }
}
