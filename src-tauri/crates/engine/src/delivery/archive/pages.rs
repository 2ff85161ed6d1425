//! Writes the tree of current documents. Each page's front matter names its owner and its path, and only such a page is
//! ever replaced or removed, so a user's copy of one is safe.

use std::{
    collections::{HashMap, HashSet},
    iter,
};

use headwater_access::archive::CURRENT;
use headwater_destinations::archive::is_inside;
use headwater_document::{Error, ErrorCode, Result};
use serde_json::json;

use super::Archive;
use crate::{
    api::Source,
    delivery::records::document_id,
    documents::export::{markdown, names, names::folded},
    store::{outbox, versions::Stored},
};

/// Maps each page's folded path to its document's id.
pub(super) type Names = HashMap<String, String>;

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Owner {
    pub(super) connector_uuid: String,
    pub(super) document_id: String,
}

pub(super) struct Page {
    pub(super) owner: Owner,
    pub(super) source: Source,
    pub(super) stored: Stored,
    /// The page's path until now.
    pub(super) former: Option<String>,
}

/// A page's path and size, which the library records and a listing can confirm.
pub(super) struct DeliveryRecord {
    pub(super) path: String,
    pub(super) bytes: u64,
}

impl DeliveryRecord {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (bytes, path) = text.split_once(' ')?;
        Some(Self { path: path.to_owned(), bytes: bytes.parse().ok()? })
    }

    pub(super) fn text(&self) -> String {
        format!("{} {}", self.bytes, self.path)
    }
}

impl Archive<'_> {
    fn header(&self, Owner { connector_uuid, document_id }: &Owner, path: &str) -> String {
        let fields = [
            ("library", &*self.library_uuid),
            ("connector", connector_uuid),
            ("document", document_id),
            ("path", path),
        ];
        "---\n".to_owned() + &fields.map(|(name, value)| format!("headwater_{name}: {}\n", json!(value))).concat()
    }

    /// Also returns the path that the page was written under, which may differ in case from `path`.
    fn owner_of(&self, path: &str, bytes: &[u8]) -> Option<(Owner, String)> {
        let front_matter = front_matter(bytes);
        let field = |name: &str| property(&front_matter, &format!("headwater_{name}"));
        field("library").filter(|uuid| *uuid == self.library_uuid)?;
        let owner = Owner { connector_uuid: field("connector")?, document_id: field("document")? };
        field("path").filter(|written| folded(written) == folded(path)).map(|written| (owner, written))
    }

    fn confirmed_names(&self) -> Result<Names> {
        let name = |(connector_uuid, key, text): (String, String, String)| {
            let page = DeliveryRecord::parse(&text)?;
            Some((folded(&page.path), document_id(&self.library_uuid, &connector_uuid, &key)))
        };
        Ok(self.store.read(|db| outbox::delivery_records(db, self.id))?.into_iter().filter_map(name).collect())
    }

    /// Returns the pages' delivery records by document id. The names of the documents that are `leaving` are free.
    pub(super) fn write_pages(
        &mut self,
        pages: &[Page],
        leaving: &HashSet<String>,
    ) -> Result<HashMap<String, DeliveryRecord>> {
        let mut names = self.names.take().map_or_else(|| self.confirmed_names(), Ok)?;
        for Page { owner, former, .. } in pages {
            names.extend(former.iter().map(|path| (folded(path), owner.document_id.clone())));
        }
        let (mut delivery_records, mut files) = (HashMap::new(), Vec::new());
        let mut waiting: Vec<(&Page, [String; 2])> = pages.iter().map(|page| (page, page.choices())).collect();
        for choice in 0..2 {
            let paths: Vec<String> = waiting.iter().map(|(_, choices)| choices[choice].clone()).collect();
            let mut found = self.blobs.read(&paths)?.into_iter();
            waiting.retain(|(page, choices)| {
                let (path, found, id) = (&choices[choice], found.next().flatten(), &page.owner.document_id);
                let yields = |holder: &String| holder == id || leaving.contains(holder);
                let is_free = names.get(&folded(path)).is_none_or(yields)
                    && found.as_ref().is_none_or(|bytes| {
                        self.owner_of(path, bytes).is_some_and(|(owner, _)| yields(&owner.document_id))
                    });
                if is_free {
                    let bytes =
                        markdown::render(&self.header(&page.owner, path), &page.source, &page.stored).into_bytes();
                    names.insert(folded(path), id.clone());
                    delivery_records
                        .insert(id.clone(), DeliveryRecord { path: path.clone(), bytes: bytes.len() as u64 });
                    if found.as_ref() != Some(&bytes) {
                        files.push((path.clone(), bytes));
                    }
                }
                !is_free
            });
        }
        if let Some((_, [path, _])) = waiting.first() {
            let message =
                format!("In the archive {}, a link or someone else’s file is in the way of {path}.", self.url);
            return Err(Error::new(ErrorCode::Rejected, message, "Move it out of the archive."));
        }
        self.blobs.write(&files)?;
        self.names = Some(names);
        Ok(delivery_records)
    }

    /// Removes those of `paths` that are this library's pages and `must_go`, which gets the path in the front matter.
    pub(super) fn remove_pages(
        &mut self,
        mut paths: Vec<String>,
        must_go: impl Fn(&str, &Owner) -> bool,
    ) -> Result<()> {
        paths.retain(|path| is_inside(path) && path.starts_with(&format!("{CURRENT}/")) && path.ends_with(".md"));
        let mut going = Vec::new();
        self.each_file(&paths, |path, bytes| {
            going.extend(
                self.owner_of(path, &bytes).filter(|(owner, written)| must_go(written, owner)).map(|_| path.clone()),
            );
            Ok(())
        })?;
        if let Some(names) = &mut self.names {
            for path in &going {
                names.remove(&folded(path));
            }
        }
        self.blobs.remove(&going)
    }
}

