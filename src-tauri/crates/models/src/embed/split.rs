//! Cuts a text into pieces of about one size, at the end of a sentence where one is near, else between words.

use std::ops::Range;

use headwater_document::Result;

/// The fewest pieces that each have a `size` of at most `limit`.
pub(super) fn to_fit(
    text: &str,
    limit: usize,
    size: impl Fn(&Range<usize>) -> Result<usize>,
) -> Result<Vec<Range<usize>>> {
    let mut count = 1;
    loop {
        let spans = evenly(text, count);
        let largest = spans.iter().try_fold(0, |largest, span| size(span).map(|n| n.max(largest)))?;
        if largest <= limit || count >= text.len() {
            return Ok(spans);
        }
        count = (count * largest).div_ceil(limit).min(text.len());
    }
}

/// Returns at least one piece, and at most `count`.
pub(super) fn evenly(text: &str, count: usize) -> Vec<Range<usize>> {
    let (mut spans, mut start, end) = (Vec::new(), 0, text.trim_end().len());
    for left in (2..=count).rev() {
        start = end - text[start..end].trim_start().len();
        let cut = start + edge(&text[start..end], (end - start) / left);
        if cut < end {
            spans.push(start..start + text[start..cut].trim_end().len());
            start = cut;
        }
    }
    spans.push(end - text[start..end].trim_start().len()..end);
    spans
}

/// The best place to cut near `target`. It is never the start, unless the text is empty.
fn edge(text: &str, target: usize) -> usize {
    let from = text.floor_char_boundary(target - target / 6);
    let near = &text[from..text.ceil_char_boundary(target + target / 6)];
    let places = near.char_indices().map(|(at, c)| (from + at + c.len_utf8(), c)).filter_map(|(after, c)| {
        let before_space = text[after..].starts_with(char::is_whitespace);
        let ends_sentence =
            matches!(c, '\n' | '。' | '！' | '？') || before_space && matches!(c, '.' | '!' | '?' | '؟' | '।');
        (ends_sentence || before_space).then_some((!ends_sentence, after.abs_diff(target), after))
    });
    places.min().map_or_else(|| text.ceil_char_boundary(target.max(1)), |(_, _, after)| after)
}

/// A high guess, for a model whose tokenizer is not at hand: a token for three Latin letters, one for a
/// digit or a sign, and up to three for a character of another script.
pub(super) fn guessed_tokens(text: &str) -> usize {
    let words: usize = text.split(|c: char| !c.is_ascii_alphabetic()).map(|word| word.len().div_ceil(3)).sum();
    let others = text.chars().filter(|&c| !c.is_ascii_alphabetic() && c != ' ');
    words + others.map(|c| (c.len_utf8() - 1).max(1)).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str, limit: usize) -> Vec<&str> {
        let spans = to_fit(text, limit, |span| Ok(text[span.clone()].chars().count())).unwrap();
        spans.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn pieces_are_even_and_end_with_a_sentence_where_one_is_near() {
        let text = "The pump hums all through the night. Its seal was changed in May of last year.";
        assert_eq!(
            pieces(text, 70),
            ["The pump hums all through the night.", "Its seal was changed in May of last year."]
        );
    }

    #[test]
    fn only_white_space_is_left_out() {
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        for text in
            ["", " \n ", " 泵的密封。阀门 é🙂x  y\n\nz ", "abcdefghijklmnopqrstuvwxyz", "a                    b"]
        {
            for limit in 1..30 {
                let pieces = pieces(text, limit);
                assert_eq!(visible(&pieces.concat()), visible(text));
                assert!(!pieces.is_empty() && pieces.iter().all(|piece| piece.chars().count() <= limit), "{pieces:?}");
                assert!(pieces.len() == 1 || !pieces.contains(&""), "{pieces:?}");
            }
        }
    }
}
