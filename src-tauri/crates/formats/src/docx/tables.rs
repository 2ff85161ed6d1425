//! Tables: their cells on the grid, and their numbers.

use headwater_document::{Builder, Locator, LocatorKind};

use super::story::{Story, holds_content, is_removed};
use crate::{
    ooxml::{
        alternative,
        blocks::{self, Block, Cell, Row},
        number,
    },
    xml::Element,
};

impl Story<'_, '_> {
    /// A merged cell's text stands once, in its first place. None if every row is deleted.
    pub(super) fn table(&mut self, table: Element<'_>) -> Option<Block> {
        let mut rows = Vec::new();
        each(table, "tr", &mut |row| rows.extend(self.row(row)));
        (!rows.is_empty()).then_some(Block::Table(rows))
    }

    fn row(&mut self, row: Element<'_>) -> Option<Row> {
        let properties = row.child("trPr");
        if properties.is_some_and(|properties| properties.children().any(is_removed)) {
            return None;
        }
        let mut cells = Row::new();
        let mut covered = properties.and_then(|properties| number(properties, "gridBefore")).unwrap_or(0);
        each(row, "tc", &mut |cell| {
            let properties = cell.child("tcPr");
            if properties.is_some_and(|properties| properties.children().any(is_removed)) {
                return;
            }
            blocks::pad(&mut self.document.file, &mut cells, covered);
            let span: Option<usize> = properties.and_then(|properties| number(properties, "gridSpan"));
            covered = span.unwrap_or(1).saturating_sub(1);
            // Word neither shows nor numbers the empty paragraph of a cell that is merged into another.
            let merged = properties.is_some_and(continues_merge) && cell.find("t").is_none();
            cells.push(if merged { Cell::new() } else { self.read(cell) });
        });
        Some(cells)
    }
}

fn continues_merge(properties: Element<'_>) -> bool {
    let mut merges = properties.children().filter(|property| property.is("vMerge") || property.is("hMerge"));
    merges.any(|merge| merge.attribute("val").as_deref() != Some("restart"))
}

/// Rows and cells can be wrapped in content controls and custom XML.
fn each(parent: Element<'_>, name: &str, visit: &mut dyn FnMut(Element<'_>)) {
    for child in parent.children() {
        if child.is(name) {
            visit(child);
        } else if child.is("AlternateContent") {
            alternative(child).into_iter().for_each(|branch| each(branch, name, visit));
        } else if holds_content(child) {
            each(child, name, visit);
        }
    }
}

pub(super) fn write_body(out: &mut Builder, body: Vec<Block>) {
    write_inside(out, body, None);
}

/// Writes the blocks of the body, or of the table with the number `outer`.
fn write_inside(out: &mut Builder, content: Vec<Block>, outer: Option<&str>) {
    let mut count = 0;
    blocks::write_with(out, content, &mut |out, rows| {
        count += 1;
        let number = nested_number(outer, count);
        out.locate(Some(Locator::new(LocatorKind::Table, &number)));
        write_table(out, rows, &number);
        out.locate(outer.map(|outer| Locator::new(LocatorKind::Table, outer)));
    });
}

fn write_table(out: &mut Builder, mut rows: Vec<Row>, number: &str) {
    if is_frame(&rows) {
        return write_inside(out, rows.into_iter().flatten().flatten().collect(), Some(number));
    }
    // A pipe table cannot hold another, so a cell points to its table, which follows.
    let mut nested = Vec::new();
    for block in rows.iter_mut().flatten().flatten().filter(|block| matches!(block, Block::Table(_))) {
        let name = format!("[table {}]", nested_number(Some(number), nested.len() + 1));
        let pointer = Block::Paragraph(if has_text(block) { name } else { String::new() });
        nested.push(std::mem::replace(block, pointer));
    }
    blocks::write_grid(out, blocks::grid(rows));
    write_inside(out, nested, Some(number));
}

fn nested_number(outer: Option<&str>, place: usize) -> String {
    outer.map_or_else(|| place.to_string(), |outer| format!("{outer}.{place}"))
}

fn has_text(block: &Block) -> bool {
    match block {
        Block::Table(rows) => rows.iter().flatten().flatten().any(has_text),
        _ => true,
    }
}

/// Whether a table only lays out the page: it is one row or one column, so no cell is read against
/// another, and it holds headings or tables, or is one box of several paragraphs.
fn is_frame(rows: &[Row]) -> bool {
    let filled = |row: &Row| row.iter().filter(|cell| !cell.is_empty()).count();
    let one_line = rows.iter().all(|row| filled(row) <= 1) || rows.iter().filter(|row| filled(row) > 0).count() == 1;
    let content = || rows.iter().flatten().flatten();
    let one_box = rows.iter().map(filled).sum::<usize>() == 1 && content().nth(1).is_some();
    one_box || (one_line && content().any(|block| matches!(block, Block::Heading(..) | Block::Table(_))))
}
