//! Exports a tree of Markdown files: `<connector>/<path under its root>.md`.
//!
//! Each file opens with the library's UUID. Only files that do are ever replaced or removed.

use std::{
    collections::HashSet,
    fs::{self, DirEntry, File},
    io::Read,
    path::{Path, PathBuf},
};

use headwater_document::{Content, Error, ErrorCode, LocatorKind, Result};
use serde_json::json;

use super::{DocumentStream, names};
use crate::{
    api::{ExportSummary, Source},
    files::write_file,
    store::{self, versions::Stored},
};

/// Enough bytes for the front matter lines that say where a file came from.
const FRONT_MATTER_BYTES: u64 = 2048;

pub(super) fn write(
    folder: &Path,
    library_uuid: &str,
    collection: Option<&str>,
    documents: DocumentStream<'_>,
    summary: &mut ExportSummary,
) -> store::Result<()> {
    let header = format!("---\nheadwater_library: \"{library_uuid}\"\n");
    let (mut tree, mut written) = (names::Tree::default(), HashSet::new());
    for document in documents {
        let (source, stored) = document?;
        let path = folder.join(tree.place(&source.connector, &source.name));
        if path.symlink_metadata().is_ok() && origin(&path, &header).is_none() {
            let message = format!("{} is there already, and was not exported from this library.", path.display());
            let remedy = "Move it away, or export to an empty folder.";
            return Err(Error::new(ErrorCode::AlreadyExists, message, remedy).into());
        }
        write_file(&path, |write| Ok(write(render(&header, &source, &stored).as_bytes())?))?;
        written.insert(folded(&path));
        summary.documents += 1;
    }
    for tree in fs::read_dir(folder).into_iter().flatten().flatten() {
        // A file's own front matter must name the tree, so that a copy which the user keeps nearby stays.
        let is_outdated = |path: &Path| {
            !written.contains(&folded(path))
                && origin(path, &header).is_some_and(|(connector, from)| {
                    tree.file_name() == names::safe(&connector).as_str() && collection.is_none_or(|name| name == from)
                })
        };
        summary.removed += sweep(&tree, &is_outdated)?;
    }
    Ok(())
}

/// Values are written as JSON, which YAML reads as quoted text whatever they hold.
pub(crate) fn render(header: &str, source: &Source, stored: &Stored) -> String {
    let fields = [
        ("connector", json!(source.connector)),
        ("collection", json!(source.collection)),
        ("source", json!(source.source)),
        ("title", json!(source.title)),
        ("state", json!(source.state)),
        ("doc_sha256", json!(stored.hash)),
        ("updated_at", json!(source.updated_at)),
    ];
    let mut page = header.to_owned();
    page.extend(fields.map(|(name, value)| format!("{name}: {value}\n")));
    page.extend(source.label.iter().map(|label| format!("label: {}\n", json!(label))));
    page.push_str("---\n");
    let Content { text, layout, .. } = &stored.content;
    let mut marked = None;
    for (paragraph, span) in Content::paragraph_spans(text).enumerate() {
        let paged = [LocatorKind::Page, LocatorKind::Slide, LocatorKind::SpeakerNotes];
        let locator = layout.locator_at(paragraph).filter(|locator| paged.contains(&locator.kind));
        if let Some(locator) = locator.filter(|_| locator != marked) {
            page.push_str(&format!("\n<!-- {locator} -->\n"));
        }
        marked = locator;
        page.extend(["\n", &text[span], "\n"]);
    }
    page
}

/// Returns the connector and collection of a file that this library exported.
fn origin(path: &Path, header: &str) -> Option<(String, String)> {
    if path.extension()? != "md" || !path.is_file() {
        return None;
    }
    let mut start = Vec::new();
    File::open(path).ok()?.take(FRONT_MATTER_BYTES).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(&start);
    let mut lines = start.strip_prefix(header)?.lines();
    let mut field = |name: &str| serde_json::from_str(lines.next()?.strip_prefix(name)?).ok();
    Some((field("connector: ")?, field("collection: ")?))
}

/// Some file systems give a name back in another case than it was written in.
fn folded(path: &Path) -> PathBuf {
    if cfg!(target_os = "linux") { path.to_owned() } else { path.to_string_lossy().to_lowercase().into() }
}

/// Removes what an earlier export wrote and this one did not.
fn sweep(entry: &DirEntry, is_outdated: &dyn Fn(&Path) -> bool) -> Result<u64> {
    let path = entry.path();
    if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
        let inside = fs::read_dir(&path).into_iter().flatten().flatten();
        let removed = inside.map(|entry| sweep(&entry, is_outdated)).sum::<Result<u64>>()?;
        if removed > 0 {
            // This fails, as it should, unless the folder is now empty.
            let _ = fs::remove_dir(&path);
        }
        return Ok(removed);
    }
    if !is_outdated(&path) {
        return Ok(0);
    }
    fs::remove_file(&path).map_err(|cause| Error::io(format_args!("remove {}", path.display()), &cause))?;
    Ok(1)
}
