//! Converts a line from visual order to logical order.

use unicode_bidi::{Level, ParagraphBidiInfo};

use crate::pdf::script;

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('«', '»')];

/// The reordering that shows a line is, near enough, its own inverse; it leaves numbers and Latin words as they are.
pub(super) fn logical(visual: String, right_to_left: bool) -> String {
    if visual.is_ascii() || !visual.contains(script::is_right_to_left) {
        return visual;
    }
    // Arabic letters would turn the digits beside them into a class that parts “12-15” and “5%”.
    let plain: String = visual.chars().map(stand_in).collect();
    let info = ParagraphBidiInfo::new(&plain, Some(if right_to_left { Level::rtl() } else { Level::ltr() }));
    let levels = info.reordered_levels_per_char(0..plain.len());
    let chars: Vec<char> = visual.chars().collect();
    let order = ParagraphBidiInfo::reorder_visual(&levels);
    let mut line: Vec<(char, bool)> = order.into_iter().map(|index| (chars[index], levels[index].is_rtl())).collect();
    if brackets_face_outwards(&line) {
        line.iter_mut().filter(|(_, turned)| *turned).for_each(|(c, _)| *c = mirror(*c));
    }
    line.into_iter().map(|(c, _)| c).collect()
}

fn stand_in(c: char) -> char {
    match c {
        _ if c.is_numeric() => '0',
        '٫' | '٬' => ',',
        '٪' => '%',
        '،' => ',',
        _ if script::is_right_to_left(c) => 'א',
        // Files disagree on which way a bracket faces, so pairs cannot be trusted.
        _ if mirror(c) != c => '!',
        _ => c,
    }
}

/// Some files name a mirrored bracket by its shape and others by its meaning; the spaces around it tell which.
fn brackets_face_outwards(line: &[(char, bool)]) -> bool {
    let is_word =
        |index: Option<usize>| index.and_then(|index| line.get(index)).is_some_and(|(c, _)| c.is_alphanumeric());
    let votes =
        line.iter().enumerate().filter(|(_, (c, turned))| *turned && mirror(*c) != *c).map(|(index, (c, _))| {
            let opens = i32::from(is_word(Some(index + 1))) - i32::from(is_word(index.checked_sub(1)));
            if BRACKETS.iter().any(|(open, _)| open == c) { opens } else { -opens }
        });
    votes.sum::<i32>() < 0
}

fn mirror(c: char) -> char {
    BRACKETS
        .iter()
        .find_map(|&(open, close)| (c == open).then_some(close).or((c == close).then_some(open)))
        .unwrap_or(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backwards(text: &str) -> String {
        text.chars().rev().collect()
    }

    #[test]
    fn numbers_and_latin_words_keep_their_order_in_a_right_to_left_line() {
        let seen = format!("{} 12-15 {} Linux 6.1 {}", backwards("يوما"), backwards("خلال"), backwards("تثبيت"));
        assert_eq!(logical(seen, true), "تثبيت Linux 6.1 خلال 12-15 يوما");
    }

    #[test]
    fn a_hebrew_phrase_in_an_english_line_is_turned_in_place() {
        assert_eq!(logical(format!("say {} now", backwards("בוקר טוב")), false), "say בוקר טוב now");
    }

    #[test]
    fn brackets_come_out_right_whether_named_by_shape_or_by_meaning() {
        assert_eq!(logical(backwards("מחיר (כולל) סופי"), true), "מחיר (כולל) סופי");
        assert_eq!(logical(backwards("מחיר )כולל( סופי"), true), "מחיר (כולל) סופי");
    }
}
