mod graphics;
mod looks;
mod slides;

use headwater_document::Content;

use super::Pptx;
use crate::{
    ooxml::tests::{convert, links},
    package::tests::zip,
};

/// `[words]` stands for a run of text, and `{…}` for a paragraph.
fn expand(source: &str) -> String {
    let runs = source.replace('[', "<a:r><a:t>").replace(']', "</a:t></a:r>");
    runs.replace('{', "<a:p>").replace('}', "</a:p>")
}

fn page(shapes: &str) -> String {
    format!("<p:sld><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>")
}

fn placeholder(attributes: &str, text: &str) -> String {
    format!("<p:sp><p:nvSpPr><p:nvPr><p:ph {attributes}/></p:nvPr></p:nvSpPr><p:txBody>{text}</p:txBody></p:sp>")
}

fn frame([x, y, width, height]: [u32; 4]) -> String {
    format!(r#"<a:xfrm><a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>"#)
}

fn text_box(area: [u32; 4], text: &str) -> String {
    format!("<p:sp><p:nvSpPr/><p:spPr>{}</p:spPr><p:txBody>{text}</p:txBody></p:sp>", frame(area))
}

/// A show of the parts that `order` names.
fn show(order: &[&str], parts: &[(&str, String)]) -> Content {
    let list: String = order.iter().map(|part| format!(r#"<p:sldId id="256" r:id="{part}"/>"#)).collect();
    let mut entries = vec![
        ("_rels/.rels", links(&[("officeDocument", "show")])),
        (
            "show",
            format!("<p:presentation><p:sldIdLst>{list}</p:sldIdLst><p:sldSz cx='1000' cy='1000'/></p:presentation>"),
        ),
        ("_rels/show.rels", links(&order.iter().map(|part| ("slide", *part)).collect::<Vec<_>>())),
    ];
    entries.extend(parts.iter().map(|(name, xml)| (*name, expand(xml))));
    convert(&Pptx, &zip(&entries))
}

fn slide(shapes: &str) -> Content {
    show(&["slide"], &[("slide", page(shapes))])
}
