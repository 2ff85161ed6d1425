//! Turns what a person typed into terms, and those into FTS5 expressions.

use std::ops::Range;

use crate::{
    store::keywords::{AS_WRITTEN, OWN, OWN_AS_WRITTEN},
    text::{
        language::Language,
        words::{is_unspaced, words},
    },
};

/// A pasted page is cut to its start, which is enough to find it.
const MAX_TERMS: usize = 64;
const MAX_TERM_WORDS: usize = 64;

/// Folded words that must stand together.
pub(super) type Phrase = Vec<String>;

pub(super) struct Query {
    pub(super) terms: Vec<Term>,
    /// How many chunks the library has. Counting them takes a while, so it is done once.
    pub(super) all_chunks: usize,
    languages: Vec<Language>,
}

/// A word, or words that must stand together: `AB-12`, `漏水`, or a phrase in quotes.
#[derive(Default)]
pub(super) struct Term {
    /// The term as it was typed, for a store that splits words in its own way.
    pub(super) text: String,
    /// The phrase that was typed, and then other ways to write it that count the same.
    pub(super) spellings: Vec<Phrase>,
    pub(super) stems: Vec<String>,
    pub(super) kind: TermKind,
    pub(super) is_quoted: bool,
    /// Its last word is still being typed.
    pub(super) is_prefix: bool,
    /// How much a match says, which rises with its rarity.
    pub(super) weight: f64,
    /// So many passages hold it that it would add little to a score, and take most of the time.
    pub(super) is_common: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum TermKind {
    #[default]
    Word,
    /// It counts only in a search that wants every word.
    StopWord,
    /// A part of a compound term. It finds passages by itself, but a passage can have every word without it.
    Part,
}

pub(super) struct Mark {
    pub(super) span: Range<usize>,
    /// The index of its term.
    pub(super) term: usize,
    pub(super) weight: f64,
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '\'' | '’' | '，' | '、' | '。' | '；' | '？' | '！')
}

impl Query {
    /// `usual` holds the library's languages, and is not empty.
    pub(super) fn parse(typed: &str, as_you_type: bool, usual: &[Language]) -> Self {
        let own = Language::of(typed, usual[0]);
        let languages = if own == usual[0] { usual.to_vec() } else { vec![own] };
        let mut query = Self { terms: Vec::new(), all_chunks: 0, languages };
        let parts: Vec<&str> = typed.split(['"', '“', '”', '„']).collect();
        let texts = parts.iter().enumerate().flat_map(|(index, part)| {
            // A quote that is never closed is only punctuation.
            let is_quoted = index % 2 == 1 && index + 1 < parts.len();
            part.split(move |c| !is_quoted && is_gap(c)).map(move |text| (text, is_quoted))
        });
        let (texts, terms): (Vec<&str>, Vec<Term>) =
            texts.filter_map(|(text, is_quoted)| Some((text, query.term(text, is_quoted)?))).take(MAX_TERMS).unzip();
        query.terms = terms;
        if let Some(last) = query.terms.last_mut() {
            // One letter would match half the index.
            let is_long_enough = last.typed().concat().chars().count() > 1;
            last.is_prefix = as_you_type && is_long_enough && typed.ends_with(char::is_alphanumeric);
        }
        query.find_stop_words(&texts, typed.contains(char::is_lowercase));
        let parts = texts.iter().zip(&query.terms).flat_map(|(text, term)| query.parts(text, term));
        let parts: Vec<Term> = parts.take(MAX_TERMS).map(|part| Term { kind: TermKind::Part, ..part }).collect();
        query.terms.extend(parts);
        query
    }

    fn term(&self, text: &str, is_quoted: bool) -> Option<Term> {
        let (all, mut stems) = (words(text), Vec::new());
        if let ([word], false) = (&all[..], is_quoted) {
            stems.extend(self.languages.iter().map(|language| language.stem(&text[word.span.clone()])));
            // The French stem of “note” would find every “not”.
            let is_stop_word = |stem: &str| self.languages.iter().any(|language| language.has_stop_word(stem));
            if stems.iter().any(|stem| !is_stop_word(stem)) {
                stems.retain(|stem| !is_stop_word(stem));
            }
            stems.sort();
            stems.dedup();
        }
        let phrase: Phrase = all.into_iter().take(MAX_TERM_WORDS).map(|word| word.folded).collect();
        (!phrase.is_empty()).then(|| Term {
            text: text.to_owned(),
            spellings: vec![phrase],
            stems,
            is_quoted,
            ..Term::default()
        })
    }

