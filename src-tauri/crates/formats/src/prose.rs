//! The conventions that word processors' documents share, so that Word and OpenDocument read alike.

mod tables;

use headwater_document::{Builder, Code, Diagnostic, Locator, LocatorKind};

pub(crate) use tables::write_body;

/// A longer paragraph with an outline level is a clause or a slip of the author's, not a heading.
pub(crate) const HEADING_CHARS: usize = 250;
/// Stands for a page number in a header or a footer.
pub(crate) const PAGE_NUMBER: char = '\u{fffc}';
/// Text around a page number with no more letters than this only says “Page … of …”.
const PAGE_LABEL_LETTERS: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct NoteKind {
    pub(crate) section: &'static str,
    locator: LocatorKind,
    /// Tells the mark of endnote 1 from that of footnote 1. A comment has no mark.
    mark_prefix: Option<&'static str>,
}

impl NoteKind {
    pub(crate) const FOOTNOTE: Self =
        Self { section: "Footnotes", locator: LocatorKind::Footnote, mark_prefix: Some("") };
    pub(crate) const ENDNOTE: Self =
        Self { section: "Endnotes", locator: LocatorKind::Endnote, mark_prefix: Some("e") };
    pub(crate) const COMMENT: Self = Self { section: "Comments", locator: LocatorKind::Comment, mark_prefix: None };

    pub(crate) fn is_comment(self) -> bool {
        self.locator == LocatorKind::Comment
    }

    /// What stands for the note in the text.
    pub(crate) fn mark(self, label: &str) -> Option<String> {
        Some(format!("[^{}{label}]", self.mark_prefix?))
    }

    pub(crate) fn write(self, out: &mut Builder, label: &str, author: Option<&str>, text: &str) {
        let text = text.trim();
        out.locate(Some(Locator::new(self.locator, label)));
        match (self.mark(label), author.filter(|author| !author.trim().is_empty())) {
            _ if text.is_empty() => {}
            (Some(mark), _) => {
                // A mark of the author's own may be typed again at the start of the note.
                let typed = text.strip_prefix(label).filter(|_| label.parse::<u32>().is_err());
                out.paragraph(&format!("{mark}: {}", typed.unwrap_or(text)));
            }
            (None, Some(author)) => out.paragraph(&format!("Comment by {author}: {text}")),
            (None, None) => out.paragraph(&format!("Comment: {text}")),
        }
    }
}

pub(crate) fn only_pictures() -> Diagnostic {
    Diagnostic::new(
        Code::Empty,
        "The file holds pictures and no typed text.",
        "If the pictures show text, save the file as PDF and turn on OCR.",
    )
}

pub(crate) fn write_margins(out: &mut Builder, lines: &str) {
    out.locate(None);
    out.section(["Headers and footers"]);
    out.paragraph(lines);
}

pub(crate) fn without_page_numbers(line: &str) -> String {
    let is_page_label = |piece: &str| {
        piece.contains(PAGE_NUMBER) && piece.chars().filter(|c| c.is_alphanumeric()).count() <= PAGE_LABEL_LETTERS
    };
    let pieces = line.split(['\t', '|']).filter(|piece| !is_page_label(piece));
    let words = pieces.flat_map(|piece| piece.split([' ', PAGE_NUMBER])).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
