//! Which files and folders are passed over. Globs follow `.gitignore` syntax, in any letter case.

use std::{
    borrow::Cow,
    fs,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use headwater_document::{Error, ErrorCode, Result};
use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};

use unicode_normalization::UnicodeNormalization;

pub(super) const IGNORE_FILE: &str = ".headwaterignore";

const LITTER_FOLDERS: &[&str] = &[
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
const LITTER_FILES: &[&str] = &["Thumbs.db", "desktop.ini", "Icon\r", ".DS_Store", IGNORE_FILE];
/// Lock files of Office and LibreOffice, and the resource forks that macOS leaves on other drives.
const LITTER_PREFIXES: &[&str] = &["~$", ".~lock.", "._"];
/// Downloads under way and editors' scratch files.
const TEMPORARY_EXTENSIONS: &[&str] = &["crdownload", "download", "opdownload", "part", "partial", "swp", "tmp"];

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// When there are any, a file must match one.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub hidden: bool,
    /// Headwater's own folder, which is never read.
    pub library: Option<PathBuf>,
}

pub(super) struct Rules {
    include: Gitignore,
    exclude: Gitignore,
    hidden: bool,
    library: Option<PathBuf>,
}

pub(super) struct Candidate<'a> {
    pub(super) key: &'a str,
    pub(super) name: &'a str,
    pub(super) is_folder: bool,
    pub(super) hidden: bool,
}

/// A `.headwaterignore`, and how much of a key names the folder that it stands in.
pub(super) struct IgnoreFile {
    prefix_len: usize,
    globs: Gitignore,
}

impl Rules {
    pub(super) fn new(root: &Path, selection: &Selection) -> Result<Self> {
        let library = selection.library.clone();
        if library.as_ref().is_some_and(|library| root.starts_with(library)) {
            return Err(Error::new(
                ErrorCode::InvalidArgument,
                format!("{} belongs to Headwater’s own library.", root.display()),
                "Choose a folder outside the library, or keep the library somewhere else.",
            ));
        }
        let (include, exclude) = (option_globs(root, &selection.include)?, option_globs(root, &selection.exclude)?);
        Ok(Self { include, exclude, hidden: selection.hidden, library })
    }

    pub(super) fn is_library(&self, folder: &Path) -> bool {
        self.library.as_deref() == Some(folder)
    }

    /// `ignore_files` runs from the root down; the deepest that speaks of a path decides, and its
    /// `!` lines also bring back what is passed over by default.
    pub(super) fn takes(&self, candidate: &Candidate<'_>, ignore_files: &[IgnoreFile]) -> bool {
        let Candidate { key, name, is_folder, hidden } = *candidate;
        let verdict = ignore_files
            .iter()
            .rev()
            .map(|file| file.globs.matched(&*folded(&key[file.prefix_len..]), is_folder))
            .find(|verdict| !verdict.is_none());
        let wanted = match verdict {
            Some(Match::Whitelist(_)) => name != IGNORE_FILE,
            Some(_) => false,
            None => (self.hidden || !hidden) && !is_litter(name, is_folder),
        };
        let key = &*folded(key);
        wanted
            && !self.exclude.matched(key, is_folder).is_ignore()
            && (is_folder
                || self.include.is_empty()
                || self.include.matched_path_or_any_parents(key, false).is_ignore())
    }
}

impl IgnoreFile {
    /// The error says what is wrong with the file.
    pub(super) fn read(path: &Path, prefix_len: usize) -> Result<Self, String> {
        let text = fs::read_to_string(path).map_err(|cause| cause.to_string())?;
        if text.contains('\0') {
            return Err("it is not UTF-8 text".into());
        }
        let globs =
            globs(text.trim_start_matches('\u{feff}').split(['\r', '\n'])).map_err(|cause| cause.to_string())?;
        Ok(Self { prefix_len, globs })
    }
}

/// The matcher ignores case only in ASCII, and macOS writes an accent apart from its letter.
fn folded(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.to_lowercase().nfc().collect::<String>().into() }
}

fn globs(lines: impl Iterator<Item = impl AsRef<str>>) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(true)?.allow_unclosed_class(false);
    for line in lines {
        builder.add_line(None, &folded(line.as_ref()))?;
    }
    builder.build()
}

/// An option is never a comment, and may be typed as a path: under `./`, or whole.
fn option_globs(root: &Path, patterns: &[String]) -> Result<Gitignore> {
    let root = format!("{}/", root.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
    let line = |pattern: &String| {
        let pattern = pattern.replace(MAIN_SEPARATOR, "/");
        match pattern.strip_prefix("./").or_else(|| pattern.strip_prefix(&root)) {
            Some(rest) => format!("/{rest}"),
            None if pattern.starts_with('#') => format!("\\{pattern}"),
            None => pattern,
        }
    };
    globs(patterns.iter().map(line)).map_err(|cause| {
        Error::new(
            ErrorCode::InvalidArgument,
            format!("A glob is not valid: {cause}."),
            "Write it as in a .gitignore file, such as *.pdf or drafts/**.",
        )
    })
}

fn is_litter(name: &str, is_folder: bool) -> bool {
    let among = |list: &[&str], value: &str| list.iter().any(|known| known.eq_ignore_ascii_case(value));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if is_folder {
        // Safari keeps a download under way in a folder.
        return among(LITTER_FOLDERS, name) || extension == "download";
    }
    among(LITTER_FILES, name)
        || among(TEMPORARY_EXTENSIONS, extension)
        || LITTER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.ends_with('~')
}
