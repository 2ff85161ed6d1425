//! Reads the style sheets of a book's chapters.

use std::collections::HashMap;

use super::book::linked;
use crate::{html::StyleSheet, package::Package};

/// Every element is looked up in each of its chapter's sheets.
const MAX_SHEETS: usize = 8;

/// The sheets by their paths, so that each is read once.
#[derive(Default)]
pub(super) struct Styles(HashMap<String, StyleSheet>);

impl Styles {
    /// A sheet that is missing has no rules.
    pub(super) fn linked_from(
        &mut self,
        chapter: &str,
        links: &[String],
        package: &mut Package<'_>,
    ) -> Vec<&StyleSheet> {
        let paths: Vec<String> = links.iter().take(MAX_SHEETS).map(|link| linked(chapter, link)).collect();
        for path in &paths {
            self.0.entry(path.clone()).or_insert_with(|| {
                let mut sheet = StyleSheet::default();
                sheet.add(&String::from_utf8_lossy(&package.read(path).unwrap_or_default()), true);
                sheet
            });
        }
        paths.iter().filter_map(|path| self.0.get(path)).collect()
    }
}
