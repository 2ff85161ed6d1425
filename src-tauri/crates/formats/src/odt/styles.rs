//! Resolves what a style says about the meaning of its text, with inheritance.

use std::{collections::HashMap, rc::Rc};

use super::{lists::Levels, owned};
use crate::{ooxml::symbols::Font, prose::Role, xml::Element};

/// The limit also ends a cycle of styles that inherit from each other.
const MAX_ANCESTORS: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Style {
    pub(super) role: Option<Role>,
    /// The heading level, or 0 for body text.
    pub(super) outline_level: Option<u8>,
    /// The list style's name, which is empty where a style turns numbering off.
    pub(super) list: Option<Rc<str>>,
    pub(super) page: Option<Rc<str>>,
    pub(super) hidden: Option<bool>,
    pub(super) raised: Option<bool>,
    pub(super) font: Option<Option<Font>>,
}

#[derive(Default)]
pub(super) struct Styles<'a> {
    own: HashMap<(String, String), (Style, Option<String>)>,
    resolved: HashMap<(String, String), Style>,
    lists: HashMap<String, Rc<Levels<'a>>>,
    pub(super) outline: Option<(String, Rc<Levels<'a>>)>,
}

impl Style {
    pub(super) fn over(self, base: &Self) -> Self {
        Self {
            role: self.role.or(base.role),
            outline_level: self.outline_level.or(base.outline_level),
            list: self.list.or_else(|| base.list.clone()),
            page: self.page.or_else(|| base.page.clone()),
            hidden: self.hidden.or(base.hidden),
            raised: self.raised.or(base.raised),
            font: self.font.or(base.font),
        }
    }

    fn read(style: Element<'_>, name: &str) -> Self {
        let text = |name: &str| style.child("text-properties")?.attribute(name);
        let is_raised =
            |position: &str| position.starts_with(|c| matches!(c, '1'..='9')) || position.starts_with("super");
        Self {
            role: match name {
                "Title" => Some(Role::Title),
                "Preformatted_20_Text" | "Source_20_Code" | "HTML_20_Preformatted" => Some(Role::Code),
                _ => name.strip_prefix("Contents_20_").and_then(|level| level.parse().ok()).map(Role::Contents),
            },
            outline_level: style.attribute("default-outline-level").map(|level| level.parse().unwrap_or(0)),
            list: style.attribute("list-style-name").map(Rc::from),
            page: style.attribute("master-page-name").map(Rc::from),
            hidden: text("display").map(|display| display == "none"),
            raised: text("text-position").map(|position| is_raised(&position)),
            // A font that is declared twice gets a number after its name.
            font: text("font-name")
                .map(|font| Font::named(&font).or(Font::named(font.trim_end_matches(char::is_numeric)))),
        }
    }
}

impl<'a> Styles<'a> {
    pub(super) fn read(shared: Option<Element<'a>>, content: Element<'a>) -> Self {
        let mut styles = Self::default();
        shared.into_iter().flat_map(|shared| shared.all("styles")).for_each(|group| styles.add(group));
        styles.add_automatic(content);
        styles
    }

    /// Each part has automatic styles of its own, under names that the other may use too.
    pub(super) fn add_automatic(&mut self, part: Element<'a>) {
        self.resolved.clear();
        part.all("automatic-styles").for_each(|group| self.add(group));
    }

    pub(super) fn of(&mut self, family: &str, element: Element<'_>) -> Style {
        let Some(name) = owned(element, "style-name") else { return Style::default() };
        let resolved = self.resolved.entry((family.to_owned(), name)).or_insert_with_key(|key| {
            let chain = std::iter::successors(self.own.get(key), |(_, parent)| {
                self.own.get(&(family.to_owned(), parent.clone()?))
            });
            chain.take(MAX_ANCESTORS).fold(Style::default(), |style, (base, _)| style.over(base))
        });
        resolved.clone()
    }

    pub(super) fn list(&self, name: &str) -> Option<Rc<Levels<'a>>> {
        self.lists.get(name).cloned()
    }

    fn add(&mut self, group: Element<'a>) {
        for style in group.children() {
            let name = owned(style, "name").unwrap_or_default();
            match style.name() {
                "style" => {
                    let own = (Style::read(style, &name), owned(style, "parent-style-name"));
                    self.own.insert((owned(style, "family").unwrap_or_default(), name), own);
                }
                "list-style" => _ = self.lists.insert(name, Rc::new(Levels::read(style))),
                "outline-style" => {
                    let levels = Rc::new(Levels::read(style));
                    self.lists.insert(name.clone(), levels.clone());
                    self.outline = Some((name, levels));
                }
                _ => {}
            }
        }
    }
}
