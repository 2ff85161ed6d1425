//! Picks the few lines of a hit that show why it was found.

use std::{collections::BTreeMap, ops::Range};

use super::query::Mark;
use crate::api::SnippetPart;

const BEFORE_BYTES: usize = 80;
const LENGTH_BYTES: usize = 320;
/// How far an edge moves to fall between words.
const WORD_BYTES: usize = 24;

/// Returns the offset of the first mark in the best stretch of the best line. Each term counts once, by its weight. With
/// no mark, it is the first line below the headings.
fn best_offset(text: &str, marks: &[Mark]) -> usize {
    let weight = |span: Range<usize>| {
        let some = &marks[marks.partition_point(|mark| mark.span.start < span.start)..];
        let terms = some.iter().take_while(|mark| mark.span.start < span.end).map(|mark| (mark.term, mark.weight));
        terms.collect::<BTreeMap<_, _>>().values().sum::<f64>()
    };
    let rate = |mark: &Mark| {
        let at = mark.span.start;
        let line =
            text[..at].rfind('\n').map_or(0, |at| at + 1)..text[at..].find('\n').map_or(text.len(), |end| at + end);
        let stretch = at..line.end.min(at + LENGTH_BYTES - BEFORE_BYTES);
        ((weight(line.clone()), !text[line].starts_with('#'), weight(stretch)), at)
    };
    let best = marks.iter().map(rate).reduce(|best, next| if next.0 > best.0 { next } else { best });
    let headings = text.split_inclusive("\n\n").take_while(|part| part.starts_with('#') && part.ends_with('\n'));
    best.map_or_else(|| headings.map(str::len).sum(), |(_, at)| at)
}

/// Returns the offset of the best match in `text`, and the stretch around it.
pub(super) fn snippet(text: &str, marks: &[Mark]) -> (usize, Vec<SnippetPart>) {
    let anchor = best_offset(text, marks);
    let mut start = text.floor_char_boundary(anchor.saturating_sub(BEFORE_BYTES));
    if start > 0 {
        start += text[start..anchor].find([' ', '\n']).filter(|&at| at < WORD_BYTES).map_or(0, |at| at + 1);
    }
    let mut end = text.floor_char_boundary(start + LENGTH_BYTES);
    if end < text.len() {
        end = text[..end].rfind([' ', '\n']).filter(|&at| at + WORD_BYTES > end).unwrap_or(end);
    }

    let mut parts = Vec::new();
    let mut push =
        |text: String, marked: bool| parts.extend((!text.is_empty()).then_some(SnippetPart { text, marked }));
    push(if start > 0 { "…" } else { "" }.into(), false);
    let mut at = start;
    for mark in marks.iter().map(|mark| &mark.span).filter(|mark| mark.end > start && mark.start < end) {
        let mark = mark.start.max(start)..mark.end.min(end);
        push(prose(text, at..mark.start), false);
        push(prose(text, mark.clone()), true);
        at = mark.end;
    }
    push(prose(text, at..end) + if end < text.len() { "…" } else { "" }, false);
    (anchor, parts)
}

/// Returns the span on one line, without heading marks and table rules.
fn prose(text: &str, span: Range<usize>) -> String {
    let mut starts_line = span.start == 0 || text[..span.start].ends_with('\n');
    let mut lines = Vec::new();
    for line in text[span].replace("\n\n", "\n").split('\n') {
        let heading = line.trim_start_matches('#').strip_prefix(' ').filter(|_| starts_line && line.starts_with('#'));
        if !(starts_line && line.starts_with("| --- |")) {
            lines.push(heading.unwrap_or(line).to_owned());
        }
        starts_line = true;
    }
    lines.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(text: &str, terms: &[(&str, f64)]) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (term, &(word, weight)) in terms.iter().enumerate() {
            marks.extend(text.match_indices(word).map(|(at, _)| Mark { span: at..at + word.len(), term, weight }));
        }
        marks.sort_by_key(|mark| mark.span.start);
        marks
    }

    #[test]
    fn a_rare_word_outweighs_many_common_ones_and_text_a_heading() {
        let text = "# Quokka\n\nA note, a note and a note.\n\nQuokka budget.";
        assert_eq!(&text[best_offset(text, &marks(text, &[("note", 1.0), ("Quokka", 2.0)]))..], "Quokka budget.");
        assert!(text[best_offset(text, &[])..].starts_with("A note"));
    }

    fn shown(text: &str, words: &[&str]) -> String {
        let parts = snippet(text, &marks(text, &words.iter().map(|word| (*word, 1.0)).collect::<Vec<_>>())).1;
        parts.into_iter().map(|part| if part.marked { format!("[{}]", part.text) } else { part.text }).collect()
    }

    #[test]
    fn a_short_text_is_shown_whole_without_its_markup() {
        assert_eq!(shown("## Bolts\n\n| Size |\n| --- |\n| M6 |", &["M6"]), "Bolts | Size | | [M6] |");
    }

    #[test]
    fn a_long_text_is_cut_between_words_around_the_most_terms() {
        let filler = "wörter ".repeat(100);
        let shown = shown(&format!("seal {filler}seal and ring {filler}"), &["seal", "ring"]);
        assert!(shown.starts_with("…wörter ") && shown.ends_with(" wörter…"), "{shown}");
        assert!(shown.contains("[seal] and [ring]"));
    }
}
