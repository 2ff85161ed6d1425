//! Puts a sheet's cells in order and gives merged cells their extent.

use headwater_document::Diagnostic;

use super::header::is_text;
use crate::sheet::grid::Sheet;

/// Longer text is prose in a tall box, not the label of the rows beside it.
const LABEL_BYTES: usize = 80;

/// A label that is merged downwards is repeated on each row that has something beside it, so that a
/// row makes sense in any range. A number is not, since it would read as counted twice.
pub(super) fn apply(sheet: &mut Sheet) -> Result<(), Diagnostic> {
    sort(sheet);
    let mut rows: Vec<u32> = sheet.cells.iter().map(|cell| cell.row).collect();
    rows.dedup();
    let typed = sheet.cells.len();
    for area in std::mem::take(&mut sheet.merges) {
        let place = sheet.cells[..typed].binary_search_by_key(&(area.top, area.left), |cell| (cell.row, cell.column));
        let Ok(index) = place else { continue };
        let cell = &mut sheet.cells[index];
        cell.last_column = area.right.max(cell.column);
        if area.left == area.right && cell.text.len() <= LABEL_BYTES && is_text(cell) {
            let text = cell.text.clone();
            let below = &rows[rows.partition_point(|&row| row <= area.top)..];
            for &row in below.iter().take_while(|&&row| row <= area.bottom) {
                sheet.put(row, area.left, &text)?;
            }
        }
    }
    sort(sheet);
    Ok(())
}

fn sort(sheet: &mut Sheet) {
    if !sheet.cells.is_sorted_by(|a, b| (a.row, a.column) < (b.row, b.column)) {
        sheet.cells.sort_by_key(|cell| (cell.row, cell.column));
        sheet.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }
}
