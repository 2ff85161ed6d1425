//! Matches keys against the include and exclude options. Globs follow `.gitignore` syntax, in any letter case.

use std::{borrow::Cow, collections::HashSet, path::MAIN_SEPARATOR};

use headwater_document::{Error, ErrorCode, Result};
use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};
use unicode_normalization::UnicodeNormalization;

use crate::Selection;

/// An exclude that starts with this is no glob. It names one file or folder, in its exact letter case.
const EXACT: &str = "path:";

pub(crate) struct Globs {
    include: Gitignore,
    exclude: Gitignore,
    /// The keys of `path:` excludes. A folder's key ends in `/`.
    exact: HashSet<String>,
    /// The excludes that are implicitly anchored at the root, rewritten to match at any depth. Used for warnings.
    loosened: Gitignore,
    /// The excludes that start with the root's own name, as a shell completes them, without it. Used for warnings.
    shortened: Gitignore,
}

impl Globs {
    pub(crate) fn new(root: &str, selection: &Selection) -> Result<Self> {
        let (exact, globs): (Vec<String>, Vec<String>) =
            selection.exclude.iter().cloned().partition(|pattern| pattern.starts_with(EXACT));
        let is_anchored_unawares = |glob: &&String| {
            glob.trim_end_matches('/').contains('/')
                && !["/", "./", "**/", "!", root].iter().any(|s| glob.starts_with(s))
        };
        let loosened: Vec<String> =
            globs.iter().filter(is_anchored_unawares).map(|glob| format!("**/{glob}")).collect();
        let top = root.replace(MAIN_SEPARATOR, "/");
        let name = top.rsplit('/').next().unwrap_or_default();
        let shortened = globs.iter().filter_map(|glob| glob.trim_start_matches("./").strip_prefix(name));
        let shortened = shortened.filter(|rest| rest.len() > 1 && rest.starts_with('/')).map(str::to_owned);
        let key = |path: &String| {
            let path = &path[EXACT.len()..];
            under(root, path).unwrap_or_else(|| path.into()).trim_start_matches('/').nfc().collect()
        };
        Ok(Self {
            include: option_globs(root, &selection.include)?,
            exclude: option_globs(root, &globs.iter().flat_map(|glob| readings(root, glob)).collect::<Vec<_>>())?,
            exact: exact.iter().map(key).collect(),
            shortened: option_globs(root, &shortened.collect::<Vec<_>>())?,
            loosened: option_globs(root, &loosened)?,
        })
    }

    /// Returns the exclude that matches this entry itself, ignoring its parent folders.
    pub(crate) fn excluding(&self, key: &str, is_folder: bool) -> Option<Cow<'_, str>> {
        if self.names_exactly(key, is_folder) {
            return Some(EXACT.into());
        }
        match self.exclude.matched(&*folded(key), is_folder) {
            Match::Ignore(glob) => Some(glob.original().into()),
            _ => None,
        }
    }

    fn names_exactly(&self, key: &str, is_folder: bool) -> bool {
        !self.exact.is_empty() && {
            let key: String = key.trim_start_matches('/').nfc().collect();
            self.exact.contains(&key) || (is_folder && self.exact.contains(&(key + "/")))
        }
    }

    pub(crate) fn exact_keys(&self) -> impl Iterator<Item = &str> {
        self.exact.iter().map(String::as_str)
    }

    pub(crate) fn includes(&self, key: &str) -> bool {
        self.include.is_empty() || matches(&self.include, &folded(key))
    }

    /// Judges a key of a flat listing. A key that ends in `/` also counts as its folder.
    pub(crate) fn takes(&self, key: &str) -> bool {
        !self.excludes(key) && self.includes(key)
    }

    pub(crate) fn excludes(&self, key: &str) -> bool {
        matches(&self.exclude, &folded(key))
            || self.names_exactly(key, false)
            || key.match_indices('/').any(|(at, _)| self.names_exactly(&key[..at], true))
    }

    pub(crate) fn near_miss(&self, key: &str) -> Option<Error> {
        if self.loosened.is_empty() && self.shortened.is_empty() {
            return None;
        }
        let path = folded(key.trim_start_matches(['/', '\\', '.']));
        let matching = |globs: &Gitignore| match globs.matched_path_or_any_parents(&*path, false) {
            Match::Ignore(glob) => Some(glob.original().to_owned()),
            _ => None,
        };
        let (message, remedy) = if let Some(meant) = matching(&self.shortened) {
            let message = format!("An exclude starts with the root’s own name, so {key} is read.");
            (message, format!("Excludes start inside the root. Write {meant} to leave it out."))
        } else {
            let loose = matching(&self.loosened)?;
            let typed = &loose["**/".len()..];
            (
                format!("“{typed}” holds only directly under the root, so {key} is read."),
                format!("Write {loose} to leave it out at any depth, or /{typed} if the root’s alone is meant."),
            )
        };
        // A `!` line may have brought it back on purpose.
        let is_unruled = self.exclude.matched_path_or_any_parents(&*path, false).is_none();
        is_unruled.then(|| Error::new(ErrorCode::NotLeftOut, message, remedy))
    }
}

