//! Numbers the tables of a body, and writes it.

use headwater_document::{Builder, Locator, LocatorKind};

use crate::ooxml::blocks::{self, Block, Row};

/// An opening heading is the title of a document that has no other.
pub(crate) fn write_body(out: &mut Builder, body: Vec<Block>) {
    if let Some(Block::Heading(_, opening)) = body.first() {
        out.title(opening);
    }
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
