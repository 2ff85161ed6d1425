//! Reads tables, with their repeated rows and cells written out.

use super::Reader;
use crate::{
    ooxml::blocks::{self, Block, Cell, Row},
    xml::Element,
};

/// Empty cells are repeated to the edge of a sheet, and are not kept past this column.
const MAX_PADDED_COLUMNS: usize = 256;
/// The bytes that a cell adds to a pipe table besides its text.
const CELL_BYTES: usize = "  |".len();

impl Reader<'_> {
    pub(super) fn table(&mut self, table: Element<'_>) -> Option<Block> {
        let mut rows = Vec::new();
        let (was_in_cell, lines) = (std::mem::replace(&mut self.in_cell, true), self.lines.len());
        self.rows(table, &mut rows);
        self.in_cell = was_in_cell;
        self.lines.truncate(lines);
        (!rows.is_empty()).then_some(Block::Table(rows))
    }

    fn rows(&mut self, group: Element<'_>, rows: &mut Vec<Row>) {
        for child in group.children() {
            if !child.is("table-row") {
                self.rows(child, rows);
                continue;
            }
            let row = self.row(child);
            match child.number("number-rows-repeated").unwrap_or(1usize) {
                times @ 2.. if row.iter().any(|cell| !cell.is_empty()) => {
                    let texts: Vec<String> = row.into_iter().map(blocks::flatten).collect();
                    let bytes: usize = texts.iter().map(|text| text.len() + CELL_BYTES).sum();
                    if self.count_generated(bytes.saturating_mul(times)) {
                        rows.extend((0..times).map(|_| texts.iter().map(|text| copy(text)).collect()));
                    }
                }
                _ => rows.push(row),
            }
        }
    }

    /// A merged cell's text stands once, in its first place.
    fn row(&mut self, row: Element<'_>) -> Row {
        let mut cells = Row::new();
        for cell in row.children().filter(|cell| cell.name().ends_with("table-cell")) {
            let content = if cell.is("table-cell") { self.read(cell) } else { Cell::new() };
            match cell.number("number-columns-repeated").unwrap_or(1usize) {
                ..2 => cells.push(content),
                mut times => {
                    if content.is_empty() {
                        times = times.min(MAX_PADDED_COLUMNS.saturating_sub(cells.len()));
                    }
                    let text = blocks::flatten(content);
                    if self.count_generated((text.len() + CELL_BYTES).saturating_mul(times)) {
                        cells.extend((0..times).map(|_| copy(&text)));
                    }
                }
            }
        }
        cells
    }
}

fn copy(text: &str) -> Cell {
    if text.is_empty() { Cell::new() } else { vec![Block::Paragraph(text.to_owned())] }
}
