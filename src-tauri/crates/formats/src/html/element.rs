//! Classifies an element by what it shows to a reader.

use scraper::node::Element;

use super::{code, inline::check_box};

pub(super) type Node<'a> = ego_tree::NodeRef<'a, scraper::Node>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Hidden,
    Inline,
    Break,
    Block,
    Heading(u8),
    List,
    Item,
    Code,
    Table,
    Formula,
}

/// How the classes of text for screen readers end.
const SCREEN_READER_CLASSES: &[&str] =
    &["sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "screen-reader-only", "visible-sr"];
/// Classes that the common style sheets give to the controls beside a heading or a listing.
const HIDDEN_CLASSES: &[&str] = &[
    "off-screen",
    "headerlink",
    "mw-editsection",
    "mw-cite-backlink",
    "katex-html",
    "linenos",
    "lineno",
    "hideme",
    "material-icons",
];

pub(super) const CELL_ROLES: &[&str] = &["cell", "gridcell", "columnheader", "rowheader"];

pub(super) fn element(node: Node<'_>) -> Option<&Element> {
    node.value().as_element()
}

pub(super) fn is(node: Node<'_>, names: &[&str]) -> bool {
    element(node).is_some_and(|element| names.contains(&element.name()))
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

pub(super) fn style<'a>(element: &'a Element, property: &str) -> Option<&'a str> {
    let mut rules = attribute(element, "style")?.split(';').filter_map(|rule| rule.split_once(':'));
    rules.find_map(|(name, value)| name.trim().eq_ignore_ascii_case(property).then(|| value.trim()))
}

pub(super) fn text_of(node: Node<'_>) -> String {
    node.descendants().filter_map(|node| node.value().as_text()).map(|text| &**text).collect()
}

pub(super) fn links_within_page(element: &Element) -> bool {
    element.name() == "a" && attribute(element, "href").is_some_and(|to| to.len() > 1 && to.starts_with('#'))
}

pub(super) fn kind(node: Node<'_>, element: &Element) -> Kind {
    // A box is often hidden behind a prettier one that shows its state.
    if element.name() == "input" && check_box(element).is_some() {
        return Kind::Inline;
    }
    if (is_hidden(element) && !is_shown_later(node, element))
        || is_permalink(node, element)
        || code::is_line_number(node, element)
    {
        return Kind::Hidden;
    }
    if element.name() == "script" && attribute(element, "type").is_some_and(|kind| kind.starts_with("math/tex")) {
        return Kind::Formula;
    }
    match element.name() {
        "head" | "title" | "script" | "style" | "noscript" | "template" | "svg" | "canvas" | "iframe" | "noframes"
        | "noembed" | "audio" | "video" | "select" | "datalist" | "textarea" | "input" | "rt" | "rp" | "xml"
        | "annotation" | "annotation-xml" => Kind::Hidden,
        _ if has_word(element, "role", &["table", "grid", "treegrid"]) => Kind::Table,
        "html" | "body" | "main" | "article" | "section" | "div" | "p" | "header" | "footer" | "nav" | "aside"
        | "blockquote" | "figure" | "figcaption" | "address" | "center" | "details" | "summary" | "dialog" | "form"
        | "fieldset" | "legend" | "hgroup" | "hr" | "dl" | "dt" | "dd" | "caption" | "thead" | "tbody" | "tfoot"
        | "tr" | "td" | "th" => Kind::Block,
        name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => Kind::Heading(name.as_bytes()[1] - b'0'),
        "br" => Kind::Break,
        "ul" | "ol" | "menu" => Kind::List,
        "li" => Kind::Item,
        "pre" | "xmp" | "listing" => Kind::Code,
        "table" => Kind::Table,
        "math" => Kind::Formula,
        "code" if code::holds_lines(node) => Kind::Code,
        "a" => Kind::Inline,
        _ if has_word(element, "role", &["row", "listitem"]) || has_word(element, "role", CELL_ROLES) => Kind::Block,
        _ if matches!(style(element, "display"), Some("block" | "flex" | "table-row" | "table-cell")) => Kind::Block,
        _ => Kind::Inline,
    }
}

pub(super) fn is_for_screen_readers(element: &Element) -> bool {
    attribute(element, "class").is_some_and(|all| all.split_ascii_whitespace().any(is_screen_reader_class))
}

fn is_screen_reader_class(class: &str) -> bool {
    !class.contains(':') && SCREEN_READER_CLASSES.iter().any(|name| class.ends_with(name))
}

pub(super) fn is_hidden(element: &Element) -> bool {
    element.attrs().any(|(name, value)| match name {
        "hidden" => value != "until-found",
        "style" => style(element, "display")
            .is_some_and(|display| display.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("none"))),
        "class" => {
            value.split_ascii_whitespace().any(|class| HIDDEN_CLASSES.contains(&class) || is_screen_reader_class(class))
        }
        _ => false,
    })
}

/// Whether a hidden element is one click from being shown, or only waits for a script.
pub(super) fn is_shown_later(node: Node<'_>, hidden: &Element) -> bool {
    const PANELS: &[&str] = &["accordion", "collaps", "tab-pane", "tabcontent", "tab-content", "answer", "spoiler"];
    /// How many nodes into the heading before it the control may be.
    const CONTROL_NODES: usize = 12;
    let unfolds = |node: Node<'_>| element(node).is_some_and(|control| attribute(control, "aria-expanded").is_some());
    let before = node.prev_siblings().find(|node| node.value().is_element());
    matches!(hidden.name(), "html" | "body" | "main" | "article")
        || has_word(hidden, "role", &["tabpanel", "region"])
        || attribute(hidden, "class").is_some_and(|class| PANELS.iter().any(|panel| class.contains(panel)))
        || before.is_some_and(|before| before.descendants().take(CONTROL_NODES).any(unfolds))
        // React streams the late parts of a page in hidden elements with such ids.
        || attribute(hidden, "id").is_some_and(|id| id.starts_with("S:"))
        // A picture of the formula is shown in its place.
        || node.children().find_map(element).is_some_and(|child| child.name() == "math")
}

/// Whether the element is the `¶` or `#` that links to the heading beside it.
fn is_permalink(node: Node<'_>, element: &Element) -> bool {
    element.name() == "a"
        && attribute(element, "href").is_some_and(|target| target.contains('#'))
        && node
            .first_child()
            .filter(|child| !child.has_siblings())
            .and_then(|child| child.value().as_text())
            .is_some_and(|text| matches!(text.trim(), "¶" | "#" | "§" | "🔗" | "↩" | "↩︎" | "\u{200b}"))
}
