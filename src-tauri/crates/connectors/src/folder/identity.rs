//! Identifies a file or folder across renames.

use std::{fs::Metadata, path::Path};

use serde::{Deserialize, Serialize};

use super::stat::{Stat, nanos};
use crate::Fingerprint;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId {
    /// The inode, or Windows's file index. A Windows listing has none, so there it is the creation time.
    pub number: u64,
    /// The creation time in nanoseconds, if the file system has one. It tells apart two files with the same inode.
    pub created: Option<i64>,
}

impl FileId {
    /// The identity of what is at `path`, which may be a link.
    #[cfg(not(windows))]
    pub fn at(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().map(|metadata| Self::listed(&metadata))
    }

    /// Creation times are shared by files that are unpacked together, and kept by some ways of copying, so the file
    /// index is asked for. FAT's changes at a rename, though, and FAT is known by its coarse times.
    #[cfg(windows)]
    pub fn at(path: &Path) -> Option<Self> {
        use std::{fs::File, os::windows::fs::OpenOptionsExt};
        const FOLDERS_AND_LINKS_TOO: u32 = 0x0220_0000;
        const FAT_TICK_NANOS: i64 = 10_000_000;
        let file = File::options().access_mode(0).custom_flags(FOLDERS_AND_LINKS_TOO).open(path).ok()?;
        let (listed, number) =
            (Self::listed(&file.metadata().ok()?), winapi_util::file::information(&file).ok()?.file_index());
        let is_ntfs = number >> 48 != 0;
        let is_fat = !is_ntfs && listed.created.is_some_and(|created| created % FAT_TICK_NANOS == 0);
        Some(if is_fat || number == 0 { listed } else { Self { number, created: None } })
    }

    /// Whether no later file can have this identity. Windows puts a count of its reuses into an index.
    pub(super) fn is_never_reused(self) -> bool {
        self.created.is_some() || cfg!(windows)
    }

    /// The identity as a listing gives it, which on Windows cannot be compared with that [`at`](Self::at) a path.
    pub(super) fn listed(metadata: &Metadata) -> Self {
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
