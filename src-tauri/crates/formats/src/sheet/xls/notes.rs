//! Reads what lies over a sheet's cells: comments, text boxes and charts.

use std::collections::{BTreeMap, HashMap};

use headwater_document::Diagnostic;

use super::records::{Record, StringKind};
use crate::{
    ooxml::{Omission, symbols::check_box},
    sheet::{Book, Sheet, grid::Area},
};

const COMMENT: u16 = 0x1C;
const OBJECT: u16 = 0x5D;
const DRAWING: u16 = 0xEC;
const OBJECT_TEXT: u16 = 0x1B6;
const CHART_TEXT: u16 = 0x100D;
const CHART_LABEL: u16 = 0x1025;
/// This record says what the label before it belongs to.
const LABEL_LINK: u16 = 0x1027;
const PICTURE: u16 = 8;
const OLD_TEXT_BOX: u16 = 6;
const CHECK_BOX: u16 = 11;
const OPTION_BUTTON: u16 = 12;
/// The header of the part of such an object that starts with its state.
const STATE: &[u8] = b"\x12\0\x08\0";
/// The header of the part of a drawing that says which cells it lies over.
const ANCHOR: &[u8] = b"\x10\xF0\x12\0\0\0";
/// In a picture object: the part that gives its flags, then the part that names what it embeds.
const EMBEDDING: [&[u8]; 2] = [b"\x08\0\x02\0", b"\x09\0"];

#[derive(Default)]
pub(super) struct Notes {
    text: StringKind,
    /// The cells under the latest drawing.
    area: Area,
    object: u16,
    /// The texts by object id. A comment's cell comes later, in a record of its own.
    texts: BTreeMap<u16, Vec<(Area, String)>>,
    comments: HashMap<u16, Area>,
    /// Whether each check box is ticked, by object id.
    boxes: BTreeMap<u16, (Area, bool)>,
    label: Option<String>,
    titles: Vec<String>,
}

impl Notes {
    pub(super) fn new(text: StringKind) -> Self {
        Self { text, ..Self::default() }
    }

    pub(super) fn record(&mut self, record: &mut Record<'_>, book: &mut Book) {
        if self.read(record, book).is_none() {
            book.omissions.add(Omission::Damaged("comments or drawings"));
        }
    }

    fn read(&mut self, record: &mut Record<'_>, book: &mut Book) -> Option<()> {
        match record.kind {
            DRAWING => {
                if let Some(start) = record.data.windows(ANCHOR.len()).rposition(|window| window == ANCHOR) {
                    record.skip(start + ANCHOR.len() + 2)?;
                    let mut index = || Some(record.u32()? & 0xFFFF);
                    self.area = Area { left: index()?, top: index()?, right: index()?, bottom: index()? };
                }
            }
            OBJECT => {
                let embeds = record.data.windows(8).any(|part| [&part[..4], &part[6..]] == EMBEDDING);
                let kind = record.skip(4)?.u16()?;
                self.object = record.u16()?;
                book.omissions.has_pictures |= kind == PICTURE;
                if matches!(kind, CHECK_BOX | OPTION_BUTTON) && self.text == StringKind::Unicode {
                    let ticked =
                        record.data.windows(STATE.len() + 1).any(|part| part.strip_prefix(STATE) == Some(&[1]));
                    self.boxes.insert(self.object, (self.area, ticked));
                } else if kind == PICTURE && embeds {
                    book.omissions.add(Omission::EmbeddedObject);
                } else if kind == OLD_TEXT_BOX && self.text != StringKind::Unicode {
                    book.omissions.add(Omission::OldTextBox);
                }
            }
            OBJECT_TEXT => {
                let length = record.skip(10)?.u16()?;
                if length > 0 {
                    record.next_piece()?;
                    self.texts.entry(self.object).or_default().push((self.area, record.string(length, self.text)?));
                }
            }
            COMMENT => {
                let cell = Area::cell(record.u16()?.into(), record.u16()?.into());
                if self.text == StringKind::Unicode {
                    self.comments.insert(record.skip(2)?.u16()?, cell);
                } else {
                    self.old_comment(record, cell)?;
                }
            }
            CHART_LABEL => self.label = None,
            CHART_TEXT => {
                let length = record.skip(2)?.u8()?;
                self.label = Some(record.string(length.into(), self.text)?);
            }
            LABEL_LINK => self.titles.extend(self.label.take()),
            _ => {}
        }
        Some(())
    }

    /// Until Excel 95 the text is in the record, and goes on in records with no row.
    fn old_comment(&mut self, record: &mut Record<'_>, cell: Area) -> Option<()> {
        let length = record.u16()?.min(record.data.len() as u16);
        let text = record.string(length, self.text)?;
        if cell.top != u32::from(u16::MAX) {
            self.object = self.comments.len() as u16;
            self.comments.insert(self.object, cell);
        }
        self.texts.entry(self.object).or_insert_with(|| vec![(cell, String::new())])[0].1.push_str(&text);
        Some(())
    }

    pub(super) fn end_chart(&mut self, sheet: &mut Sheet) -> Result<(), Diagnostic> {
        sheet.chart(self.area, &std::mem::take(&mut self.titles))
    }

    pub(super) fn finish(mut self, sheet: &mut Sheet) -> Result<(), Diagnostic> {
        for (object, (area, ticked)) in self.boxes {
            let label: String = self.texts.remove(&object).into_iter().flatten().map(|(_, text)| text).collect();
            sheet.overlay(area, &format!("{} {label}", check_box(ticked)))?;
        }
        for (object, texts) in self.texts {
            for (area, text) in texts {
                match self.comments.get(&object) {
                    Some(&cell) => sheet.comment(cell, &text)?,
                    None => sheet.note(area, text)?,
                }
            }
        }
        Ok(())
    }
}
