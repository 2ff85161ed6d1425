//! Reads the cells of one worksheet.

use headwater_document::Diagnostic;

use super::{Shared, string, unescaped};
use crate::{
    ooxml::flag,
    sheet::{
        Book, Sheet,
        font::Font,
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
    // Each of these can put a colour behind white text.
    let has_backdrop = ["tableParts", "conditionalFormatting", "picture"].iter().any(|name| root.child(name).is_some());
    for columns in root.all("cols").flat_map(Element::children).filter(|&columns| is_hidden(columns, "width")) {
        let first = columns.number::<u32>("min").unwrap_or(1);
        sheet.hidden_parts.columns.add(first.saturating_sub(1)..columns.number("max").unwrap_or(first));
    }
    let (mut next_row, mut is_damaged) = (0u32, false);
    for cells in rows() {
        let mut row = cells.number::<u32>("r").map_or(next_row, |number| number.saturating_sub(1));
        let mut next_column = 0u32;
        for cell in cells.all("c") {
            let place = cell.attribute("r").and_then(|name| Area::parse(&name));
            let column = place.map_or(next_column, |place| place.left);
            (row, next_column) = (place.map_or(row, |place| place.top), column.saturating_add(1));
            let style = cell.number("s").unwrap_or(0);
            let font = shared.styles.font(style, !has_backdrop);
            if let Some(formula) = cell.child("f").filter(|_| placeholders || !has_result(cell)) {
                book.uncalculated(sheet, row, column, &formula.text())?;
            } else if let Some(text) = text(cell, style, font, shared) {
                sheet.put_in(font, row, column, &text)?;
            } else {
                is_damaged = true;
            }
        }
        next_row = row.saturating_add(1);
        if is_hidden(cells, "ht") {
            sheet.hidden_parts.rows.add(row..next_row);
        }
    }
    if is_damaged {
        book.damaged(sheet);
    }
    let merges = root.all("mergeCells").flat_map(Element::children);
    sheet.merges = merges.filter_map(|merge| Area::parse(&merge.attribute("ref")?)).collect();
    Ok(())
}

fn is_hidden(line: Element<'_>, size: &str) -> bool {
    flag(line, "hidden") || line.number::<f64>(size).is_some_and(|size| size <= 0.0)
}

/// Only a formula that gives text can have an empty result.
fn has_result(cell: Element<'_>) -> bool {
    let gives_text = || cell.attribute_is("t", "str");
    cell.child("is").is_some() || cell.child("v").is_some_and(|value| !value.text().is_empty() || gives_text())
}

/// Returns `None` if the cell names a string that the workbook lacks.
fn text(cell: Element<'_>, style: usize, font: Font, shared: &mut Shared) -> Option<String> {
    if let Some(inline) = cell.child("is") {
        return Some(string(inline).show(font));
    }
    let Some(text) = cell.child("v").map(Element::text).filter(|text| !text.is_empty()) else { return Some("".into()) };
    let value = match cell.attribute("t").as_deref() {
        Some("s") => return Some(shared.strings.get(text.trim().parse::<usize>().ok()?)?.show(font)),
        Some("b") => boolean_text(matches!(text.trim(), "1" | "true" | "TRUE")).into(),
        Some("d") => iso_date(&text, false).into(),
        Some("n" | "") | None => match text.trim().parse() {
            Ok(number) => shared.styles.show(number, style).into(),
            Err(_) => text,
        },
        Some(_) => unescaped(text),
    };
    Some(font.show(&value))
}
