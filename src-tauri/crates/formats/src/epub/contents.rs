//! The table of contents, which names the sections of a chapter that has no headings.

use std::collections::HashMap;

use headwater_document::Diagnostic;
use percent_encoding::percent_decode_str;

use super::book::{Book, linked};
use crate::{package::Package, xml::Element};

#[derive(Default)]
pub(super) struct Contents {
    /// Each entry's name, and the index of its parent.
    entries: Vec<(String, Option<usize>)>,
    places: HashMap<(String, String), usize>,
}

impl Contents {
    /// A damaged table of contents is skipped, since a book reads well enough without one.
    pub(super) fn read(package: &mut Package<'_>, book: &Book) -> Result<Self, Diagnostic> {
        let mut contents = Self::default();
        for path in &book.contents {
            let Some(xml) = package.optional_xml(path)? else { continue };
            let is_contents = |element: &Element<'_>| {
                element.is("navMap")
                    || element.is("nav") && element.attribute("type").is_some_and(|kind| kind.contains("toc"))
            };
            if let Some(list) = xml.root().descendants().find(is_contents) {
                contents.add(path, list, None);
                break;
            }
        }
        Ok(contents)
    }

    /// Returns the breadcrumb of the entry that points there. The start of a chapter has an empty anchor.
    pub(super) fn at(&self, chapter: &str, anchor: &str) -> Option<Vec<&str>> {
        let entry = self.places.get(&(chapter.to_owned(), anchor.to_owned())).copied();
        let line = std::iter::successors(Some(entry?), |&entry| self.entries[entry].1);
        let mut names: Vec<&str> = line.map(|entry| self.entries[entry].0.as_str()).collect();
        names.reverse();
        Some(names)
    }

    fn add(&mut self, base: &str, parent: Element<'_>, above: Option<usize>) {
        for child in parent.children() {
            let (label, link) = match child.name() {
                "navPoint" => (child.child("navLabel"), child.child("content").and_then(|to| to.attribute("src"))),
                "li" => {
                    let label = child.children().next().filter(|label| !label.is("ol"));
                    (label, label.and_then(|label| label.find("a").unwrap_or(label).attribute("href")))
                }
                "ol" | "ul" => {
                    self.add(base, child, above);
                    continue;
                }
                _ => continue,
            };
            let entry = self.entries.len();
            self.entries.push((label.map(|label| label.text().into_owned()).unwrap_or_default(), above));
            if let Some(link) = link {
                let (chapter, anchor) = link.split_once('#').unwrap_or((&link, ""));
                self.places
                    .insert((linked(base, chapter), percent_decode_str(anchor).decode_utf8_lossy().into()), entry);
            }
            self.add(base, child, Some(entry));
        }
    }
}
