//! Reads the number that opens a heading or a clause, and how deep in an outline such a number stands.

/// The depths, in the order in which outlines use them. Each further part of `1.2.3` is one deeper.
const PART: usize = 0;
const CHAPTER: usize = 1;
const ROMAN: usize = 2;
const CAPITAL: usize = 3;
pub(super) const DECIMAL: usize = 4;
pub(super) const SMALL_LETTER: usize = 20;

const PARTS: &str = "part schedule annex appendix exhibit teil anlage anhang partie annexe parte anexo allegato bijlage часть приложение";
const CHAPTERS: &str = "chapter kapitel chapitre capítulo capitolo hoofdstuk глава";
const CLAUSES: &str = "article section clause § art. artikel abschnitt artículo artigo articolo cláusula статья раздел";
const CAPTIONS: &str = "figure fig. table chart abbildung abb. tabelle tableau figura tabla tabela tabella figuur tabel рисунок рис. таблица";
/// A longer number is a year or an amount.
const MAX_DIGITS: usize = 3;

/// Returns the depth of the number that opens `text`, and the text after it.
pub(super) fn opening(text: &str) -> Option<(usize, &str)> {
    let (first, rest) = first_word(text);
    let division = [(PARTS, Some(PART)), (CHAPTERS, Some(CHAPTER)), (CLAUSES, None)];
    match division.into_iter().find(|(words, _)| is_among(first, words)) {
        Some((_, fixed)) => {
            let (number, rest) = first_word(rest);
            depth(number).map(|depth| (fixed.unwrap_or(depth), rest))
        }
        // A letter with no mark after it is a word.
        None if first.ends_with(char::is_alphabetic) => None,
        None => Some((depth(first)?, rest)),
    }
}

pub(super) fn is_caption(text: &str) -> bool {
    let (first, rest) = first_word(text);
    is_among(first, CAPTIONS) && first_word(rest).0.contains(char::is_numeric)
}

fn depth(word: &str) -> Option<usize> {
    let number = word.trim_start_matches('(').trim_end_matches(['.', ')', ':']);
    let is_count =
        |part: &str| (1..=MAX_DIGITS).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_made_of = |letters: &str| number.chars().all(|c| letters.contains(c));
    match number.as_bytes() {
        [] => None,
        _ if number.split('.').all(is_count) => Some(if word.starts_with('(') {
            SMALL_LETTER
        } else {
            (DECIMAL + number.matches('.').count()).min(SMALL_LETTER)
        }),
        _ if is_made_of("IVX") => Some(ROMAN),
        [b'A'..=b'Z'] => Some(CAPITAL),
        [b'a'..=b'z'] => Some(SMALL_LETTER),
        _ => is_made_of("ivx").then_some(SMALL_LETTER),
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn is_among(word: &str, words: &str) -> bool {
    let word = word.to_lowercase();
    words.split(' ').any(|known| known == word)
}
