//! Reads what lies over a table's cells: comments, text boxes and charts.

use headwater_document::Diagnostic;

use super::{table::Reader, value::paragraphs};
use crate::{
    odt::objects::alternative_text,
    ooxml::Omission,
    package::resolve,
    sheet::grid::{Area, PICTURE_ROWS},
    xml::Element,
};

impl Reader<'_, '_> {
    /// What is not anchored `in_cell` has no place among the cells.
    pub(super) fn notes(&mut self, owner: Element<'_>, area: Area, in_cell: bool) -> Result<(), Diagnostic> {
        let mut has_picture = false;
        for child in owner.children() {
            match child.name() {
                "p" | "h" | "list" => {}
                "annotation" => self.sheet.comment(area, &paragraphs(child))?,
                "image" => {
                    self.book.omissions.has_pictures = true;
                    // A frame's later pictures are other renditions of its first.
                    if in_cell
                        && area.bottom - area.top <= PICTURE_ROWS
                        && !std::mem::replace(&mut has_picture, true)
                        && let Some(text) = alternative_text(owner)
                    {
                        self.sheet.overlay(area, &text)?;
                    }
                }
                "control" => {
                    let shown = child.attribute("control").and_then(|id| self.controls.get(&*id));
                    match shown {
                        Some(text) if in_cell => self.sheet.overlay(area, text)?,
                        Some(text) => self.sheet.note(area, text.clone())?,
                        None => {}
                    }
                }
                "object" | "object-ole" => {
                    let part = resolve("", &format!("{}/content.xml", child.attribute("href").unwrap_or_default()));
                    let object = if child.is("object") && part != "content.xml" {
                        self.package.optional_xml(&part)?
                    } else {
                        None
                    };
                    match object.as_ref().and_then(|object| object.root().at(&["body", "chart"])) {
                        Some(chart) => {
                            let titles = chart.descendants().filter(|inner| inner.is("title") || inner.is("subtitle"));
                            self.sheet.chart(area, &titles.map(paragraphs).collect::<Vec<_>>())?;
                        }
                        None => self.book.omissions.add(Omission::EmbeddedObject),
                    }
                }
                _ => {
                    let end =
                        child.attribute("end-cell-address").and_then(|name| Area::parse(name.rsplit('.').next()?));
                    let area = end.map_or(area, |end| area.with(end));
                    self.sheet.note(area, paragraphs(child))?;
                    self.notes(child, area, in_cell)?;
                }
            }
        }
        Ok(())
    }
}
