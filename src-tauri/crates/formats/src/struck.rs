//! The one rule for struck-out text: it stays, between `~~` marks, so that nobody takes it for valid.

const MARK: &str = "~~";

/// Marks `text[start..]` as struck out, line by line. It joins a struck stretch that only spaces part it from.
pub(crate) fn strike(text: &mut String, start: usize) {
    let struck = text.split_off(start).replace(MARK, "");
    for line in struck.split_inclusive('\n') {
        let (indent, words) = (line.len() - line.trim_start().len(), line.trim());
        text.push_str(&line[..indent]);
        if words.is_empty() {
            continue;
        }
        match text.trim_end_matches(' ').strip_suffix(MARK).map(str::len) {
            Some(end) => text.replace_range(end..end + MARK.len(), ""),
            None => text.push_str(MARK),
        }
        text.extend([words, MARK, &line[indent + words.len()..]]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_runs_share_their_marks_which_never_span_a_line() {
        let mut text = "It is".to_owned();
        for run in [" 400 ", "pounds\n", " a year "] {
            let start = text.len();
            text.push_str(run);
            strike(&mut text, start);
        }
        assert_eq!(text, "It is ~~400 pounds~~\n ~~a year~~ ");
    }
}
