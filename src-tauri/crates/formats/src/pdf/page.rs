//! The page that every PDF reader produces. Coordinates are points on the page as it is shown.

use std::{ops::Range, sync::Arc};

use unicode_normalization::UnicodeNormalization;

use super::{
    asides::Aside,
    geometry::Bounds,
    script,
    tags::{Element, Mark},
};

/// The character for a glyph that the file does not map.
pub(super) const UNMAPPED: char = char::REPLACEMENT_CHARACTER;

/// The middle of a small letter is this many ems above its baseline.
const MIDDLE: f32 = 0.3;
/// A colour with no channel darker than this is too light for a page's own text on paper.
const PALE: u8 = 150;

#[derive(Debug, Default)]
pub(super) struct Page {
    pub bounds: Bounds,
    /// The glyphs in the order in which they were painted.
    pub glyphs: Vec<Glyph>,
    /// The characters of all glyphs, so that a glyph needs no allocation of its own.
    pub text: String,
    /// Horizontal and vertical lines.
    pub rules: Vec<Bounds>,
    pub pictures: Vec<Bounds>,
    /// The pictures that have enough pixels to show letters.
    pub detailed_pictures: Vec<Bounds>,
    pub comments: Vec<Aside>,
    /// Text that a reader cannot see was taken out.
    pub has_hidden_text: bool,
    /// The area and the URL of each link.
    pub links: Vec<(Bounds, String)>,
    /// The number of curved or slanted strokes, which tell a drawing from a border.
    pub curves: usize,
    /// Some of the page could not be read.
    pub damaged: bool,
    /// A glyph was not the character that its font named, and could not be identified.
    pub misnamed: bool,
    /// The whole file's structure elements, which the marks of glyphs point into.
    pub elements: Arc<[Element]>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Glyph {
    pub text: Range<usize>,
    /// The glyph's start on its baseline.
    pub origin: (f32, f32),
    /// The unit vector along which the glyph's line runs.
    pub direction: (f32, f32),
    pub advance: f32,
    pub size: f32,
    /// The thickness of the font's strokes in ems, or 0 when that is not known.
    pub weight: f32,
    pub mark: Mark,
    pub ink: Ink,
    pub struck: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ink {
    pub colour: Colour,
    /// How many shapes and pictures were painted before the glyph, if the file painted it.
    pub layer: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Colour {
    #[default]
    Unknown,
    Invisible,
    Translucent,
    Solid([u8; 3]),
}

impl Glyph {
    pub(super) fn middle(&self) -> (f32, f32) {
        let ((x, y), (dx, dy)) = (self.origin, self.direction);
        let (along, up) = (self.advance / 2.0, MIDDLE * self.size);
        (x + along * dx + up * dy, y + along * dy - up * dx)
    }

    pub(super) fn is_pale(&self) -> bool {
        match self.ink.colour {
            Colour::Solid(channels) => channels.iter().all(|&channel| channel >= PALE),
            colour => colour == Colour::Translucent,
        }
    }
}

impl Page {
    pub(super) fn text_of(&self, glyph: &Glyph) -> &str {
        &self.text[glyph.text.clone()]
    }

    /// Adds a glyph that stands for `text`, folded to the characters that a person would type.
    pub(super) fn push(&mut self, text: &str, mut glyph: Glyph) {
        let start = self.text.len();
        for c in text.chars() {
            match c {
                ' '..='~' => self.text.push(c),
                // A soft hyphen that is painted is a hyphen.
                '\u{ad}' if glyph.advance == 0.0 => {}
                '\u{ad}' | '\u{2010}' | '\u{2011}' => self.text.push('-'),
                '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}' => {}
                // The tatweel only stretches an Arabic word to fill its line.
                '\u{640}' => {}
                _ if c.is_whitespace() => self.text.push(' '),
                _ if script::is_presentation_form(c) => self.text.extend(c.nfkc().skip_while(|&c| c == ' ')),
                _ if c.is_control() || script::is_private(c) => self.text.push(script::symbol(c).unwrap_or(UNMAPPED)),
                _ => self.text.push(c),
            }
        }
        glyph.text = start..self.text.len();
        self.glyphs.push(glyph);
    }
}
