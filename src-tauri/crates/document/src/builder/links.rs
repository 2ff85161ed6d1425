//! Finds where a format's links have ended up in the finished text, so that no format has to carry them through its
//! lists, cells and notes.

use super::one_line;
use crate::LinkSpan;

/// This much of the text before a link tells its words from the same words elsewhere.
const LEAD_BYTES: usize = 40;
const TEXT_BYTES: usize = 200;
const URL_BYTES: usize = 2000;
/// A link that is not found costs a search of the whole text, so the rest are given up after this many.
const MAX_MISSES: usize = 200;
/// How far past the first place with a link's words a better one is looked for.
const NEAR_BYTES: usize = 2000;
/// Any other scheme, such as `javascript`, could do harm in a page that shows the link.
const SCHEMES: [&str; 6] = ["http", "https", "mailto", "tel", "ftp", "file"];

/// A link as a format reads it.
#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    /// The link's text, and the words before it on its line.
    with_lead: String,
    text_bytes: usize,
    url: String,
}

impl Anchor {
    /// The link's text is `line[start..]`. Returns `None` if that is blank, or the link leads to no other document.
    pub fn new(line: &str, start: usize, url: &str) -> Option<Self> {
        let (before, inside) = line.split_at_checked(start)?;
        let (skipped, text) = inside.split('\n').enumerate().find(|(_, part)| !part.trim().is_empty())?;
        let text = &text[..text.floor_char_boundary(TEXT_BYTES)];
        let lead = &before[before.ceil_char_boundary(before.len().saturating_sub(LEAD_BYTES))..];
        // A table escapes a bar, and so would not hold it as it is here.
        let lead = if skipped > 0 { "" } else { lead.rsplit(['\n', '|']).next().unwrap_or_default() };
        let (text_bytes, url) = (one_line(text).len(), one_line(url));
        (text_bytes > 0 && leads_elsewhere(&url)).then(|| Self {
            with_lead: one_line(&[lead, text].concat()),
            text_bytes,
            url,
        })
    }
}

fn leads_elsewhere(url: &str) -> bool {
    let scheme = url.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains(['/', '?', '#']));
    (1..=URL_BYTES).contains(&url.len())
        && !url.starts_with('#')
        && scheme.is_none_or(|scheme| SCHEMES.iter().any(|known| known.eq_ignore_ascii_case(scheme)))
}

/// Each anchor comes with the length that the text had when it was given. It is looked for after the one before it,
/// and else from there on.
pub(super) fn locate(text: &str, anchors: Vec<(usize, Anchor)>) -> Vec<LinkSpan> {
    let (mut links, mut cursor, mut last_given, mut misses) = (Vec::new(), 0, 0, 0);
    for (given, Anchor { with_lead, text_bytes, url }) in anchors {
        if std::mem::replace(&mut last_given, given) != given {
            cursor = given;
        }
        let end_from =
            |from: usize| find(text, from, &with_lead, with_lead.len() > text_bytes).map(|at| at + with_lead.len());
        let next = end_from(text.floor_char_boundary(cursor.saturating_sub(with_lead.len() - text_bytes).max(given)));
        misses += usize::from(next.is_none());
        if misses > MAX_MISSES {
            break;
        }
        if let Some(end) = next.or_else(|| end_from(given)) {
            links.push(LinkSpan { start: end - text_bytes, end, url });
            cursor = end;
        }
    }
    links.sort_by_key(|link| link.start);
    links.dedup_by_key(|link| link.start);
    links
}

/// A link with no lead mostly starts its line or cell. So such a place goes before a mention of the same words, and in a
/// row the cell that they fill goes first.
fn find(text: &str, from: usize, words: &str, has_lead: bool) -> Option<usize> {
    let first = from + text[from..].find(words)?;
    if has_lead {
        return Some(first);
    }
    let near = &text[first..text.floor_char_boundary(first + NEAR_BYTES)];
    let is_start = |at: &usize| {
        let before = text[text.floor_char_boundary(at.saturating_sub(LEAD_BYTES))..*at].rsplit(['\n', '|']).next();
        !before.unwrap_or_default().contains(char::is_alphabetic)
    };
    let mut starts = near.match_indices(words).map(|(at, _)| first + at).filter(is_start).peekable();
    let start = starts.peek().copied().unwrap_or(first);
    let mut in_row = starts.take_while(|&at| !text[start..at].contains('\n'));
    Some(in_row.find(|at| text[at + words.len()..].starts_with(" |")).unwrap_or(start))
}
