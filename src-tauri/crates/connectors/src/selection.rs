//! Decides what is left out. The rules go by keys, so folders and buckets share them.

use std::{borrow::Cow, path::PathBuf, sync::Arc};

use headwater_access::archive;
use headwater_document::{Code, Diagnostic, Error, Result};
use ignore::{Match, gitignore::Gitignore};

use crate::globs::{Globs, compile, folded};

pub const IGNORE_FILE: &str = ".headwaterignore";

const JUNK_FOLDERS: &[&str] = &[
    "@eaDir",
    "@Recycle",
    "@Recently-Snapshot",
    "#recycle",
    "#snapshot",
    "$RECYCLE.BIN",
    "System Volume Information",
    "lost+found",
    "__MACOSX",
    "node_modules",
];
const JUNK_FILES: &[&str] = &["Thumbs.db", "desktop.ini", "Icon\r", ".DS_Store", IGNORE_FILE, archive::MANIFEST];
/// Lock files of Office and LibreOffice, and the resource forks that macOS leaves on other drives.
const JUNK_PREFIXES: &[&str] = &["~$", ".~lock.", "._"];
/// Downloads under way and editors' scratch files.
const TEMPORARY_EXTENSIONS: &[&str] = &["crdownload", "download", "opdownload", "part", "partial", "swp", "tmp"];

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// If there are any include globs, a file must match one.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub hidden: bool,
    /// Headwater's own folder, which is never read.
    pub library: Option<PathBuf>,
}

pub(crate) struct Rules {
    globs: Globs,
    hidden: bool,
}

pub(crate) struct Candidate<'a> {
    pub(crate) key: &'a str,
    pub(crate) name: &'a str,
    pub(crate) is_folder: bool,
    pub(crate) has_hidden_attribute: bool,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Verdict<'a> {
    Taken,
    /// The entry is hidden, is junk, or matches no include glob.
    Unwanted,
    /// A pattern of the user's matches the key, after its first `prefix_len` bytes.
    Excluded {
        pattern: Cow<'a, str>,
        prefix_len: usize,
    },
}

#[derive(Clone)]
pub(crate) struct IgnoreFile {
    prefix_len: usize,
    globs: Arc<Gitignore>,
}

impl Rules {
    pub(crate) fn new(root: &str, selection: &Selection) -> Result<Self> {
        Ok(Self { globs: Globs::new(root, selection)?, hidden: selection.hidden })
    }

    /// Judges one entry, whose folders have been taken. `ignore_files` runs from the root down; the deepest that
    /// speaks of a path decides, and its `!` lines also bring back what is passed over by default.
    pub(crate) fn judge<'a>(&'a self, candidate: &Candidate<'_>, ignore_files: &'a [IgnoreFile]) -> Verdict<'a> {
        let Candidate { key, name, is_folder, has_hidden_attribute } = *candidate;
        if let Some(pattern) = self.globs.excluding(key, is_folder) {
            return Verdict::Excluded { pattern, prefix_len: 0 };
        }
        let ruling = ignore_files
            .iter()
            .rev()
            .map(|file| (file.globs.matched(&*folded(&key[file.prefix_len..]), is_folder), file.prefix_len))
            .find(|(ruling, _)| !ruling.is_none());
        // A bucket's key may have `.` or `..` as a part.
        let is_hidden = has_hidden_attribute || (name.starts_with('.') && !matches!(name, "." | ".."));
        let is_wanted = match ruling {
            Some((Match::Ignore(glob), prefix_len)) => {
                return Verdict::Excluded { pattern: glob.original().into(), prefix_len };
            }
            Some(_) => name != IGNORE_FILE,
            None => (self.hidden || !is_hidden) && !is_junk(name, is_folder),
        };
        if is_wanted && (is_folder || self.globs.includes(key)) { Verdict::Taken } else { Verdict::Unwanted }
    }

    /// Judges a key and each folder on the way to it; a key that ends in `/` is a folder. `ignore_file` is asked
    /// about the prefix of each folder that is entered, the root's empty one first.
    pub(crate) fn leaves_out<E>(
        &self,
        key: &str,
        ignore_file: impl FnMut(&str) -> Result<Option<IgnoreFile>, E>,
        has_hidden_attribute: impl Fn(&str) -> bool,
    ) -> Result<bool, E> {
        Ok(self.first_refusal(key, ignore_file, has_hidden_attribute, |_, _| ())?.is_some())
    }

    /// Like [`Self::leaves_out`], but gives `read` the first entry that is not taken.
    pub(crate) fn first_refusal<T, E>(
        &self,
        key: &str,
        mut ignore_file: impl FnMut(&str) -> Result<Option<IgnoreFile>, E>,
        has_hidden_attribute: impl Fn(&str) -> bool,
        read: impl FnOnce(&Candidate<'_>, &Verdict<'_>) -> T,
    ) -> Result<Option<T>, E> {
        let (mut ignore_files, mut start) = (Vec::new(), 0);
        for part in key.split_inclusive('/') {
            ignore_files.extend(ignore_file(&key[..start])?);
            let name = part.trim_end_matches('/');
            let key = &key[..start + name.len()];
            let has_hidden_attribute = !self.hidden && has_hidden_attribute(key);
            let candidate = Candidate { key, name, is_folder: part.ends_with('/'), has_hidden_attribute };
            let verdict = if name.is_empty() { Verdict::Taken } else { self.judge(&candidate, &ignore_files) };
            if verdict != Verdict::Taken {
                return Ok(Some(read(&candidate, &verdict)));
            }
            start += part.len();
        }
        Ok(None)
    }

    pub(crate) fn exact_keys(&self) -> impl Iterator<Item = &str> {
        self.globs.exact_keys()
    }

    /// Returns a warning if a key that is taken looks as though an exclude glob was meant for it.
    pub(crate) fn near_miss(&self, key: &str) -> Option<Error> {
        self.globs.near_miss(key)
    }
}

impl IgnoreFile {
    pub(crate) fn parse(bytes: &[u8], prefix_len: usize) -> Result<Self, Diagnostic> {
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or_else(|| Self::unreadable("it is not UTF-8 text"))?;
        let globs = compile(text.trim_start_matches('\u{feff}').split(['\r', '\n'])).map_err(Self::unreadable)?;
        Ok(Self { prefix_len, globs: Arc::new(globs) })
    }

    /// A file that cannot be understood stops its folder: going on would take in what was meant to stay out.
    pub(crate) fn unreadable(cause: impl std::fmt::Display) -> Diagnostic {
        let cause = cause.to_string();
        Diagnostic::new(
            Code::Unreadable,
            format!(
                "The folder was left alone, because its {IGNORE_FILE} cannot be read: {}.",
                cause.trim_end_matches('.')
            ),
            "Correct that file and save it as UTF-8, then sync again.",
        )
    }
}

pub(crate) fn is_junk(name: &str, is_folder: bool) -> bool {
    let among = |list: &[&str], value: &str| list.iter().any(|known| known.eq_ignore_ascii_case(value));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if is_folder {
        // Safari keeps a download under way in a folder.
        return among(JUNK_FOLDERS, name) || extension == "download";
    }
    among(JUNK_FILES, name)
        || among(TEMPORARY_EXTENSIONS, extension)
        || JUNK_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.ends_with('~')
}