    /// A word such as “die” is a stop word in one language and a noun in another, so among several languages it is
    /// dropped only if a second stop word bears that language out. A query of stop words alone keeps them.
    fn find_stop_words(&mut self, texts: &[&str], has_lower_case: bool) {
        let is_stop_word = |language: Language, at: usize| {
            let (term, text) = (&self.terms[at], texts[at]);
            let is_acronym = has_lower_case && term.typed()[0].len() > 1 && !text.contains(char::is_lowercase);
            !term.stems.is_empty() && !is_acronym && language.has_stop_word(&term.typed()[0])
        };
        let found = |&language: &Language| (0..texts.len()).filter(|&at| is_stop_word(language, at)).collect();
        let found: Vec<usize> = self.languages.iter().rev().map(found).max_by_key(Vec::len).unwrap_or_default();
        let is_plain = found.len() > 1 || self.languages.len() == 1;
        if is_plain && found.len() < texts.len() {
            found.into_iter().for_each(|at| self.terms[at].kind = TermKind::StopWord);
        }
    }

    /// Splits a sentence of an unspaced script into pairs of characters, and a hyphenated word into its words.
    fn parts(&self, text: &str, term: &Term) -> Vec<Term> {
        let phrase = term.typed();
        if term.is_quoted || phrase.len() < 2 {
            Vec::new()
        } else if phrase.len() > 2 && phrase.iter().any(|word| is_unspaced(word)) {
            phrase
                .windows(2)
                .map(|pair| Term { text: pair.concat(), spellings: vec![pair.to_vec()], ..Term::default() })
                .collect()
        } else if text.contains('-') && !text.contains(char::is_numeric) {
            let is_stop_word = |word: &str| self.languages.iter().any(|language| language.has_stop_word(word));
            let parts = text.split('-').filter_map(|part| self.term(part, false));
            parts.filter(|part| part.typed()[0].len() > 1 && !is_stop_word(&part.typed()[0])).collect()
        } else {
            Vec::new()
        }
    }

    /// The terms that find and rank passages.
    pub(super) fn ranking_terms(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().filter(|term| term.kind != TermKind::StopWord)
    }

    /// Matches the passages that hold every word, as it was typed or in any form. The context may supply some of the
    /// words, but not all.
    pub(super) fn every_word(&self, with_stop_words: bool, as_typed: bool) -> String {
        let counts = |term: &&Term| term.kind == TermKind::Word || (with_stop_words && term.kind == TermKind::StopWord);
        let terms: Vec<&Term> = self.terms.iter().filter(counts).collect();
        let some_own = join(terms.iter().map(|term| term.matching(true, as_typed)), " OR ");
        let all = terms.iter().filter(|_| terms.len() > 1).map(|term| term.matching(false, as_typed));
        join(all.chain([some_own]), " AND ")
    }

    /// Matches the passages that hold all the words that are not common, unless those are all or none of the words.
    pub(super) fn rarest_words(&self) -> Option<String> {
        let (common, rare): (Vec<&Term>, Vec<&Term>) =
            self.terms.iter().filter(|term| term.kind == TermKind::Word).partition(|term| term.is_common);
        (!common.is_empty() && !rare.is_empty())
            .then(|| join(rare.iter().map(|term| term.matching(false, false)), " AND "))
    }

    /// Matches each stem once, so that BM25 counts the forms of a word together.
    pub(super) fn for_scores(&self) -> String {
        let (mut phrases, are_all_common) = (Vec::<String>::new(), self.ranking_terms().all(|term| term.is_common));
        for term in self.ranking_terms().filter(|term| are_all_common || !term.is_common) {
            let columns = if term.is_quoted { AS_WRITTEN } else { "" };
            let stems = term.stems.iter().filter(|stem| !term.is_prefix || !stem.starts_with(&term.typed()[0]));
            let typed = (term.stems.is_empty() || term.is_prefix).then(|| term.typed_phrase(term.is_prefix));
            let others = term.spellings[1..].iter().map(|phrase| quoted(phrase));
            let all = stems.map(|stem| format!("\"{stem}\"")).chain(typed).chain(others);
            phrases.extend(all.map(|phrase| format!("{columns}{phrase}")));
        }
        phrases.sort();
        phrases.dedup();
        phrases.join(" OR ")
    }

    /// Matches any two words that stand together as they do in the query.
    pub(super) fn word_pairs(&self) -> Option<String> {
        let pairs =
            self.terms.windows(2).filter(|pair| pair.iter().all(|term| term.kind == TermKind::Word && !term.is_common));
        let pairs: Vec<String> = pairs.map(|pair| quoted(&[&pair[0].typed()[..], pair[1].typed()].concat())).collect();
        (!pairs.is_empty()).then(|| pairs.join(" OR "))
    }

