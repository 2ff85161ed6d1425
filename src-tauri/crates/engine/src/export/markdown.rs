//! A tree of Markdown files: `<connector>/<path under its root>.md`.
//!
//! Each file opens with the library's UUID. Only files that do are ever replaced or removed.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use headwater_document::{Content, Error, ErrorCode, LocatorKind};
use serde_json::json;

use super::{Documents, names, write_file};
use crate::{
    api::{ExportSummary, Source},
    store::{self, versions::Stored},
};

pub(super) fn write(
    folder: &Path,
    library_uuid: &str,
    connector_names: &[&str],
    documents: Documents<'_>,
    summary: &mut ExportSummary,
) -> store::Result<()> {
    let opening = format!("---\nheadwater_library: \"{library_uuid}\"\n");
    let (mut tree, mut written) = (names::Tree::default(), HashSet::new());
    for document in documents {
        let (source, stored) = document?;
        let path = folder.join(tree.place(&source.connector, &source.name));
        if path.symlink_metadata().is_ok() && !opens_with(&path, &opening) {
            let message = format!("{} is there already, and was not exported from this library.", path.display());
            return Err(
                Error::new(ErrorCode::AlreadyExists, message, "Move it away, or export to an empty folder.").into()
            );
        }
        write_file(&path, |write| Ok(write(render(&opening, &source, &stored).as_bytes())?))?;
        written.insert(folded(&path));
        summary.documents += 1;
    }
    for name in connector_names {
        summary.removed += sweep(&folder.join(names::safe(name)), &opening, &written)?;
    }
    Ok(())
}

/// Values are written as JSON, which YAML reads as quoted text whatever they hold.
fn render(opening: &str, source: &Source, stored: &Stored) -> String {
    let fields = [
        ("source", json!(source.source)),
        ("title", json!(source.title)),
        ("connector", json!(source.connector)),
        ("collection", json!(source.collection)),
        ("state", json!(source.state)),
        ("doc_sha256", json!(stored.hash)),
        ("updated_at", json!(source.updated_at)),
    ];
    let mut page = opening.to_owned();
    page.extend(fields.map(|(name, value)| format!("{name}: {value}\n")));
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

fn opens_with(path: &Path, opening: &str) -> bool {
    let mut start = vec![0; opening.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == opening.as_bytes()
}

/// Some file systems give a name back in another case than it was written in.
fn folded(path: &Path) -> PathBuf {
    if cfg!(target_os = "linux") { path.to_owned() } else { path.to_string_lossy().to_lowercase().into() }
}

/// Removes what an earlier export wrote and this one did not.
fn sweep(folder: &Path, opening: &str, written: &HashSet<PathBuf>) -> headwater_document::Result<u64> {
    let mut removed = 0;
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            removed += sweep(&path, opening, written)?;
        } else if !written.contains(&folded(&path)) && opens_with(&path, opening) {
            fs::remove_file(&path).map_err(|cause| Error::io(format_args!("remove {}", path.display()), &cause))?;
            removed += 1;
        }
    }
    if removed > 0 {
        // This fails, as it should, unless the folder is now empty.
        let _ = fs::remove_dir(folder);
    }
    Ok(removed)
}
