//! Makes file names that are the same on every export, valid on every system, and stay inside the tree.

use std::{collections::HashMap, path::PathBuf};

use headwater_document::DocHash;
use unicode_normalization::UnicodeNormalization;

/// This leaves room for a hash and `.md` within the usual 255 bytes.
const NAME_BYTES: usize = 200;
/// This leaves room for a prefix and a name within a bucket's 1,024 bytes.
const FOLDERS_BYTES: usize = 480;

/// Hands out paths that stay distinct even on a case-insensitive file system.
#[derive(Default)]
pub(super) struct Tree {
    /// Maps each case-folded path to the path that was asked for, with a `/` after a folder's.
    owners: HashMap<String, String>,
}

impl Tree {
    pub(super) fn place(&mut self, connector: &str, key: &str) -> PathBuf {
        let parts: Vec<&str> = [connector].into_iter().chain(key.split('/')).collect();
        let (mut path, mut asked) = (String::new(), String::new());
        for (index, part) in parts.iter().enumerate() {
            let (ending, separator) = if index + 1 == parts.len() { (".md", "") } else { ("", "/") };
            asked.extend([part, separator]);
            // The address of a page can end in a slash.
            let mut name = if part.is_empty() && separator.is_empty() { "index".into() } else { safe(part) };
            let owner = self.owners.entry(folded(&format!("{path}{name}{ending}"))).or_insert_with(|| asked.clone());
            if *owner != asked {
                name += &hash_suffix(&asked);
            }
            path.extend([&name, ending, separator]);
        }
        path.into()
    }
}

/// Returns a document's usual path, and a fallback in case that is taken. Unlike [`Tree`], it need not see the other
/// documents.
pub(crate) fn choices(connector: &str, key: &str, identity: &str) -> [String; 2] {
    let mut parts: Vec<&str> = [connector].into_iter().chain(key.split('/')).collect();
    let name = parts.pop().filter(|name| !name.is_empty()).map_or("index".into(), safe);
    // No folder may have a name that a file could have.
    let folder =
        |part: &&str| safe(part) + &if folded(part).ends_with(".md") { hash_suffix(part) } else { String::new() } + "/";
    let mut path: String = parts.iter().map(folder).collect();
    if path.len() > FOLDERS_BYTES {
        path = format!("{}{}/", folder(&connector), hash_suffix(&path));
    }
    [format!("{path}{name}.md"), format!("{path}{name}{}.md", hash_suffix(identity))]
}

/// Returns a key that is equal for all paths that some file system treats as one.
pub(crate) fn folded(path: &str) -> String {
    path.to_lowercase().nfc().collect()
}

/// Makes one path component safe. A name that has to change gets a hash, so that two names never become one.
pub(super) fn safe(name: &str) -> String {
    let forbidden = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
    let mut safe = name[..name.floor_char_boundary(NAME_BYTES)].trim_end_matches(['.', ' ']).replace(forbidden, "_");
    if safe.is_empty() || is_windows_device(&safe) {
        safe.insert(0, '_');
    }
    if safe == name { safe } else { safe + &hash_suffix(name) }
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    )
}

fn hash_suffix(name: &str) -> String {
    format!("~{}", &DocHash::of(name).to_string()[..8])
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, path::Component};

    use super::*;

    #[test]
    fn an_ordinary_name_only_gains_an_extension() {
        assert_eq!(Tree::default().place("Docs", "pumps/Über 1.pdf"), PathBuf::from("Docs/pumps/Über 1.pdf.md"));
    }

    #[test]
    fn no_name_leaves_the_tree_or_meets_another() {
        let long = "é".repeat(127);
        let keys = ["../x", "/x", "a:b", "a?b", "NUL.txt", "A.txt", "a.txt", "a.txt.md/b", &long, &format!("{long}x")];
        let mut tree = Tree::default();
        let paths: Vec<PathBuf> = keys.iter().map(|key| tree.place("..", key)).collect();
        for path in &paths {
            assert!(
                path.components().all(|part| matches!(part, Component::Normal(name) if name.len() < 255)),
                "{path:?}"
            );
            assert!(!paths.iter().any(|other| other != path && other.starts_with(path)), "{path:?} is also a folder");
        }
        assert_eq!(
            paths.iter().map(|path| path.to_string_lossy().to_lowercase()).collect::<HashSet<_>>().len(),
            keys.len()
        );
    }
}
