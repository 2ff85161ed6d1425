//! Reads the links from one part to others.

use std::collections::HashMap;

use crate::{package::resolve, xml::Element};

#[derive(Default)]
pub(crate) struct Relationships {
    /// The last word of each link's type, which strict and transitional files share, and its part.
    links: Vec<(String, String)>,
    by_id: HashMap<String, usize>,
}

impl Relationships {
    pub(super) fn part_for(part: &str) -> String {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        format!("{folder}_rels/{name}.rels")
    }

    pub(super) fn read(part: &str, list: Element<'_>) -> Self {
        let mut all = Self::default();
        for link in list.children().filter(|link| !link.attribute_is("TargetMode", "External")) {
            if let [Some(id), Some(kind), Some(target)] = ["Id", "Type", "Target"].map(|name| link.attribute(name)) {
                all.by_id.insert(id.into_owned(), all.links.len());
                all.links.push((kind.rsplit('/').next().unwrap_or("").to_owned(), resolve(part, &target)));
            }
        }
        all
    }

    pub(crate) fn of_kind(&self, kind: &str) -> Option<&str> {
        self.links.iter().find(|link| link.0 == kind).map(|link| link.1.as_str())
    }

    pub(crate) fn target(&self, element: Element<'_>, attribute: &str) -> Option<&str> {
        Some(&self.links[*self.by_id.get(element.prefixed_attribute(attribute)?.as_ref())?].1)
    }
}
