//! Turns a sheet's cells into paragraphs and tables, each with the range that it came from.

mod header;
mod merges;
mod regions;
mod table;
mod touching;

use headwater_document::{Builder, Diagnostic, Locator, LocatorKind};

use super::{
    grid::{Area, Cell, Sheet},
    hidden::{self, Hidden},
};

/// A run of lone cells that is longer than this is a list, not a title or a footnote.
const MAX_TITLE_LINES: usize = 6;
/// A column of longer cells is prose.
const LIST_ITEM_BYTES: usize = 120;

/// The cells of one row that hold something, from the left. Never empty.
type Row<'a> = &'a [Cell];

struct Writer<'a> {
    out: &'a mut Builder,
    name: &'a str,
    hidden: &'a Hidden,
    /// The sheet's heading, until its first paragraph is written.
    heading: Option<String>,
}

pub(super) fn write(mut sheet: Sheet, out: &mut Builder) -> Result<(), Diagnostic> {
    merges::apply(&mut sheet)?;
    sheet.hidden_parts.rows.sort();
    sheet.hidden_parts.columns.sort();
    let heading = format!("{}{}", sheet.name, if sheet.hidden { " (hidden sheet)" } else { "" });
    out.section([&sheet.name]);
    let mut writer = Writer {
        out,
        name: &sheet.name,
        hidden: &sheet.hidden_parts,
        heading: Some(heading).filter(|_| !sheet.delimited),
    };
    let rows: Vec<Row<'_>> = sheet.cells.chunk_by(|a, b| a.row == b.row).collect();
    if rows.len() > 1 && is_list(&rows) && (sheet.delimited || rows.len() > 2) {
        table::write(&mut writer, &rows);
    } else {
        for region in regions::split(&rows, sheet.delimited).iter().flat_map(|region| touching::split(region)) {
            let (titles, rest) = region.split_at(header::start(region));
            writer.lines(titles);
            if rest.len() > 1 { table::write(&mut writer, rest) } else { writer.lines(rest) }
        }
    }
    sheet.notes.sort_by_key(|(area, _)| (area.top, area.left));
    for (area, text) in sheet.notes.iter().filter(|(_, text)| !text.trim().is_empty()) {
        writer.at(*area).paragraph(text);
    }
    Ok(())
}

impl Writer<'_> {
    /// The heading shares the first paragraph's range, so a chunk that starts with it has one.
    fn at(&mut self, area: Area) -> &mut Builder {
        self.out.locate(Some(Locator::new(LocatorKind::Sheet, format_args!("{}!{area}", self.name))));
        if let Some(heading) = self.heading.take() {
            self.out.heading_line(1, &heading);
        }
        self.out
    }

    fn lines(&mut self, rows: &[Row<'_>]) {
        for run in rows.chunk_by(|a, b| regions::gap(a, b) == 0) {
            if run.len() > MAX_TITLE_LINES && is_list(run) {
                table::write(self, run);
                continue;
            }
            for row in run {
                let mut line = String::new();
                for (cell, text) in row.iter().zip(self.hidden.texts(row)) {
                    let separator = if line.ends_with(':') { " " } else { " | " };
                    line.extend([if line.is_empty() { "" } else { separator }, &text]);
                    line.extend(self.hidden.columns.contains(cell.column).then_some(hidden::COLUMN));
                }
                // A line such as “# of parts” would read as a heading.
                if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') {
                    line.insert(0, '\\');
                }
                self.at(Area::around(*row)).paragraph(&line);
            }
        }
    }
}

fn is_list(rows: &[Row<'_>]) -> bool {
    rows.iter()
        .all(|row| matches!(row, [cell] if cell.column == rows[0][0].column && cell.text.len() <= LIST_ITEM_BYTES))
}
