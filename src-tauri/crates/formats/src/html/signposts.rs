//! Drops what is left of an article's pointers to other pages once their boxes are gone: the headings of those boxes,
//! and lines such as “Related: …”.

use super::{
    element::Kind,
    measure::{Entry, Page},
};

/// The longest label before a link, and the shortest link that is a headline rather than a name.
const MAX_LABEL_BYTES: usize = 24;
const MIN_HEADLINE_BYTES: usize = 30;
/// A longer heading is a statement in large type.
const MAX_HEADING_BYTES: usize = 100;

#[derive(Clone, Copy, Default)]
struct Under {
    kept: bool,
    dropped: bool,
}

pub(super) fn drop_signposts(page: &Page<'_>, frame: usize, title: Option<usize>, dropped: &mut [bool]) {
    let mut gone = dropped.to_vec();
    for index in frame + 1..page.0[frame].end {
        gone[index] |= page.0[index].parent.is_some_and(|parent| gone[parent]);
    }
    let mut under = [Under::default(); 7];
    for index in (frame + 1..page.0[frame].end).rev() {
        let entry = &page.0[index];
        if entry.own.text() + entry.own.links == 0 {
            continue;
        }
        let is_signpost = match entry.kind {
            _ if gone[index] || title == Some(index) => false,
            Kind::Heading(level) => {
                let below = under[usize::from(level)];
                under[usize::from(level)..].fill(Under::default());
                entry.own.labels <= MAX_HEADING_BYTES && !below.kept && (below.dropped || entry.own.teasers > 0)
            }
            _ => is_labelled_headline(entry),
        };
        dropped[index] |= is_signpost;
        let levels = if let Kind::Heading(level) = entry.kind { usize::from(level) } else { under.len() };
        for level in &mut under[..levels] {
            *(if gone[index] || is_signpost { &mut level.dropped } else { &mut level.kept }) = true;
        }
    }
}

fn is_labelled_headline(entry: &Entry<'_>) -> bool {
    let first_text =
        || entry.node.descendants().filter_map(|node| node.value().as_text()).find(|text| !text.trim().is_empty());
    entry.element.name() == "p"
        && (1..=MAX_LABEL_BYTES).contains(&entry.own.text())
        && entry.own.links >= MIN_HEADLINE_BYTES
        && first_text().is_some_and(|text| text.trim_end().ends_with([':', '：']))
        && !entry.node.descendants().filter_map(|node| node.value().as_text()).any(|text| text.contains("://"))
}
