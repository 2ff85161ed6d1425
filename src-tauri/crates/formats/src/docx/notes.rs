//! Footnotes, endnotes and comments, numbered in the order in which the text refers to them.

use std::collections::{HashMap, HashSet};

use headwater_document::Builder;

use super::{Document, story::Story};
use crate::{
    ooxml::{Omission, Relationships, blocks},
    prose::NoteKind,
    xml::Element,
};

struct Kind {
    reference: &'static str,
    part: &'static str,
    note: NoteKind,
}

const KINDS: [Kind; 3] = [
    Kind { reference: "footnoteReference", part: "footnotes", note: NoteKind::FOOTNOTE },
    Kind { reference: "endnoteReference", part: "endnotes", note: NoteKind::ENDNOTE },
    Kind { reference: "commentReference", part: "comments", note: NoteKind::COMMENT },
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
    pub(super) fn refer(&mut self, reference: Element<'_>, own_mark: Option<String>) -> Option<String> {
        let (kind, references) = KINDS.iter().zip(&mut self.0).find(|(kind, _)| reference.is(kind.reference))?;
        let label = references.add(reference.number("id")?, own_mark)?;
        kind.note.mark(label)
    }
}

/// A note that the text does not refer to is not shown by Word, and is not written.
pub(super) fn write(out: &mut Builder, document: &mut Document<'_>, links: &Relationships) {
    for (index, kind) in KINDS.iter().enumerate() {
        let mut references = std::mem::take(&mut document.notes.0[index]);
        let (part, is_comment) = (links.of_kind(kind.part), kind.note.is_comment());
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
        out.section([kind.note.section]);
        for (id, label) in references.in_order {
            let Some(&note) = notes.get(&id) else {
                document.file.omit(Omission::Damaged(kind.part));
                continue;
            };
            let text = blocks::flatten(Story::new(document, &links).read(note));
            out.links(document.anchors.drain(..));
            kind.note.write(out, &label, note.attribute("author").as_deref(), &text);
        }
    }
}
