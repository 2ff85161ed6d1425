//! Finds the main content: start at the element with the most prose close under it, widen while
//! that gains more than it costs, then leave out the furniture inside.

use std::collections::HashSet;

use ego_tree::NodeId;

use super::{
    element::{Kind, Node, attribute, element, has_word, links_within_page},
    measure::{Amount, Entry, Page, measure},
};

/// What a block's prose counts for its parent, its grandparent and so on.
const NEARNESS: [f32; 4] = [1.0, 0.6, 0.3, 0.15];
/// What prose counts for when it is inside something marked as furniture.
const MARKED_WEIGHT: f32 = 0.15;
/// What prose counts for when the page names its main content and this is in it.
const LANDMARK_WEIGHT: f32 = 2.0;
/// The least share of a page's prose that a wrapper of its content holds.
const WRAPPER_SHARE: f32 = 0.2;
/// On a page of few words, this much prose in a footer or a banner is still not the content.
const LONGEST_NOTICE: usize = 1000;
/// What short lines count for beside prose: they may be steps and headings, or dates and buttons.
const LABEL_WORTH: f32 = 0.7;
/// A wider element must hold this many times the worth of the one in hand.
const WIDENING_GAIN: f32 = 1.2;
/// With fewer bytes of links around the content, a page is a document with no site around it.
const FEWEST_SITE_LINKS: usize = 120;

pub(super) struct Selection<'a> {
    pub(super) parts: Vec<Node<'a>>,
    pub(super) left_out: HashSet<NodeId>,
}