fn matches(globs: &Gitignore, key: &str) -> bool {
    // The matcher panics on a path that starts at a root, and a key may.
    let path = key.trim_start_matches(['/', '\\']).trim_end_matches('/');
    let path = if path.starts_with("./") { path.trim_start_matches(['.', '/']) } else { path };
    globs.matched_path_or_any_parents(path, key.ends_with('/')).is_ignore()
}

/// The matcher ignores case only in ASCII, and macOS writes an accent apart from its letter.
pub(crate) fn folded(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.to_lowercase().nfc().collect::<String>().into() }
}

pub(crate) fn compile(lines: impl Iterator<Item = impl AsRef<str>>) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(true)?.allow_unclosed_class(false);
    for line in lines {
        builder.add_line(None, &folded(line.as_ref()))?;
    }
    builder.build()
}

/// Returns the rest of a pattern that starts with `./` or with the root's path.
fn under(root: &str, pattern: &str) -> Option<String> {
    let (root, pattern) = (root.replace(MAIN_SEPARATOR, "/") + "/", pattern.replace(MAIN_SEPARATOR, "/"));
    pattern.strip_prefix("./").or_else(|| pattern.strip_prefix(&root)).map(str::to_owned)
}

/// Makes a pattern relative to the root, so that it still holds after the root has moved.
pub fn without_root(root: &str, pattern: &str) -> String {
    match pattern.strip_prefix(EXACT) {
        Some(path) => under(root, path).map(|rest| format!("{EXACT}{rest}")),
        None => under(root, pattern).map(|rest| format!("./{rest}")),
    }
    .unwrap_or_else(|| pattern.into())
}

/// Brackets are common in names, so an exclude that has any also stands for itself, letter by letter.
fn readings(root: &str, glob: &str) -> Vec<String> {
    let glob = without_root(root, glob);
    let plain = |c: char| if matches!(c, '[' | '{' | '}') { format!("[{c}]") } else { c.into() };
    let literal: String = glob.chars().map(plain).collect();
    if literal == glob || glob.starts_with('!') || glob.contains('\\') { vec![glob] } else { vec![glob, literal] }
}

/// Escapes a leading `#`, since an option is never a comment.
fn option_globs(root: &str, patterns: &[String]) -> Result<Gitignore> {
    let line = |pattern: &String| {
        let pattern = pattern.replace(MAIN_SEPARATOR, "/");
        match under(root, &pattern) {
            Some(rest) => format!("/{rest}"),
            None if pattern.starts_with('#') => format!("\\{pattern}"),
            None => pattern,
        }
    };
    compile(patterns.iter().map(line)).map_err(|cause| {
        Error::invalid(
            format!("A glob is not valid: {cause}."),
            "Write it as in a .gitignore file, such as *.pdf or drafts/**.",
        )
    })
}

pub(crate) fn exactly(key: &str) -> String {
    // Options are trimmed, and are edited as lines.
    let is_plain = key.trim_end() == key && !key.contains(char::is_control);
    if is_plain { format!("{EXACT}{key}") } else { escaped(&format!("/{key}")) }
}

pub(crate) fn escaped(path: &str) -> String {
    let mut glob = String::new();
    for c in path.chars() {
        match c {
            // A backslash is a separator on Windows, so a class does the escaping.
            '*' | '?' | '[' | '{' | '}' => glob.extend(['[', c, ']']),
            '\\' => glob.push('?'),
            _ if c.is_control() => glob.push('?'),
            _ => glob.push(c),
        }
    }
    if glob.ends_with(' ') {
        glob.replace_range(glob.len() - 1.., "[ ]");
    }
    glob
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exclude_for_a_key_matches_that_key_and_no_other() {
        for (key, other) in [
            ("a.md", "b/a.md"),
            ("[1] *?.md", "1 xy.md"),
            ("{a,b}.md", "a.md"),
            ("#!é ", "#!é"),
            ("a]b", "ab"),
            ("Private/", "private/a.md"),
        ] {
            let globs =
                Globs::new("/docs", &Selection { exclude: vec![exactly(key)], ..Selection::default() }).unwrap();
            assert!(globs.excludes(key) && !globs.excludes(other), "{key}");
        }
    }
}
