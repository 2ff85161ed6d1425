//! Reads fingerprints and flags from a file's metadata, on each operating system.

use std::{
    fs::Metadata,
    time::{SystemTime, UNIX_EPOCH},
};

use headwater_document::{Code, Diagnostic};

use crate::{FileId, Fingerprint, Item};

/// The coarsest clock in use: FAT keeps times in steps of two seconds.
const TICK_NANOS: u64 = 2_000_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stat {
    bytes: u64,
    pub(super) modified: i64,
    pub(super) changed: i64,
    file_id: u64,
}

impl Stat {
    #[cfg(unix)]
    pub(super) fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let nanos = |seconds: i64, nanos: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos);
        Self {
            bytes: metadata.len(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
            file_id: metadata.ino(),
        }
    }

    /// A Windows listing has neither ctime nor file id; the creation time tells a replaced file.
    #[cfg(not(unix))]
    pub(super) fn of(metadata: &Metadata) -> Self {
        let (modified, changed) = (metadata.modified().map_or(0, nanos), metadata.created().map_or(0, nanos));
        Self { bytes: metadata.len(), modified, changed, file_id: 0 }
    }

    pub(super) fn fingerprint(self) -> Fingerprint {
        let Self { bytes, modified, changed, file_id } = self;
        let parts = [bytes.to_le_bytes(), modified.to_le_bytes(), changed.to_le_bytes(), file_id.to_le_bytes()];
        Fingerprint(parts.as_flattened().to_vec())
    }

    pub(super) fn parse(fingerprint: &Fingerprint) -> Option<Self> {
        let (&[bytes, modified, changed, file_id], []) = fingerprint.0.as_chunks() else { return None };
        let (modified, changed) = (i64::from_le_bytes(modified), i64::from_le_bytes(changed));
        Some(Self { bytes: u64::from_le_bytes(bytes), modified, changed, file_id: u64::from_le_bytes(file_id) })
    }

    pub(super) fn number(self) -> u64 {
        if cfg!(unix) { self.file_id } else { self.changed as u64 }
    }

    pub(super) fn is_renamed(self, earlier: Self) -> bool {
        (self.number(), self.bytes, self.modified) == (earlier.number(), earlier.bytes, earlier.modified)
    }

    /// Whether a write at `moment` would have to change one of the times.
    pub(super) fn settled_at(self, moment: SystemTime) -> bool {
        [self.modified, self.changed].iter().all(|time| time.abs_diff(nanos(moment)) > TICK_NANOS)
    }
}

pub(super) fn nanos(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}

pub(super) fn item(key: String, metadata: &Metadata) -> Item {
    let refusal = is_in_cloud_only(metadata).then(|| Box::new(placeholder()));
    let (fingerprint, file_id) = (Stat::of(metadata).fingerprint(), Some(FileId::listed(metadata)));
    Item { key, bytes: metadata.len(), fingerprint, file_id, refusal, ..Item::default() }
}

/// Whether opening the file would download it.
pub(super) fn is_in_cloud_only(metadata: &Metadata) -> bool {
    is_placeholder(flags(metadata))
}

pub(super) fn placeholder() -> Diagnostic {
    Diagnostic::new(
        Code::CloudPlaceholder,
        "The file is in the cloud only, and was not downloaded.",
        "In your file manager, choose “Always keep on this device” or “Download Now” for it, then sync again.",
    )
}

/// Windows file attributes, or the `st_flags` of macOS.
#[derive(Clone, Copy, Default)]
struct Flags {
    windows: u32,
    macos: u32,
}

#[cfg(windows)]
fn flags(metadata: &Metadata) -> Flags {
    Flags { windows: std::os::windows::fs::MetadataExt::file_attributes(metadata), macos: 0 }
}

#[cfg(target_os = "macos")]
fn flags(metadata: &Metadata) -> Flags {
    Flags { windows: 0, macos: std::os::macos::fs::MetadataExt::st_flags(metadata) }
}

#[cfg(not(any(windows, target_os = "macos")))]
fn flags(_: &Metadata) -> Flags {
    Flags::default()
}

fn is_placeholder(flags: Flags) -> bool {
    const OFFLINE: u32 = 0x1000;
    const RECALL_ON_OPEN: u32 = 0x4_0000;
    const RECALL_ON_DATA_ACCESS: u32 = 0x40_0000;
    const DATALESS: u32 = 0x4000_0000;
    flags.windows & (OFFLINE | RECALL_ON_OPEN | RECALL_ON_DATA_ACCESS) != 0 || flags.macos & DATALESS != 0
}

/// Whether an attribute, rather than a leading dot, hides the file.
pub(super) fn is_hidden(metadata: &Metadata) -> bool {
    const WINDOWS_HIDDEN: u32 = 0x2;
    const MACOS_HIDDEN: u32 = 0x8000;
    let flags = flags(metadata);
    flags.windows & WINDOWS_HIDDEN != 0 || flags.macos & MACOS_HIDDEN != 0
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_file_is_settled_only_once_both_its_times_are_a_tick_old() {
        let at = |seconds| UNIX_EPOCH + Duration::from_secs(seconds);
        let backdated = Stat { bytes: 1, modified: nanos(at(10)), changed: nanos(at(100)), file_id: 1 };
        assert!(!backdated.settled_at(at(101)));
        assert!(backdated.settled_at(at(103)));
    }

    #[test]
    fn files_that_would_be_downloaded_are_placeholders() {
        let (archive, pinned) = (0x20, 0x8_0000);
        assert!(is_placeholder(Flags { windows: archive | 0x40_0000, macos: 0 }));
        assert!(is_placeholder(Flags { windows: 0, macos: 0x4000_0020 }));
        assert!(!is_placeholder(Flags { windows: archive | pinned, macos: 0 }));
    }
}
