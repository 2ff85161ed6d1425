//! Weighs the evidence that a page is a stand-in: an error or maintenance page that is served in place of others.

use url::Origin;

use super::Target;
use crate::web::{
    Web,
    client::{Outcome, Visit},
    login,
    sketch::{NEAR, TextSketch},
};

/// The least notable loss, in per cent of a page's words. Less is an ordinary edit.
pub(super) const NOTABLE_LOSS: usize = 15;
const HEAVY_LOSS: usize = 50;
pub(super) const NEARLY_ALL: usize = 70;

/// What an address gave, compared with what it gave before.
#[derive(Clone)]
pub(super) struct Answer {
    pub(super) origin: Origin,
    /// The key of the address at which the visit ended.
    pub(super) key: String,
    landing: String,
    /// The address redirects to another place than last time.
    pub(super) is_redirected: bool,
    /// `None` for a redirect that was not followed.
    pub(super) sketch: Option<TextSketch>,
    is_html: bool,
    /// The digest of the page that the address gave before.
    pub(super) former: Option<u64>,
    pub(super) has_changed: bool,
    pub(super) loss: usize,
    pub(super) has_lost_links: bool,
    pub(super) is_new_notice: bool,
}

impl Answer {
    /// Returns `None` for what cannot be a stand-in: a failure, a file or a blank page.
    pub(super) fn of(web: &Web, target: &Target, visit: &Visit) -> Option<Self> {
        let (key, state) = (web.key(&visit.url), target.state.as_ref());
        let is_redirected = key != target.key && state.is_none_or(|state| state.key != key);
        let page = match &visit.outcome {
            Outcome::Read(page) => Some(&**page),
            Outcome::Barred if is_redirected => None,
            _ => return None,
        };
        let sketch = match page {
            Some(page) => Some(page.sketch.clone()?.asked_as(&target.url)),
            None => None,
        };
        if !is_redirected && sketch.as_ref().is_some_and(TextSketch::is_empty) {
            return None;
        }
        let (earlier, saved) = (state.zip(page), state.and_then(|state| state.sketch.as_ref()));
        let is_same = earlier.is_some_and(|(state, page)| page.has_bytes_of(&state.fingerprint))
            || saved.zip(sketch.as_ref()).is_some_and(|(saved, sketch)| saved.digest == sketch.digest());
        let outline = page.and_then(|page| page.outline.as_ref());
        Some(Self {
            origin: target.url.origin(),
            key,
            landing: login::landing(&target.url, &visit.url),
            is_redirected,
            is_html: outline.is_some(),
            former: state.map(|state| state.digest()),
            has_changed: !is_same,
            loss: earlier.map_or(100, |(state, page)| state.loss_in(page)),
            has_lost_links: state.is_some_and(|state| state.has_links())
                && outline.is_none_or(|now| now.links.is_empty()),
            is_new_notice: sketch.as_ref().is_some_and(|sketch| sketch.has_notice)
                && saved.is_none_or(|saved| !saved.has_notice),
            sketch,
        })
    }

    pub(super) fn is_notice(&self) -> bool {
        self.is_new_notice && self.sketch.as_ref().is_some_and(TextSketch::is_short)
    }

    pub(super) fn is_own_page(&self) -> bool {
        self.sketch.is_some() && !self.is_notice()
    }

    pub(super) fn distance(&self, other: &Self) -> usize {
        self.sketch.as_ref().zip(other.sketch.as_ref()).map_or(NEAR + 1, |(own, other)| own.distance(other))
    }

    /// Real pages can differ only in the words of their addresses too, so overlooking those needs another sign.
    pub(super) fn is_like(&self, other: &Self, noise: usize, overlooks_addresses: bool) -> bool {
        match (&self.sketch, &other.sketch) {
            (Some(own), Some(other)) if overlooks_addresses => own.distance_but_for_addresses(other) <= noise,
            (Some(own), Some(other)) => own.distance(other) <= noise,
            _ => self.landing == other.landing,
        }
    }
}

/// What is known about one page, from all the addresses that gave it.
#[derive(Default)]
pub(super) struct Evidence {
    pub(super) loss: usize,
    pub(super) is_short: bool,
    pub(super) is_html: bool,
    pub(super) is_worded_as_notice: bool,
    /// How many different pages this page has replaced.
    pub(super) replaced: usize,
    /// How many other pages of its site are still served.
    pub(super) living: usize,
    /// An address that cannot exist gives this page too.
    pub(super) answers_any_address: bool,
    pub(super) leads_on: bool,
}

impl Evidence {
    pub(super) fn of(page: &Answer) -> Self {
        Self {
            loss: page.loss,
            is_short: page.sketch.as_ref().is_none_or(TextSketch::is_short),
            is_html: page.is_html,
            is_worded_as_notice: page.is_new_notice,
            ..Self::default()
        }
    }

    /// One page that is left is little beside many that went, as when a cache still has it.
    pub(super) fn is_site_up(&self) -> bool {
        self.leads_on || self.living > usize::from(self.replaced > 2)
    }

    pub(super) fn shows_stand_in(&self) -> bool {
        let Self { loss, is_short, is_html, replaced, answers_any_address, .. } = *self;
        if self.is_worded_as_notice {
            let has_emptied_one = replaced == 1 && is_short && loss >= NEARLY_ALL;
            if answers_any_address || has_emptied_one || (replaced > 1 && loss >= NOTABLE_LOSS) {
                return true;
            }
        }
        if self.is_site_up() {
            // Two addresses may well come to hold the same text.
            (answers_any_address && replaced > 0) || (replaced > 2 && loss >= HEAVY_LOSS)
        } else {
            // A site may always have had one page, and that page may be edited.
            let is_unlike_before = replaced > 0 && is_html && is_short && loss >= NEARLY_ALL;
            replaced > 2 || (replaced == 2 && loss >= NOTABLE_LOSS) || (answers_any_address && is_unlike_before)
        }
    }

    /// A working site may merge pages by redirects, and may give its own start page for those that it lacks.
    pub(super) fn excuses(&self, is_start: bool, has_moved: bool, is_top: bool) -> bool {
        let is_its_own = (is_start && self.leads_on) || (is_top && (self.replaced == 1 || self.leads_on));
        !self.is_worded_as_notice && self.is_site_up() && (has_moved || is_its_own)
    }
}
