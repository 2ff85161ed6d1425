//! Reads a worksheet's check boxes and option buttons, which Excel keeps in a drawing of the older kind (VML).

use headwater_document::Diagnostic;

use crate::{
    ooxml::{File, Omission, Relationships, symbols::check_box},
    sheet::{Sheet, grid::Area},
    xml::Element,
};

/// A box that starts this many pixels down a row, half the usual height, lies mostly in the next.
const HALF_ROW_PIXELS: u32 = 10;

pub(super) fn read(
    file: &mut File<'_>,
    links: &Relationships,
    root: Element<'_>,
    sheet: &mut Sheet,
) -> Result<(), Diagnostic> {
    let Some(part) = root.child("legacyDrawing").and_then(|drawing| links.target(drawing, "id")) else { return Ok(()) };
    let Some(xml) = file.optional(part) else {
        // The drawing also holds the frames of comments, which are no loss.
        if root.find("controls").is_some() {
            file.omit(Omission::Damaged("form controls"));
        }
        return Ok(());
    };
    for shape in xml.root().all("shape") {
        let is_box = |data: &Element<'_>| matches!(data.attribute("ObjectType").as_deref(), Some("Checkbox" | "Radio"));
        let Some(data) = shape.child("ClientData").filter(is_box) else { continue };
        let ticked = data.child("Checked").is_some_and(|state| state.text().trim() == "1");
        let label = shape.child("textbox").map(Element::text).unwrap_or_default();
        let words: Vec<&str> = [check_box(ticked)].into_iter().chain(label.split_whitespace()).collect();
        sheet.overlay(place(data).unwrap_or_default(), &words.join(" "))?;
    }
    Ok(())
}

/// An anchor lists the column and the row of two corners, each with an offset in pixels.
fn place(data: Element<'_>) -> Option<Area> {
    let numbers: Vec<u32> =
        data.child("Anchor")?.text().split(',').map_while(|number| number.trim().parse().ok()).collect();
    let [left, _, top, offset, _, _, bottom, _] = numbers[..] else { return None };
    let row = if offset >= HALF_ROW_PIXELS && bottom > top { top + 1 } else { top };
    Some(Area::cell(row, left))
}
