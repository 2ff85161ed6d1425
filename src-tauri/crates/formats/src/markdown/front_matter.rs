//! Splits off the YAML or TOML block that opens a note. The parser's own option would also swallow text between two
//! rules in the middle of one.

/// Returns the front matter, which may be empty, and the text after it.
pub(super) fn split(text: &str) -> (&str, &str) {
    fenced(text, "---", ':').or_else(|| fenced(text, "+++", '=')).unwrap_or(("", text))
}

pub(super) fn title(fields: &str) -> Option<String> {
    let mut lines = fields.lines();
    let value = lines.find_map(|line| {
        let (key, value) = line.split_once([':', '='])?;
        key.trim_end().eq_ignore_ascii_case("title").then(|| value.trim())
    })?;
    let quoted = |quote: char| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0);
    Some(if let Some(inner) = quoted('"') {
        inner.replace("\\\"", "\"")
    } else if let Some(inner) = quoted('\'') {
        inner.replace("''", "'")
    } else {
        let first = if value.starts_with(['>', '|']) { "" } else { value };
        std::iter::once(first).chain(lines.take_while(|line| line.starts_with(' '))).collect()
    })
}

fn fenced<'a>(text: &'a str, fence: &str, separator: char) -> Option<(&'a str, &'a str)> {
    let rest = text.trim_start().strip_prefix(fence)?.trim_start_matches(' ').strip_prefix('\n')?;
    let (mut length, mut has_field) = (0, false);
    for line in rest.split_inclusive('\n') {
        if [fence, "..."].contains(&line.trim_end()) {
            return has_field.then(|| (&rest[..length], &rest[length + line.len()..]));
        }
        let is_field = line.contains(separator);
        // Prose here means that the opening line was a rule.
        if !is_field && line.starts_with(char::is_alphanumeric) {
            return None;
        }
        has_field |= is_field;
        length += line.len();
    }
    None
}
