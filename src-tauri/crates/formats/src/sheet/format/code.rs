//! Reads a format code, such as `"$"#,##0.00;[Red]("$"#,##0.00)`.

use std::cmp::Ordering;

/// A fourth section is for text.
const NUMBER_SECTIONS: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Shape {
    #[default]
    Words,
    Number,
    Date,
    Time,
    Duration,
}

#[derive(Clone, Default)]
pub(super) struct Section {
    pub(super) shape: Shape,
    pub(super) condition: Option<Condition>,
    pub(super) before: String,
    /// The places of the whole part, with any text between them, as in `000-00-0000`.
    pub(super) whole: Vec<Place>,
    pub(super) after: String,
    /// The number of decimals that are always shown.
    pub(super) decimals: usize,
    /// The most decimals that are shown, if the format rounds.
    pub(super) rounding: Option<usize>,
    /// The power of ten that a percent sign or a trailing comma multiplies by.
    pub(super) scale: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Zero,
    Optional,
    Text(char),
}

#[derive(Clone, Copy)]
pub(super) struct Condition {
    /// Whether the condition holds below, at and above the bound.
    sides: [bool; 3],
    bound: f64,
}

impl Condition {
    fn parse(text: &str) -> Option<Self> {
        let bound = text.trim_start_matches(['<', '=', '>']).trim().parse().ok()?;
        Some(Self { sides: ['<', '=', '>'].map(|sign| text.contains(sign)), bound })
    }

    pub(super) fn holds(self, number: f64) -> bool {
        self.sides[(number.partial_cmp(&self.bound).unwrap_or(Ordering::Equal) as i8 + 1) as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Mark(char),
    Text(char),
    General,
    Elapsed,
}

/// Returns a format that files name by number. A currency or a date order that depends on the reader's locale is not in
/// the file, so those are plain numbers and dates.
pub(super) fn built_in(id: u32) -> &'static str {
    match id {
        1 | 3 | 5 | 6 | 37 | 38 | 41 | 42 | 59 | 61 => "0",
        2 | 4 | 7 | 8 | 39 | 40 | 43 | 44 | 60 | 62 => "0.00",
        9 | 67 => "0%",
        10 | 68 => "0.00%",
        14..=17 | 22 | 27..=31 | 34..=36 | 50..=58 | 71..=74 | 77 | 81 => "yyyy",
        18..=21 | 32 | 33 | 45 | 75 | 76 | 78 => "h:mm",
        46 | 79 => "[h]:mm",
        47 | 80 => "mm:ss.0",
        _ => "General",
    }
}

pub(super) fn sections(code: &str) -> Vec<Section> {
    let mut chars = code.chars().take(super::NumberFormat::MAX_CHARS).peekable();
    let mut sections = Vec::new();
    let (mut tokens, mut condition) = (Vec::new(), None);
    while let Some(c) = chars.next() {
        match c.to_ascii_lowercase() {
            '"' => tokens.extend(chars.by_ref().take_while(|&c| c != '"').map(Token::Text)),
            '\\' => tokens.extend(chars.next().map(Token::Text)),
            '_' | '*' => _ = chars.next(),
            ';' => sections.push(section(&std::mem::take(&mut tokens), condition.take())),
            '[' => {
                let inside: String = chars.by_ref().take_while(|&c| c != ']').collect();
                if let Some(currency) = inside.strip_prefix('$') {
                    tokens.extend(currency.chars().take_while(|&c| c != '-').map(Token::Text));
                } else if inside.starts_with(['<', '=', '>']) {
                    condition = Condition::parse(&inside);
                } else if !inside.is_empty() && inside.chars().all(|c| "hmsHMS".contains(c)) {
                    tokens.push(Token::Elapsed);
                }
            }
            'g' if chars.clone().take(6).map(|c| c.to_ascii_lowercase()).eq("eneral".chars()) => {
                chars.nth(5);
                tokens.push(Token::General);
            }
            '@' => tokens.push(Token::General),
            mark if "0#?.,%/ymdhse".contains(mark) => tokens.push(Token::Mark(c)),
            _ => tokens.push(Token::Text(c)),
        }
    }
    sections.push(section(&tokens, condition));
    sections.truncate(NUMBER_SECTIONS);
    sections
}

fn section(tokens: &[Token], condition: Option<Condition>) -> Section {
    let has = |marks: &str| tokens.iter().any(|token| matches!(token, Token::Mark(mark) if marks.contains(*mark)));
    let is_place = |token: &Token| matches!(token, Token::Mark('0' | '#' | '?') | Token::General);
    let subseconds = has("sS")
        && !has("#")
        && tokens.windows(3).any(|run| {
            matches!(
                run,
                [Token::Mark('s' | 'S') | Token::Elapsed, Token::Mark('.' | ',') | Token::Text('.'), Token::Mark('0')]
            )
        });
    let places = tokens.iter().position(is_place).zip(tokens.iter().rposition(is_place));
    let shape = match places {
        _ if tokens.contains(&Token::Elapsed) => Shape::Duration,
        Some((first, last)) if !subseconds => return Section { condition, ..number(tokens, first, last) },
        _ if has("ydYD") || (has("mM") && !has("hsHS")) => Shape::Date,
        _ if has("hsHS") => Shape::Time,
        _ => Shape::Words,
    };
    Section { shape, condition, before: text(tokens), decimals: usize::from(subseconds), ..Section::default() }
}

/// `first` and `last` are the outermost places for digits.
fn number(tokens: &[Token], first: usize, last: usize) -> Section {
    let first = first - usize::from(tokens[..first].ends_with(&[Token::Mark('.')]));
    let (body, rest) = (&tokens[first..=last], &tokens[last + 1..]);
    let thousands = rest.iter().take_while(|token| matches!(token, Token::Mark(',' | '.')));
    let marks = thousands.clone().count();
    let mut section = Section {
        shape: Shape::Number,
        before: text(&tokens[..first]),
        after: text(&rest[marks..]),
        scale: 2 * i32::from(tokens.contains(&Token::Mark('%')))
            - 3 * thousands.filter(|token| **token == Token::Mark(',')).count() as i32,
        ..Section::default()
    };
    let is_fraction = body.contains(&Token::Mark('?')) && tokens[first..].contains(&Token::Mark('/'));
    if is_fraction {
        section.after.clear();
    } else if !body.iter().any(|token| matches!(token, Token::General | Token::Mark('e' | 'E'))) {
        let point = body.iter().position(|token| *token == Token::Mark('.')).unwrap_or(body.len());
        let places = |tokens: &[Token]| -> Vec<Place> { tokens.iter().filter_map(place).collect() };
        let decimals = places(&body[point..]);
        section.whole = places(&body[..point]);
        section.decimals = decimals.iter().filter(|place| **place == Place::Zero).count();
        section.rounding = Some(decimals.iter().filter(|place| !matches!(place, Place::Text(_))).count());
    }
    section
}

fn place(token: &Token) -> Option<Place> {
    match *token {
        Token::Mark('0') => Some(Place::Zero),
        Token::Mark('#' | '?') => Some(Place::Optional),
        Token::Mark(',' | '.') | Token::General | Token::Elapsed => None,
        Token::Mark(c) | Token::Text(c) => Some(Place::Text(c)),
    }
}

fn text(tokens: &[Token]) -> String {
    let shown = |token: &Token| match *token {
        Token::Mark(c) | Token::Text(c) => Some(c),
        Token::General | Token::Elapsed => None,
    };
    tokens.iter().filter_map(shown).collect()
}
