//! Headers and footers. They can be the only place that names the sender or the reference number,
//! so each of their lines is kept once, without page numbers.

use std::collections::HashSet;

use super::{Document, fields::Fields, story::Story, visibility::has_backdrop};
use crate::{
    ooxml::{Omission, Relationships, blocks, is_on},
    xml::Element,
};

pub(super) fn read(document: &mut Document<'_>, links: &Relationships, body: Element<'_>) -> Vec<String> {
    let mut texts = Vec::new();
    for part in parts_in_use(document, links, body) {
        let Some(xml) = document.file.part(Some(part), Omission::Damaged("headers or footers")) else { continue };
        let links = document.file.relationships(part);
        let mut story = Story { fields: Fields::marking_pages(), ..Story::new(document, &links) };
        texts.push(blocks::flatten(story.read(xml.root())));
    }
    texts
}

pub(super) fn have_backdrop(document: &mut Document<'_>, links: &Relationships, body: Element<'_>) -> bool {
    let parts = parts_in_use(document, links, body);
    parts.into_iter().any(|part| document.file.optional(part).is_some_and(|xml| has_backdrop(xml.root())))
}

/// A file keeps its first-page and even-page headers after they are turned off.
fn parts_in_use<'l>(document: &mut Document<'_>, links: &'l Relationships, body: Element<'_>) -> Vec<&'l str> {
    let sections: Vec<Element<'_>> = body.descendants().filter(|element| element.is("sectPr")).collect();
    let first_pages = sections.iter().any(|section| section.child("titlePg").is_some_and(is_on));
    let mut even_pages = None;
    let (mut parts, mut seen) = (Vec::new(), HashSet::new());
    for name in ["headerReference", "footerReference"] {
        for reference in sections.iter().flat_map(|section| section.all(name)) {
            let used = match reference.attribute("type").as_deref() {
                Some("first") => first_pages,
                Some("even") => *even_pages.get_or_insert_with(|| {
                    let settings = document.file.linked(links, "settings", "settings");
                    settings.is_some_and(|settings| settings.root().child("evenAndOddHeaders").is_some_and(is_on))
                }),
                _ => true,
            };
            parts.extend(links.target(reference, "id").filter(|part| used && seen.insert(*part)));
        }
    }
    parts
}
