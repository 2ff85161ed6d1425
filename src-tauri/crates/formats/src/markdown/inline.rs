//! Handles inline syntax beyond CommonMark: wiki links, alerts, anchors and tags.

use std::collections::HashSet;

use pulldown_cmark::{Event, Parser};

/// Adds running text, with `[[page|label]]` as its label and a quote's `[!NOTE]` as a word.
pub(super) fn push_text(text: &mut String, mut run: &str) {
    if text == "> "
        && let Some((kind, rest)) = run.strip_prefix("[!").and_then(|alert| alert.split_once(']'))
    {
        text.extend([&capitalised(kind), ":"]);
        run = rest.trim_start_matches(['+', '-']);
    }
    while let Some((before, rest)) = run.split_once("[[")
        && let Some((link, after)) = rest.split_once("]]")
    {
        // `rows[[1]]`, `[[ -f a ]]` and `[[1, 2], [3]]` are code.
        if before.ends_with(|c: char| c.is_ascii_alphanumeric()) || link.starts_with(' ') || link.contains(['[', ']']) {
            text.extend([before, "[[", link, "]]"]);
        } else if let Some(before) = before.strip_suffix('!') {
            // What follows the bar of an embedded file is its size.
            text.extend([before, link.split_once('|').map_or(link, |(file, _)| file)]);
        } else {
            text.extend([before, link.split_once('|').map_or(link, |(_, label)| label)]);
        }
        run = after;
    }
    text.push_str(run);
}

pub(super) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.flat_map(char::to_lowercase)).collect()
}

pub(super) fn plain(source: &str) -> String {
    // After a word, nothing can open a block.
    let line = format!("a {source}");
    let mut text = String::new();
    for event in Parser::new(&line) {
        if let Event::Text(run) | Event::Code(run) | Event::InlineHtml(run) = event {
            text.push_str(&run);
        }
    }
    text.split_off(1)
}

/// Drops a trailing `{#id}`. The parser's own option would drop any text in braces.
pub(super) fn without_anchor(heading: &str) -> &str {
    let braces = heading.strip_suffix('}').and_then(|rest| rest.rsplit_once('{'));
    braces.filter(|(_, inner)| inner.trim_start_matches([':', ' ']).starts_with('#')).map_or(heading, |(name, _)| name)
}

/// Tells HTML from what only looks like it, such as `Vec<T>` and `cp <source> <target>`, by the
/// names of the tags that the document closes.
pub(super) struct Tags {
    closed: HashSet<String>,
    components: HashSet<String>,
}

impl Tags {
    pub(super) fn of(markdown: &str) -> Self {
        let tags = || markdown.split('<').skip(1);
        Self {
            closed: tags().filter(|tag| tag.starts_with('/')).map(|tag| name(tag).to_ascii_lowercase()).collect(),
            components: tags()
                .map(name)
                .filter(|name| name.starts_with(char::is_uppercase))
                .map(str::to_owned)
                .collect(),
        }
    }

    pub(super) fn has_component(&self, name: &str) -> bool {
        self.components.contains(name)
    }

    /// Returns what a tag itself leaves in the text.
    pub(super) fn inline<'a>(&self, tag: &'a str) -> &'a str {
        match name(tag).to_ascii_lowercase().as_str() {
            _ if !self.is_markup(tag) => tag,
            "br" | "li" | "p" => "\n",
            "td" | "th" | "div" => " ",
            _ => "",
        }
    }

    pub(super) fn opens_markup(&self, block: &str) -> bool {
        let tag = block.split_inclusive('>').next().unwrap_or(block);
        self.is_markup(tag) || matches!(name(tag), "div" | "center" | "details")
    }

    pub(super) fn is_markup(&self, tag: &str) -> bool {
        let lower = name(tag).to_ascii_lowercase();
        let is_parameter = name(tag).len() == 1 && name(tag) != lower;
        let needs_no_end = matches!(lower.as_str(), "" | "br" | "hr" | "wbr" | "li" | "p") && !is_parameter;
        needs_no_end || tag.contains('=') || tag.ends_with("/>") || self.closed.contains(&lower)
    }
}

pub(super) fn name(tag: &str) -> &str {
    let inner = tag.trim_start().trim_start_matches(['<', '/']);
    inner.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or("")
}
