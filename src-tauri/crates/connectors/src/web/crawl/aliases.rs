//! Lists a page once, though it has several addresses.
//!
//! Addresses are one page's if they differ only in their query, a trailing slash or `index.html`, or if a canonical link
//! joins them. They must also show the same text, since many sites give one canonical link to pages that differ.

use std::{
    collections::HashMap,
    mem,
    ops::ControlFlow::{self, Continue},
};

use super::{Crawl, judge::HELD_BYTES};
use crate::{
    Change, Item,
    web::{errors, id, page_state::PageState},
};

#[derive(Default)]
pub(super) struct Aliases {
    /// The key under which each page was listed, by its shortest address and the hash of its text.
    pages: HashMap<(String, u64), String>,
    /// Pages that wait for the end of the crawl, since a better address of theirs may yet come.
    held: Vec<Held>,
    held_bytes: u64,
}

struct Held {
    item: Item,
    /// The key that was requested, under which the state is saved.
    asked: String,
    state: PageState,
}

/// Returns the key without its query, then without `index.html` too, and then without its trailing slash too.
fn shortened(key: &str) -> [&str; 3] {
    let path = id::without_query(key);
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_index = name.split_once('.').is_some_and(|(stem, _)| matches!(&*stem.to_lowercase(), "index" | "default"));
    let folder = if is_index { &path[..path.len() - name.len()] } else { path };
    [path, folder, folder.trim_end_matches('/')]
}

impl Crawl<'_, '_> {
    /// The canonical address is preferred, then the shortest. One that has lost before waits, so that two never swap.
    pub(super) fn list(&mut self, mut item: Item, asked: String, state: Option<PageState>) -> ControlFlow<()> {
        let Some(state) = state else { return (self.sink)(Change::Seen(item)) };
        let is_awaited =
            |key: &str| !self.listed.contains(key) && !self.failed.contains_key(key) && !self.gone.contains_key(key);
        let is_in_scope = |key: &str| self.url_of(key).is_some_and(|url| self.may_follow(&url));
        let may_come = |key: &str| self.visited.contains(key) || (self.web.options.explores() && is_in_scope(key));
        let waits = state.alias_of.is_some()
            || state.canonical.as_deref().is_some_and(|key| is_awaited(key) && may_come(key))
            || shortened(&item.key).into_iter().any(|key| is_awaited(key) && self.visited.contains(key));
        if !waits || state.text_hash.is_none() {
            return self.list_once(Held { item, asked, state });
        }
        self.aliases.held_bytes += item.bytes;
        item.prefetched.take_if(|_| self.aliases.held_bytes > HELD_BYTES as u64);
        self.aliases.held.push(Held { item, asked, state });
        Continue(())
    }

    pub(super) fn list_held(&mut self) -> ControlFlow<()> {
        let mut held = mem::take(&mut self.aliases.held);
        held.sort_by_cached_key(|one| (one.state.alias_of.is_some(), one.item.key.len(), one.item.key.clone()));
        held.into_iter().try_for_each(|one| self.list_once(one))
    }

    fn is_unheard(&self, key: &str) -> bool {
        let has_answered = self.listed.contains(key) || self.gone.contains_key(key);
        !has_answered && (self.failed.contains_key(key) || self.has_gaps || self.is_capped)
    }

    fn list_once(&mut self, Held { item, asked, state }: Held) -> ControlFlow<()> {
        let keys = [Some(&item.key), state.canonical.as_ref()].into_iter().flatten();
        let names: Vec<_> = keys.filter_map(|key| Some((shortened(key)[2].to_owned(), state.text_hash?))).collect();
        // While a page cannot be heard from, its alias would double it, or bring it back if it was forgotten.
        let unheard = state.alias_of.as_ref().filter(|key| self.is_unheard(key));
        let listed_as = names.iter().find_map(|name| self.aliases.pages.get(name)).or(unheard).cloned();
        if state.alias_of != listed_as {
            (self.sink)(Change::State(asked, PageState { alias_of: listed_as.clone(), ..state }.to_bytes()))?;
        }
        let Some(key) = listed_as else {
            self.aliases.pages.extend(names.into_iter().map(|name| (name, item.key.clone())));
            return (self.sink)(Change::Seen(item));
        };
        (self.sink)(Change::Duplicate(key, errors::alias(&id::of_key(&self.web.location, &item.key))))?;
        (self.sink)(Change::Gone(item.key, None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_addresses_of_one_page_have_one_shortest_form() {
        for key in ["/a", "/a/", "/a/index.html", "/a/Default.aspx?from=menu", "/a?ref=1"] {
            assert_eq!(shortened(key)[2], "/a", "{key}");
        }
        assert_eq!(shortened("/a/indexes.html")[2], "/a/indexes.html");
    }
}