    /// Finds the terms in `text`, in order and without overlaps.
    pub(super) fn marks(&self, text: &str) -> Vec<Mark> {
        let (words, mut marks) = (words(text), Vec::<Mark>::new());
        for (at, word) in words.iter().enumerate() {
            let stems = self.languages.iter().map(|language| language.stem(&text[word.span.clone()]));
            let forms: Vec<String> = stems.chain([word.folded.clone()]).collect();
            let length = |term: &Term| {
                let stands_here = |phrase: &&Phrase| {
                    phrase.iter().enumerate().all(|(index, wanted)| {
                        let is_open = term.is_prefix && index + 1 == phrase.len();
                        let found = words.get(at + index).map(|word| &word.folded);
                        found.is_some_and(|found| found == wanted || (is_open && found.starts_with(wanted)))
                    })
                };
                let has_stem = term.stems.iter().any(|stem| forms.contains(stem));
                term.spellings.iter().filter(stands_here).map(Vec::len).max().or(has_stem.then_some(1))
            };
            let found = self.terms.iter().enumerate().filter(|(_, term)| term.kind != TermKind::StopWord);
            let Some((length, term)) = found.filter_map(|(index, term)| Some((length(term)?, index))).max() else {
                continue;
            };
            let span = word.span.start..words[at + length - 1].span.end;
            match marks.last_mut() {
                Some(last) if last.span.end >= span.start => last.span.end = last.span.end.max(span.end),
                _ => marks.push(Mark { span, term, weight: self.terms[term].weight }),
            }
        }
        marks
    }
}

impl Term {
    pub(super) fn typed(&self) -> &Phrase {
        &self.spellings[0]
    }

    fn typed_phrase(&self, as_prefix: bool) -> String {
        quoted(self.typed()) + if as_prefix { "*" } else { "" }
    }

    /// With `is_own`, the passage itself must hold the term, and not only its context.
    pub(super) fn matching(&self, is_own: bool, as_typed: bool) -> String {
        let columns = match (is_own, as_typed || self.is_quoted) {
            (true, true) => OWN_AS_WRITTEN,
            (true, false) => OWN,
            (false, true) => AS_WRITTEN,
            (false, false) => "",
        };
        let stems = self.stems.iter().filter(|stem| !as_typed && **stem != self.typed()[0]);
        let others = self.spellings[1..].iter().map(|phrase| quoted(phrase));
        let all = [self.typed_phrase(self.is_prefix && !as_typed)].into_iter().chain(others);
        format!("{columns}{}", join(all.chain(stems.map(|stem| format!("\"{stem}\""))), " OR "))
    }
}

/// Folded words hold no quote, so nothing in them is syntax.
pub(super) fn quoted(phrase: &[String]) -> String {
    format!("\"{}\"", phrase.join(" "))
}

fn join(parts: impl Iterator<Item = String>, operator: &str) -> String {
    format!("({})", parts.collect::<Vec<_>>().join(operator))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(typed: &str, as_you_type: bool) -> Query {
        Query::parse(typed, as_you_type, &[Language::ENGLISH])
    }

    fn terms(query: &Query) -> Vec<String> {
        query.ranking_terms().map(|term| term.typed_phrase(term.is_prefix).replace('"', "")).collect()
    }

    #[test]
    fn operators_and_punctuation_are_only_words() {
        assert_eq!(terms(&parse("NOT AB-12* (text:x", false)), ["not", "ab 12", "text x"]);
        assert!(parse("*** \"", false).terms.is_empty());
    }

    #[test]
    fn only_closed_quotes_make_a_phrase() {
        assert_eq!(terms(&parse("“top plug” \"dry run", false)), ["top plug", "dry", "run"]);
    }

    #[test]
    fn only_a_word_still_being_typed_is_a_prefix() {
        assert_eq!(terms(&parse("top impel", true)), ["top", "impel*"]);
        assert_eq!(terms(&parse("top impel ", true)), ["top", "impel"]);
    }

    #[test]
    fn stop_words_are_dropped_unless_they_are_meant() {
        assert_eq!(
            terms(&parse("What is the IT policy on \"the\" pump’s seal", false)),
            ["it", "policy", "the", "pump", "seal"]
        );
        assert_eq!(terms(&parse("to be or not", false)), ["to", "be", "or", "not"]);
        let both: Vec<Language> = Language::all().take(2).collect();
        assert_eq!(terms(&Query::parse("die casting", false, &both)), ["die", "casting"]);
        let with_french: Vec<Language> = Language::all().take(3).collect();
        assert_eq!(Query::parse("note", false, &with_french).terms[0].stems, ["note"]);
        assert_eq!(terms(&Query::parse("wo ist die Rechnung", false, &both)), ["rechnung"]);
    }

    #[test]
    fn marks_cover_whole_terms_as_they_were_written() {
        let text = "Café AB-12, not AB-13: the seals 漏水 impeller";
        let marks = parse("the cafe ab-12 sealing 漏水 imp", true).marks(text);
        let marked: Vec<_> = marks.into_iter().map(|mark| &text[mark.span]).collect();
        assert_eq!(marked, ["Café", "AB-12", "seals", "漏水", "impeller"]);
    }
}
