//! Finds the URL fragment that leads a browser to a heading.

use std::iter::successors;

use super::element::{Node, attribute, element, is};

/// How many nodes before a heading its anchor may stand.
const MAX_ANCHOR_DISTANCE: usize = 12;

/// Returns the heading's id, or its nearest ancestor's; failing both, an anchor inside it or just before it.
pub(super) fn fragment(heading: Node<'_>) -> Option<&str> {
    let is_blank = |node: &Node<'_>| node.value().as_text().is_none_or(|text| text.trim().is_empty());
    let before = successors(previous(heading), |&node| previous(node)).take(MAX_ANCHOR_DISTANCE).take_while(is_blank);
    // An image or a field before a heading has its id for another purpose.
    let markers = before.filter(|&node| is(node, &["a", "span", "div"]));
    successors(Some(heading), Node::parent)
        .find_map(id)
        .or_else(|| heading.descendants().chain(markers).find_map(anchor))
}

fn previous(node: Node<'_>) -> Option<Node<'_>> {
    node.prev_sibling().map_or(node.parent(), |sibling| successors(Some(sibling), Node::last_child).last())
}

fn id(node: Node<'_>) -> Option<&str> {
    element(node)?.id().filter(|id| !id.is_empty())
}

fn anchor(node: Node<'_>) -> Option<&str> {
    let name = || attribute(element(node).filter(|element| element.name() == "a")?, "name");
    id(node).or_else(name).filter(|name| !name.is_empty())
}
