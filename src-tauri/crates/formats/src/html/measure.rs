//! Lists a page's visible elements in order, each with the amount and kind of its own text.

use std::{iter::successors, ops::AddAssign};

use scraper::node::Element;

use super::{
    clutter,
    element::{Kind, Node, attribute, element, kind, links_within_page},
    table,
};

/// A block with less text than this, in bytes, may as well be a label as a sentence.
const SHORTEST_PROSE: usize = 60;

pub(super) struct Entry<'a> {
    pub(super) node: Node<'a>,
    pub(super) element: &'a Element,
    pub(super) kind: Kind,
    pub(super) parent: Option<usize>,
    /// The index after its last descendant.
    pub(super) end: usize,
    pub(super) marked: bool,
    /// Of the text for which this is the nearest block or marked element.
    pub(super) own: Amount,
}

/// Bytes of text, which weigh the dense scripts more fairly than characters do.
#[derive(Clone, Copy, Default)]
pub(super) struct Amount {
    /// Sentences, code and data.
    pub(super) prose: usize,
    /// Links to other pages that are no part of a sentence.
    pub(super) links: usize,
    pub(super) labels: usize,
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.prose += other.prose;
        self.links += other.links;
        self.labels += other.labels;
    }
}

/// The elements in document order, the root first.
pub(super) struct Page<'a>(pub(super) Vec<Entry<'a>>);

impl Page<'_> {
    /// The element itself, then its ancestors.
    pub(super) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        successors(Some(index), |&index| self.0[index].parent)
    }

    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let end = self.0[parent].end;
        successors(Some(parent + 1), |&index| Some(self.0.get(index)?.end)).take_while(move |&index| index < end)
    }

    pub(super) fn holds(&self, outer: usize, inner: usize) -> bool {
        (outer..self.0[outer].end).contains(&inner)
    }

    /// The text under each element, less what is dropped.
    pub(super) fn totals(&self, dropped: &[bool]) -> Vec<Amount> {
        let mut totals: Vec<Amount> = self.0.iter().map(|entry| entry.own).collect();
        for (index, entry) in self.0.iter().enumerate().rev() {
            if let Some(parent) = entry.parent.filter(|_| !dropped[index]) {
                let total = totals[index];
                totals[parent] += total;
            }
        }
        totals
    }
}

#[derive(Clone, Copy, Default)]
struct Within {
    parent: Option<usize>,
    block: usize,
    link: bool,
    /// In code or a table of data, where all text counts and class names mean something else.
    data: bool,
}

pub(super) fn measure(root: Node<'_>) -> Page<'_> {
    let mut entries = Vec::new();
    visit(root, Within::default(), &mut entries);
    Page(entries)
}

fn visit<'a>(node: Node<'a>, mut within: Within, entries: &mut Vec<Entry<'a>>) {
    if let Some(text) = node.value().as_text() {
        let own = &mut entries[within.block].own;
        let bytes: usize = text.split_whitespace().map(|word| word.len() + 1).sum();
        *(if within.link { &mut own.links } else { &mut own.labels }) += bytes;
    }
    let Some(element) = element(node) else { return };
    let kind = kind(node, element);
    if matches!(kind, Kind::Unseen | Kind::Break) && within.parent.is_some() {
        return;
    }
    let index = entries.len();
    // Part of a sentence is never furniture.
    let in_sentence = kind == Kind::Inline && index > 0 && entries[within.block].own.labels > 0;
    let marked = (element.name() == "button" || !(within.data || in_sentence)) && clutter::is_marked(element, kind);
    entries.push(Entry { node, element, kind, parent: within.parent, end: 0, marked, own: Amount::default() });
    within.parent = Some(index);
    within.link |= element.name() == "a" && attribute(element, "href").is_some() && !links_within_page(element);
    within.data |= kind == Kind::Code || (kind == Kind::Table && table::holds_data(node));
    if kind != Kind::Inline || marked {
        within.block = index;
    }
    for child in node.children() {
        visit(child, within, entries);
    }
    entries[index].end = entries.len();
    let own = &mut entries[index].own;
    let is_sentence = own.labels >= SHORTEST_PROSE && !matches!(kind, Kind::Heading(_));
    if (is_sentence || within.data) && own.links <= 2 * own.labels {
        *own = Amount { prose: own.labels + own.links, ..Amount::default() };
    } else if within.data {
        own.labels += std::mem::take(&mut own.links);
    }
}
