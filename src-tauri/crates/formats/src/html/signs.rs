//! Joins figures with the signs that financial tables put in cells of their own, as in `$ | (1,200 | )`.

const OPENING: &[char] = &['$', '€', '£', '¥', '₹', '(', ' '];
const CLOSING: &[char] = &[')', '%', '€', ' '];
/// The longest run of signs in one cell, as in `US$ (`.
const MAX_SIGN_BYTES: usize = 6;

pub(super) fn join_signs(rows: &mut [Vec<String>]) {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.resize(width, String::new()));
    let mut has_signs = false;
    // The first column holds labels, which may be currencies.
    for column in 1..width.saturating_sub(1) {
        if holds_opening_signs(rows, column) {
            has_signs = true;
            rows.iter_mut().for_each(|row| join(row, column, column + 1));
        }
    }
    for column in 1..width {
        let is_signs = rows.iter().all(|row| is_blank(&row[column]) || closes(&row[column - 1], &row[column]));
        for row in rows.iter_mut().filter(|row| closes(&row[column - 1], &row[column])) {
            if is_signs || row[column].contains(')') {
                has_signs = true;
                join(row, column - 1, column - 1);
            }
        }
    }
    if has_signs {
        let is_used: Vec<bool> = (0..width).map(|column| rows.iter().any(|row| !is_blank(&row[column]))).collect();
        for row in rows {
            let mut is_used = is_used.iter();
            row.retain(|_| is_used.next() == Some(&true));
        }
    }
}

/// A heading or a figure may span the sign's column and the next, but no row may use them for two things.
fn holds_opening_signs(rows: &[Vec<String>], column: usize) -> bool {
    let mut pairs = rows.iter().map(|row| (row[column].trim(), row[column + 1].trim()));
    pairs.clone().any(|(sign, figure)| opens(sign) && is_figure(figure))
        && pairs.all(|(left, right)| left.is_empty() || right.is_empty() || opens(left))
}

/// Joins the cells `left` and `left + 1` in the cell `into`.
fn join(row: &mut [String], left: usize, into: usize) {
    let [first, second] = [left, left + 1].map(|column| std::mem::take(&mut row[column]));
    row[into] = [first.trim(), second.trim()].concat();
}

fn opens(cell: &str) -> bool {
    let signs = cell.trim_start_matches(|c: char| c.is_ascii_uppercase());
    (1..=MAX_SIGN_BYTES).contains(&signs.len())
        && cell.len() <= MAX_SIGN_BYTES
        && signs.trim_matches(OPENING).is_empty()
}

fn closes(figure: &str, cell: &str) -> bool {
    !is_blank(cell) && cell.trim().trim_matches(CLOSING).is_empty() && is_figure(figure.trim())
}

/// A dash stands for nil.
fn is_figure(cell: &str) -> bool {
    cell.ends_with(|c: char| c.is_ascii_digit() || matches!(c, ')' | '-' | '–' | '—'))
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}
