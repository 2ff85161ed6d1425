//! Writes an equation as one would type it on a line: `x=(-b±√(b^2-4ac))/(2a)`.

use unicode_normalization::UnicodeNormalization;

use super::{is_on, value};
use crate::xml::Element;

pub(crate) fn text(element: Element<'_>) -> String {
    let part = |name: &str| element.child(name).map(text).unwrap_or_default();
    let parts = |name: &'static str, separator: &str| element.all(name).map(text).collect::<Vec<_>>().join(separator);
    let properties = element.children().next().filter(|first| first.name().ends_with("Pr"));
    let sign = |name: &str, usual: &str| {
        properties
            .and_then(|properties| value(properties, name))
            .map_or(usual.into(), |sign| sign.chars().take(1).collect::<String>())
    };
    let script = |mark: &str, name: &str| match part(name) {
        script if script.trim().is_empty() => String::new(),
        script => format!("{mark}{}", grouped(&script)),
    };
    let scripts = || script("_", "sub") + &script("^", "sup");
    match element.name() {
        "t" => element.text().chars().filter_map(plain_letter).collect(),
        "del" | "moveFrom" => String::new(),
        name if name.ends_with("Pr") => String::new(),
        "oMathPara" => parts("oMath", "\n"),
        "f" if properties.and_then(|properties| value(properties, "type")).as_deref() == Some("noBar") => {
            format!("{}¦{}", part("num"), part("den"))
        }
        "f" => format!("{}/{}", grouped(&part("num")), grouped(&part("den"))),
        "sSub" | "sSup" | "sSubSup" => part("e") + &scripts(),
        "sPre" => format!("{} {}", scripts(), part("e")),
        "rad" => match part("deg").trim() {
            "" | "2" => format!("√{}", grouped(&part("e"))),
            degree => format!("({})^(1/{})", part("e"), grouped(degree)),
        },
        "nary" => format!("{}{} {}", sign("chr", "∫"), scripts(), part("e")),
        "d" => sign("begChr", "(") + &parts("e", &sign("sepChr", "|")) + &sign("endChr", ")"),
        "func" => match part("e") {
            argument if is_bracketed(&argument) => part("fName") + &argument,
            argument => format!("{}({argument})", part("fName")),
        },
        "limLow" => part("e") + &script("_", "lim"),
        "limUpp" => part("e") + &script("^", "lim"),
        "acc" => grouped(&part("e")) + &sign("chr", "\u{302}"),
        "bar" => grouped(&part("e")) + "\u{305}",
        "groupChr" => grouped(&part("e")),
        "m" if element.child("mr").is_some() => parts("mr", "; "),
        "mr" => parts("e", ", "),
        "eqArr" => parts("e", "; ").replace('&', ""),
        "phant" if properties.and_then(|properties| properties.child("show")).is_some_and(|show| !is_on(show)) => {
            String::new()
        }
        _ => sequence(element),
    }
}

/// PowerPoint stores 𝑥 for x, which no search would find.
pub(crate) fn plain_letter(c: char) -> Option<char> {
    if matches!(c, '\u{1d400}'..='\u{1d7ff}' | 'ℎ') { c.nfkc().next() } else { Some(c) }
}

/// A space ends a script or a fraction where the next term would seem to be part of it.
fn sequence(element: Element<'_>) -> String {
    let (mut line, mut open_ended) = (String::new(), false);
    for child in element.children() {
        let term = text(child);
        if term.is_empty() {
            continue;
        }
        let runs_on = open_ended && term.starts_with(|c: char| c.is_alphanumeric() || c == '(');
        let runs_back = matches!(child.name(), "f" | "func") && line.ends_with(char::is_alphanumeric);
        line.extend([if runs_on || runs_back { " " } else { "" }, &term]);
        open_ended = matches!(child.name(), "f" | "sSub" | "sSup" | "sSubSup" | "rad");
    }
    line
}

/// Puts a term in brackets, unless it is one symbol, one number or already in brackets.
pub(crate) fn grouped(term: &str) -> String {
    let term = term.trim();
    let single = term.chars().nth(1).is_none() || term.chars().all(|c| c.is_ascii_digit() || c == '.');
    if single || is_bracketed(term) { term.to_owned() } else { format!("({term})") }
}

fn is_bracketed(term: &str) -> bool {
    let mut depth = 0;
    let closing = term.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    term.starts_with('(') && closing == Some(term.len() - 1)
}
