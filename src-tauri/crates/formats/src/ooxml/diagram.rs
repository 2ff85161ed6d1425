//! Reads SmartArt as the outline that its author typed.

use std::{borrow::Cow, collections::HashMap};

use headwater_document::ListItem;

use super::drawing;
use crate::xml::Element;

type Id<'a> = Cow<'a, str>;

pub(super) fn items(model: Element<'_>) -> Vec<ListItem> {
    let list = |name: &str| model.child(name).into_iter().flat_map(Element::children);
    let points: Vec<(Id<'_>, Element<'_>)> =
        list("ptLst").filter_map(|point| Some((point.attribute("modelId")?, point))).collect();
    let mut children: HashMap<Id<'_>, Vec<(u32, Id<'_>)>> = HashMap::new();
    for link in list("cxnLst").filter(|link| link.attribute("type").is_none_or(|kind| kind == "parOf")) {
        let Some(parent) = link.attribute("srcId") else { continue };
        let order = link.number("srcOrd").unwrap_or(0);
        // The arrows before and after a node can carry labels of their own.
        let ids = ["parTransId", "destId", "sibTransId"].into_iter().filter_map(|name| link.attribute(name));
        children.entry(parent).or_default().extend(ids.map(|id| (order, id)));
    }

    // Points are taken from the root down, then any that no link reaches. Each is taken once, so a loop ends.
    let roots = points.iter().filter(|(_, point)| point.attribute_is("type", "doc"));
    let mut pending: Vec<(usize, Id<'_>)> = roots.chain(&points).rev().map(|(id, _)| (0, id.clone())).collect();
    let mut unread: HashMap<Id<'_>, Element<'_>> = points.into_iter().collect();
    let mut items = Vec::new();
    while let Some((depth, id)) = pending.pop() {
        let Some(point) = unread.remove(&id) else { continue };
        let text = point.child("t").map(drawing::text).unwrap_or_default();
        let mut below = children.remove(&id).unwrap_or_default();
        below.sort_by_key(|(order, _)| *order);
        pending.extend(below.into_iter().rev().map(|(_, id)| (depth + usize::from(!text.is_empty()), id)));
        if !text.is_empty() {
            items.push(ListItem { depth, marker: String::new(), text });
        }
    }
    items
}
