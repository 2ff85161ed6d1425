//! What one element means to a reader.

use scraper::node::Element;

pub(super) type Node<'a> = ego_tree::NodeRef<'a, scraper::Node>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Shows no text of the document.
    Unseen,
    Inline,
    Break,
    Block,
    Heading(u8),
    List,
    Item,
    Code,
    Table,
}

/// Classes that the common style sheets hide, or give to the controls beside a heading or a listing.
const UNSEEN_CLASSES: &[&str] = &[
    "sr-only",
    "visually-hidden",
    "visuallyhidden",
    "screen-reader-text",
    "off-screen",
    "headerlink",
    "mw-editsection",
    "mw-cite-backlink",
    "katex-html",
    "linenos",
    "lineno",
    "hideme",
];

pub(super) fn element(node: Node<'_>) -> Option<&Element> {
    node.value().as_element()
}

/// Unlike `Element::attr`, this interns nothing.
pub(super) fn attribute<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.attrs().find_map(|(key, value)| (key == name).then_some(value))
}

pub(super) fn has_word(element: &Element, name: &str, words: &[&str]) -> bool {
    attribute(element, name).is_some_and(|value| {
        value.split_ascii_whitespace().any(|word| words.iter().any(|known| known.eq_ignore_ascii_case(word)))
    })
}

pub(super) fn text_of(node: Node<'_>) -> String {
    node.descendants().filter_map(|node| node.value().as_text()).map(|text| &**text).collect()
}

pub(super) fn links_within_page(element: &Element) -> bool {
    element.name() == "a" && attribute(element, "href").is_some_and(|to| to.len() > 1 && to.starts_with('#'))
}

pub(crate) fn is_known_tag(name: &str) -> bool {
    kind_of_tag(name).is_some()
}

pub(super) fn kind(node: Node<'_>, element: &Element) -> Kind {
    if is_hidden(element) || is_permalink(node, element) {
        return Kind::Unseen;
    }
    kind_of_tag(element.name()).unwrap_or(Kind::Inline)
}

fn kind_of_tag(name: &str) -> Option<Kind> {
    Some(match name {
        "head" | "title" | "script" | "style" | "noscript" | "template" | "svg" | "canvas" | "iframe" | "noframes"
        | "noembed" | "audio" | "video" | "select" | "datalist" | "textarea" | "input" | "rt" | "rp" | "xml"
        | "annotation" | "annotation-xml" => Kind::Unseen,
        "html" | "body" | "main" | "article" | "section" | "div" | "p" | "header" | "footer" | "nav" | "aside"
        | "blockquote" | "figure" | "figcaption" | "address" | "center" | "details" | "summary" | "dialog" | "form"
        | "fieldset" | "legend" | "hgroup" | "hr" | "dl" | "dt" | "dd" | "caption" | "thead" | "tbody" | "tfoot"
        | "tr" | "td" | "th" => Kind::Block,
        "a" | "abbr" | "b" | "big" | "button" | "cite" | "code" | "del" | "dfn" | "em" | "font" | "i" | "img"
        | "ins" | "kbd" | "mark" | "picture" | "q" | "ruby" | "s" | "samp" | "small" | "source" | "span" | "strike"
        | "strong" | "sub" | "sup" | "time" | "tt" | "u" | "var" | "wbr" => Kind::Inline,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Kind::Heading(name.as_bytes()[1] - b'0'),
        "br" => Kind::Break,
        "ul" | "ol" | "menu" => Kind::List,
        "li" => Kind::Item,
        "pre" | "xmp" | "listing" => Kind::Code,
        "table" => Kind::Table,
        _ => return None,
    })
}

fn is_hidden(element: &Element) -> bool {
    let hidden = element.attrs().any(|(name, value)| match name {
        "hidden" => value != "until-found",
        "style" => value.split(';').filter_map(|rule| rule.split_once(':')).any(|(property, value)| {
            property.trim().eq_ignore_ascii_case("display") && value.trim().starts_with("none")
        }),
        "class" => value.split_ascii_whitespace().any(|class| UNSEEN_CLASSES.contains(&class)),
        _ => false,
    });
    // A tab is one click from being shown, and a hidden body waits for a script.
    hidden && !matches!(element.name(), "html" | "body") && !has_word(element, "role", &["tabpanel"])
}

/// The `¶` or `#` that links to the heading beside it.
fn is_permalink(node: Node<'_>, element: &Element) -> bool {
    element.name() == "a"
        && attribute(element, "href").is_some_and(|target| target.contains('#'))
        && node
            .first_child()
            .filter(|child| !child.has_siblings())
            .and_then(|child| child.value().as_text())
            .is_some_and(|text| matches!(text.trim(), "¶" | "#" | "§" | "🔗" | "↩" | "↩︎" | "\u{200b}"))
}
