//! Applies the inline HTML tags that hide text, strike it out, raise it, or stand for a check box or a picture.

use super::inline::name;
use crate::{
    html::{TagEffect, needs_caret, tag_effect},
    struck::strike,
};

/// Each closing tag searches the open ones.
const MAX_OPEN: usize = 32;

struct Open {
    name: String,
    start: usize,
    effect: Option<TagEffect>,
}

/// The tags that are open in the running text.
#[derive(Default)]
pub(super) struct Spans(Vec<Open>);

impl Spans {
    pub(super) fn tag(&mut self, tag: &str, text: &mut String, in_table: bool) {
        let name = name(tag).to_ascii_lowercase();
        if tag.starts_with("</") {
            if let Some(index) = self.0.iter().rposition(|open| open.name == name) {
                self.close_from(index, text);
            }
            return;
        }
        let may_matter = matches!(&*name, "del" | "s" | "strike" | "img" | "input")
            || ["style", "hidden", "color"].iter().any(|attribute| tag.contains(attribute));
        match may_matter.then(|| tag_effect(tag)).flatten() {
            Some(TagEffect::Shows(state)) => text.push_str(state),
            Some(TagEffect::Depicts(words)) if in_table => text.extend([" ", &words, " "]),
            _ if tag.ends_with("/>") || matches!(&*name, "" | "br" | "hr" | "wbr" | "img" | "input") => {}
            effect if self.0.len() < MAX_OPEN => self.0.push(Open { name, start: text.len(), effect }),
            _ => {}
        }
    }

    /// Closes the open tags from `index` on. The end of a block closes all of them.
    pub(super) fn close_from(&mut self, index: usize, text: &mut String) {
        for Open { name, start, effect } in self.0.drain(index..).rev() {
            let start = text.floor_char_boundary(start);
            match effect {
                Some(TagEffect::Hides) => text.truncate(start),
                Some(TagEffect::Strikes) => strike(text, start),
                _ if name == "sup" && needs_caret(&text[..start], &text[start..]) => text.insert(start, '^'),
                _ => {}
            }
        }
    }
}
