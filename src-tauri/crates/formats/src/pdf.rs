//! PDF. A reader gives each page's positioned glyphs, and our own layout makes paragraphs of them.
//! Glyphs live for one page, words for a few, and only text is kept for the whole document.

mod block;
mod code;
mod geometry;
mod headings;
mod hyphens;
mod layout;
mod outline;
mod page;
mod problems;
mod quality;
mod reader;
mod script;
#[cfg(test)]
mod sketch;
mod write;

use headwater_document::{Content, Diagnostic, limits};

use self::{layout::Layout, page::Page, problems::Problems};
use crate::{Description, Format, Input};

pub(crate) struct Pdf;

impl Format for Pdf {
    fn describe(&self) -> &'static Description {
        &Description {
            name: "pdf",
            version: 1,
            extensions: &["pdf"],
            content_types: &["application/pdf", "application/x-pdf"],
            max_bytes: limits::RAW_BYTES,
            in_process_bytes: 0,
        }
    }

    fn convert(&self, input: &Input<'_>) -> Result<Content, Diagnostic> {
        let file = reader::File::open(input.bytes, input.password)?;
        let mut problems = Problems::new(input.bytes, file.lost_pages());
        let pages = lay_out(file.pages(), &mut problems)?;
        let outline = if file.has_outline() { outline::read(input.bytes, file.password()) } else { Vec::new() };
        let mut content = problems.report(write::document(pages, &outline, file.title()))?;
        content.layout.page_count = u32::try_from(file.page_count()).ok();
        Ok(content)
    }
}

/// The blocks of each page, from any reader's pages.
fn lay_out(
    pages: impl ExactSizeIterator<Item = Page>,
    problems: &mut Problems,
) -> Result<Vec<Vec<block::Block>>, Diagnostic> {
    let mut layout = Layout::new(pages.len());
    for (number, page) in (1..).zip(pages) {
        let mut frames = layout::frames(&page);
        let verdict = quality::judge(&page, &frames);
        problems.note(number, verdict, page.damaged);
        if verdict == quality::Verdict::Garbled {
            frames.clear();
        }
        layout.push(frames);
        if layout.text_bytes() > limits::TEXT_BYTES {
            return Err(Diagnostic::too_much_text());
        }
    }
    Ok(layout.finish())
}

#[cfg(test)]
mod tests;
