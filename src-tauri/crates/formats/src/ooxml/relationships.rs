//! Reads the links from one part to others.

use std::collections::HashMap;

use crate::{package::resolve, xml::Element};

#[derive(Default)]
pub(crate) struct Relationships {
    /// The last word of each link's type, which strict and transitional files share, and its part.
    links: Vec<(String, String)>,
    by_id: HashMap<String, usize>,
    /// The targets outside the file, by id.
    urls: HashMap<String, String>,
}

impl Relationships {
    pub(super) fn part_for(part: &str) -> String {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        format!("{folder}_rels/{name}.rels")
    }

    pub(super) fn read(part: &str, list: Element<'_>) -> Self {
        let mut all = Self::default();
        for link in list.children() {
            let [Some(id), Some(kind), Some(target)] = ["Id", "Type", "Target"].map(|name| link.attribute(name)) else {
                continue;
            };
            if link.attribute_is("TargetMode", "External") {
                all.urls.insert(id.into_owned(), target.into_owned());
            } else {
                all.by_id.insert(id.into_owned(), all.links.len());
                all.links.push((kind.rsplit('/').next().unwrap_or("").to_owned(), resolve(part, &target)));
            }
        }
        all
    }

    pub(crate) fn of_kind(&self, kind: &str) -> Option<&str> {
        self.links.iter().find(|link| link.0 == kind).map(|link| link.1.as_str())
    }

    /// Where a hyperlink element leads, unless that is inside the file.
    pub(crate) fn url(&self, hyperlink: Element<'_>) -> Option<&str> {
        self.urls.get(hyperlink.prefixed_attribute("id")?.as_ref()).map(String::as_str)
    }

    pub(crate) fn target(&self, element: Element<'_>, attribute: &str) -> Option<&str> {
        Some(&self.links[*self.by_id.get(element.prefixed_attribute(attribute)?.as_ref())?].1)
    }
}
