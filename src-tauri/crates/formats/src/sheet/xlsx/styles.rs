//! Reads each cell style's number format and font.

use crate::{
    ooxml::{
        is_on,
        symbols::{self, Position, RunFormat},
        value,
    },
    sheet::{font::Font, format::Styles},
    xml::Element,
};

pub(super) fn read(root: Element<'_>) -> Styles {
    let list = |name: &'static str| root.all(name).flat_map(Element::children);
    let mut styles = Styles::default();
    for format in list("numFmts") {
        if let (Some(id), Some(code)) = (format.number("numFmtId"), format.attribute("formatCode")) {
            styles.define(id, &code);
        }
    }
    let fonts: Vec<Font> = list("fonts").map(font).collect();
    for style in list("cellXfs") {
        let font = style.number("fontId").and_then(|id: usize| fonts.get(id)).copied().unwrap_or_default();
        // The first fill of every workbook is none.
        styles.fonts.push(Font { unseen: font.unseen && style.number("fillId").unwrap_or(0) == 0, ..font });
        styles.format_ids.push(style.number("numFmtId").unwrap_or(0));
    }
    styles
}

pub(super) fn run_format(font: Element<'_>) -> RunFormat {
    RunFormat {
        font: value(font, "name").or_else(|| value(font, "rFont")).and_then(|name| symbols::Font::named(&name)),
        private_font: None,
        position: value(font, "vertAlign").map(|place| Position::parse(&place)).unwrap_or_default(),
        struck: font.child("strike").is_some_and(is_on),
    }
}

fn font(font: Element<'_>) -> Font {
    let is_white = |colour: Element<'_>| {
        let white = colour.attribute("rgb").is_some_and(|rgb| rgb.to_ascii_uppercase().ends_with("FFFFFF"));
        (white || colour.attribute_is("theme", "0")) && colour.attribute("tint").is_none()
    };
    Font {
        format: run_format(font),
        bold: font.child("b").is_some_and(is_on),
        unseen: font.child("color").is_some_and(is_white),
    }
}
