//! Reads what a slide inherits from its layout and master: its placeholders' places and bullets, and fixed text.

use std::collections::HashMap;

use super::{bullets::Bullets, canvas::has_backdrop, order::Area};
use crate::{
    ooxml::{File, Omission, Relationships, drawing},
    xml::Element,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Title,
    Subtitle,
    Body,
    Footer,
    /// A date, a slide number, or the header or the slide's picture on a notes page.
    Furniture,
}

#[derive(Clone, Copy)]
pub(super) struct Placeholder {
    pub(super) role: Role,
    index: Option<u32>,
}

impl Placeholder {
    pub(super) fn of(shape: Element<'_>) -> Option<Self> {
        let mark = shape.children().next()?.at(&["nvPr", "ph"])?;
        let role = match mark.attribute("type").as_deref() {
            Some("title" | "ctrTitle") => Role::Title,
            Some("subTitle") => Role::Subtitle,
            Some("ftr") => Role::Footer,
            Some("dt" | "sldNum" | "hdr" | "sldImg") => Role::Furniture,
            _ => Role::Body,
        };
        Some(Self { role, index: mark.number("idx") })
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Inherited {
    pub(super) area: Option<Area>,
    pub(super) bullets: Bullets,
}

#[derive(Default)]
pub(super) struct Template {
    by_index: HashMap<u32, Inherited>,
    by_role: HashMap<Role, Inherited>,
    body_bullets: Bullets,
    /// Whether it is known to leave its slides blank.
    pub(super) is_white: bool,
    /// Text that is drawn on every slide with this template, such as “Confidential”. The first slide takes it.
    pub(super) fixed_text: Vec<String>,
}

impl Template {
    pub(super) fn inherited(&self, placeholder: Placeholder) -> Inherited {
        let indexed = placeholder.index.and_then(|index| self.by_index.get(&index));
        indexed.copied().unwrap_or_else(|| self.of_role(placeholder.role))
    }

    fn of_role(&self, role: Role) -> Inherited {
        let bullets = if role == Role::Body { self.body_bullets } else { Bullets::default() };
        self.by_role.get(&role).copied().unwrap_or(Inherited { area: None, bullets })
    }

    fn read(root: Element<'_>, master: &mut Self) -> Self {
        let body_bullets = Bullets::read(root.at(&["txStyles", "bodyStyle"])).over(master.body_bullets);
        let is_white = (root.is("sldMaster") || master.is_white) && !has_backdrop(root);
        let mut template = Self { body_bullets, is_white, ..Self::default() };
        for shape in root.at(&["cSld", "spTree"]).into_iter().flat_map(Element::children) {
            let Some(Placeholder { role, index }) = Placeholder::of(shape) else { continue };
            let base = master.of_role(role);
            let bullets = Bullets::read(shape.at(&["txBody", "lstStyle"])).over(base.bullets);
            let bullets = if role == Role::Body { bullets.over(body_bullets) } else { bullets };
            let inherited = Inherited { area: Area::of(shape).or(base.area), bullets };
            template.by_index.extend(index.map(|index| (index, inherited)));
            template.by_role.entry(role).or_insert(inherited);
        }
        template.fixed_text = fixed_text(root);
        if shows_background(root) {
            template.fixed_text.append(&mut master.fixed_text);
        }
        template
    }
}

fn fixed_text(root: Element<'_>) -> Vec<String> {
    let shapes = root.descendants().filter(|shape| shape.is("sp") && Placeholder::of(*shape).is_none());
    let bodies = shapes.filter_map(|shape| shape.child("txBody")).filter(|body| body.find("fld").is_none());
    bodies.map(drawing::text).filter(|text| text.contains(char::is_alphabetic)).collect()
}

/// Whether a slide shows the shapes of its layout, or a layout those of its master.
pub(super) fn shows_background(root: Element<'_>) -> bool {
    !matches!(root.attribute("showMasterSp").as_deref(), Some("0" | "false"))
}

/// Each template is read once, when a slide first needs it.
#[derive(Default)]
pub(super) struct Templates {
    layouts: HashMap<String, Template>,
    masters: HashMap<String, Template>,
}

impl Templates {
    pub(super) fn of_slide(&mut self, file: &mut File<'_>, links: &Relationships) -> &mut Template {
        let layout = links.of_kind("slideLayout").unwrap_or("");
        self.layouts.entry(layout.to_owned()).or_insert_with(|| {
            let links = if layout.is_empty() { Relationships::default() } else { file.relationships(layout) };
            let master = links.of_kind("slideMaster").unwrap_or("");
            let master = self.masters.entry(master.to_owned()).or_insert_with(|| {
                let template = load(file, master, &mut Template::default());
                Template { is_white: template.is_white && has_white_theme(file, master), ..template }
            });
            load(file, layout, master)
        })
    }
}

/// A theme may give its light colour, which is the usual background, any shade.
fn has_white_theme(file: &mut File<'_>, master: &str) -> bool {
    let theme = file.relationships(master).of_kind("theme").and_then(|part| file.optional(part));
    let colour = theme.as_ref().and_then(|theme| theme.root().find("lt1")?.children().next());
    colour.is_some_and(|colour| ["val", "lastClr"].iter().any(|name| colour.attribute_is(name, "FFFFFF")))
}

fn load(file: &mut File<'_>, part: &str, master: &mut Template) -> Template {
    let xml = if part.is_empty() { None } else { file.part(Some(part), Omission::Damaged("slide layouts")) };
    xml.map(|xml| Template::read(xml.root(), master)).unwrap_or_default()
}
