//! Writes the blocks of all pages as one document.

use headwater_document::{Anchor, Builder, ListItem, Locator, LocatorKind, Rect};

use super::{
    block::{Block, Kind},
    code,
    geometry::{Bounds, ratio},
    headings, hyphens,
    outline::Entry,
};

/// An item that starts this many ems further in is nested.
const NESTING_INDENT: f32 = 0.6;
/// Items that differ in size by more than this are two lists, such as a list and the notes under it.
const SAME_LIST_SIZE: f32 = 1.18;
/// A title is in the upper part of its page.
const LOWEST_TITLE: f32 = 0.6;
/// What programs put in the title field when the author put nothing.
const PLACEHOLDER_TITLES: [&str; 6] =
    ["untitled", "microsoft word -", "microsoft powerpoint -", "powerpoint presentation", "slide 1", "document1"];

/// What a file's properties say.
#[derive(Default)]
pub(super) struct Info {
    pub title: Option<String>,
    pub author: Option<String>,
    /// The dates in RFC 3339, the most telling first.
    pub dates: Vec<String>,
}

/// `links` holds those of each page.
pub(super) fn document(
    mut pages: Vec<Vec<Block>>,
    outline: &[Entry],
    info: Info,
    mut links: Vec<Vec<Anchor>>,
) -> Builder {
    hyphens::resolve(&mut pages);
    code::detect(&mut pages);
    headings::detect(&mut pages);
    let mut out = Builder::new();
    if let Some(title) = info.title.filter(|title| is_real_title(title)).as_deref().or_else(|| largest_heading(&pages))
    {
        out.title(title);
    }
    out.author(&info.author.unwrap_or_default());
    info.dates.iter().for_each(|date| out.date(date));
    let starts = headings::anchor(&mut pages, outline);
    // One bookmark says nothing of how a document is divided.
    let outlined = starts.len() > 1;
    let mut starts = starts.iter().filter(|_| outlined).peekable();
    let mut level = 0;
    for (page, blocks) in pages.iter().enumerate() {
        out.locate(Some(Locator::new(LocatorKind::Page, page + 1)));
        out.links(links.get_mut(page).map(std::mem::take).unwrap_or_default());
        let mut index = 0;
        while let Some(block) = blocks.get(index) {
            let mut titled = false;
            while let Some(start) = starts.next_if(|start| (start.page, start.block) <= (page, index)) {
                out.section(&start.breadcrumb);
                (level, titled) = (start.level, titled || start.titled);
            }
            let end = starts.peek().filter(|start| start.page == page).map_or(blocks.len(), |start| start.block);
            let items = blocks[index..end]
                .iter()
                .take_while(|item| matches!(item.kind, Kind::Item(_)) && ratio(item.size, block.size) < SAME_LIST_SIZE)
                .count();
            let group = &blocks[index..index + items.max(1)];
            out.place(boxes(group));
            match &block.kind {
                Kind::Text => out.paragraph(&block.text),
                Kind::Item(_) => out.list(&list(group)),
                Kind::Heading(own) if !outlined => out.heading(*own, &block.text),
                Kind::Heading(own) => out.heading_line(if titled { *own } else { level + 1 }, &block.text),
                Kind::Code(lines) => out.code("", lines),
                Kind::Table(rows) => {
                    let is_written = |row: &[String]| row.iter().any(|cell| !cell.trim().is_empty());
                    let written = rows.iter().zip(&block.row_boxes).filter(|(row, _)| is_written(row));
                    out.place_rows(written.map(|(_, &bounds)| rect(bounds)));
                    out.table(rows);
                }
            }
            index += group.len();
        }
    }
    out
}

fn is_real_title(title: &str) -> bool {
    let title = title.trim().to_lowercase();
    let is_extension = |end: &str| (3..=4).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_lowercase());
    title.contains(char::is_alphabetic)
        && !title.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
        && !PLACEHOLDER_TITLES.iter().any(|placeholder| title.starts_with(placeholder))
}

/// Returns the largest heading of the first page that has text.
fn largest_heading(pages: &[Vec<Block>]) -> Option<&str> {
    let first = pages.iter().find(|page| !page.is_empty())?;
    let headings =
        first.iter().filter(|block| matches!(block.kind, Kind::Heading(_)) && block.boxes[0].top < LOWEST_TITLE);
    headings.rev().max_by_key(|block| block.size.round() as u32).map(|block| block.text.as_str())
}

fn list(blocks: &[Block]) -> Vec<ListItem> {
    let mut indents: Vec<f32> = Vec::new();
    let mut items = Vec::new();
    // Some programs tag a nested list as a flat one.
    let is_tagged =
        blocks.iter().all(|block| block.lists > 0) && blocks.iter().any(|block| block.lists != blocks[0].lists);
    for (index, block) in blocks.iter().enumerate() {
        let Kind::Item(length) = block.kind else { continue };
        if index > 0 && !is_tagged && starts_column(blocks[index - 1].boxes[0], block.boxes[0]) {
            indents.clear();
        }
        let indent = if is_tagged { f32::from(block.lists) * block.size } else { block.indent };
        indents.retain(|&outer| outer < indent - NESTING_INDENT * block.size);
        let (marker, text) = block.text.split_at(length);
        let marker = if marker.contains(char::is_alphanumeric)
            || marker.contains(['☐', '□', '☑', '☒', '✓', '✔', '✗', '*'])
        {
            marker
        } else {
            "-"
        };
        items.push(ListItem { depth: indents.len(), marker: marker.to_owned(), text: text.to_owned() });
        indents.push(indent);
    }
    items
}

fn boxes(blocks: &[Block]) -> Vec<Rect> {
    let all: Vec<Bounds> = blocks.iter().flat_map(|block| block.boxes.iter().copied()).collect();
    let columns = all.chunk_by(|&a, &b| !starts_column(a, b)).map(|column| Bounds::around(column.iter().copied()));
    columns.map(rect).collect()
}

fn rect(Bounds { left, top, right, bottom }: Bounds) -> Rect {
    Rect { left, top, right, bottom }
}

fn starts_column(before: Bounds, next: Bounds) -> bool {
    next.top < before.top || before.intersection(next).width() < 0.0
}
