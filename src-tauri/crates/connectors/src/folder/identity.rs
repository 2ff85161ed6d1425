//! Identifies a file or folder across renames.

use std::fs::Metadata;

use serde::{Deserialize, Serialize};

use super::stat::{Stat, nanos};
use crate::Fingerprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId {
    /// The inode. A Windows listing has none, so there it is the creation time.
    pub number: u64,
    /// The creation time in nanoseconds, if the file system has one. It tells apart two files with the same inode.
    pub created: Option<i64>,
}

impl FileId {
    pub fn of(metadata: &Metadata) -> Self {
        Self { number: Stat::of(metadata).number(), created: metadata.created().ok().map(nanos) }
    }

    pub fn number_in(fingerprint: &Fingerprint) -> Option<u64> {
        Stat::parse(fingerprint).map(Stat::number)
    }

    /// Whether this is the file that had the `earlier` fingerprint, even if it was edited since. A file that only
    /// reuses the inode was created after that file's last change.
    pub fn had(self, earlier: &Fingerprint) -> bool {
        Stat::parse(earlier)
            .is_some_and(|then| then.number() == self.number && self.created.is_some_and(|born| born <= then.changed))
    }

    /// Whether two sightings of one path show the same file. FAT numbers its files anew at each mount.
    pub fn is_still(self, earlier: Self) -> bool {
        if self.created.is_some() { self.created == earlier.created } else { self == earlier }
    }
}
