//! The blocks of text that are read from a file, and how they are written out.

use headwater_document::{Builder, ListItem};

use super::File;

/// A list is one paragraph until it is this long, so that pages of clauses can be cited one by one.
const LIST_BYTES: usize = 1000;
/// The limit is well above the 63 columns of Word and the 75 of PowerPoint.
const MAX_PADDED_COLUMNS: usize = 256;

pub(crate) enum Block {
    Heading(u8, String),
    Paragraph(String),
    /// A list item, whose marker is empty for a bullet.
    Item(ListItem),
    Code(String),
    /// Data that the file does not count among its tables, such as a chart's.
    Grid(Vec<Vec<String>>),
    Table(Vec<Row>),
}

pub(crate) type Row = Vec<Cell>;
pub(crate) type Cell = Vec<Block>;

pub(crate) fn pad(file: &mut File<'_>, row: &mut Row, columns: usize) {
    let columns = columns.min(MAX_PADDED_COLUMNS.saturating_sub(row.len()));
    if file.count_generated(columns * "  |".len()) {
        row.resize_with(row.len() + columns, Vec::new);
    }
}

pub(crate) fn write(out: &mut Builder, blocks: Vec<Block>) {
    write_with(out, blocks, &mut |out, rows| write_grid(out, grid(rows)));
}

/// Joins neighbouring list items and lines of code, and leaves each table to `table`.
pub(crate) fn write_with(out: &mut Builder, blocks: Vec<Block>, table: &mut dyn FnMut(&mut Builder, Vec<Row>)) {
    let mut blocks = blocks.into_iter().peekable();
    while let Some(block) = blocks.next().filter(|_| !out.is_full()) {
        match block {
            Block::Heading(level, text) => out.heading(level, &text),
            Block::Paragraph(text) => out.paragraph(&text),
            Block::Item(first) => {
                let (mut bytes, mut items) = (first.text.len(), vec![first]);
                while let Some(Block::Item(item)) = blocks.next_if(
                    |next| matches!(next, Block::Item(next) if bytes < LIST_BYTES || next.depth > items[0].depth),
                ) {
                    bytes += item.text.len();
                    items.push(item);
                }
                close_gaps(&mut items);
                out.list(&items);
            }
            Block::Code(mut code) => {
                while let Some(Block::Code(line)) = blocks.next_if(|next| matches!(next, Block::Code(_))) {
                    code.extend(["\n", &line]);
                }
                out.code("", &code);
            }
            Block::Grid(rows) => write_grid(out, rows),
            Block::Table(rows) => table(out, rows),
        }
    }
}

/// Authors skip levels for their looks. Each item goes one step below the item that it is under.
fn close_gaps(items: &mut [ListItem]) {
    let mut above: Vec<usize> = Vec::new();
    for item in items {
        above.truncate(above.partition_point(|&depth| depth < item.depth));
        above.push(item.depth);
        item.depth = above.len() - 1;
    }
}

/// Drops the columns that are empty throughout, which merged cells and spacing leave many of.
pub(crate) fn write_grid(out: &mut Builder, mut rows: Vec<Vec<String>>) {
    let mut used = vec![false; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        used[column] |= !cell.trim().is_empty();
    }
    for row in &mut rows {
        let mut used = used.iter();
        row.retain(|_| used.next() == Some(&true));
    }
    out.table(&rows);
}

pub(crate) fn grid(rows: Vec<Row>) -> Vec<Vec<String>> {
    rows.into_iter().map(|row| row.into_iter().map(flatten).collect()).collect()
}

pub(crate) fn flatten(blocks: Vec<Block>) -> String {
    let cells = |rows: Vec<Vec<String>>| rows.iter().map(|row| row.join("\t")).collect::<Vec<_>>().join("\n");
    let several = blocks.len() > 1;
    let lines = blocks.into_iter().map(|block| match block {
        Block::Heading(_, text) | Block::Paragraph(text) | Block::Code(text) => text,
        Block::Item(item) if !item.marker.is_empty() => format!("{} {}", item.marker, item.text),
        Block::Item(item) if several => format!("• {}", item.text),
        Block::Item(item) => item.text,
        Block::Grid(rows) => cells(rows),
        Block::Table(rows) => cells(grid(rows)),
    });
    lines.reduce(|all, line| all + "\n" + &line).unwrap_or_default()
}
