//! Finds the body of a page's text: start at the element with the most prose close under it, and
//! widen while that gains more than it costs.

use std::ops::Range;

use super::{
    clutter::Mark,
    element::{Kind, has_word},
    measure::{Entry, Page, TextStats},
};

/// The weight of a block's prose for its parent, its grandparent and so on.
const ANCESTOR_WEIGHTS: [f32; 4] = [1.0, 0.6, 0.3, 0.15];
/// The weight of prose inside an element that is marked as boilerplate.
const MARKED_WEIGHT: f32 = 0.15;
/// The weight of prose inside the element that the page names as its main content.
const LANDMARK_WEIGHT: f32 = 2.0;
/// On a page of few words, this much prose in a footer or a banner is still not the content.
pub(super) const MAX_NOTICE_BYTES: usize = 1000;
/// With fewer bytes of links around the content, a page is a document with no site around it.
pub(super) const MIN_SITE_LINKS: usize = 120;
/// A main region with fewer bytes of text may be misplaced, or wait for scripts to fill it.
const MIN_LANDMARK_BYTES: usize = 400;
/// The weight of short lines, which may be steps and headings, or dates and buttons.
const LABEL_WORTH: f32 = 0.7;
/// A wider element must be worth this many times the current one.
const WIDENING_GAIN: f32 = 1.2;

impl Page<'_> {
    /// Returns the main region that the page names, unless that is next to empty or part of a dialog.
    pub(super) fn landmark(&self, amounts: &[TextStats]) -> Option<usize> {
        let is_main = |&index: &usize| {
            self.0[index].is_landmark()
                && !self.self_and_ancestors(index).any(|outer| self.0[outer].is_aside_for_sure())
        };
        let largest = (0..amounts.len()).rev().filter(is_main).max_by_key(|&index| amounts[index].all());
        largest.filter(|&index| amounts[index].all() >= MIN_LANDMARK_BYTES)
    }

    /// Returns the element with the most prose close under it.
    pub(super) fn core(&self, whole: &[TextStats], landmark: Option<usize>) -> usize {
        let mut scores = vec![0.0f32; self.0.len()];
        let mut weights: Vec<f32> = Vec::with_capacity(self.0.len());
        for (index, entry) in self.0.iter().enumerate() {
            let inherited = entry.parent.map_or(1.0, |parent| weights[parent]);
            let weight = match entry.mark > Mark::Control {
                true => (inherited * MARKED_WEIGHT).max(MARKED_WEIGHT / 2.0),
                false if entry.is_landmark() || has_word(entry.element, "itemprop", &["articleBody"]) => {
                    LANDMARK_WEIGHT
                }
                false => inherited,
            };
            weights.push(weight);
            let holds_own_text = matches!(entry.element.name(), "div" | "td" | "article" | "section" | "main");
            for (holder, nearness) in
                self.self_and_ancestors(index).skip(usize::from(!holds_own_text)).zip(ANCESTOR_WEIGHTS)
            {
                scores[holder] += entry.own.prose as f32 * weight * nearness;
            }
        }
        let best_in = |range: Range<usize>| range.rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
        let mut best = best_in(0..scores.len());
        // Terms and small print can be far longer than the content.
        if let Some(main) = landmark.filter(|&main| {
            (weights[best] < 1.0 || whole[best].prose < MAX_NOTICE_BYTES.min(whole[main].prose))
                && !self.holds(main, best)
        }) {
            best = best_in(main..self.0[main].end);
        }
        let is_notice = |index: usize| weights[index] < 1.0 && whole[index].prose < MAX_NOTICE_BYTES;
        let has_prose =
            (best..self.0[best].end).any(|index| self.0[index].own.prose > 0 && weights[index] >= weights[best]);
        if has_prose && !is_notice(best) {
            best
        } else {
            landmark.or_else(|| self.0.iter().position(Entry::is_landmark)).unwrap_or(0)
        }
    }

    pub(super) fn widen(&self, core: usize, kept: &[TextStats]) -> usize {
        let worth = |index: usize| {
            kept[index].prose as f32 + kept[index].labels as f32 * LABEL_WORTH - kept[index].links as f32
        };
        let (mut top, mut below) = (core, core);
        for index in self.self_and_ancestors(core) {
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
            if self.0[index].is_landmark() {
                break;
            }
        }
        top
    }

    /// Whether the text of `child` goes on beside it: in bare paragraphs, or in an element of the same tag and class.
    fn is_continued(&self, parent: usize, child: usize, kept: &[TextStats]) -> bool {
        self.children(parent).any(|index| {
            let entry = &self.0[index];
            let TextStats { prose, labels, links, teasers, .. } = kept[index];
            let is_alike = entry.tag_and_class() == self.0[child].tag_and_class() && teasers == 0;
            let is_reply = is_alike && !entry.tag_and_class().1.is_empty() && labels > links;
            index != child && (is_reply || (prose > links && (is_alike || entry.tag_and_class() == ("p", ""))))
        })
    }
}
