//! Maps characters whose meaning lies in their formatting: symbol fonts and raised digits.

use std::ops::RangeInclusive;

/// The private-use range in which Office keeps the codes of a symbol font.
const PRIVATE_CODES: RangeInclusive<u32> = 0xF020..=0xF0FF;
/// The Symbol font from 0x20 to 0x7E, and from 0xA0 to 0xFE.
const SYMBOL_LOW: &str =
    " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str =
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";
const RAISED: [(char, char); 17] = [
    ('0', '⁰'),
    ('1', '¹'),
    ('2', '²'),
    ('3', '³'),
    ('4', '⁴'),
    ('5', '⁵'),
    ('6', '⁶'),
    ('7', '⁷'),
    ('8', '⁸'),
    ('9', '⁹'),
    ('+', '⁺'),
    ('-', '⁻'),
    ('−', '⁻'),
    ('–', '⁻'),
    (',', ','),
    ('.', '.'),
    (' ', ' '),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Font {
    Symbol,
    Wingdings,
    Wingdings2,
    /// A font of little pictures with no table here.
    Ornaments,
}

impl Font {
    /// Returns `None` for a font of ordinary letters.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let fonts = [
            ("Symbol", Self::Symbol),
            ("Wingdings", Self::Wingdings),
            ("Wingdings 2", Self::Wingdings2),
            ("Wingdings 3", Self::Ornaments),
            ("Webdings", Self::Ornaments),
        ];
        fonts.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, font)| font)
    }

    /// An ornament with no plain meaning becomes a bullet.
    pub(crate) fn character(self, code: u8) -> char {
        let listed = |table: &str, first: u8| table.chars().nth(usize::from(code - first)).unwrap_or(' ');
        match (self, code) {
            (_, ..=0x20) => ' ',
            (Self::Symbol, ..0xA0) => listed(SYMBOL_LOW, 0x20),
            (Self::Symbol, _) => listed(SYMBOL_HIGH, 0xA0),
            (Self::Wingdings, 0x28 | 0x29) => '☎',
            (Self::Wingdings, 0x2A | 0x2B) => '✉',
            (Self::Wingdings, 0x43) => '👍',
            (Self::Wingdings, 0x44) => '👎',
            (Self::Wingdings, 0x4A..=0x4C) => listed("☺😐☹", 0x4A),
            (Self::Wingdings, 0x6F..=0x72 | 0xA8) | (Self::Wingdings2, 0x2A | 0xA3) => '☐',
            (Self::Wingdings, 0x6D | 0xA1) => '○',
            (Self::Wingdings, 0x78 | 0xFD) | (Self::Wingdings2, 0x51 | 0x53 | 0x54) => '☒',
            (Self::Wingdings, 0x81..=0x8A) => listed("①②③④⑤⑥⑦⑧⑨⑩", 0x81),
            (Self::Wingdings, 0x8C..=0x95) => listed("❶❷❸❹❺❻❼❽❾❿", 0x8C),
            (Self::Wingdings, 0xAB) => '★',
            (Self::Wingdings, 0xDF..=0xE2) => listed("←→↑↓", 0xDF),
            (Self::Wingdings, 0xE7..=0xEA) => listed("←→↑↓", 0xE7),
            (Self::Wingdings, 0xEF..=0xF3) => listed("⇦⇨⇧⇩⇔", 0xEF),
            (Self::Wingdings, 0xFB) | (Self::Wingdings2, 0x4F) => '✗',
            (Self::Wingdings, 0xFC) | (Self::Wingdings2, 0x50) => '✓',
            (Self::Wingdings, 0xFE) | (Self::Wingdings2, 0x52) => '☑',
            _ => '•',
        }
    }
}

/// The formatting of a run that changes what its characters mean.
#[derive(Clone, Copy, Default)]
pub(crate) struct RunFormat {
    pub(crate) font: Option<Font>,
    /// The font that applies only to private-use codes.
    pub(crate) private_font: Option<Font>,
    pub(crate) raised: bool,
}

impl RunFormat {
    pub(crate) fn push(self, text: &str, out: &mut String) {
        let lifted = |c: char| RAISED.iter().find(|pair| pair.0 == c).map(|pair| pair.1);
        let shown = text.chars().map(|c| self.character(c));
        if self.raised && shown.clone().all(|c| lifted(c).is_some()) {
            // Without this, 10⁶ would read as 106.
            out.extend(shown.filter_map(lifted));
        } else if self.font.is_none() && text.is_ascii() {
            out.push_str(text);
        } else {
            out.extend(shown);
        }
    }

    fn character(self, c: char) -> char {
        match (u8::try_from(c), self.font) {
            (Ok(code), Some(font)) => font.character(code),
            _ if PRIVATE_CODES.contains(&u32::from(c)) => {
                self.private_font.or(self.font).unwrap_or(Font::Ornaments).character(c as u8)
            }
            _ => c,
        }
    }
}

pub(crate) fn coded(font: &str, code: u32) -> Option<char> {
    let c = char::from_u32(code)?;
    Some(match Font::named(font) {
        // In a font of ordinary letters, a private code stands for the letter.
        None if PRIVATE_CODES.contains(&code) => char::from(code as u8),
        font => RunFormat { font, ..RunFormat::default() }.character(c),
    })
}
