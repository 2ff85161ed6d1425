//! Tesseract's table of what it found: a row for the page, and for each paragraph, line and word.

use headwater_document::{RecognisedParagraph, Rect};

use super::Reading;

/// The least confidence out of 100, weighted by length. A fair scan is above 80, and the wrong script below 50.
const LEAST_CONFIDENCE: f32 = 60.0;
/// Fewer guessed characters than this are specks in a picture, not text.
const FEWEST_CHARACTERS: f32 = 16.0;

pub(super) fn reading(table: &str) -> Reading {
    let mut paragraphs: Vec<RecognisedParagraph> = Vec::new();
    let (mut page_size, mut characters, mut confidence) = ((1.0, 1.0), 0.0, 0.0);
    for row in table.lines() {
        let cells: Vec<&str> = row.splitn(12, '\t').collect();
        let number = |column: usize| cells.get(column).and_then(|cell| cell.parse().ok()).unwrap_or(0.0f32);
        let (left, top, width, height) = (number(6), number(7), number(8), number(9));
        match (cells[0], paragraphs.last_mut()) {
            ("1", _) => page_size = (width, height),
            ("3", _) => {
                let (across, down) = page_size;
                let rect = Rect {
                    left: left / across,
                    top: top / down,
                    right: (left + width) / across,
                    bottom: (top + height) / down,
                };
                paragraphs.push(RecognisedParagraph { lines: Vec::new(), rect: Some(rect) });
            }
            ("4", Some(paragraph)) => paragraph.lines.push(String::new()),
            ("5", Some(paragraph)) => {
                let word = cells.get(11).map_or("", |word| word.trim());
                let length = word.chars().count() as f32;
                (characters, confidence) = (characters + length, confidence + length * number(10));
                paragraph.lines.last_mut().into_iter().for_each(|line| append(line, word));
            }
            _ => {}
        }
    }
    paragraphs.iter_mut().for_each(|paragraph| paragraph.lines.retain(|line| !line.is_empty()));
    paragraphs.retain(|paragraph| paragraph.lines.iter().any(|line| line.contains(char::is_alphanumeric)));
    match (paragraphs.is_empty(), confidence >= LEAST_CONFIDENCE * characters) {
        (false, true) => Reading::Text(paragraphs),
        (false, false) if characters >= FEWEST_CHARACTERS => Reading::Unsure,
        _ => Reading::NoText,
    }
}

/// Tesseract cuts Chinese, Japanese and Thai into words too, where the page has no spaces.
fn append(line: &mut String, word: &str) {
    let unspaced = |c: char| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    if !(line.is_empty() || word.is_empty() || line.ends_with(unspaced) || word.starts_with(unspaced)) {
        line.push(' ');
    }
    line.push_str(word);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(lines: &[&[&str]], confidence: u8) -> String {
        let row = |level: u8, area: &str, text: &str| format!("{level}\t1\t1\t1\t1\t1\t{area}\t{confidence}\t{text}\n");
        let mut table =
            "level\tpage_num\n".to_owned() + &row(1, "0\t0\t200\t400", "") + &row(3, "20\t100\t80\t100", "");
        for words in lines {
            table += &row(4, "0\t0\t1\t1", "");
            table.extend(words.iter().map(|word| row(5, "0\t0\t1\t1", word)));
        }
        table
    }

    #[test]
    fn words_become_lines_in_a_box_with_no_invented_spaces() {
        let rect = Some(Rect { left: 0.1, top: 0.25, right: 0.5, bottom: 0.5 });
        let lines = vec!["Prime the".to_owned(), "水泵启动".to_owned()];
        assert_eq!(
            reading(&table(&[&["Prime", "the"], &["水泵", "启动"]], 90)),
            Reading::Text(vec![RecognisedParagraph { lines, rect }])
        );
    }

    #[test]
    fn guesses_are_never_passed_as_text() {
        assert_eq!(reading(&table(&[&["RRMA", "ESBHEX", "TiAFeR"]], 30)), Reading::Unsure);
        assert_eq!(reading(&table(&[&["e", "|"]], 30)), Reading::NoText);
        assert_eq!(reading(&table(&[&[" "]], 95)), Reading::NoText);
    }
}
