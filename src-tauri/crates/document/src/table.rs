//! Reads the pipe tables that [`Builder::table`](crate::Builder::table) writes.

use std::ops::Range;

/// A header is repeated with every chunk of its table, so no more of it than this is.
const HEADER_BYTES: usize = 4000;

/// A table's header row, and where its other rows start.
pub struct Head {
    pub header: Range<usize>,
    pub body_start: usize,
}

impl Head {
    /// Returns `None` unless a table starts at `start`.
    pub fn at(text: &str, start: usize) -> Option<Self> {
        let mut lines = text[start..].starts_with("| ").then(|| text[start..].split('\n'))?;
        let (header, rule) = (lines.next()?, lines.next().filter(|line| is_rule(line))?);
        let end = start + header.floor_char_boundary(HEADER_BYTES);
        Some(Self { header: start..end, body_start: start + header.len() + rule.len() + 2 })
    }
}

pub fn is_rule(line: &str) -> bool {
    line.starts_with("| --- |") && line.bytes().all(|byte| b"| -".contains(&byte))
}

/// Returns the header that a reader lacks who starts at `offset` of a chunk. `context` is the one that the chunk lacks.
pub fn header_above<'a>(chunk: &'a str, context: Option<&'a str>, offset: usize) -> Option<&'a str> {
    let start = chunk[..offset].rfind("\n\n").map_or(0, |at| at + 2);
    let own = Head::at(chunk, start).filter(|head| offset > head.header.end);
    context.filter(|_| start == 0).or(own.map(|head| &chunk[head.header]))
}

/// The spans of a row's cells.
pub fn cells(row: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = "| ".len();
    let inner = row.strip_prefix("| ").and_then(|rest| rest.strip_suffix(" |"));
    inner.into_iter().flat_map(|inner| inner.split(" | ")).map(move |cell| {
        let span = start..start + cell.len();
        start = span.end + " | ".len();
        span
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_lacks_the_header_of_its_own_table() {
        let chunk = "| 8 | 9 |\n\nNote\n\n| Size | Nm |\n| --- | --- |\n| M6 | 9 |";
        let above = |part: &str| header_above(chunk, Some("| A | B |"), chunk.find(part).unwrap());
        assert_eq!(
            ["| 8", "Note", "| Size", "| M6"].map(above),
            [Some("| A | B |"), None, None, Some("| Size | Nm |")]
        );
    }

    #[test]
    fn an_escaped_bar_ends_no_cell() {
        let row = r"|  | a \| b | c |";
        assert_eq!(cells(row).map(|span| &row[span]).collect::<Vec<_>>(), ["", r"a \| b", "c"]);
    }
}
