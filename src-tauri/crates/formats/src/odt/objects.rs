//! What a frame holds: a text box, a formula, a chart or a picture.

use super::{CONTENT, Reader, inline::Line};
use crate::{
    ooxml::{
        Omission,
        blocks::{self, Block},
        math::{grouped, plain_letter},
    },
    package::resolve,
    xml::Element,
};

impl Reader<'_> {
    /// A frame's children are renditions of one thing, the richest first.
    pub(super) fn frame(&mut self, frame: Element<'_>, line: &mut Line) {
        let is_content =
            |child: &Element<'_>| matches!(child.name(), "text-box" | "object" | "object-ole" | "image" | "table");
        let Some(content) = frame.children().find(is_content) else { return };
        match content.name() {
            "object" | "object-ole" => {
                if self.object(content, line).is_none() {
                    self.omissions.add(Omission::EmbeddedObject);
                }
            }
            name => {
                self.has_pictures |= name == "image";
                self.block(content, &mut line.anchored);
            }
        }
    }

    fn object(&mut self, object: Element<'_>, line: &mut Line) -> Option<()> {
        if let Some(math) = object.child("math") {
            line.text.push_str(&formula(math));
            return Some(());
        }
        let part = resolve("", &format!("{}/{CONTENT}", object.attribute("href")?));
        let xml = self.package.optional_xml(&part).map_err(|limit| self.refusal = Some(limit)).ok()??;
        if xml.root().is("math") {
            line.text.push_str(&formula(xml.root()));
            return Some(());
        }
        let chart = xml.root().at(&["body", "chart", "chart"])?;
        let axes = chart.all("plot-area").flat_map(|area| area.all("axis"));
        let titles = chart.children().chain(axes.flat_map(Element::children));
        for title in titles.filter(|title| title.is("title") || title.is("subtitle")) {
            line.anchored.push(Block::Paragraph(paragraphs(title)));
        }
        // Nothing here is read as a story, so an object cannot embed itself.
        let rows = chart.all("table").flat_map(Element::children).flat_map(|group| group.all("table-row"));
        let cell = |cell: Element<'_>| Some(paragraphs(cell)).filter(|value| value != "NaN").unwrap_or_default();
        line.anchored.push(Block::Grid(rows.map(|row| row.children().map(cell).collect()).collect()));
        Some(())
    }
}

fn paragraphs(parent: Element<'_>) -> String {
    blocks::flatten(parent.all("p").map(|paragraph| Block::Paragraph(paragraph.text().into_owned())).collect())
}

/// MathML as one would type it on a line.
fn formula(element: Element<'_>) -> String {
    match element.name() {
        "mi" | "mn" | "mo" | "mtext" | "ms" => return element.text().chars().filter_map(plain_letter).collect(),
        "annotation" | "annotation-xml" | "mphantom" => return String::new(),
        _ => {}
    }
    let terms: Vec<String> = element.children().map(formula).collect();
    match (element.name(), terms.as_slice()) {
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

/// A space parts a script or a fraction from a term that would seem to belong to it.
fn sequence(parent: Element<'_>, terms: &[String]) -> String {
    let (mut line, mut after_token) = (String::new(), true);
    for (child, term) in parent.children().zip(terms) {
        let is_token = child.children().next().is_none();
        let touches = line.ends_with(char::is_alphanumeric) && term.starts_with(char::is_alphanumeric);
        let is_word = is_token && term.chars().nth(1).is_some();
        line.extend([if touches && (!after_token || is_word || child.is("mfrac")) { " " } else { "" }, term]);
        after_token = is_token && !(is_word && child.is("mi"));
    }
    line
}
