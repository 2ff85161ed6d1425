//! A flow of paragraphs and tables: the body, a note, a header or a text box.

use headwater_document::ListItem;

use super::{
    Document,
    fields::Fields,
    numbering::Marker,
    styles::{Role, Style},
};
use crate::{
    ooxml::{Omission, Relationships, alternative, blocks::Block, value},
    prose::HEADING_CHARS,
    xml::Element,
};

pub(super) struct Story<'s, 'a> {
    pub(super) document: &'s mut Document<'a>,
    pub(super) links: &'s Relationships,
    pub(super) fields: Fields,
    /// The text of the paragraph in hand.
    pub(super) text: String,
    /// The text boxes, charts and diagrams that are anchored in it, and follow it.
    pub(super) anchored: Vec<Block>,
}

impl<'s, 'a> Story<'s, 'a> {
    pub(super) fn new(document: &'s mut Document<'a>, links: &'s Relationships) -> Self {
        Self { document, links, fields: Fields::default(), text: String::new(), anchored: Vec::new() }
    }

    /// A story inside this one, such as a text box.
    pub(super) fn nested(&mut self) -> Story<'_, 'a> {
        let fields = self.fields.fresh();
        Story { fields, ..Story::new(self.document, self.links) }
    }

    pub(super) fn read(&mut self, container: Element<'_>) -> Vec<Block> {
        // Most containers are table cells of one paragraph.
        let mut blocks = Vec::with_capacity(1);
        self.blocks(container, &mut blocks);
        self.end_paragraph(Style::default(), None, &mut blocks);
        blocks
    }

    fn blocks(&mut self, container: Element<'_>, out: &mut Vec<Block>) {
        for child in container.children() {
            match child.name() {
                "p" => self.paragraph(child, out),
                "tbl" => {
                    self.end_paragraph(Style::default(), None, out);
                    out.extend(self.table(child));
                }
                "r" | "oMath" | "oMathPara" => self.inline(child, Style::default()),
                "altChunk" | "subDoc" => self.document.file.omit(Omission::ImportedContent),
                "AlternateContent" => alternative(child).into_iter().for_each(|branch| self.blocks(branch, out)),
                _ if holds_content(child) => self.blocks(child, out),
                _ => {}
            }
        }
    }

    fn paragraph(&mut self, paragraph: Element<'_>, out: &mut Vec<Block>) {
        let properties = paragraph.child("pPr");
        let style = self.document.styles.of_paragraph(properties);
        paragraph.children().for_each(|child| self.inline(child, style));
        self.fields.end_paragraph();

        let mark = properties.and_then(|properties| properties.child("rPr"));
        let drop_cap = properties.and_then(|properties| properties.child("framePr")?.attribute("dropCap"));
        if mark.is_some_and(|mark| mark.children().any(is_removed)) || drop_cap.is_some_and(|kind| kind != "none") {
            // The text runs on into the next paragraph.
            return;
        }
        let unseen = self.text.is_empty()
            && (self.document.styles.of_run(mark, style).hidden == Some(true)
                || properties.is_some_and(|properties| properties.child("sectPr").is_some()));
        let marker = style.list.filter(|_| !unseen).and_then(|list| {
            let name = properties.and_then(|properties| value(properties, "pStyle"));
            self.document.numbering.next(list, style.list_level, name.as_deref())
        });
        let marker = marker.filter(|marker| self.document.file.generate(marker.text.len()));
        self.end_paragraph(style, marker, out);
    }

    fn end_paragraph(&mut self, style: Style, marker: Option<Marker>, out: &mut Vec<Block>) {
        let text = std::mem::take(&mut self.text);
        out.extend(self.block(text, style, marker));
        out.append(&mut self.anchored);
    }

    fn block(&mut self, text: String, style: Style, marker: Option<Marker>) -> Option<Block> {
        let numbered = marker.as_ref().is_some_and(|marker| !marker.text.is_empty());
        if style.role == Some(Role::Code) && marker.is_none() {
            return Some(Block::Code(text));
        }
        let blank = text.trim().is_empty();
        if blank && !numbered {
            return None;
        }
        let is_title = style.role == Some(Role::Title);
        let level = style.heading_level().or(is_title.then_some(1));
        let level = level.filter(|_| text.chars().nth(HEADING_CHARS).is_none());
        if is_title && level.is_some() && self.document.title.is_none() {
            self.document.title = Some(text.clone());
        }
        Some(match (level, marker, style.role) {
            (Some(level), Some(marker), _) => Block::Heading(level, format!("{} {text}", marker.text)),
            (Some(level), None, _) => Block::Heading(level, text),
            // The number is all that there is to read in, say, the first column of a table.
            (None, Some(marker), _) if blank => Block::Paragraph(marker.text),
            (None, Some(marker), _) => Block::Item(ListItem { depth: marker.depth, marker: marker.text, text }),
            (None, None, Some(Role::Contents(depth))) => {
                Block::Item(ListItem { depth: depth.into(), marker: String::new(), text })
            }
            (None, None, _) => Block::Paragraph(text),
        })
    }
}

/// A tracked change that takes its content away.
pub(super) fn is_removed(element: Element<'_>) -> bool {
    matches!(element.name(), "del" | "moveFrom" | "cellDel")
}

/// Whether to look inside an element that is not known, such as a content control or a smart tag.
pub(super) fn holds_content(element: Element<'_>) -> bool {
    !is_removed(element) && !element.name().ends_with("Pr")
}
