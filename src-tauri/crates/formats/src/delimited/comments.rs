//! Finds the comment lines with which programs open an export, such as `# Exported: 3 May, 09:00`.

use super::{records::Fields, separator};

/// Returns the text of each opening comment, and the rest of the file.
pub(super) fn split(text: &str, expected: Option<u8>) -> (Vec<&str>, &str) {
    let mut lines: Vec<&str> = text.split_inclusive('\n').take_while(|line| is_comment(line)).collect();
    let after = |lines: &[&str]| &text[lines.iter().map(|line| line.len()).sum()..];
    let Some(last) = lines.last().filter(|_| !after(&lines).trim().is_empty()) else { return (Vec::new(), text) };
    let (separator, data) = separator::find(after(&lines), expected);
    let width = |text: &str| Fields::new(text, separator).take_while(|field| field.row == 0).count();
    // A header can start with the mark too, as in “# of parts,Price”.
    if !last.contains(": ") && width(last) == width(data) && !last.trim_end().ends_with(char::from(separator)) {
        lines.pop();
    }
    let words =
        lines.iter().map(|line| line.trim_start_matches('#').trim_end().trim_end_matches(char::from(separator)));
    (words.collect(), after(&lines))
}

/// Colours, ranks and tags start with the mark as well, but have no space after it.
fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    rest.starts_with([' ', '#', '\n'])
        || rest.split_once(": ").is_some_and(|(name, _)| name.chars().all(|c| c.is_alphabetic() || c == ' '))
}
