//! Reads a slide's tables. A cell cannot hold a picture, so authors lay their ticks and flags over it.

use super::{
    bullets::{self, Bullets},
    order::Area,
};
use crate::{
    ooxml::{
        blocks::{Block, Cell, Row},
        flag,
        pictures::alternative_text,
    },
    xml::Element,
};

/// Each picture is tried against each table, so a slide's further pictures are passed over.
const MAX_PICTURES: usize = 500;

/// Returns the place and the alternative text of each described picture among the shapes of `group`.
pub(super) fn pictures(group: Element<'_>) -> Vec<(Area, String)> {
    group.all("pic").filter_map(|picture| Area::of(picture).zip(alternative_text(picture))).take(MAX_PICTURES).collect()
}

/// A picture is taken out of `pictures` by the cell that it lies in.
pub(super) fn read(table: Element<'_>, frame: Option<Area>, pictures: &mut Vec<(Area, String)>) -> Block {
    let mut rows: Vec<Row> = table.all("tr").map(|row| row.all("tc").map(cell).collect()).collect();
    if let Some(frame) = frame.map(Area::drawn) {
        let columns = edges(frame.across.0, table.all("tblGrid").flat_map(Element::children), "w");
        let lines = edges(frame.down.0, table.all("tr"), "h");
        pictures.retain(|(area, text)| {
            let place = within(&lines, area.down).zip(within(&columns, area.across));
            let cell = place.and_then(|(row, column)| rows.get_mut(row)?.get_mut(column));
            cell.map(|cell| cell.push(Block::Paragraph(text.clone()))).is_none()
        });
    }
    Block::Table(rows)
}

/// A cell that is merged into another is still there, and whatever it holds is not shown.
fn cell(cell: Element<'_>) -> Cell {
    let body = cell.child("txBody").filter(|_| !flag(cell, "hMerge") && !flag(cell, "vMerge"));
    body.map(|body| bullets::paragraphs(body, Bullets::default())).unwrap_or_default()
}

fn edges<'a>(start: f64, parts: impl Iterator<Item = Element<'a>>, length: &str) -> Vec<f64> {
    let mut edges = vec![start];
    for part in parts {
        edges.push(edges[edges.len() - 1] + f64::from(part.number::<u32>(length).unwrap_or(0)));
    }
    edges
}

/// Returns the row or the column that holds the whole of a span.
fn within(edges: &[f64], (start, end): (f64, f64)) -> Option<usize> {
    let next = edges.partition_point(|&edge| edge <= start);
    next.checked_sub(1).filter(|_| edges.get(next).is_some_and(|&edge| end <= edge))
}
