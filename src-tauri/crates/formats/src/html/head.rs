//! Reads a page's metadata.

use encoding_rs::Encoding;
use scraper::node::Element;

use super::{
    element::{Node, attribute, element, has_word, is, text_of},
    parse::parse,
};

/// Browsers promise 1 KiB, but honour later declarations too, and pages rely on it.
const DECLARATION_BYTES: usize = 8 * 1024;

pub(super) fn charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = parse(&String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)])).ok()?;
    let declared = named(*start.root_element(), "meta").find_map(|(_, meta)| match attribute(meta, "charset") {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes()),
        None => crate::decode::charset(attribute(meta, "http-equiv").and(attribute(meta, "content"))),
    });
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    declared.map(Encoding::output_encoding)
}

pub(super) fn title(root: Node<'_>) -> String {
    let title = named(root, "title").next().filter(|(node, _)| !node.ancestors().any(|above| is(above, &["svg"])));
    title.map(|(node, _)| text_of(node)).unwrap_or_default()
}

/// Returns the URL as it is written. Only the engine knows the page's own address, which a relative URL needs.
pub(super) fn canonical_url(root: Node<'_>) -> Option<String> {
    let (_, link) = named(root, "link").find(|(_, link)| has_word(link, "rel", &["canonical"]))?;
    Some(attribute(link, "href")?.trim().to_owned())
}

pub(super) fn loads_content(root: Node<'_>) -> bool {
    root.descendants().any(|node| is(node, &["script", "frame", "iframe"]))
}

/// Whether the page's schema.org type is a forum's thread or a question.
pub(super) fn is_discussion(root: Node<'_>) -> bool {
    let says_so = |text: &str| ["DiscussionForumPosting", "QAPage"].iter().any(|kind| text.contains(kind));
    let is_data = |script: &Element| attribute(script, "type") == Some("application/ld+json");
    named(root, "script").any(|(node, script)| is_data(script) && says_so(&text_of(node)))
        || root.descendants().filter_map(|node| attribute(element(node)?, "itemtype")).any(says_so)
}

/// Returns the markup in the `noscript` elements, which the parser keeps as text.
pub(super) fn without_scripts(root: Node<'_>) -> String {
    named(root, "noscript").map(|(node, _)| text_of(node)).collect()
}

fn named<'a>(root: Node<'a>, name: &'a str) -> impl Iterator<Item = (Node<'a>, &'a Element)> {
    root.descendants().filter_map(move |node| Some((node, element(node).filter(|element| element.name() == name)?)))
}
