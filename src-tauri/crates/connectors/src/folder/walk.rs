//! Lists a tree with one `stat` a file.
//!
//! A link to a folder is never entered: what lies inside the root is listed under its real name,
//! and what lies outside is not the connector's. That also rules out loops. A link to a file inside
//! the root is a document.

use std::{
    ffi::OsStr,
    fmt::Write,
    fs::{self, DirEntry, Metadata},
    io,
    ops::ControlFlow,
    path::Path,
};

use headwater_document::{Code, Diagnostic, Error, ErrorCode, Result};

use super::{
    read::unreadable,
    select::{Candidate, IGNORE_FILE, IgnoreFile, Rules},
    stat, unavailable,
};
use crate::{Change, Item, Sink};

pub(super) fn walk(root: &Path, rules: &Rules, sink: &mut Sink<'_>) -> Result<ControlFlow<()>> {
    let entries = list(root).map_err(|cause| unavailable(root, &cause))?;
    let ignore_file =
        ignore_file(&entries, "").map_err(|why| Error::new(ErrorCode::RootUnavailable, why.message, why.remedy))?;
    let real_root = dunce::canonicalize(root).map_err(|cause| unavailable(root, &cause))?;
    let mut walk = Walk { real_root: &real_root, rules, ignore_files: Vec::new(), sink };
    Ok(walk.folder("", entries, ignore_file))
}

struct Walk<'a, 'b> {
    real_root: &'a Path,
    rules: &'a Rules,
    ignore_files: Vec<IgnoreFile>,
    sink: &'a mut Sink<'b>,
}

type Entries = Vec<(String, DirEntry)>;

impl Walk<'_, '_> {
    fn folder(&mut self, prefix: &str, entries: Entries, ignore_file: Option<IgnoreFile>) -> ControlFlow<()> {
        let depth = self.ignore_files.len();
        self.ignore_files.extend(ignore_file);
        for (name, entry) in &entries {
            self.entry(prefix, name, entry)?;
        }
        self.ignore_files.truncate(depth);
        ControlFlow::Continue(())
    }

    fn entry(&mut self, prefix: &str, name: &str, entry: &DirEntry) -> ControlFlow<()> {
        // Older macOS shows a file that is only in iCloud as a hidden stub beside its place.
        let stub_of = name.strip_prefix('.').and_then(|name| name.strip_suffix(".icloud"));
        let name = stub_of.filter(|name| !name.is_empty()).unwrap_or(name);
        let key = [prefix, name].concat();
        let metadata = entry.metadata().and_then(|metadata| self.through_link(entry, metadata));
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let hidden = name.starts_with('.') || (stub_of.is_none() && metadata.as_ref().is_ok_and(stat::is_hidden));
        if !self.rules.takes(&Candidate { key: &key, name, is_folder, hidden }, &self.ignore_files) {
            return ControlFlow::Continue(());
        }
        if is_folder {
            return self.subfolder(key, &entry.path());
        }
        let item = match metadata {
            Ok(_) if stub_of.is_some() => Item::refused(key, stat::placeholder()),
            Ok(metadata) if metadata.is_file() => {
                let mut item = stat::item(key, &metadata);
                item.exact = item.key.contains("\\x").then(|| entry.path().into());
                item
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Item::refused(key, unreadable("file", &cause)),
            _ => return ControlFlow::Continue(()),
        };
        (self.sink)(Change::Seen(item))
    }

    /// The target's metadata for a link that stays inside the root, else the link's own.
    fn through_link(&self, entry: &DirEntry, metadata: Metadata) -> io::Result<Metadata> {
        match metadata.is_symlink().then(|| dunce::canonicalize(entry.path())) {
            Some(Ok(target)) if target.starts_with(self.real_root) => target.metadata(),
            _ => Ok(metadata),
        }
    }

    fn subfolder(&mut self, key: String, path: &Path) -> ControlFlow<()> {
        if self.rules.is_library(path) {
            return ControlFlow::Continue(());
        }
        let prefix = format!("{key}/");
        let why = match list(path).map(|entries| (ignore_file(&entries, &prefix), entries)) {
            Ok((Ok(ignore_file), entries)) => return self.folder(&prefix, entries, ignore_file),
            Ok((Err(why), _)) => Some(why),
            // Moved or deleted a moment ago; the next listing will tell which.
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => Some(unreadable("folder", &cause)),
        };
        (self.sink)(Change::Unlisted(prefix))?;
        why.map_or(ControlFlow::Continue(()), |why| (self.sink)(Change::Seen(Item::refused(key, why))))
    }
}

/// Sorted, so that runs go through a folder in the order that a person would.
fn list(folder: &Path) -> io::Result<Entries> {
    let named = |entry: io::Result<DirEntry>| entry.map(|entry| (spelled(&entry.file_name()), entry));
    let mut entries: Entries = fs::read_dir(folder)?.map(named).collect::<io::Result<_>>()?;
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

/// Bytes that are not UTF-8 become `\xNN`, so that two such names stay two sources.
fn spelled(name: &OsStr) -> String {
    let mut text = String::with_capacity(name.len());
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// A file that cannot be understood stops its folder: going on would take in what was meant to stay out.
fn ignore_file(entries: &Entries, prefix: &str) -> Result<Option<IgnoreFile>, Diagnostic> {
    let Some((_, entry)) = entries.iter().find(|(name, entry)| name == IGNORE_FILE && entry.path().is_file()) else {
        return Ok(None);
    };
    IgnoreFile::read(&entry.path(), prefix.len()).map(Some).map_err(|cause| {
        Diagnostic::new(
            Code::Unreadable,
            format!("The folder was left alone, because its {IGNORE_FILE} cannot be read: {cause}."),
            "Correct that file and save it as UTF-8, then sync again.",
        )
    })
}
