//! Finds the other ways in which the library writes a part number or an account number: `KX400` as KX-400, and an IBAN
//! with or without its spaces. Nothing is guessed: a way of splitting a code is followed only while the index has it.

use std::ops::RangeInclusive;

use super::query::{Phrase, Term, TermKind, quoted};
use crate::store::{self, Connection, keywords};

const CODE_BYTES: RangeInclusive<usize> = 4..=40;
/// A shorter number is not split or joined between digits, or 1540 would find 15.40.
const GROUPED_DIGITS: usize = 7;
const LONGEST_LETTER_PREFIX: usize = 4;
const MAX_LOOKUPS: usize = 300;

/// A plain number must be longer than a year to be a code.
pub(super) fn is_code(phrase: &[String]) -> bool {
    let code = phrase.concat();
    has_digit(phrase) && code.len() > if code.contains(char::is_alphabetic) { 2 } else { 4 }
}

fn has_digit(phrase: &[String]) -> bool {
    phrase.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()))
}

/// Adds the spellings to each term with a digit, and to each run of such terms.
pub(super) fn add_spellings(db: &Connection, terms: &mut [Term]) -> store::Result<()> {
    let is_open = |term: &Term| !term.is_quoted && term.kind == TermKind::Word;
    let is_numbered: Vec<bool> = terms.iter().map(|term| is_open(term) && has_digit(term.typed())).collect();
    let mut runs = Vec::new();
    for at in (0..terms.len()).filter(|&at| is_numbered[at]) {
        runs.push(at..at + 1);
        if at == 0 || !is_numbered[at - 1] {
            let end = (at..terms.len()).find(|&end| !is_numbered[end]).unwrap_or(terms.len());
            runs.extend((end > at + 1).then_some(at..end));
            let is_prefix = |term: &Term| is_open(term) && term.typed().concat().len() <= LONGEST_LETTER_PREFIX;
            runs.extend((at > 0 && is_prefix(&terms[at - 1])).then(|| at - 1..end));
        }
    }
    let mut lookups = 0;
    let mut is_in_index = |phrase: &[String]| {
        lookups += 1;
        Ok(lookups <= MAX_LOOKUPS && keywords::count(db, &quoted(phrase), 1)? > 0)
    };
    // The longest runs go first, so that the look-ups are not used up on their groups.
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    for run in runs {
        let typed: Phrase = terms[run.clone()].iter().flat_map(|term| term.typed().clone()).collect();
        for other in spellings(&typed, &mut is_in_index)?.into_iter().filter(|other| *other != typed) {
            terms[run.clone()].iter_mut().for_each(|term| term.spellings.push(other.clone()));
        }
    }
    Ok(())
}

fn spellings(
    typed: &[String],
    is_in_index: &mut impl FnMut(&[String]) -> store::Result<bool>,
) -> store::Result<Vec<Phrase>> {
    let code = typed.concat();
    let is_digit = |at: usize| code.as_bytes()[at].is_ascii_digit();
    let is_grouped = code.bytes().filter(u8::is_ascii_digit).count() >= GROUPED_DIGITS;
    let may_end_at = |at: usize| at == code.len() || is_digit(at - 1) != is_digit(at) || (is_grouped && is_digit(at));
    let mut typed_ends = (1..=typed.len()).map(|words| typed[..words].concat().len());
    if !code.is_ascii() || !CODE_BYTES.contains(&code.len()) || !typed_ends.all(may_end_at) {
        return Ok(Vec::new());
    }
    let (mut found, mut started) = (Vec::new(), vec![Phrase::new()]);
    while let Some(start) = started.pop() {
        let from = start.concat().len();
        // A single digit is no group, except at the start, as in 1,234,567.
        let is_group = |to: usize| from == 0 || to - from > 1 || !is_digit(from) || !is_digit(from - 1);
        for to in (from + 1..=code.len()).filter(|&to| may_end_at(to) && is_group(to)) {
            let longer = [&start[..], &[code[from..to].to_owned()]].concat();
            if is_in_index(&longer)? {
                if to == code.len() { &mut found } else { &mut started }.push(longer);
            }
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(typed: &str, text: &str) -> Vec<String> {
        let typed: Phrase = typed.split(' ').map(str::to_owned).collect();
        let mut is_in_index = |phrase: &[String]| Ok(format!(" {text} ").contains(&format!(" {} ", phrase.join(" "))));
        spellings(&typed, &mut is_in_index).ok().unwrap().iter().map(|phrase| phrase.join(" ")).collect()
    }

    #[test]
    fn a_code_is_split_and_joined_as_the_text_has_it() {
        assert_eq!(found("kx400", "a kx 400 pump"), ["kx 400"]);
        assert_eq!(found("kx 400", "a kx400 pump"), ["kx400"]);
        assert_eq!(found("030 12345678", "call 0301 234 5678"), ["0301 234 5678"]);
    }

    #[test]
    fn short_numbers_and_rows_of_digits_stay_apart() {
        for (typed, text) in [("1540", "15 40"), ("15 40", "1540"), ("a4", "a 4"), ("1234567", "1 2 3 4 5 6 7")] {
            assert!(found(typed, text).is_empty(), "{typed}");
        }
    }
}
