//! DrawingML: the text of shapes, and the graphics that a document or a slide can hold.

use headwater_document::Anchor;

use super::{File, Omission, Relationships, alternative, blocks::Block, chart, diagram, math, symbols};
use crate::xml::Element;

pub(crate) fn paragraph(paragraph: Element<'_>) -> String {
    let mut text = String::new();
    for child in paragraph.children() {
        match child.name() {
            "r" | "fld" => run(child, &mut text),
            "br" => text.push('\n'),
            "m" | "oMath" | "oMathPara" => text.push_str(&math::text(child)),
            "AlternateContent" => text.extend(alternative(child).map(self::paragraph)),
            _ => {}
        }
    }
    text
}

/// The hyperlinks in the text of all shapes under `root`.
pub(crate) fn anchors(root: Element<'_>, links: &Relationships) -> Vec<Anchor> {
    let url = |run: Element<'_>| links.url(run.at(&["rPr", "hlinkClick"])?);
    let mut anchors = Vec::new();
    for paragraph in root.descendants().filter(|inner| inner.is("p") && inner.children().any(|run| url(run).is_some()))
    {
        let (runs, mut line): (Vec<_>, _) = (paragraph.children().collect(), String::new());
        for same in runs.chunk_by(|&a, &b| url(a) == url(b)) {
            let start = line.len();
            same.iter().for_each(|&one| if one.is("br") { line.push('\n') } else { run(one, &mut line) });
            anchors.extend(url(same[0]).and_then(|url| Anchor::new(&line, start, url)));
        }
    }
    anchors
}

pub(crate) fn text(body: Element<'_>) -> String {
    let lines: Vec<String> = body.all("p").map(paragraph).filter(|line| !line.trim().is_empty()).collect();
    lines.join("\n")
}

pub(super) fn shape_texts(element: Element<'_>) -> impl Iterator<Item = Block> {
    element.descendants().filter(|inner| inner.is("txBody")).map(|body| Block::Paragraph(text(body)))
}

/// Reads `element` if it stands for a chart, SmartArt or another object, and says whether it did.
pub(crate) fn object(file: &mut File<'_>, links: &Relationships, element: Element<'_>, out: &mut Vec<Block>) -> bool {
    match element.name() {
        "chart" => out.extend(chart::read(file, links.target(element, "id")).into_iter().flatten()),
        "relIds" => {
            let data = file.part(links.target(element, "dm"), Omission::Damaged("SmartArt diagrams"));
            out.extend(data.iter().flat_map(|data| diagram::items(data.root())).map(Block::Item));
        }
        "lockedCanvas" => out.extend(shape_texts(element)),
        "OLEObject" | "oleObj" | "objectEmbed" | "control" => file.omit(Omission::EmbeddedObject),
        "contentPart" => file.omit(Omission::Ink),
        "blip" | "imagedata" => file.saw_picture(),
        _ => return false,
    }
    true
}

fn run(run: Element<'_>, out: &mut String) {
    let Some(text) = run.child("t").map(Element::text) else { return };
    let properties = run.child("rPr");
    let font = |name: &str| symbols::Font::named(&properties?.child(name)?.attribute("typeface")?);
    let stated = |name: &str| properties?.attribute(name);
    let look = symbols::RunFormat {
        font: font("latin"),
        private_font: font("sym"),
        position: stated("baseline").map(|shift| symbols::Position::parse(&shift)).unwrap_or_default(),
        struck: stated("strike").is_some_and(|line| line != "noStrike"),
    };
    look.push(&text, out);
}
