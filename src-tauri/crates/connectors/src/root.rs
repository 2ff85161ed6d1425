//! What a connector points at, and how its keys become source ids. Sources are stored by key, so a
//! root can move.

use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path};

use headwater_document::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Connector,
    folder::{Folder, Selection, SingleFile, local_path},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ConnectorKind {
    Folder,
    File,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Root {
    pub kind: ConnectorKind,
    #[serde(rename = "root")]
    pub location: String,
}

impl Root {
    /// The root that a user's reference names. It must exist.
    pub fn resolve(reference: &str) -> Result<Self> {
        let path = local_path(reference)?;
        let unavailable = |message: String, remedy: &str| Error::new(ErrorCode::RootUnavailable, message, remedy);
        let metadata = path.metadata().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => unavailable(
                format!("There is no folder or file at {}.", path.display()),
                "Check the spelling of the path, or plug in the drive that it is on.",
            ),
            _ => Error::io(format_args!("open {}", path.display()), &cause),
        })?;
        let kind = if metadata.is_dir() {
            ConnectorKind::Folder
        } else if metadata.is_file() {
            ConnectorKind::File
        } else {
            let message = format!("{} is a device, socket or pipe.", path.display());
            return Err(unavailable(message, "Choose an ordinary folder or file."));
        };
        let location = path.into_os_string().into_string().map_err(|path| {
            unavailable(format!("The path {} is not valid Unicode.", path.display()), "Rename it and try again.")
        })?;
        Ok(Self { kind, location })
    }

    pub fn open(&self, selection: &Selection) -> Result<Box<dyn Connector>> {
        Ok(match self.kind {
            ConnectorKind::Folder => Box::new(Folder::new(self.location.as_ref(), selection)?),
            ConnectorKind::File => Box::new(SingleFile::new(self.location.as_ref())),
        })
    }

    pub fn source_id(&self, key: &str) -> String {
        if key.is_empty() {
            return self.location.clone();
        }
        let folder = self.location.trim_end_matches(MAIN_SEPARATOR);
        format!("{folder}{MAIN_SEPARATOR}{}", key.replace('/', MAIN_SEPARATOR_STR))
    }

    /// The length of [`Self::source_id`], without building it.
    pub fn source_id_len(&self, key: &str) -> usize {
        match key.len() {
            0 => self.location.len(),
            length => self.location.trim_end_matches(MAIN_SEPARATOR).len() + 1 + length,
        }
    }

    /// The key of a source id, if it lies under this root.
    pub fn key_of(&self, source: &str) -> Option<String> {
        match self.kind {
            ConnectorKind::File => (source == self.location).then(String::new),
            ConnectorKind::Folder => {
                let rest = source.strip_prefix(self.location.trim_end_matches(MAIN_SEPARATOR))?;
                Some(rest.strip_prefix(MAIN_SEPARATOR)?.replace(MAIN_SEPARATOR, "/"))
            }
        }
    }

    /// How a key is shown beside its connector: the path under the root.
    pub fn name_of<'a>(&'a self, key: &'a str) -> &'a str {
        if key.is_empty() { self.short_name() } else { key }
    }

    /// The last part of the key, which holds the extension.
    pub fn file_name<'a>(&'a self, key: &'a str) -> &'a str {
        let name = self.name_of(key);
        name.rsplit_once('/').map_or(name, |(_, last)| last)
    }

    pub fn short_name(&self) -> &str {
        Path::new(&self.location).file_name().and_then(|name| name.to_str()).unwrap_or("root")
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn folder(location: &str) -> Root {
        Root { kind: ConnectorKind::Folder, location: location.into() }
    }

    #[test]
    fn a_key_and_its_source_id_convert_both_ways() {
        for (root, source) in [(folder("/docs"), "/docs/a/b.md"), (folder("/"), "/a/b.md")] {
            assert_eq!(root.source_id("a/b.md"), source);
            assert_eq!(root.source_id_len("a/b.md"), source.len());
            assert_eq!(root.key_of(source).as_deref(), Some("a/b.md"));
        }
    }

    #[test]
    fn a_folder_with_a_longer_name_is_not_under_the_root() {
        assert_eq!(folder("/docs").key_of("/docs-old/a.md"), None);
    }
}
