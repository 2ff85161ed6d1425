//! Restores ligatures that a program mapped to just one of their letters, so that “The office” reads “he oice”. The
//! glyph's name in the font's encoding still has them all.

use std::collections::HashSet;

use hayro::hayro_syntax::{
    object::{Array, Dict, ObjRef, Object},
    page::Resources,
};

/// hayro does not say which font a glyph is from, so a ligature is known by its code and its width.
#[derive(Default)]
pub(super) struct Ligatures {
    seen: HashSet<ObjRef>,
    by_code: Vec<Vec<(f32, String)>>,
}

impl Ligatures {
    pub(super) fn learn(&mut self, resources: &Resources<'_>) {
        for name in resources.fonts.keys() {
            if resources.fonts.get_ref(&*name).is_some_and(|id| self.seen.insert(id)) {
                resources.get_font(&name).and_then(|font| self.learn_font(&font));
            }
        }
    }

    pub(super) fn whole(&self, code: u32, width: f32, part: char) -> Option<&str> {
        let known = self.by_code.get(code as usize)?;
        known.iter().find(|(own, letters)| *own == width && letters.contains(part)).map(|(_, letters)| letters.as_str())
    }

    fn learn_font(&mut self, font: &Dict<'_>) -> Option<()> {
        let differences = font.get::<Dict<'_>>(b"Encoding")?.get::<Array<'_>>(b"Differences")?;
        let width = |code: usize| {
            font.get::<Array<'_>>(b"Widths")?.iter::<f32>().nth(code.checked_sub(font.get::<usize>(b"FirstChar")?)?)
        };
        let mut code = 0;
        for entry in differences.iter::<Object<'_>>() {
            let Object::Name(name) = entry else {
                code = entry.into_u8()?.into();
                continue;
            };
            if let Some(letters) = letters(name.as_str())
                && let Some(known) = width(code).map(|width| (width, letters))
            {
                self.by_code.resize(self.by_code.len().max(code + 1), Vec::new());
                if !self.by_code[code].contains(&known) {
                    self.by_code[code].push(known);
                }
            }
            code += 1;
        }
        Some(())
    }
}

/// Reads a ligature's name, such as `ffi` or `T_h`.
fn letters(name: &str) -> Option<String> {
    let is_joined = name.contains('_') && name.split('_').all(|part| part.len() == 1);
    (is_joined || matches!(name, "ff" | "fi" | "fl" | "ffi" | "ffl")).then(|| name.replace('_', ""))
}
