//! Picks the few lines of a hit that show why it was found.

use std::ops::Range;

use crate::api::SnippetPart;

const BEFORE_BYTES: usize = 80;
const LENGTH_BYTES: usize = 320;
/// How far an edge moves to fall between words.
const WORD_BYTES: usize = 24;

/// Returns the offset of the first mark in the stretch of `text` with the most marks, and that stretch.
pub(super) fn snippet(text: &str, marks: &[Range<usize>]) -> (usize, Vec<SnippetPart>) {
    let reach = LENGTH_BYTES - BEFORE_BYTES;
    let near = |index: usize| marks[index..].iter().take_while(|mark| mark.start < marks[index].start + reach).count();
    let anchor = (0..marks.len()).rev().max_by_key(|&index| near(index)).map_or(0, |index| marks[index].start);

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
    for mark in marks.iter().filter(|mark| mark.end > start && mark.start < end) {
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

    fn shown(text: &str, word: &str) -> String {
        let marks: Vec<_> = text.match_indices(word).map(|(at, _)| at..at + word.len()).collect();
        let parts = snippet(text, &marks).1;
        parts.into_iter().map(|part| if part.marked { format!("[{}]", part.text) } else { part.text }).collect()
    }

    #[test]
    fn a_short_text_is_shown_whole_without_its_markup() {
        assert_eq!(shown("## Bolts\n\n| Size |\n| --- |\n| M6 |", "M6"), "Bolts | Size | | [M6] |");
    }

    #[test]
    fn a_long_text_is_cut_between_words_around_the_densest_marks() {
        let filler = "wörter ".repeat(100);
        let shown = shown(&format!("seal {filler}seal and seal {filler}"), "seal");
        assert!(shown.starts_with("…wörter ") && shown.ends_with(" wörter…"), "{shown}");
        assert!(shown.contains("[seal] and [seal]"));
    }
}
