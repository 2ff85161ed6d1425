//! Reads a table's cells onto its grid.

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
    /// A merged cell's text stands once, in its first place. Returns `None` if every row is deleted.
    pub(super) fn table(&mut self, table: Element<'_>) -> Option<Block> {
        let mut rows = Vec::new();
        let outside = (self.in_cell, self.on_white);
        (self.in_cell, self.on_white) = (true, self.on_white && !self.is_shaded(table));
        each(table, "tr", &mut |row| rows.extend(self.row(row)));
        (self.in_cell, self.on_white) = outside;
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
    merges.any(|merge| !merge.attribute_is("val", "restart"))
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
