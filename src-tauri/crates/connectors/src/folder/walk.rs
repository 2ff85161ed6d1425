//! Lists a tree with one `stat` a file.
//!
//! A link to a folder is never entered: what lies inside the root is listed under its real name,
//! and what lies outside is not the connector's. That also rules out loops. A link to a file inside
//! the root is a document, unless that file is left out.

use std::{
    fs::{self, DirEntry, Metadata},
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use headwater_document::{Error, ErrorCode, Result};

use super::{
    Folder,
    read::unreadable,
    renames::{Anchors, Named},
    select::{KeyFilter, escaped_name, has_exact_name, ignore_file},
    stat, unavailable,
};
use crate::{
    Change, Item, Listing, Sink,
    selection::{Candidate, IgnoreFile, Verdict},
};

pub(super) fn walk(folder: &Folder, listing: &Listing<'_>, sink: &mut Sink<'_>) -> Result<ControlFlow<()>> {
    let root = &folder.root;
    let real_root = dunce::canonicalize(root).map_err(|cause| unavailable(root, &cause))?;
    let ignore_file = ignore_file(root, "").map_err(|why| Error::of(ErrorCode::RootUnavailable, why))?;
    let mut walk = Walk {
        folder,
        real_root: &real_root,
        ignore_files: ignore_file.into_iter().collect(),
        links: KeyFilter::new(folder),
        anchors: Anchors::default(),
        has_warned: false,
        sink,
    };
    let flow = match listing.only {
        Some(keys) => keys.iter().try_for_each(|key| walk.down_to(root, "", key)),
        None => walk.folder("", list(root).map_err(|cause| unavailable(root, &cause))?, None),
    };
    // An excluded key may lie inside another, where the walk does not go.
    for key in folder.rules.exact_keys().filter(|_| listing.only.is_none()) {
        walk.anchors.add(root, Named::exactly(key));
    }
    // Even a walk that was cut short saves its anchors, since a rename may come before the next.
    let saved = walk.anchors.into_change(listing.saved_state).map_or(ControlFlow::Continue(()), sink);
    Ok(if flow.is_break() { flow } else { saved })
}

struct Walk<'a, 'b> {
    folder: &'a Folder,
    real_root: &'a Path,
    ignore_files: Vec<IgnoreFile>,
    links: KeyFilter<'a>,
    anchors: Anchors,
    has_warned: bool,
    sink: &'a mut Sink<'b>,
}

type Entries = Vec<(String, DirEntry)>;

impl Walk<'_, '_> {
    fn folder(&mut self, prefix: &str, entries: Entries, ignore_file: Option<IgnoreFile>) -> ControlFlow<()> {
        let depth = self.ignore_files.len();
        self.ignore_files.extend(ignore_file);
        for (name, entry) in &entries {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            self.entry(prefix, name, &|| entry.path(), entry.metadata(), is_folder)?;
        }
        self.ignore_files.truncate(depth);
        ControlFlow::Continue(())
    }

    /// Goes to one key by the rules of a whole walk, but lists none of the folders on the way.
    fn down_to(&mut self, folder: &Path, prefix: &str, key: &str) -> ControlFlow<()> {
        let rest = &key[prefix.len()..];
        let name = rest.split('/').next().unwrap_or(rest);
        let path = folder.join(name);
        let metadata = path.symlink_metadata();
        if metadata.is_ok() && !has_exact_name(folder, name) {
            return ControlFlow::Continue(());
        }
        let is_folder = metadata.as_ref().is_ok_and(Metadata::is_dir);
        if name == rest {
            return self.entry(prefix, name, &|| path.clone(), metadata, is_folder);
        }
        let prefix = &key[..=prefix.len() + name.len()];
        let has_hidden_attribute = metadata.as_ref().is_ok_and(stat::is_hidden);
        let candidate = Candidate { key: prefix.trim_end_matches('/'), name, is_folder, has_hidden_attribute };
        if metadata.is_err_and(|cause| cause.kind() != io::ErrorKind::NotFound) {
            return (self.sink)(Change::Unlisted(prefix.into()));
        }
        if !is_folder || !self.takes(&candidate) || self.folder.is_own(&path) {
            return ControlFlow::Continue(());
        }
        let Ok(ignore_file) = ignore_file(&path, prefix) else { return (self.sink)(Change::Unlisted(prefix.into())) };
        let depth = self.ignore_files.len();
        self.ignore_files.extend(ignore_file);
        let flow = self.down_to(&path, prefix, key);
        self.ignore_files.truncate(depth);
        flow
    }

    /// For a link, `metadata` is the link's own. `path` is lazy, since few entries need it.
    fn entry(
        &mut self,
        prefix: &str,
        name: &str,
        path: &dyn Fn() -> PathBuf,
        metadata: io::Result<Metadata>,
        is_folder: bool,
    ) -> ControlFlow<()> {
        // Older macOS shows a file that is only in iCloud as a hidden stub beside its place.
        let stub_of = name.strip_prefix('.').and_then(|name| name.strip_suffix(".icloud"));
        let name = stub_of.filter(|name| !name.is_empty()).unwrap_or(name);
        let key = [prefix, name].concat();
        let metadata = metadata.and_then(|metadata| self.through_link(path, metadata));
        let has_hidden_attribute = stub_of.is_none() && metadata.as_ref().is_ok_and(stat::is_hidden);
        if !self.takes(&Candidate { key: &key, name, is_folder, has_hidden_attribute }) {
            return ControlFlow::Continue(());
        }
        if is_folder {
            return self.subfolder(key, &path());
        }
        let item = match metadata {
            Ok(_) if stub_of.is_some() => Item::refused(key, stat::placeholder()),
            Ok(metadata) if metadata.is_file() => {
                let mut item = stat::item(key, &metadata);
                item.exact = item.key.contains("\\x").then(|| path().into());
                item
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Item::refused(key, unreadable("file", &cause)),
            _ => return ControlFlow::Continue(()),
        };
        if !self.has_warned
            && let Some(warning) = self.folder.rules.near_miss(&item.key)
        {
            self.has_warned = true;
            (self.sink)(Change::Warning(warning))?;
        }
        (self.sink)(Change::Seen(item))
    }

    fn takes(&mut self, candidate: &Candidate<'_>) -> bool {
        let verdict = self.folder.rules.judge(candidate, &self.ignore_files);
        if let Some(named) = Named::by(candidate, &verdict) {
            self.anchors.add(&self.folder.root, named);
        }
        verdict == Verdict::Taken
    }

    /// Returns the target's metadata for a link that may be read, and otherwise the link's own.
    fn through_link(&mut self, path: &dyn Fn() -> PathBuf, metadata: Metadata) -> io::Result<Metadata> {
        match metadata.is_symlink().then(|| dunce::canonicalize(path())) {
            Some(Ok(target)) if !self.links.bars_link_to(self.real_root, &target) => target.metadata(),
            _ => Ok(metadata),
        }
    }

    fn subfolder(&mut self, key: String, path: &Path) -> ControlFlow<()> {
        if self.folder.is_own(path) {
            return ControlFlow::Continue(());
        }
        let prefix = format!("{key}/");
        let why = match list(path).map(|entries| (ignore_file(path, &prefix), entries)) {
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

/// Sorts by name, so that a run goes through a folder in the order that a person would.
fn list(folder: &Path) -> io::Result<Entries> {
    let named = |entry: io::Result<DirEntry>| entry.map(|entry| (escaped_name(&entry.file_name()), entry));
    let mut entries: Entries = fs::read_dir(folder)?.map(named).collect::<io::Result<_>>()?;
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}
