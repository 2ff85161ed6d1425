//! Footnotes, endnotes and comments, numbered in the order in which the text refers to them.

use std::collections::{HashMap, HashSet};

use headwater_document::{Builder, Locator, LocatorKind};

use super::{Document, story::Story};
use crate::{
    ooxml::{Omission, Relationships, blocks},
    xml::Element,
};

struct Kind {
    reference: &'static str,
    part: &'static str,
    section: &'static str,
    locator: LocatorKind,
    /// Tells the mark of endnote 1 from that of footnote 1. A comment has no mark.
    mark_prefix: Option<&'static str>,
}

const KINDS: [Kind; 3] = [
    Kind {
        reference: "footnoteReference",
        part: "footnotes",
        section: "Footnotes",
        locator: LocatorKind::Footnote,
        mark_prefix: Some(""),
    },
    Kind {
        reference: "endnoteReference",
        part: "endnotes",
        section: "Endnotes",
        locator: LocatorKind::Endnote,
        mark_prefix: Some("e"),
    },
    Kind {
        reference: "commentReference",
        part: "comments",
        section: "Comments",
        locator: LocatorKind::Comment,
        mark_prefix: None,
    },
];

#[derive(Default)]
pub(super) struct Notes([References; KINDS.len()]);

#[derive(Default)]
struct References {
    /// Each note's id and label.
    in_order: Vec<(i64, String)>,
    seen: HashSet<i64>,
    numbered: usize,
}

impl References {
    fn add(&mut self, id: i64, own_mark: Option<String>) -> Option<&str> {
        self.seen.insert(id).then_some(())?;
        self.numbered += usize::from(own_mark.is_none());
        self.in_order.push((id, own_mark.unwrap_or_else(|| self.numbered.to_string())));
        self.in_order.last().map(|(_, label)| label.as_str())
    }
}

impl Notes {
    /// Records a reference, and gives the mark that stands for it in the text.
    pub(super) fn refer(&mut self, reference: Element<'_>, own_mark: Option<String>) -> Option<String> {
        let (kind, references) = KINDS.iter().zip(&mut self.0).find(|(kind, _)| reference.is(kind.reference))?;
        let label = references.add(reference.number("id")?, own_mark)?;
        Some(format!("[^{}{label}]", kind.mark_prefix?))
    }
}

/// A note that the text does not refer to is not shown by Word, and is not written.
pub(super) fn write(out: &mut Builder, document: &mut Document<'_>, links: &Relationships) {
    for (index, kind) in KINDS.iter().enumerate() {
        let mut references = std::mem::take(&mut document.notes.0[index]);
        let (part, is_comment) = (links.of_kind(kind.part), kind.mark_prefix.is_none());
        if references.in_order.is_empty() && !(is_comment && part.is_some()) {
            continue;
        }
        let (Some(xml), Some(part)) = (document.file.part(part, Omission::Damaged(kind.part)), part) else { continue };
        let links = document.file.relationships(part);
        let with_ids = || xml.root().children().filter_map(|note| Some((note.number::<i64>("id")?, note)));
        if is_comment {
            // Some programs give a reply no reference of its own.
            with_ids().for_each(|(id, _)| _ = references.add(id, None));
        }
        let notes: HashMap<i64, Element<'_>> = with_ids().collect();
        out.section([kind.section]);
        for (id, label) in references.in_order {
            let Some(&note) = notes.get(&id) else {
                document.file.omit(Omission::Damaged(kind.part));
                continue;
            };
            let text = blocks::flatten(Story::new(document, &links).read(note));
            let (text, author) = (text.trim(), note.attribute("author").filter(|author| !author.trim().is_empty()));
            out.locate(Some(Locator::new(kind.locator, &label)));
            match (kind.mark_prefix, author) {
                _ if text.is_empty() => {}
                (Some(prefix), _) => {
                    // A mark of the author's own is typed again at the start of the note.
                    let typed = text.strip_prefix(&label).filter(|_| label.parse::<u32>().is_err());
                    out.paragraph(&format!("[^{prefix}{label}]: {}", typed.unwrap_or(text)));
                }
                (None, Some(author)) => out.paragraph(&format!("Comment by {author}: {text}")),
                (None, None) => out.paragraph(&format!("Comment: {text}")),
            }
        }
    }
}
