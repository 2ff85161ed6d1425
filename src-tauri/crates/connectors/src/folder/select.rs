//! Which files and folders are passed over. Globs follow `.gitignore` syntax, in any letter case.

use std::path::{Path, PathBuf};

use headwater_document::{Error, ErrorCode, Result};
use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};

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
        let (include, exclude) = (globs(&selection.include)?, globs(&selection.exclude)?);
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
            .map(|file| file.globs.matched(&key[file.prefix_len..], is_folder))
            .find(|verdict| !verdict.is_none());
        let wanted = match verdict {
            Some(Match::Whitelist(_)) => name != IGNORE_FILE,
            Some(_) => false,
            None => (self.hidden || !hidden) && !is_litter(name, is_folder),
        };
        wanted
            && !self.exclude.matched(key, is_folder).is_ignore()
            && (is_folder
                || self.include.is_empty()
                || self.include.matched_path_or_any_parents(key, false).is_ignore())
    }
}

impl IgnoreFile {
    pub(super) fn read(path: &Path, prefix_len: usize) -> Result<Self, ignore::Error> {
        let mut builder = builder()?;
        match builder.add(path) {
            Some(cause) => Err(cause),
            None => Ok(Self { prefix_len, globs: builder.build()? }),
        }
    }
}

fn builder() -> Result<GitignoreBuilder, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(true)?.allow_unclosed_class(false);
    Ok(builder)
}

fn globs(patterns: &[String]) -> Result<Gitignore> {
    let build = || {
        let mut builder = builder()?;
        for pattern in patterns {
            // A glob given as an option is never a comment, and `./` only says that it starts at the root.
            let line = match pattern.strip_prefix("./") {
                Some(rest) => format!("/{rest}"),
                None if pattern.starts_with('#') => format!("\\{pattern}"),
                None => pattern.clone(),
            };
            builder.add_line(None, &line)?;
        }
        builder.build()
    };
    build().map_err(|cause| {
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
