//! Reads the outline (bookmarks) with lopdf. Its `get_toc` keeps one entry for each title and no position, so the tree
//! is walked here.

use std::{
    collections::{HashMap, HashSet},
    panic::catch_unwind,
};

use lopdf::{Dictionary, Document, LoadOptions, Object, ObjectId};

const MAX_LEVEL: u8 = 16;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    /// The nesting level, from 1.
    pub level: u8,
    pub title: String,
    /// The page's index, from 0.
    pub page: usize,
    /// How far down the page the entry points, as a fraction.
    pub top: f32,
}

/// Returns the entries that point at a page, in the outline's order. An outline that cannot be read gives none, and the
/// detected headings stand in for it.
pub(super) fn read(bytes: &[u8], password: Option<&str>) -> Vec<Entry> {
    let options = LoadOptions { password: password.map(str::to_owned), filter: Some(keep), ..LoadOptions::default() };
    catch_unwind(|| entries(&Document::load_mem_with_options(bytes, options).ok()?)).ok().flatten().unwrap_or_default()
}

/// Decodes a string in one of the encodings that PDF allows outside page content.
pub(super) fn text_string(bytes: &[u8]) -> Option<String> {
    lopdf::decode_text_string(&Object::string_literal(bytes)).ok()
}

/// Discards the bulk of a file as it is parsed: its streams, fonts, annotations and tags.
fn keep(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    let needed = match object {
        Object::Stream(stream) => stream.dict.has_type(b"ObjStm"),
        Object::Dictionary(dictionary) => !dictionary.has(b"Subtype") && !dictionary.has(b"P"),
        _ => true,
    };
    needed.then(|| (id, object.clone()))
}

fn entries(document: &Document) -> Option<Vec<Entry>> {
    let targets = Targets::new(document);
    let root = get(document, document.catalog().ok()?, b"Outlines")?.as_dict().ok()?;
    let link = |item: &Dictionary, key: &[u8]| item.get(key).and_then(Object::as_reference).ok();
    let mut pending = vec![(link(root, b"First")?, 1)];
    let (mut seen, mut entries) = (HashSet::new(), Vec::new());
    while let Some((id, level)) = pending.pop() {
        let Some(item) = document.get_dictionary(id).ok().filter(|_| seen.insert(id)) else { continue };
        pending.extend(link(item, b"Next").map(|next| (next, level)));
        pending.extend(link(item, b"First").map(|child| (child, MAX_LEVEL.min(level + 1))));
        let title = get(document, item, b"Title").and_then(|title| text_string(title.as_str().ok()?));
        if let Some((title, (page, top))) = title.zip(targets.of(item)) {
            entries.push(Entry { level, title, page, top });
        }
    }
    Some(entries)
}

struct Targets<'d> {
    document: &'d Document,
    pages: HashMap<ObjectId, usize>,
    named: HashMap<&'d [u8], &'d Object>,
}

impl<'d> Targets<'d> {
    fn new(document: &'d Document) -> Self {
        let child = |parent: Option<&'d Dictionary>, key: &[u8]| get(document, parent?, key)?.as_dict().ok();
        let catalog = document.catalog().ok();
        let mut named: HashMap<&[u8], &Object> =
            child(catalog, b"Dests").into_iter().flatten().map(|(name, target)| (name.as_slice(), target)).collect();
        let mut nodes = Vec::from_iter(child(child(catalog, b"Names"), b"Dests"));
        let mut seen = HashSet::new();
        while let Some(node) = nodes.pop() {
            let list = |key: &[u8]| {
                get(document, node, key).and_then(|list| list.as_array().ok()).map_or(&[][..], |list| list)
            };
            let pairs = list(b"Names").chunks_exact(2);
            named.extend(
                pairs.filter_map(|pair| Some((document.dereference(&pair[0]).ok()?.1.as_str().ok()?, &pair[1]))),
            );
            let kids = list(b"Kids").iter().filter_map(|kid| kid.as_reference().ok()).filter(|&id| seen.insert(id));
            nodes.extend(kids.filter_map(|id| document.get_dictionary(id).ok()));
        }
        Self { document, pages: document.page_iter().zip(0..).collect(), named }
    }

    fn of(&self, item: &'d Dictionary) -> Option<(usize, f32)> {
        let document = self.document;
        let mut target = get(document, item, b"Dest").or_else(|| get(document, item, b"A"))?;
        // An action holds a name, which leads to a dictionary, which holds the place.
        for _ in 0..3 {
            target = match target {
                Object::Dictionary(holder) if !holder.has(b"F") => get(document, holder, b"D")?,
                Object::Name(name) | Object::String(name, _) => {
                    document.dereference(self.named.get(&name[..])?).ok()?.1
                }
                _ => break,
            };
        }
        let place = target.as_array().ok()?;
        match place.first()? {
            Object::Integer(page) => Some((usize::try_from(*page).ok()?, 0.0)),
            page => {
                let id = page.as_reference().ok()?;
                Some((*self.pages.get(&id)?, self.top(id, place).unwrap_or(0.0)))
            }
        }
    }

    fn top(&self, page: ObjectId, place: &[Object]) -> Option<f32> {
        let index = match place.get(1)?.as_name().ok()? {
            b"XYZ" => 3,
            b"FitH" | b"FitBH" => 2,
            b"FitR" => 5,
            _ => return None,
        };
        let parent = |node: &&'d Dictionary| get(self.document, node, b"Parent")?.as_dict().ok();
        let ancestors = std::iter::successors(self.document.get_dictionary(page).ok(), parent);
        let area = ancestors
            .take(MAX_LEVEL.into())
            .find_map(|node| get(self.document, node, b"CropBox").or_else(|| get(self.document, node, b"MediaBox")))?;
        let number = |list: &[Object], index: usize| list.get(index)?.as_float().ok();
        let (bottom, top) = (number(area.as_array().ok()?, 1)?, number(area.as_array().ok()?, 3)?);
        Some((top - number(place, index)?) / (top - bottom))
    }
}

fn get<'d>(document: &'d Document, dictionary: &'d Dictionary, key: &[u8]) -> Option<&'d Object> {
    dictionary.get_deref(key, document).ok()
}
