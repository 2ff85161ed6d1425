//! Gives the stems and stop words of the Snowball languages.
//!
//! The index stores these stems: a change here needs a migration that rebuilds it.

use std::{cell::RefCell, hash::BuildHasher, sync::LazyLock};

use foldhash::{HashMap, quality::RandomState};
use snowball_stemmers_rs::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::words::{each_word, folded};

/// A language needs a list of stop words to be recognised.
const LANGUAGES: [(&str, Algorithm); 31] = [
    ("en", Algorithm::English),
    ("de", Algorithm::German),
    ("fr", Algorithm::French),
    ("es", Algorithm::Spanish),
    ("pt", Algorithm::Portuguese),
    ("it", Algorithm::Italian),
    ("nl", Algorithm::Dutch),
    ("ru", Algorithm::Russian),
    ("sv", Algorithm::Swedish),
    ("da", Algorithm::Danish),
    ("no", Algorithm::Norwegian),
    ("fi", Algorithm::Finnish),
    ("hu", Algorithm::Hungarian),
    ("ro", Algorithm::Romanian),
    ("tr", Algorithm::Turkish),
    ("ar", Algorithm::Arabic),
    ("pl", Algorithm::Polish),
    ("cs", Algorithm::Czech),
    ("uk", Algorithm::Ukrainian),
    ("el", Algorithm::Greek),
    ("hi", Algorithm::Hindi),
    ("id", Algorithm::Indonesian),
    ("fa", Algorithm::Persian),
    ("ta", Algorithm::Tamil),
    ("ca", Algorithm::Catalan),
    ("lt", Algorithm::Lithuanian),
    ("et", Algorithm::Estonian),
    ("eu", Algorithm::Basque),
    ("ga", Algorithm::Irish),
    ("hy", Algorithm::Armenian),
    ("ne", Algorithm::Nepali),
];
const SAMPLE_BYTES: usize = 600;
/// Anything longer is no word of a language, and a stemmer is slow on it.
const LONGEST_WORD_BYTES: usize = 80;
const CACHED_STEMS: usize = 50_000;

/// Each folded stop word, with a bit for each language that has it.
static STOP_WORDS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
    let mut all = HashMap::default();
    for language in Language::all() {
        for word in stop_words::get(language.code()).iter().filter(|word| !word.contains([' ', '\''])) {
            *all.entry(folded(word)).or_default() |= language.bit();
        }
    }
    all
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language(usize);

impl Language {
    pub(crate) const ENGLISH: Self = Self(0);

    /// The most widely used come first.
    pub(crate) fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    pub(crate) fn code(self) -> &'static str {
        LANGUAGES[self.0].0
    }

    fn bit(self) -> u32 {
        1 << self.0
    }

    /// Returns the language whose stop words are most frequent in the text. Another than `presumed` must lead by two,
    /// and single letters do not count, since tables and formulas are full of them.
    pub(crate) fn of(text: &str, presumed: Self) -> Self {
        let mut votes = [0; LANGUAGES.len()];
        each_word(&text[..text.floor_char_boundary(SAMPLE_BYTES)], |_, word| {
            if let Some(bits) = STOP_WORDS.get(word).filter(|_| word.len() > 1) {
                Self::all().filter(|language| bits & language.bit() != 0).for_each(|language| votes[language.0] += 1);
            }
        });
        let leaders = Self::all().rev().filter(|language| votes[language.0] >= votes[presumed.0] + 2);
        leaders.max_by_key(|language| votes[language.0]).unwrap_or(presumed)
    }

    pub(crate) fn has_stop_word(self, folded: &str) -> bool {
        STOP_WORDS.get(folded).is_some_and(|bits| bits & self.bit() != 0)
    }

    /// Returns the folded stem. It takes the word as it was written, since the stemmers go by accents.
    pub(crate) fn stem(self, word: &str) -> String {
        if word.len() > LONGEST_WORD_BYTES || word.contains(char::is_numeric) {
            return folded(word);
        }
        let lower: String = word.to_lowercase().nfkc().collect();
        folded(&Stemmer::create(LANGUAGES[self.0].1).stem(&lower))
    }

    /// Returns the stems that differ from their words, with spaces between them. Stop words have none.
    pub(crate) fn stems(self, text: &str) -> String {
        // The cache goes by a word's hash, since comparing the words took a sixth of a first pass.
        thread_local!(static CACHE: RefCell<(RandomState, HashMap<u64, Box<str>>)> = RefCell::default());
        let mut stems = String::new();
        CACHE.with_borrow_mut(|(hasher, cache)| {
            if cache.len() > CACHED_STEMS {
                cache.clear();
            }
            each_word(text, |span, folded| {
                let word = &text[span];
                let entry = cache.entry(hasher.hash_one((self.0, word))).or_insert_with(|| {
                    let stem = Some(self.stem(word)).filter(|stem| stem != folded && !self.has_stop_word(folded));
                    stem.map(|stem| stem + " ").unwrap_or_default().into()
                });
                if !entry.is_empty() {
                    stems.push_str(entry);
                }
            });
        });
        stems
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_in_the_language_of_its_stop_words() {
        for (text, code) in [
            ("Die Rechnungen werden von der Buchhaltung geprüft.", "de"),
            ("Les factures sont envoyées par le service avec une lettre.", "fr"),
            ("Счета хранятся в архиве, но только для нас.", "ru"),
            ("Faktury są przechowywane przez dział księgowości oraz w archiwum.", "pl"),
            ("Τα τιμολόγια φυλάσσονται στο αρχείο και δεν σβήνονται.", "el"),
            ("Las facturas se envían por correo con una carta para el cliente.", "es"),
            ("The die is cast in Los Angeles.", "en"),
            ("| a | e | o | y | de |", "en"),
        ] {
            assert_eq!(Language::of(text, Language::ENGLISH).code(), code, "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn no_word_makes_a_stemmer_panic(
            words in proptest::collection::vec("[a-zà-ž]{1,9}|[ա-և]{1,9}|[ँ-्]{1,9}|[ά-ώ]{1,9}|[а-ї]{1,9}|[ء-ی]{1,9}|[அ-்]{1,9}|\\w{1,9}", 40),
        ) {
            for language in Language::all() {
                proptest::prop_assert!(!language.stems(&words.join(" ")).contains('"'));
            }
        }
    }

    #[test]
    fn only_stems_that_differ_from_their_words_are_listed() {
        assert_eq!(Language::ENGLISH.stems("This pump was leaking at KX400s, having Seals"), "leak seal ");
    }
}
