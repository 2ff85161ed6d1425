//! Reads the headers and footers that are in use.

use std::collections::HashMap;

use super::{Reader, owned};
use crate::{ooxml::blocks, xml::Element};

impl<'a> Reader<'a> {
    pub(super) fn margins(&mut self, shared: Element<'a>) -> Vec<String> {
        self.styles.add_automatic(shared);
        self.in_margin = true;
        let mut texts = Vec::new();
        let pages = self.pages_in_use(shared);
        for side in ["header", "footer"] {
            let margins = pages.iter().flat_map(|page| page.children()).filter(|part| part.name().starts_with(side));
            for margin in margins.filter(|&margin| !margin.attribute_is("display", "false")) {
                texts.push(blocks::flatten(self.read(margin)));
            }
        }
        texts
    }

    /// A file keeps the page styles of its template, whether or not a page has them.
    fn pages_in_use(&self, shared: Element<'a>) -> Vec<Element<'a>> {
        let pages = shared.all("master-styles").flat_map(|group| group.all("master-page"));
        let pages: Vec<(String, Element<'a>)> = pages.filter_map(|page| Some((owned(page, "name")?, page))).collect();
        let mut unused: HashMap<String, Element<'a>> = pages.iter().cloned().collect();
        let mut wanted: Vec<String> = self.page_styles.iter().cloned().collect();
        wanted.extend(pages.first().map(|(default, _)| default.clone()));
        while let Some(name) = wanted.pop() {
            wanted.extend(unused.remove(&name).and_then(|page| owned(page, "next-style-name")));
        }
        pages.into_iter().filter(|(name, _)| !unused.contains_key(name)).map(|(_, page)| page).collect()
    }
}
