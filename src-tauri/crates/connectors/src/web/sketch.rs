//! Reduces a page to hashed words, to tell whether two addresses gave the same page, and how much of a page is left.

use std::collections::BTreeSet;

use headwater_access::address::decode;
use serde::{Deserialize, Serialize};
use url::Url;

/// A page that stands in for others has little to say, so no more than this is looked at.
pub(super) const TEXT_BYTES: usize = 16 << 10;
/// Pages that differ in more words are different pages.
pub(super) const NEAR: usize = 8;
const SHORT_BYTES: usize = 1500;
const SAMPLE: usize = 32;

/// These phrases are only a further sign. A site that is down is also known by giving one page for every address.
const NOTICES: &str = "down for maintenance|for scheduled maintenance|under maintenance|undergoing maintenance|\
    maintenance mode|back soon|back shortly|be right back|temporarily unavailable|currently unavailable|\
    temporarily offline|service unavailable|site is down|page not found|404 not found|page could not be found|\
    page does not exist|domain is for sale|domain may be for sale|buy this domain|domain is parked|\
    domain has expired|account has been suspended|checking your browser|error establishing a database connection|\
    wartungsarbeiten|seite nicht gefunden|en maintenance|page introuvable|en mantenimiento|in manutenzione";

#[derive(Clone)]
pub(super) struct TextSketch {
    /// The hashed words, without paths, times and long numbers, which may differ on every request.
    words: BTreeSet<u64>,
    address: BTreeSet<u64>,
    text_bytes: usize,
    pub(super) has_notice: bool,
}

/// What a page's saved state keeps of a [`TextSketch`]. No word can be recovered from it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SavedSketch {
    pub(super) digest: u64,
    sample: Vec<u16>,
    pub(super) has_notice: bool,
}

impl TextSketch {
    pub(super) fn of(text: &str, url: &Url) -> Self {
        let text = text[..text.floor_char_boundary(TEXT_BYTES)].to_lowercase();
        let stable = text.split_whitespace().filter(|token| !is_volatile(token));
        let spaced = format!(" {} ", words(&text).collect::<Vec<_>>().join(" "));
        let sketch = Self {
            words: stable.flat_map(words).map(hash).collect(),
            address: BTreeSet::new(),
            text_bytes: spaced.len(),
            has_notice: NOTICES.split('|').any(|notice| spaced.contains(&format!(" {notice} "))),
        };
        sketch.asked_as(url)
    }

    pub(super) fn asked_as(mut self, url: &Url) -> Self {
        self.address.extend(words(&decode(url.as_str()).to_lowercase()).map(hash));
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(super) fn is_short(&self) -> bool {
        self.text_bytes < SHORT_BYTES
    }

    pub(super) fn digest(&self) -> u64 {
        self.words.iter().fold(0, |sum, word| sum ^ word)
    }

    pub(super) fn to_saved(&self) -> SavedSketch {
        let sample = self.short_words().into_iter().take(SAMPLE).collect();
        SavedSketch { digest: self.digest(), sample, has_notice: self.has_notice }
    }

    fn short_words(&self) -> BTreeSet<u16> {
        self.words.iter().map(|word| (word >> 32) as u16).collect()
    }

    /// Estimates the share of the earlier words that are gone, in per cent.
    pub(super) fn loss_since(&self, earlier: &SavedSketch) -> usize {
        let now = self.short_words();
        100 * earlier.sample.iter().filter(|word| !now.contains(word)).count() / earlier.sample.len().max(1)
    }

    /// How many words only one of the two has. It stops counting past [`NEAR`].
    pub(super) fn distance(&self, other: &Self) -> usize {
        self.words.symmetric_difference(&other.words).take(NEAR + 1).count()
    }

    /// Like [`Self::distance`], but ignores the words of the two addresses.
    pub(super) fn distance_but_for_addresses(&self, other: &Self) -> usize {
        let is_own = |word: &&u64| !self.address.contains(word) && !other.address.contains(word);
        self.words.symmetric_difference(&other.words).filter(is_own).take(NEAR + 1).count()
    }
}

fn is_volatile(token: &str) -> bool {
    let is_clock = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b':' && three[2].is_ascii_digit();
    token.contains('/')
        || token.contains("%2f")
        || token.as_bytes().windows(3).any(is_clock)
        || token.bytes().filter(u8::is_ascii_digit).count() >= 6
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Hashes are saved, so they must be the same in every release, which the standard hasher does not promise.
fn hash(word: &str) -> u64 {
    word.bytes().fold(0, |sum: u64, byte| (sum.rotate_left(29) ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(text: &str, path: &str) -> TextSketch {
        TextSketch::of(text, &Url::parse("https://a.example/").unwrap().join(path).unwrap())
    }

    #[test]
    fn a_path_or_a_time_does_not_make_two_pages_differ() {
        let one = sketch("No /docs/a at 10:15:01 (ray 8812031f77).", "/docs/a");
        assert_eq!(one.distance(&sketch("No /docs/b at 10:15:02 (ray 1190442c03).", "/docs/b")), 0);
        let (pump, valve) = (sketch("About the pump", "/pump"), sketch("About the valve", "/valve"));
        assert_eq!((pump.distance(&valve), pump.distance_but_for_addresses(&valve)), (2, 0));
    }

    #[test]
    fn a_loss_is_the_share_of_the_earlier_words_that_went() {
        let earlier = sketch("Prime the impeller first", "/").to_saved();
        let loss = |text| sketch(text, "/").loss_since(&earlier);
        assert_eq!(["Prime the impeller first, twice", "Prime the pump first", "Closed"].map(loss), [0, 25, 100]);
    }
}
