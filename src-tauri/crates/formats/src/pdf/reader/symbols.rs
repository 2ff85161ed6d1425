//! Maps fonts of pictures and signs, which files map to the Latin letters that were typed to get them.

use crate::{ooxml::symbols::Font, pdf::page::UNMAPPED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SymbolFont {
    Symbol,
    Wingdings,
    Ornaments,
}

impl SymbolFont {
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace([' ', '-'], "");
        match name.as_str() {
            "symbol" | "symbolmt" => Some(Self::Symbol),
            "wingdings" | "wingdingsregular" => Some(Self::Wingdings),
            _ => (name.starts_with("wingdings") || name.starts_with("webdings")).then_some(Self::Ornaments),
        }
    }

    pub(super) fn shows(self, c: char) -> Option<char> {
        let code = u8::try_from(u32::from(c) & !0xf000).ok().filter(|_| c <= 'ÿ' || c >= '\u{f000}')?;
        match (self, code) {
            (_, b' ') => Some(' '),
            (Self::Symbol, _) if c <= 'ÿ' => None,
            (Self::Symbol, b'A'..=b'Z' | b'a'..=b'z') => Some(Font::Symbol.character(code)),
            (Self::Symbol, b'%' | b'(' | b')' | b'+'..=b'?' | b'[' | b']' | b'{'..=b'}') => Some(code.into()),
            (Self::Symbol, _) => None,
            (Self::Wingdings, 0x6f..=0x72 | 0xa8) => Some('☐'),
            (Self::Wingdings, 0x78 | 0xfd) => Some('☒'),
            (Self::Wingdings, 0xfe) => Some('☑'),
            (Self::Wingdings, 0xfb) => Some('✗'),
            (Self::Wingdings, 0xfc) => Some('✓'),
            (Self::Wingdings, 0xdf | 0xe7) => Some('←'),
            (Self::Wingdings, 0xe0 | 0xe8) => Some('→'),
            (Self::Wingdings, 0xe1 | 0xe9) => Some('↑'),
            (Self::Wingdings, 0xe2 | 0xea) => Some('↓'),
            (Self::Wingdings, 0x6c | 0x6e | 0x76 | 0x9f | 0xa7 | 0xd8) => Some('•'),
            _ => Some(UNMAPPED),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(font: &str, c: char) -> Option<char> {
        SymbolFont::named(font)?.shows(c)
    }

    #[test]
    fn a_typed_key_becomes_the_sign_that_its_font_shows() {
        assert_eq!(shown("SymbolMT", '\u{f06d}'), Some('μ'));
        assert_eq!(shown("Wingdings-Regular", 'þ'), Some('☑'));
        assert_eq!(shown("Wingdings 3", 'h'), Some(UNMAPPED));
    }

    #[test]
    fn text_that_the_file_already_names_rightly_is_left_alone() {
        assert_eq!(
            [shown("Symbol", 'μ'), shown("Symbol", '='), shown("Wingdings", '➢'), shown("Arial", 'þ')],
            [None; 4]
        );
    }
}
