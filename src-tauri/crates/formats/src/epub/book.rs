//! Reads a book's package file: its title, its chapters and the location of its table of contents.

use std::collections::{HashMap, HashSet};

use headwater_document::{Code, Diagnostic};
use percent_encoding::percent_decode_str;

use crate::{
    package::{Package, damaged, resolve},
    registry::misnamed,
    xml::Element,
};

const CONTAINER: &str = "META-INF/container.xml";
/// The licences of Adobe, Kobo, Apple and Readium. A book may keep one after it is unlocked.
const LICENCES: [&str; 4] = ["META-INF/rights.xml", "rights.xml", "META-INF/sinf.xml", "META-INF/license.lcpl"];

pub(super) struct Book {
    pub(super) title: String,
    pub(super) author: String,
    pub(super) date: String,
    pub(super) chapters: Vec<Chapter>,
    /// The navigation document of EPUB 3, then the NCX of EPUB 2.
    pub(super) contents: Vec<String>,
    pub(super) has_pictures: bool,
    has_licence: bool,
}

pub(super) struct Chapter {
    pub(super) path: String,
    pub(super) is_picture: bool,
}

impl Book {
    pub(super) fn open(package: &mut Package<'_>) -> Result<Self, Diagnostic> {
        if !package.has(CONTAINER) && !package.has("mimetype") {
            return Err(misnamed("zip"));
        }
        let container = package.xml(CONTAINER)?;
        let path = container.root().find("rootfile").and_then(|file| file.attribute("full-path"));
        let path = linked("", &path.ok_or_else(|| damaged("it does not say where its list of chapters is"))?);
        let xml = package.xml(&path)?;
        let items = || xml.root().all("manifest").flat_map(Element::children);
        let target = |item: Element<'_>| Some(linked(&path, &item.attribute("href")?));
        let has =
            |item: Element<'_>, name: &str, word: &str| item.attribute(name).is_some_and(|all| all.contains(word));
        let is_picture = |item: Element<'_>| has(item, "media-type", "image/");
        let by_id: HashMap<_, _> = items().filter_map(|item| Some((item.attribute("id")?, item))).collect();

        let spine = xml.root().child("spine").ok_or_else(|| damaged("it has no list of chapters"))?;
        let mut seen = HashSet::new();
        let ids = spine.children().filter_map(|entry| entry.attribute("idref")).filter(|id| seen.insert(id.clone()));
        let chapters = ids.map(|id| {
            let item = by_id.get(&id).copied();
            let fallback =
                item.filter(|&item| is_picture(item)).and_then(|item| by_id.get(&item.attribute("fallback")?));
            let item = fallback.copied().or(item);
            Chapter {
                path: item.and_then(target).unwrap_or_else(|| id.into()),
                is_picture: item.is_some_and(is_picture),
            }
        });
        let chapters: Vec<Chapter> = chapters.collect();

        // Obfuscated fonts are listed here too, and are no obstacle.
        if let Some(encryption) = package.optional_xml("META-INF/encryption.xml")? {
            let references = encryption.root().descendants().filter(|element| element.is("CipherReference"));
            let parts: HashSet<String> = references.filter_map(|to| Some(linked("", &to.attribute("URI")?))).collect();
            if chapters.iter().any(|chapter| parts.contains(&chapter.path)) {
                return Err(locked());
            }
        }
        let navigation = items().find(|&item| has(item, "properties", "nav"));
        let ncx = items().find(|&item| has(item, "media-type", "dtbncx"));
        let stated = |name: &str| Some(xml.root().child("metadata")?.find(name)?.text().into_owned());
        Ok(Self {
            title: stated("title").unwrap_or_default(),
            author: stated("creator").unwrap_or_default(),
            date: stated("date").unwrap_or_default(),
            chapters,
            contents: navigation.into_iter().chain(ncx).filter_map(target).collect(),
            has_pictures: items().any(is_picture),
            has_licence: LICENCES.iter().any(|licence| package.has(licence)),
        })
    }

    /// Some shops encrypt the chapters without listing them in `encryption.xml`.
    pub(super) fn check_unlocked(&self, chapter: &[u8]) -> Result<(), Diagnostic> {
        let is_markup =
            chapter.trim_ascii_start().starts_with(b"<") || encoding_rs::Encoding::for_bom(chapter).is_some();
        if self.has_licence && !is_markup && !chapter.is_empty() { Err(locked()) } else { Ok(()) }
    }
}

pub(super) fn linked(base: &str, link: &str) -> String {
    resolve(base, &percent_decode_str(link).decode_utf8_lossy())
}

fn locked() -> Diagnostic {
    Diagnostic::new(
        Code::Encrypted,
        "The book is locked with digital rights management (DRM).",
        "Ask its seller or publisher for a copy without DRM.",
    )
}
