//! Reads what lies over a table's cells: comments, text boxes and charts.

use headwater_document::Diagnostic;

use super::value::paragraphs;
use crate::{
    ooxml::Omission,
    package::{Package, resolve},
    sheet::{Book, Sheet, grid::Area},
    xml::Element,
};

pub(super) fn read(
    owner: Element<'_>,
    area: Area,
    package: &mut Package<'_>,
    sheet: &mut Sheet,
    book: &mut Book,
) -> Result<(), Diagnostic> {
    for child in owner.children() {
        match child.name() {
            "p" | "h" | "list" => {}
            "annotation" => sheet.comment(area, &paragraphs(child))?,
            "image" => book.has_pictures = true,
            "object" | "object-ole" => {
                let part = resolve("", &format!("{}/content.xml", child.attribute("href").unwrap_or_default()));
                let object =
                    if child.is("object") && part != "content.xml" { package.optional_xml(&part)? } else { None };
                match object.as_ref().and_then(|object| object.root().at(&["body", "chart"])) {
                    Some(chart) => {
                        let titles = chart.descendants().filter(|inner| inner.is("title") || inner.is("subtitle"));
                        sheet.chart(area, &titles.map(paragraphs).collect::<Vec<_>>())?;
                    }
                    None => book.omissions.add(Omission::EmbeddedObject),
                }
            }
            _ => {
                let end = child.attribute("end-cell-address").and_then(|name| Area::parse(name.rsplit('.').next()?));
                let area = end.map_or(area, |end| area.with(end));
                sheet.note(area, paragraphs(child))?;
                read(child, area, package, sheet, book)?;
            }
        }
    }
    Ok(())
}
