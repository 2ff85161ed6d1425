//! Drops what a page has already said: copies for other widths of screen or for a carousel, and quoted posts.

use std::collections::{HashMap, HashSet};

use super::{
    element::{Kind, attribute, is, text_of},
    measure::{Entry, Page},
};

/// A shorter paragraph, in bytes, may well be meant twice.
const MIN_COPY_BYTES: usize = 120;
/// The most that a quotation adds to what it repeats, in bytes: who said it, when, and a link to unfold it.
const MAX_ATTRIBUTION_BYTES: usize = 60;

/// A manual repeats paragraphs on purpose, so that each entry reads alone.
pub(super) fn drop_repeats(page: &Page<'_>, frame: usize, is_manual: bool, dropped: &mut [bool]) {
    let (mut paragraphs, mut runs) = (HashMap::new(), HashSet::new());
    let (mut index, mut lead) = (frame + 1, "");
    while index < page.0[frame].end {
        let entry = &page.0[index];
        let is_paragraph = entry.own.prose >= MIN_COPY_BYTES
            && page.0[index + 1..entry.end].iter().all(|inner| inner.kind == Kind::Inline);
        if is_quotation(entry) {
            dropped[index] |= !is_manual && only_repeats(&page.0[index..entry.end], &runs);
        } else if is_paragraph && !is_manual && !dropped[index] && !is_data(page, index) {
            let words: String = text_of(entry.node).split_whitespace().collect();
            let follows_itself = words.ends_with(&lead.split_whitespace().collect::<String>());
            let (parent, first_lead) = *paragraphs.entry(words).or_insert((entry.parent, lead));
            // A copy has a wrapper of its own and nothing new before it. One answer under two questions is meant twice.
            dropped[index] = parent != entry.parent && (lead == first_lead || follows_itself);
        }
        // A quotation stays whole or goes whole, so that no reply reads as the words of whoever is quoted.
        if dropped[index] || is_quotation(entry) {
            index = entry.end;
        } else {
            runs.extend(own_runs(entry));
            lead = own_runs(entry).filter(|run| !run.is_empty()).last().unwrap_or(lead);
            index += 1;
        }
    }
}

fn is_quotation(entry: &Entry<'_>) -> bool {
    let is_named = |classes: &str| classes.split_ascii_whitespace().any(|class| class == "quote");
    entry.element.name() == "blockquote" || attribute(entry.element, "class").is_some_and(is_named)
}

fn only_repeats(quotation: &[Entry<'_>], seen: &HashSet<&str>) -> bool {
    let bytes = |old: bool| -> usize {
        quotation.iter().flat_map(own_runs).filter(|run| seen.contains(run) == old).map(str::len).sum()
    };
    let names_source = quotation.iter().any(|entry| entry.element.name() == "footer");
    !names_source && bytes(false) <= MAX_ATTRIBUTION_BYTES && bytes(true) > MAX_ATTRIBUTION_BYTES
}

fn own_runs<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    entry.node.children().filter_map(|child| child.value().as_text()).map(|text| text.trim())
}

fn is_data(page: &Page<'_>, index: usize) -> bool {
    page.self_and_ancestors(index).any(|index| is(page.0[index].node, &["table", "dd", "li", "pre"]))
}
