//! Applies the selection rules to paths on a disk.

use std::{
    collections::HashMap,
    ffi::OsStr,
    fs::{self, DirEntry},
    path::Path,
};

use headwater_access::archive;
use headwater_document::Diagnostic;

use super::{Folder, stat};
use crate::{
    IGNORE_FILE,
    selection::{Candidate, IgnoreFile, Verdict, is_junk},
};

/// Applies the rules to one key at a time, with no walk. It reads each ignore file once.
pub(super) struct KeyFilter<'a> {
    folder: &'a Folder,
    ignore_files: HashMap<String, Result<Option<IgnoreFile>, Diagnostic>>,
}

impl<'a> KeyFilter<'a> {
    pub(super) fn new(folder: &'a Folder) -> Self {
        Self { folder, ignore_files: HashMap::new() }
    }

    /// Goes by the name alone; a folder's key ends in `/`. It fails if an ignore file on the way cannot be read.
    pub(super) fn leaves_out(&mut self, key: &str) -> Result<bool, Diagnostic> {
        Ok(self.first_refusal(key, |_, _| ())?.is_some())
    }

    /// Gives `read` the first entry on the way to the key that is not taken.
    pub(super) fn first_refusal<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&Candidate<'_>, &Verdict<'_>) -> T,
    ) -> Result<Option<T>, Diagnostic> {
        let Folder { root, rules, .. } = self.folder;
        let ignore_file = |prefix: &str| {
            let read = || ignore_file(&root.join(prefix), prefix);
            self.ignore_files.entry(prefix.to_owned()).or_insert_with(read).clone()
        };
        let has_hidden_attribute = |key: &str| {
            cfg!(any(windows, target_os = "macos"))
                && root.join(key).symlink_metadata().is_ok_and(|metadata| stat::is_hidden(&metadata))
        };
        rules.first_refusal(key, ignore_file, has_hidden_attribute, read)
    }

    /// Whether a link to this real path must not be read: it leads out of the root, or to a file that is left out.
    pub(super) fn bars_link_to(&mut self, real_root: &Path, target: &Path) -> bool {
        let Ok(inside) = target.strip_prefix(real_root) else { return true };
        let key = inside.iter().map(escaped_name).collect::<Vec<_>>().join("/");
        // git-annex keeps every file as a link into this hidden folder.
        if format!("/{key}").contains("/.git/annex/objects/") {
            return false;
        }
        let mut folders = target.ancestors().skip(1).take_while(|folder| *folder != real_root);
        folders.any(|folder| self.folder.is_own(folder)) || self.leaves_out(&key).unwrap_or(true)
    }
}

impl Folder {
    /// Whether Headwater itself writes the folder.
    pub(super) fn is_own(&self, folder: &Path) -> bool {
        self.library.as_deref() == Some(folder) || is_of_archive(folder)
    }

    /// Visits every entry, whether the rules take it or not. Entries in a trash folder count as deleted.
    pub(super) fn visit_all(&self, mut visit: impl FnMut(&str, &DirEntry)) {
        let mut folders = vec![(String::new(), self.root.clone())];
        while let Some((prefix, folder)) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let (name, is_folder) =
                    (escaped_name(&entry.file_name()), entry.file_type().is_ok_and(|kind| kind.is_dir()));
                if is_junk(&name, is_folder) || name == ".git" || name.to_lowercase().starts_with(".trash") {
                    continue;
                }
                let key = format!("{prefix}{name}");
                visit(&key, &entry);
                if is_folder && !self.is_own(&entry.path()) {
                    folders.push((key + "/", entry.path()));
                }
            }
        }
    }
}

pub(super) fn is_of_archive(path: &Path) -> bool {
    archive::PARTS.iter().any(|part| path.ends_with(part)) && path.with_file_name(archive::MANIFEST).is_file()
}

pub(super) fn ignore_file(folder: &Path, prefix: &str) -> Result<Option<IgnoreFile>, Diagnostic> {
    let path = folder.join(IGNORE_FILE);
    if !path.is_file() {
        return Ok(None);
    }
    IgnoreFile::parse(&fs::read(path).map_err(IgnoreFile::unreadable)?, prefix.len()).map(Some)
}

/// Bytes that are not UTF-8 become `\xNN`, so that two such names stay two sources.
pub(super) fn escaped_name(name: &OsStr) -> String {
    let mut text = String::with_capacity(name.len());
    for chunk in name.as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            text += &format!("\\x{byte:02x}");
        }
    }
    text
}

/// Whether the folder holds the name in just this spelling. The usual disks of macOS and Windows also answer to
/// another letter case, and to an accent that is written otherwise.
pub(super) fn has_exact_name(folder: &Path, name: &str) -> bool {
    let other_case = |c: char| if c.is_ascii_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
    let other: String = name.chars().map(other_case).collect();
    // Most names need no listing, which would cost as much as the folder is large.
    if name.is_ascii() && (other == name || folder.join(other).symlink_metadata().is_err()) {
        return true;
    }
    fs::read_dir(folder).map_or(true, |mut entries| entries.any(|entry| entry.is_ok_and(|one| one.file_name() == name)))
}
