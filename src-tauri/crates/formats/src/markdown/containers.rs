//! Rewrites the containers of documentation sites as plain Markdown: `!!! note` and `=== "Tab"`,
//! `:::tip`, and MDX components. Left alone, their indented text would read as code.

use super::inline::{Tags, capitalised};

const INDENT: usize = 4;

struct Open {
    indent: usize,
    /// The extra indentation of the container's text, which is unknown until its first line.
    body: Option<usize>,
}

pub(super) fn unwrap(markdown: &str) -> String {
    let mut plain = String::with_capacity(markdown.len());
    let mut open: Vec<Open> = Vec::new();
    let mut fence: Option<&str> = None;
    // How much indentation the open containers take away.
    let mut removed = 0;
    let tags = Tags::of(markdown);
    let mut in_list = false;
    for line in markdown.split_inclusive('\n') {
        let (text, indent) = (line.trim(), indent_of(line));
        if !text.is_empty() && fence.is_none() {
            while let Some(closed) = open.pop_if(|last| indent <= last.indent) {
                removed -= closed.body.unwrap_or(0);
                plain.push('\n');
            }
            if let Some(Open { indent: outer, body: body @ None }) = open.last_mut() {
                removed += *body.insert((indent - *outer).min(INDENT));
            }
            in_list = is_item(text) || (in_list && indent > removed);
        }
        let margin = indent.saturating_sub(removed);
        let may_open = fence.is_none() && (margin < INDENT || in_list);
        if let Some(title) = may_open.then(|| title(text, &tags)).flatten() {
            plain.extend(["\n", &" ".repeat(margin), &title, "\n\n"]);
            open.push(Open { indent, body: None });
            continue;
        }
        fence = match fence {
            Some(marks) if text.starts_with(marks) && fence_of(text) == Some(text) => None,
            // A fence may open on the line of a list's marker.
            None => fence_of(text.split_once(' ').filter(|_| is_item(text)).map_or(text, |(_, rest)| rest))
                .filter(|_| may_open),
            inside => inside,
        };
        plain.push_str(dedent(line, removed));
    }
    plain
}

/// Returns the replacement for a line that opens or closes a container, or that only serves one.
fn title(line: &str, tags: &Tags) -> Option<String> {
    if let Some(rest) = ["!!! ", "??? ", "???+ "].iter().find_map(|marks| line.strip_prefix(marks)) {
        labelled(rest)
    } else if let Some(tab) = line.strip_prefix("=== \"") {
        tab.strip_suffix('"').map(str::to_owned)
    } else if line.starts_with(":::") {
        let rest = line.trim_matches([':', ' ']);
        if rest.is_empty() { Some(String::new()) } else { labelled(rest) }
    } else if is_import(line, tags) || (line.starts_with("{/*") && line.find("*/}") == line.len().checked_sub(3)) {
        Some(String::new())
    } else {
        component(line).filter(|_| tags.is_markup(line))
    }
}

/// Turns `tip "Save first"` into `Tip: Save first`.
fn labelled(rest: &str) -> Option<String> {
    let (kind, title) = rest.split_at(rest.find([' ', '[']).unwrap_or(rest.len()));
    let title = title.trim();
    let bare = |open: char, close: char| title.strip_prefix(open)?.strip_suffix(close);
    let title = bare('"', '"').or_else(|| bare('[', ']')).unwrap_or(title);
    let kind = kind.trim_matches(['{', '.', '}']);
    kind.chars().all(|c| c.is_alphabetic() || c == '-').then(|| format!("{}: {title}", capitalised(kind)))
}

/// Whether the line imports a component that the page uses. Any other import may be an example.
fn is_import(line: &str, tags: &Tags) -> bool {
    let quoted = |path: &str| path.starts_with(['"', '\'']) && path.trim_end_matches(';').ends_with(['"', '\'']);
    line.strip_prefix("import ").and_then(|rest| rest.split_once(" from ")).is_some_and(|(names, path)| {
        quoted(path) && names.split(['{', '}', ',', ' ']).any(|name| tags.has_component(name))
    })
}

/// Returns the words that a line of one component tag shows.
fn component(line: &str) -> Option<String> {
    let tag = line.strip_prefix('<')?.strip_suffix('>').filter(|tag| !tag.contains(['<', '>']))?;
    let mut letters = tag.trim_start_matches('/').chars();
    let is_component = letters.next()?.is_ascii_uppercase() && letters.next()?.is_ascii_lowercase();
    let shown = [" name=\"", " path=\"", " title=\"", " label=\"", " description=\"", " caption=\""]
        .iter()
        .filter_map(|attribute| Some(tag.split_once(attribute)?.1.split_once('"')?.0));
    is_component.then(|| shown.collect::<Vec<_>>().join(": "))
}

fn fence_of(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    Some(&line[..line.len() - info.len()]).filter(|marks| marks.len() >= 3 && !info.contains('`'))
}

fn is_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", ". ", ") "].iter().any(|marker| after_number.starts_with(marker))
}

fn indent_of(line: &str) -> usize {
    line.bytes().map_while(width).sum()
}

fn dedent(line: &str, mut columns: usize) -> &str {
    let taken = line.bytes().map_while(width).take_while(|&width| {
        let fits = columns > 0;
        columns = columns.saturating_sub(width);
        fits
    });
    &line[taken.count()..]
}

fn width(byte: u8) -> Option<usize> {
    match byte {
        b' ' => Some(1),
        b'\t' => Some(INDENT),
        _ => None,
    }
}
