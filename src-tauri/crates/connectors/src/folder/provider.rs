use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, PathBuf};

use headwater_document::{
    INSIDE, Result, Time,
    options::{OptionSet, Values},
    provider::{About, AddressField, Icon},
};

use super::{Folder, SingleFile, path, stat::Stat};
use crate::{Capabilities, Connector, Driver, Fingerprint, Place, Provider, Root, Setup, selection::Rules};

pub(crate) static FOLDER: Provider = Provider {
    about: About {
        name: "folder",
        label: "Folder or file",
        icon: Icon::Folder,
        summary: "Headwater only reads them, and changes nothing there.",
        schemes: &[],
        address: AddressField { label: "Folder or file", example: "Type a path, or choose one", hint: "" },
        secret: None,
        options: OptionSet::NONE,
    },
    item: "file",
    gone: "no longer in the folder",
    id_prefix: None,
    can: Capabilities { local: true, stable_ids: true, ..Capabilities::FILE_SERVER },
    driver: &Local { is_file: false },
};

pub(crate) static FILE: Provider = Provider {
    about: About { name: "file", label: "File", icon: Icon::File, ..FOLDER.about },
    can: Capabilities { local: true, tree: false, selects: false, ..Capabilities::FILE_SERVER },
    driver: &Local { is_file: true },
    ..FOLDER
};

struct Local {
    is_file: bool,
}

/// Returns the part of a source id before the separator and the key.
pub(crate) fn prefix(root: &Root) -> &str {
    root.location.trim_end_matches(MAIN_SEPARATOR)
}

impl Driver for Local {
    fn resolve(&self, address: &str, _: &Values) -> Result<Place> {
        path::resolve(address).map(Place::from)
    }

    fn open(&self, root: &Root, setup: &Setup) -> Result<Box<dyn Connector>> {
        let path = PathBuf::from(&root.location);
        if self.is_file {
            return Ok(Box::new(SingleFile(path, Rules::new(&root.location, &setup.selection)?)));
        }
        Ok(Box::new(Folder::new(&path, &setup.selection)?))
    }

    /// On Windows, even a look at a network share logs in to its host.
    fn acts(&self, root: &Root, _: &Values) -> Vec<String> {
        let is_share = root.location.replace('\\', "/").starts_with("//");
        Vec::from_iter(is_share.then(|| format!("Reads the network share {}.", root.location)))
    }

    fn source_id(&self, root: &Root, key: &str) -> String {
        if key.is_empty() {
            root.location.clone()
        } else {
            // Inside a container, `/` separates on every system.
            let (on_disk, inside) = key.split_at(key.find(INSIDE).unwrap_or(key.len()));
            format!("{}{MAIN_SEPARATOR}{}{inside}", prefix(root), on_disk.replace('/', MAIN_SEPARATOR_STR))
        }
    }

    fn key_of(&self, root: &Root, source: &str) -> Option<String> {
        // Windows takes both separators.
        let source = source.replace('/', MAIN_SEPARATOR_STR);
        if self.is_file {
            return (source == root.location).then(String::new);
        }
        Some(source.strip_prefix(prefix(root))?.strip_prefix(MAIN_SEPARATOR)?.replace(MAIN_SEPARATOR, "/"))
    }

    fn modified(&self, fingerprint: &Fingerprint) -> Option<Time> {
        Stat::parse(fingerprint).map(|stat| Time(stat.modified / 1_000_000))
    }

    fn is_one_item(&self, _: &Values) -> bool {
        self.is_file
    }
}