pub(super) fn main_content(root: Node<'_>) -> Selection<'_> {
    let mut page = measure(root);
    let whole = page.totals(&vec![false; page.0.len()]);
    page.unmark_wrappers(&whole);
    let core = page.core(&whole);
    let mut dropped: Vec<bool> = page.0.iter().map(|entry| entry.marked).collect();
    page.lineage(core).for_each(|index| dropped[index] = false);
    let kept = page.totals(&dropped);

    let mut top = page.widen(core, &kept);
    let landmark = page.lineage(core).find(|&index| is_landmark(&page.0[index]));
    let is_site = whole[0].links - whole[top].links >= FEWEST_SITE_LINKS;
    if !is_site {
        top = landmark.unwrap_or(0).min(top);
    } else if let Some(manual) = page.manual_around(top, landmark) {
        top = manual;
    } else {
        for index in top + 1..page.0[top].end {
            dropped[index] |= is_link_box(&page.0[index], kept[index]) && !page.holds(index, core);
        }
    }
    let title = page.title_before(top, &dropped);
    Selection {
        parts: title.into_iter().chain([top]).map(|index| page.0[index].node).collect(),
        left_out: page.0.iter().zip(dropped).filter_map(|(entry, drop)| drop.then_some(entry.node.id())).collect(),
    }
}

impl<'a> Page<'a> {
    /// A wrapper is often named for the sidebar that it makes room for. It holds the page's heading.
    fn unmark_wrappers(&mut self, whole: &[Amount]) {
        let mut holds_heading = vec![false; whole.len()];
        for (index, entry) in self.0.iter_mut().enumerate().rev() {
            holds_heading[index] |= entry.kind == Kind::Heading(1) || is_landmark(entry);
            if let Some(parent) = entry.parent.filter(|_| holds_heading[index]) {
                holds_heading[parent] = true;
                entry.marked &= whole[index].prose as f32 <= whole[0].prose as f32 * WRAPPER_SHARE;
            }
        }
    }

    /// The element with the most prose close under it.
    fn core(&self, whole: &[Amount]) -> usize {
        let mut scores = vec![0.0f32; self.0.len()];
        let mut weights: Vec<f32> = Vec::with_capacity(self.0.len());
        for (index, entry) in self.0.iter().enumerate() {
            let inherited = entry.parent.map_or(1.0, |parent| weights[parent]);
            let weight = match entry.marked {
                true => (inherited * MARKED_WEIGHT).max(MARKED_WEIGHT / 2.0),
                false if is_landmark(entry) || has_word(entry.element, "itemprop", &["articleBody"]) => LANDMARK_WEIGHT,
                false => inherited,
            };
            weights.push(weight);
            let holds_own_text = matches!(entry.element.name(), "div" | "td" | "article" | "section" | "main");
            for (holder, nearness) in self.lineage(index).skip(usize::from(!holds_own_text)).zip(NEARNESS) {
                scores[holder] += entry.own.prose as f32 * weight * nearness;
            }
        }
        let best = (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
        let is_notice = |index: usize| weights[index] < 1.0 && whole[index].prose < LONGEST_NOTICE;
        let has_prose =
            (best..self.0[best].end).any(|index| self.0[index].own.prose > 0 && weights[index] >= weights[best]);
        if has_prose && !is_notice(best) { best } else { self.0.iter().position(is_landmark).unwrap_or(0) }
    }

    fn widen(&self, core: usize, kept: &[Amount]) -> usize {
        let worth = |index: usize| {
            kept[index].prose as f32 + kept[index].labels as f32 * LABEL_WORTH - kept[index].links as f32
        };
        let (mut top, mut below) = (core, core);
        for index in self.lineage(core) {
            let is_part = self.0[top].kind == Kind::List
                || matches!(self.0[top].element.name(), "table" | "tbody" | "thead" | "tr" | "li" | "dl" | "dd");
            let gain = if self.is_continued(index, below, kept) { 1.0 } else { WIDENING_GAIN };
            // What stands beside two headings is one section of a document, however short the others are.
            let is_section = |child: &usize| matches!(self.0[*child].kind, Kind::Heading(_)) && kept[*child].labels > 0;
            let adds_sections = self.children(index).filter(is_section).count() > 1 && worth(index) > worth(top) / 2.0;
            if is_part || adds_sections || worth(index) > worth(top).max(0.0) * gain {
                top = index;
            }
            below = index;
            if is_landmark(&self.0[index]) {
                break;
            }
        }
        top
    }

    /// Whether the text of `child` goes on beside it: in bare paragraphs, or in an element of its own make.
    fn is_continued(&self, parent: usize, child: usize, kept: &[Amount]) -> bool {
        let make = |entry: &Entry<'a>| {
            let class = attribute(entry.element, "class").unwrap_or("");
            (entry.element.name(), class.trim_end_matches(char::is_numeric))
        };
        self.children(parent).any(|index| {
            let entry = &self.0[index];
            let is_alike = entry.element.name() != "article" && make(entry) == make(&self.0[child]);
            index != child && kept[index].prose > kept[index].links && (is_alike || make(entry) == ("p", ""))
        })
    }

    /// The whole of a documentation page, whose short sections and lists of links are content too.
    fn manual_around(&self, top: usize, landmark: Option<usize>) -> Option<usize> {
        let outer = landmark.unwrap_or(top).min(top);
        let is_manual = (outer..self.0[outer].end).any(|index| match self.0[index].kind {
            Kind::Code => true,
            Kind::Heading(_) => self.0[index].node.descendants().filter_map(element).any(links_within_page),
            _ => false,
        });
        is_manual.then_some(outer)
    }

    /// The page's heading, when it stands above the content instead of in it.
    fn title_before(&self, top: usize, dropped: &[bool]) -> Option<usize> {
        let is_title = |&index: &usize| {
            let entry = &self.0[index];
            entry.kind == Kind::Heading(1) && entry.own.labels > 0 && !self.lineage(index).any(|index| dropped[index])
        };
        if (top..self.0[top].end).any(|index| is_title(&index)) {
            return None;
        }
        (0..top).rfind(is_title).filter(|&title| !self.holds(title, top))
    }
}

fn is_landmark(entry: &Entry<'_>) -> bool {
    entry.element.name() == "main" || has_word(entry.element, "role", &["main"])
}

/// A box of links to elsewhere. A bare list or paragraph of links is the author's own.
fn is_link_box(entry: &Entry<'_>, amount: Amount) -> bool {
    matches!(entry.element.name(), "div" | "section" | "article" | "header" | "form")
        && amount.links > amount.prose + amount.labels
}
