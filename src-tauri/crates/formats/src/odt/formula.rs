//! Writes MathML as one would type it on a line: `y=(x^2)/3`.

use crate::{
    ooxml::math::{grouped, plain_letter},
    xml::Element,
};

pub(super) fn formula(element: Element<'_>) -> String {
    match element.name() {
        "mi" | "mn" | "mo" | "mtext" | "ms" => return element.text().chars().filter_map(plain_letter).collect(),
        "annotation" | "annotation-xml" | "mphantom" => return String::new(),
        "mspace" => return " ".into(),
        _ => {}
    }
    let terms: Vec<String> = element.children().map(formula).collect();
    match (element.name(), terms.as_slice()) {
        ("mfrac", [above, below])
            if matches!(element.attribute("linethickness").as_deref(), Some("0" | "0pt" | "0px")) =>
        {
            format!("{above}¦{below}")
        }
        ("mfrac", [above, below]) => format!("{}/{}", grouped(above), grouped(below)),
        ("msub" | "munder", [base, low]) => format!("{base}_{}", grouped(low)),
        ("msup" | "mover", [base, high]) => format!("{base}^{}", grouped(high)),
        ("msubsup" | "munderover", [base, low, high]) => format!("{base}_{}^{}", grouped(low), grouped(high)),
        ("mroot", [base, degree]) => format!("({base})^(1/{})", grouped(degree)),
        ("msqrt", _) => format!("√{}", grouped(&terms.concat())),
        ("mfenced", _) => format!("({})", terms.join(", ")),
        ("mtable", _) => terms.join("; "),
        ("mtr", _) => terms.join(", "),
        _ => sequence(element, &terms),
    }
}

/// A space separates a script or a fraction from a term that would seem to belong to it.
fn sequence(parent: Element<'_>, terms: &[String]) -> String {
    let (mut line, mut after_token) = (String::new(), true);
    for (child, term) in parent.children().zip(terms) {
        let is_token = child.children().next().is_none();
        let starts_term = term.starts_with(|c: char| c.is_alphanumeric() || c == '(' && !after_token);
        let touches = starts_term && (line.ends_with(char::is_alphanumeric) || !after_token && !line.ends_with(')'));
        let is_word = is_token && term.chars().nth(1).is_some();
        line.extend([if touches && (!after_token || is_word || child.is("mfrac")) { " " } else { "" }, term]);
        after_token = is_token && !(is_word && child.is("mi"));
    }
    line
}
