//! Reads what lies over a worksheet's cells: comments, text boxes, SmartArt and charts.

use std::collections::HashSet;

use headwater_document::Diagnostic;

use super::string;
use crate::{
    ooxml::{
        File, Omission, Relationships, alternative,
        blocks::{self, Block},
        drawing, flag,
        pictures::alternative_text,
    },
    sheet::{
        Sheet,
        font::Font,
        grid::{Area, PICTURE_ROWS},
    },
    xml::Element,
};

pub(super) fn read(
    file: &mut File<'_>,
    links: &Relationships,
    root: Element<'_>,
    sheet: &mut Sheet,
) -> Result<(), Diagnostic> {
    comments(file, links, sheet)?;
    let Some(part) = root.child("drawing").and_then(|drawing| links.target(drawing, "id")) else { return Ok(()) };
    let Some(xml) = file.part(Some(part), Omission::Damaged("drawings")) else { return Ok(()) };
    shapes(file, part, xml.root(), sheet)
}

fn comments(file: &mut File<'_>, links: &Relationships, sheet: &mut Sheet) -> Result<(), Diagnostic> {
    // A thread is also saved as an older note, wrapped in advice to upgrade Excel.
    let mut threads = HashSet::new();
    for kind in ["threadedComment", "comments"] {
        let Some(xml) = file.linked(links, kind, "comments") else { continue };
        for comment in xml.root().descendants().filter(|inner| inner.is("threadedComment") || inner.is("comment")) {
            let (Some(cell), Some(text)) = (comment.attribute("ref"), comment.child("text")) else { continue };
            let area = Area::parse(&cell).unwrap_or_default();
            if comment.is("threadedComment") {
                threads.insert(cell.into_owned());
                sheet.comment(area, &text.text())?;
            } else if !threads.contains(&*cell) {
                sheet.comment(area, &string(text).show(Font::default()))?;
            }
        }
    }
    Ok(())
}

fn shapes(file: &mut File<'_>, part: &str, root: Element<'_>, sheet: &mut Sheet) -> Result<(), Diagnostic> {
    let links = file.relationships(part);
    for anchor in root.children() {
        let corner = |name: &str| {
            let index = |axis: &str| anchor.find(name)?.child(axis)?.text().trim().parse().ok();
            Some(Area::cell(index("row")?, index("col")?))
        };
        let area = ["from", "to"].into_iter().filter_map(corner).reduce(Area::with).unwrap_or_default();
        let mut pending = vec![anchor];
        while let Some(element) = pending.pop() {
            let mut found = Vec::new();
            if let Some(name) =
                element.children().next().and_then(|first| first.child("cNvPr")).filter(|&name| flag(name, "hidden"))
            {
                // This also passes over the stand-in of a form control, which is read elsewhere.
                if name.find("compatExt").is_none() && element.find("t").is_some() {
                    file.omit(Omission::HiddenText);
                }
            } else if element.is("pic") {
                file.saw_picture();
                // A picture over several rows is no cell's value.
                if let Some(text) = alternative_text(element).filter(|_| area.bottom - area.top <= PICTURE_ROWS) {
                    sheet.overlay(area, &text)?;
                }
            } else if element.is("txBody") {
                sheet.note(area, drawing::text(element))?;
            } else if element.is("AlternateContent") {
                pending.extend(alternative(element));
            } else if !drawing::object(file, &links, element, &mut found) {
                pending.extend(element.children().collect::<Vec<_>>().into_iter().rev());
            } else if element.is("chart") {
                // The chart's values are already in the cells.
                found.retain(|block| !matches!(block, Block::Grid(_)));
                sheet.chart(area, &[blocks::flatten(found)])?;
            } else {
                sheet.note(area, blocks::flatten(found))?;
            }
        }
    }
    Ok(())
}
