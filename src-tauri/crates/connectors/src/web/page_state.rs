//! What is kept of a URL from one listing to the next. It is kept under the URL that was asked for.
//!
//! A note may be ahead of the library, as after a kill. The fingerprint in it then differs from the
//! checkpoint's, and the engine fetches the page.

use headwater_access::address::without_secrets;
use serde::{Deserialize, Serialize};

use super::{
    WebSecrets,
    gist::Sketch,
    page::{self, Page, Validators},
};
use crate::{ConnectorState, Label};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PageState {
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
    pub(super) sketch: Option<Sketch>,
    /// Its name will not do to ask for it.
    #[serde(default)]
    pub(super) needs_secret: bool,
    /// It has since answered 404 or 410.
    #[serde(default)]
    pub(super) is_gone: bool,
    /// How many links deep the crawl went that read it.
    #[serde(default)]
    pub(super) crawl: u32,
}

impl PageState {
    pub(super) fn of(saved_state: &dyn ConnectorState, asked: &str) -> Option<Self> {
        serde_json::from_slice(&saved_state.get(asked)?).ok()
    }

    pub(super) fn to_bytes(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(self).ok()
    }

    pub(super) fn is_html(&self) -> bool {
        page::is_html(&self.label)
    }

    pub(super) fn has_links(&self) -> bool {
        self.links.as_ref().is_some_and(|links| !links.is_empty())
    }

    /// A hash of the page's words, or failing that of its bytes.
    pub(super) fn digest(&self) -> u64 {
        let of_bytes = || self.fingerprint.first_chunk().map_or(0, |start| u64::from_le_bytes(*start));
        self.sketch.as_ref().map_or_else(of_bytes, |sketch| sketch.digest)
    }

    /// About what share of its words the page now lacks, in per cent.
    pub(super) fn loss_in(&self, page: &Page) -> usize {
        match (&self.sketch, &page.gist) {
            (Some(sketch), Some(gist)) => gist.loss_since(sketch),
            // Earlier releases noted only the size.
            (None, _) if self.is_html() == page.outline.is_some() => {
                (200 * self.bytes.abs_diff(page.bytes.len() as u64) / self.bytes.max(1)).min(100) as usize
            }
            _ => 100,
        }
    }
}

impl WebSecrets {
    /// For the note of this name that an earlier release wrote. `None` if neither holds a secret.
    pub fn strip_from_note(name: &str, note: &[u8]) -> Option<Vec<u8>> {
        let old: PageState = serde_json::from_slice(note).ok()?;
        let mut new = old.clone();
        (new.key, new.label.name) = (without_secrets(&old.key), without_secrets(&old.label.name));
        new.needs_secret |= without_secrets(name) != name;
        // A link may not work without its secret, so the page is read for them again.
        new.links = new.links.filter(|links| links.iter().all(|link| without_secrets(link) == *link));
        (new != old).then(|| new.to_bytes())?
    }
}