/// Returns the front matter's lines. An editor may have added a byte order mark, or changed the line endings.
fn front_matter(bytes: &[u8]) -> Vec<&str> {
    let mut lines = bytes.split(|&byte| byte == b'\n').map(|line| str::from_utf8(line).unwrap_or_default().trim_end());
    let has_any = lines.next().is_some_and(|first| first.trim_start_matches('\u{feff}') == "---");
    lines.take_while(|line| has_any && *line != "---").collect()
}

/// Obsidian and its like write all properties again when one changes: in another order, quoted otherwise, or folded.
fn property(lines: &[&str], name: &str) -> Option<String> {
    let (at, first) =
        lines.iter().enumerate().find_map(|(at, line)| Some((at, line.strip_prefix(name)?.strip_prefix(':')?)))?;
    let rest = lines[at + 1..].iter().copied().take_while(|line| line.starts_with(' '));
    let parts: Vec<&str> =
        iter::once(first).chain(rest).map(str::trim).filter(|part| !["", ">-"].contains(part)).collect();
    let value = parts.join(" ");
    match value.strip_prefix('\'').and_then(|inner| inner.strip_suffix('\'')) {
        Some(inner) => Some(inner.replace("''", "'")),
        None if value.starts_with('"') => serde_json::from_str(&value).ok(),
        None => Some(value),
    }
}

impl Page {
    /// The page's present path comes first, so that its name stays when a rival goes.
    fn choices(&self) -> [String; 2] {
        let choices = names::choices(&self.source.connector, &self.source.name, &self.owner.document_id);
        let mut choices = choices.map(|path| format!("{CURRENT}/{path}"));
        choices.sort_by_key(|path| Some(path) != self.former.as_ref());
        choices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_property_is_read_however_an_editor_has_written_it() {
        for written in [r#""it's a/b.md""#, "it's a/b.md", "'it''s a/b.md'", "it's\r\n  a/b.md", ">-\n  it's\n  a/b.md"]
        {
            let page = format!("\u{feff}---\r\ntags:\n  - mine\npath: {written}\r\n---\nother: in the text");
            let lines = front_matter(page.as_bytes());
            assert_eq!((property(&lines, "path").as_deref(), property(&lines, "other")), (Some("it's a/b.md"), None));
        }
    }
}
