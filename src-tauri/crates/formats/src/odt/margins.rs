//! Reads headers and footers: each line once, without page numbers.

use std::collections::{HashMap, HashSet};

use super::{Reader, attribute_is, owned};
use crate::{ooxml::blocks, prose::without_page_numbers, xml::Element};

impl<'a> Reader<'a> {
    pub(super) fn margins(&mut self, shared: Element<'a>) -> String {
        self.styles.add_automatic(shared);
        self.in_margin = true;
        let (mut lines, mut seen) = (Vec::new(), HashSet::new());
        let pages = self.pages_in_use(shared);
        for side in ["header", "footer"] {
            let margins = pages.iter().flat_map(|page| page.children()).filter(|part| part.name().starts_with(side));
            for margin in margins.filter(|&margin| !attribute_is(margin, "display", "false")) {
                let text = blocks::flatten(self.read(margin));
                lines.extend(text.lines().map(without_page_numbers).filter(|line| seen.insert(line.clone())));
            }
        }
        lines.join("\n")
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
