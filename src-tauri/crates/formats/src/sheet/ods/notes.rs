//! Reads what lies over a table's cells: comments, text boxes and charts.

use headwater_document::Diagnostic;

use super::{table::Reader, value::paragraphs};
use crate::{ooxml::Omission, package::resolve, sheet::grid::Area, xml::Element};

impl Reader<'_, '_> {
    pub(super) fn notes(&mut self, owner: Element<'_>, area: Area) -> Result<(), Diagnostic> {
        for child in owner.children() {
            match child.name() {
                "p" | "h" | "list" => {}
                "annotation" => self.sheet.comment(area, &paragraphs(child))?,
                "image" => self.book.omissions.has_pictures = true,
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
                    self.notes(child, area)?;
                }
            }
        }
        Ok(())
    }
}
