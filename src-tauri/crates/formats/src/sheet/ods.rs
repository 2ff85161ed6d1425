//! OpenDocument spreadsheets.

mod notes;
mod styles;
mod table;
mod value;

use headwater_document::{Anchor, Diagnostic};
use styles::Styles;

use super::Book;
use crate::{
    odt,
    package::{Package, damaged, needs_password},
    xml::Xml,
};

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";
const CONTENT: &str = "content.xml";

pub(super) fn is_spreadsheet(package: &mut Package<'_>) -> bool {
    match package.read("mimetype") {
        Ok(media_type) => media_type.trim_ascii_start().starts_with(MEDIA_TYPE),
        Err(_) => package.has(CONTENT),
    }
}

pub(super) fn read(mut package: Package<'_>, book: &mut Book) -> Result<(), Diagnostic> {
    if package.optional_xml("META-INF/manifest.xml")?.is_some_and(|xml| xml.root().find("encryption-data").is_some()) {
        return Err(needs_password());
    }
    let content = package.xml(CONTENT)?;
    let body = content.root().at(&["body", "spreadsheet"]).ok_or_else(|| damaged("it holds no spreadsheet"))?;
    let shared = package.has("styles.xml").then(|| package.xml("styles.xml")).transpose()?;
    let styles = Styles::read(shared.iter().map(Xml::root).chain([content.root()]));
    odt::write_properties(&mut package, &mut book.out)?;
    for element in body.all("table") {
        let sheet = table::read(element, &styles, &mut package, book)?;
        let links = element.descendants().filter(|inner| inner.is("a"));
        book.out.links(links.filter_map(|link| Anchor::new(&link.text(), 0, &link.attribute("href")?)));
        book.add(sheet)?;
    }
    Ok(())
}
