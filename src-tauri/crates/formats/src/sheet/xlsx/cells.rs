//! Reads the cells of one worksheet.

use std::borrow::Cow;

use headwater_document::Diagnostic;

use super::{Shared, string, unescaped};
use crate::{
    sheet::{
        Book, Sheet,
        format::{boolean_text, iso_date},
        grid::Area,
    },
    xml::Element,
};

pub(super) fn read(
    root: Element<'_>,
    shared: &mut Shared,
    sheet: &mut Sheet,
    book: &mut Book,
) -> Result<(), Diagnostic> {
    let rows = || root.all("sheetData").flat_map(|data| data.all("row"));
    // Libraries that cannot calculate write 0 as every formula's result.
    let placeholders = shared.recalculates && {
        let mut formulas = rows().flat_map(Element::children).filter(|cell| cell.child("f").is_some());
        formulas.all(|cell| cell.child("v").is_none_or(|value| matches!(&*value.text(), "" | "0")))
    };
    let (mut next_row, mut is_damaged) = (0u32, false);
    for cells in rows() {
        let mut row = cells.number::<u32>("r").map_or(next_row, |number| number.saturating_sub(1));
        let mut next_column = 0u32;
        for cell in cells.all("c") {
            let place = cell.attribute("r").and_then(|name| Area::parse(&name));
            let column = place.map_or(next_column, |place| place.left);
            (row, next_column) = (place.map_or(row, |place| place.top), column.saturating_add(1));
            if let Some(formula) = cell.child("f").filter(|_| placeholders || !has_result(cell)) {
                book.uncalculated(sheet, row, column, &formula.text())?;
            } else if let Some(text) = value(cell, shared) {
                sheet.put(row, column, &text)?;
            } else {
                is_damaged = true;
            }
        }
        next_row = row.saturating_add(1);
    }
    if is_damaged {
        book.damaged(sheet);
    }
    let merges = root.all("mergeCells").flat_map(Element::children);
    sheet.merges = merges.filter_map(|merge| Area::parse(&merge.attribute("ref")?)).collect();
    Ok(())
}

/// Only a formula that gives text can have an empty result.
fn has_result(cell: Element<'_>) -> bool {
    let gives_text = || cell.attribute_is("t", "str");
    cell.child("is").is_some() || cell.child("v").is_some_and(|value| !value.text().is_empty() || gives_text())
}

/// Returns `None` if the cell names a string that the workbook lacks.
fn value<'a>(cell: Element<'a>, shared: &'a mut Shared) -> Option<Cow<'a, str>> {
    if let Some(inline) = cell.child("is") {
        return Some(string(inline).into());
    }
    let Some(text) = cell.child("v").map(Element::text).filter(|text| !text.is_empty()) else { return Some("".into()) };
    Some(match cell.attribute("t").as_deref() {
        Some("s") => Cow::Borrowed(&**shared.strings.get(text.trim().parse::<usize>().ok()?)?),
        Some("b") => boolean_text(matches!(text.trim(), "1" | "true" | "TRUE")).into(),
        Some("d") => iso_date(&text, false).into(),
        Some("n" | "") | None => match text.trim().parse() {
            Ok(number) => shared.styles.show(number, cell.number("s").unwrap_or(0)).into(),
            Err(_) => text,
        },
        Some(_) => unescaped(text),
    })
}
