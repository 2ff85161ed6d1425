//! Splits off the YAML or TOML block that opens a note. The parser's own option would also swallow text between two
//! rules in the middle of one.

const KEYWORD_FIELDS: [&str; 8] =
    ["tags", "tag", "aliases", "alias", "keywords", "categories", "description", "summary"];
const MAX_KEYWORD_BYTES: usize = 2000;

/// Returns the front matter, which may be empty, and the text after it.
pub(super) fn split(text: &str) -> (&str, &str) {
    fenced(text, "---", ':').or_else(|| fenced(text, "+++", '=')).unwrap_or(("", text))
}

pub(super) fn field(fields: &str, name: &str) -> Option<String> {
    let mut lines = fields.lines();
    let value = lines.find_map(|line| {
        let (key, value) = line.split_once([':', '='])?;
        key.trim_end().eq_ignore_ascii_case(name).then(|| value.trim())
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

/// Joins the items of a list, be it in brackets or on lines of their own. An item with fields gives its `name`.
pub(super) fn names(value: &str) -> String {
    let items = value.split(" - ").flat_map(|item| item.split(',')).map(|item| {
        let name = item.split_once("name:").and_then(|(_, rest)| rest.split("  ").next());
        name.unwrap_or(item).trim_matches([' ', '[', ']', '"', '\''])
    });
    items.filter(|item| !item.is_empty()).collect::<Vec<_>>().join(", ")
}

/// Returns the values of the fields that describe the note. Only their words matter, so a list keeps its punctuation.
pub(super) fn keywords(fields: &str) -> Option<String> {
    let (mut is_wanted, mut values) = (false, Vec::new());
    for line in fields.lines() {
        let field = line.split_once([':', '=']).filter(|_| line.starts_with(char::is_alphanumeric));
        if let Some((key, _)) = field {
            is_wanted = KEYWORD_FIELDS.iter().any(|wanted| key.trim_end().eq_ignore_ascii_case(wanted));
        }
        let value = field.map_or(line, |(_, value)| value).trim();
        values.extend((is_wanted && value.contains(char::is_alphanumeric)).then_some(value));
    }
    let all = values.join("\n");
    (!all.is_empty()).then(|| all[..all.floor_char_boundary(MAX_KEYWORD_BYTES)].to_owned())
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
