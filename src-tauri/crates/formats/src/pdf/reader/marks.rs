//! Follows the marked content of a page as it opens and closes.

use std::collections::HashSet;

use hayro::hayro_syntax::object::{self, Dict, Name};

use super::structure::Contents;
use crate::pdf::{outline::text_string, tags::Mark};

#[derive(Default)]
pub(super) struct Marks {
    contents: Contents,
    seen: HashSet<u32>,
    open: Vec<Span>,
    /// An id was used twice, so the ids do not say which text is which.
    pub ambiguous: bool,
}

struct Span {
    mark: Mark,
    actual_text: Option<(String, usize)>,
}

impl Marks {
    pub(super) fn new(contents: Contents) -> Self {
        Self { contents, ..Self::default() }
    }

    pub(super) fn current(&self) -> Mark {
        self.open.last().map_or(Mark::Untagged, |span| span.mark)
    }

    pub(super) fn begin(&mut self, tag: &[u8], properties: Option<&Dict<'_>>, next_glyph: usize) {
        let empty = Dict::empty();
        let properties = properties.unwrap_or(&empty);
        let mut text =
            properties.get::<object::String<'_>>(b"ActualText").and_then(|text| text_string(text.as_bytes()));
        let mut mark = self.current();
        if tag == b"Artifact" {
            let paginates = properties.get::<Name<'_>>(b"Type").is_some_and(|kind| &*kind == b"Pagination");
            mark = if paginates || mark == Mark::Pagination { Mark::Pagination } else { Mark::Artifact };
        } else if mark == Mark::Untagged
            && let Some(id) = properties.get::<u32>(b"MCID")
            && let Some(content) = self.contents.get(&id)
        {
            self.ambiguous |= !self.seen.insert(id);
            mark = content.element.map_or(mark, Mark::Element);
            text = text.or_else(|| content.actual_text.as_deref().filter(|_| !self.ambiguous).map(str::to_owned));
        }
        self.open.push(Span { mark, actual_text: text.map(|text| (text, next_glyph)) });
    }

    /// Closes a span, and returns its `ActualText` and the index of its first glyph.
    pub(super) fn end(&mut self) -> Option<(String, usize)> {
        self.open.pop()?.actual_text
    }
}
