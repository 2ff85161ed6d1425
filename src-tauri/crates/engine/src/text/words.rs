//! Splits text into words, without case or accents.
//!
//! In scripts written with no spaces each character is a word, and a query for several becomes a
//! phrase. That finds a Chinese or Japanese word of any length with no dictionary.
//!
//! The index stores these forms: a change here needs a migration that rebuilds it.

use std::ops::Range;

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

pub(crate) struct Word {
    pub(crate) span: Range<usize>,
    pub(crate) folded: String,
}

/// The words with spaces between them. FTS5's `ascii` tokenizer does the same to ASCII, faster.
pub(crate) fn indexed_form(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let mut form = String::with_capacity(text.len());
    each_word(text, |_, folded| form.extend([folded, " "]));
    form
}

pub(crate) fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    each_word(text, |span, folded| words.push(Word { span, folded: folded.to_owned() }));
    words
}

pub(crate) fn folded(word: &str) -> String {
    let mut form = String::new();
    each_word(word, |_, folded| form.push_str(folded));
    form
}

/// Whether the word is one character of a script that is written with no spaces.
pub(crate) fn is_unspaced(folded: &str) -> bool {
    folded.starts_with(|c| role(c) == Role::Alone)
}

pub(super) fn each_word(text: &str, mut found: impl FnMut(Range<usize>, &str)) {
    if text.is_ascii() {
        return each_ascii_word(text, found);
    }
    let (mut word, mut span, mut alone) = (String::new(), 0..0, false);
    for (at, original) in text.char_indices() {
        let mut take = |c: char, role: Role| {
            let ends_word = match role {
                Role::Gap | Role::Alone => true,
                Role::Letter => alone,
                Role::Attached | Role::Ignored => false,
            };
            if ends_word && !word.is_empty() {
                found(span.clone(), &word);
                word.clear();
            }
            if word.is_empty() {
                (span.start, alone) = (at, role == Role::Alone);
            }
            if !matches!(role, Role::Gap | Role::Ignored) {
                fold(c, &mut word);
            }
            span.end = at + original.len_utf8();
        };
        match role(original) {
            // Decomposing ™ or ² would run it into the word before.
            Role::Gap => take(original, Role::Gap),
            _ if is_superscript(original) => decompose_compatible(original, |c| take(c, Role::Alone)),
            _ => decompose_compatible(original, |c| take(c, role(c))),
        }
    }
    if !word.is_empty() {
        found(span, &word);
    }
}

/// Most text is ASCII, which needs no decomposing.
fn each_ascii_word(text: &str, mut found: impl FnMut(Range<usize>, &str)) {
    let (lower, mut start) = (text.to_ascii_lowercase(), 0);
    for word in lower.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
        let span = start..start + word.len();
        start = span.end + 1;
        if !span.is_empty() {
            found(span.clone(), &lower[span]);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Letter,
    /// A word by itself.
    Alone,
    /// Part of the character before it.
    Attached,
    /// An accent, a vowel point or a joiner.
    Ignored,
    Gap,
}

fn role(c: char) -> Role {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Role::Letter,
        '\0'..='\x7f' => Role::Gap,
        '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{fe00}'..='\u{fe0f}' => {
            Role::Ignored
        }
        '\u{640}' | '\u{200c}'..='\u{200f}' | '\u{e0100}'..='\u{e01ef}' => Role::Ignored,
        // Hebrew and Arabic points.
        '\u{591}'..='\u{6ff}' if is_combining_mark(c) => Role::Ignored,
        // Korean vowels and finals, which follow the initial of their syllable.
        '\u{1160}'..='\u{11ff}' => Role::Attached,
        _ if is_combining_mark(c) => Role::Attached,
        _ if !c.is_alphanumeric() => Role::Gap,
        // Thai, Lao, Myanmar, Korean initials, Khmer, then kana and ideographs.
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1100}'..='\u{115f}' | '\u{1780}'..='\u{17ff}' => {
            Role::Alone
        }
        '\u{3005}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' => Role::Alone,
        _ => Role::Letter,
    }
}

fn is_superscript(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹')
}

/// Appends `c` in lower case, simplifying the letters whose accent Unicode does not take apart.
fn fold(c: char, word: &mut String) {
    for lower in c.to_lowercase() {
        match lower {
            'ß' => word.push_str("ss"),
            'æ' => word.push_str("ae"),
            'œ' => word.push_str("oe"),
            'ø' => word.push('o'),
            'ł' => word.push('l'),
            'đ' => word.push('d'),
            'ı' => word.push('i'),
            'ς' => word.push('σ'),
            other => word.push(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(text: &str) -> Vec<String> {
        words(text).into_iter().map(|word| word.folded).collect()
    }

    #[test]
    fn spellings_that_differ_in_case_accent_or_width_are_one() {
        let pairs = [
            ("Café", "cafe\u{301}"),
            ("Straße", "STRASSE"),
            ("Łódź", "lodz"),
            ("İstanbul", "ıstanbul"),
            ("ΟΔΟΣ", "οδός"),
            ("ﬁle", "ＦＩＬＥ"),
            ("كَتَبَ", "كتب"),
            ("שָׁלוֹם", "שלום"),
            ("ｶﾞｽ", "ガス"),
        ];
        for (one, other) in pairs {
            assert_eq!(folded(one), folded(other));
        }
        assert_eq!(folded("Café’s"), ["cafe", "s"]);
    }

    #[test]
    fn each_character_of_an_unspaced_script_is_a_word() {
        assert_eq!(folded("KX400型の漏水test"), ["kx400", "型", "の", "漏", "水", "test"]);
        assert_eq!(folded("한국어").len(), 3);
    }

    #[test]
    fn marks_that_change_the_letter_are_kept() {
        assert_ne!(folded("ガス"), folded("カス"));
        assert_ne!(folded("किताब"), folded("कताब"));
        assert_eq!(folded("किताब").len(), 1);
    }

    #[test]
    fn a_footnote_or_trade_mark_does_not_join_its_word() {
        assert_eq!(folded("Acme™ pump¹"), ["acme", "pump", "1"]);
    }

    #[test]
    fn a_span_covers_the_word_as_it_was_written() {
        let text = "«Über» 漏水 cafe\u{301}!";
        let spelled: Vec<_> = words(text).into_iter().map(|word| &text[word.span]).collect();
        assert_eq!(spelled, ["Über", "漏", "水", "cafe\u{301}"]);
    }
}
