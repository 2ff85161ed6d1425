//! The types for a file's structure tree (its tags).

/// What a glyph or a word is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Mark {
    /// An index into the file's elements, which are in reading order.
    Element(u32),
    #[default]
    Untagged,
    /// The file says that this is no part of the text, which is often untrue.
    Artifact,
    /// The file says that this is a running header or footer.
    Pagination,
}

/// A block of the tree. Spans and links belong to the block that holds them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Element {
    pub role: Role,
    pub lists: u8,
    pub cell: Option<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// A figure, a section or anything else that says nothing of the paragraphs in it.
    #[default]
    Group,
    Paragraph,
    Heading(u8),
    /// The bullet or number of the next element.
    Label,
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    /// The index of the table's element.
    pub table: u32,
    pub row: u32,
    pub column: u16,
    /// How many rows the cell is merged over.
    pub rows: u16,
}
