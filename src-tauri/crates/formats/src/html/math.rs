//! Writes a formula as one line: its TeX source where the page has it, else its MathML spelled out.

use super::element::{Node, attribute, element, text_of};

pub(super) fn formula(math: Node<'_>) -> String {
    let is_tex = |node: &Node<'_>| {
        element(*node).is_some_and(|element| {
            element.name() == "script" || attribute(element, "encoding") == Some("application/x-tex")
        })
    };
    match math.descendants().find(is_tex).map(text_of).filter(|tex| !tex.trim().is_empty()) {
        Some(tex) => format!("${}$", tex.trim().replace('\n', " ")),
        None => linear(math),
    }
}

fn linear(node: Node<'_>) -> String {
    let Some(own) = element(node) else {
        return node.value().as_text().map_or_else(String::new, |text| text.trim().replace('\n', " "));
    };
    let is_part = |child: &Node<'_>| {
        child.value().is_element() || child.value().as_text().is_some_and(|text| !text.trim().is_empty())
    };
    let parts: Vec<String> = node.children().filter(is_part).map(linear).collect();
    match (own.name(), parts.as_slice()) {
        ("annotation" | "annotation-xml" | "mphantom", _) => String::new(),
        ("mfrac", [over, under]) => format!("{}/{}", group(over), group(under)),
        ("msup" | "mover", [base, raised]) => format!("{}^{}", group(base), group(raised)),
        ("msub" | "munder", [base, lowered]) => format!("{}_{}", group(base), group(lowered)),
        ("msubsup" | "munderover", [base, lowered, raised]) => {
            format!("{}_{}^{} ", group(base), group(lowered), group(raised))
        }
        ("msqrt", _) => format!("√({})", parts.concat()),
        ("mroot", [base, degree]) => format!("{}^(1/{})", group(base), group(degree)),
        ("mfenced", _) => {
            let (open, close) = (attribute(own, "open").unwrap_or("("), attribute(own, "close").unwrap_or(")"));
            format!("{open}{}{close}", parts.join(", "))
        }
        ("mtable", _) => parts.join("; "),
        ("mtr", _) => parts.join(", "),
        ("mtext" | "mspace", _) => format!(" {} ", parts.concat()),
        // The invisible operators: function application, times, comma and plus.
        ("mo", _) => parts.concat().replace(|c| ('\u{2061}'..='\u{2064}').contains(&c), " "),
        _ => row(node.children().filter(is_part), parts),
    }
}

/// A space ends a fraction or a script, so that x²y does not read as `x^2y`.
fn row<'a>(nodes: impl Iterator<Item = Node<'a>>, parts: Vec<String>) -> String {
    let mut line = String::new();
    let mut is_open = false;
    for (node, part) in nodes.zip(parts) {
        let name = element(node).map_or("", |element| element.name());
        let gap = (is_open || name == "mfrac") && name != "mo" && line.ends_with(char::is_alphanumeric);
        line.extend([if gap { " " } else { "" }, &part]);
        is_open = matches!(name, "mfrac" | "msup" | "msub");
    }
    line
}

fn group(part: &str) -> String {
    let part = part.trim();
    let is_one = part.chars().nth(1).is_none() || part.chars().all(|c| c.is_ascii_digit());
    if is_one { part.to_owned() } else { format!("({part})") }
}
