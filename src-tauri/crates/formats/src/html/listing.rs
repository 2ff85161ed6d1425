//! Recognises a page whose content is a series of cards that lead to other pages: products, posts, jobs or threads.

use std::{collections::HashMap, iter::successors};

use super::{
    clutter::Mark,
    head,
    measure::{Page, TextStats},
};

/// The fewest like elements that make a series.
const MIN_CARDS: usize = 3;
/// With more bytes of prose, an element is a post or a section, and no summary of one.
const MAX_CARD_PROSE: usize = 600;
/// An element is a menu if it has more links than this, and short ones, for each run of other text.
const MAX_LINKS_PER_LABEL: usize = 8;
/// On a listing, the cards have this many times the bytes of all prose beside them. Under an article, they have fewer.
const CARDS_PER_PROSE: usize = 2;
/// A page with an article needs far more, since a short report can stand among many cards.
const CARDS_PER_ARTICLE: usize = 10;
/// Fewer bytes of cards make no listing.
const MIN_LISTING_BYTES: usize = 400;
/// Links that are this long on average, in bytes, are headlines and not a menu's entries.
const MIN_HEADLINE_BYTES: usize = 30;

pub(super) struct Cards {
    /// Whether each element is a card or inside one.
    pub(super) covers: Vec<bool>,
    /// The bytes of text in the cards that each element holds.
    pub(super) bytes: Vec<usize>,
}

impl Page<'_> {
    pub(super) fn cards(&self, kept: &[TextStats], dropped: &[bool]) -> Cards {
        let mut cards = Cards { covers: vec![false; kept.len()], bytes: vec![0; kept.len()] };
        for parent in (0..kept.len()).filter(|&parent| kept[parent].targets > 1) {
            let mut series: HashMap<_, Vec<usize>> = HashMap::new();
            for child in
                self.children(parent).filter(|&child| self.0[child].mark < Mark::Doubtful && is_card(kept[child]))
            {
                // A front page lays its stories out in many shapes, each under a linked heading.
                cards.covers[child] = kept[child].teasers == 1 && kept[parent].teasers > 1;
                series.entry(self.0[child].tag_and_class()).or_default().push(child);
            }
            series
                .into_values()
                .filter(|all| all.len() >= MIN_CARDS)
                .flatten()
                .for_each(|card| cards.covers[card] = true);
        }
        for (index, entry) in self.0.iter().enumerate().rev() {
            if cards.covers[index] {
                cards.bytes[index] = kept[index].all();
            }
            if let Some(parent) = entry.parent.filter(|_| !dropped[index]) {
                cards.bytes[parent] += cards.bytes[index];
            }
        }
        for (index, entry) in self.0.iter().enumerate() {
            cards.covers[index] |= entry.parent.is_some_and(|parent| cards.covers[parent]);
        }
        cards
    }

    /// Returns the innermost element that holds most of the cards in `scope`, if they are what the page is for.
    pub(super) fn grid(&self, scope: usize, cards: &Cards, dropped: &[bool]) -> Option<usize> {
        let others: Vec<bool> = cards.covers.iter().zip(dropped).map(|(&covered, &gone)| covered || gone).collect();
        let holds_most = |&child: &usize| !dropped[child] && cards.bytes[child] * 4 > cards.bytes[scope] * 3;
        let beside = self.totals(&others);
        let is_report = |index: usize| {
            self.0[index].element.name() == "article"
                && !others[index]
                && cards.bytes[index] == 0
                && beside[index].prose >= MAX_CARD_PROSE
        };
        let is_article = head::is_article(self.0[0].node) || (scope..self.0[scope].end).any(is_report);
        let ratio = if is_article { CARDS_PER_ARTICLE } else { CARDS_PER_PROSE };
        let is_listing = cards.bytes[scope] >= MIN_LISTING_BYTES.max(beside[scope].prose * ratio);
        successors(is_listing.then_some(scope), |&outer| self.children(outer).find(holds_most)).last()
    }
}

/// A card has more than the bare, short links of a menu.
fn is_card(amount: TextStats) -> bool {
    let is_rich =
        amount.runs > amount.targets || amount.pictures > 0 || amount.links >= amount.targets * MIN_HEADLINE_BYTES;
    let labels = amount.runs.saturating_sub(amount.targets).max(1);
    let is_menu = amount.targets > labels * MAX_LINKS_PER_LABEL && amount.links < amount.targets * MIN_HEADLINE_BYTES;
    amount.targets > 0 && amount.runs > 0 && amount.prose < MAX_CARD_PROSE && is_rich && !is_menu
}
