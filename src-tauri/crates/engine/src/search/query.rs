//! Turns what a person typed into an FTS5 expression.

use std::ops::Range;

use crate::text::words::words;

/// A pasted page is cut to its start, which is enough to find it.
const MAX_TERMS: usize = 64;
const MAX_TERM_WORDS: usize = 64;

pub(super) struct Query {
    terms: Vec<Term>,
}

/// Words that must stand together: `AB-12`, `漏水`, or a phrase in quotes.
struct Term {
    words: Vec<String>,
    last_is_prefix: bool,
}

impl Query {
    pub(super) fn parse(typed: &str, as_you_type: bool) -> Self {
        let parts: Vec<&str> = typed.split(['"', '“', '”', '„']).collect();
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '，' | '、' | '。' | '；');
        let texts = parts.iter().enumerate().flat_map(|(index, part)| {
            // A quote that is never closed is only punctuation.
            let quoted = index % 2 == 1 && index + 1 < parts.len();
            part.split(move |c| !quoted && is_gap(c))
        });
        let mut terms: Vec<Term> = texts
            .map(|text| words(text).into_iter().take(MAX_TERM_WORDS).map(|word| word.folded).collect::<Vec<_>>())
            .filter(|words| !words.is_empty())
            .map(|words| Term { words, last_is_prefix: false })
            .take(MAX_TERMS)
            .collect();
        if let Some(last) = terms.last_mut() {
            // One letter would match half the index.
            let long_enough = last.words.len() > 1 || last.words[0].chars().count() > 1;
            last.last_is_prefix = as_you_type && long_enough && typed.ends_with(char::is_alphanumeric);
        }
        Self { terms }
    }

    fn phrases(&self) -> Vec<String> {
        let phrase =
            |term: &Term| format!("\"{}\"{}", term.words.join(" "), if term.last_is_prefix { "*" } else { "" });
        self.terms.iter().map(phrase).collect()
    }

    pub(super) fn term_expressions(&self) -> Vec<String> {
        self.phrases().iter().map(|phrase| format!("text : {phrase}")).collect()
    }

    /// The breadcrumb may supply some of the words, but the text must hold at least one.
    pub(super) fn expression(&self, any_word: bool) -> Option<String> {
        let phrases = self.phrases();
        let some_in_text = format!("text : ({})", phrases.join(" OR "));
        match phrases.len() {
            0 => None,
            count if count == 1 || any_word => Some(some_in_text),
            _ => Some(format!("{} AND {some_in_text}", phrases.join(" AND "))),
        }
    }

    /// Finds the terms in `text`, as sorted ranges that do not overlap.
    pub(super) fn marks(&self, text: &str) -> Vec<Range<usize>> {
        let words = words(text);
        let mut marks: Vec<Range<usize>> = Vec::new();
        for at in 0..words.len() {
            let stands_here = |term: &&Term| {
                term.words.iter().enumerate().all(|(index, wanted)| {
                    let open_ended = term.last_is_prefix && index + 1 == term.words.len();
                    words
                        .get(at + index)
                        .is_some_and(|word| word.folded == *wanted || (open_ended && word.folded.starts_with(wanted)))
                })
            };
            let Some(length) = self.terms.iter().filter(stands_here).map(|term| term.words.len()).max() else {
                continue;
            };
            let span = words[at].span.start..words[at + length - 1].span.end;
            match marks.last_mut() {
                Some(last) if last.end >= span.start => last.end = last.end.max(span.end),
                _ => marks.push(span),
            }
        }
        marks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn any_of(typed: &str, as_you_type: bool) -> String {
        Query::parse(typed, as_you_type).expression(true).unwrap_or_default()
    }

    #[test]
    fn operators_and_punctuation_are_only_words() {
        assert_eq!(any_of("NOT AB-12* (text:x", false), r#"text : ("not" OR "ab 12" OR "text x")"#);
        assert_eq!(any_of("*** \"", false), "");
    }

    #[test]
    fn only_closed_quotes_make_a_phrase() {
        assert_eq!(any_of("“top plug” \"dry run", false), r#"text : ("top plug" OR "dry" OR "run")"#);
    }

    #[test]
    fn only_a_word_still_being_typed_is_a_prefix() {
        assert_eq!(any_of("top impel", true), r#"text : ("top" OR "impel"*)"#);
        assert_eq!(any_of("top impel ", true), r#"text : ("top" OR "impel")"#);
    }

    #[test]
    fn marks_cover_whole_terms_as_they_were_written() {
        let text = "Café AB-12, not AB-13: 漏水 impeller";
        let marks = Query::parse("cafe ab-12 漏水 imp", true).marks(text);
        assert_eq!(
            marks.into_iter().map(|span| &text[span]).collect::<Vec<_>>(),
            ["Café", "AB-12", "漏水", "impeller"]
        );
    }
}
