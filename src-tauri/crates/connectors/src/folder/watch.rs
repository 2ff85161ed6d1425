//! Watches a root for changes. A hint only says where to look; a listing then finds out what happened.

mod hub;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use headwater_document::{Error, ErrorCode, Result};
use notify_debouncer_mini::notify::{self, ErrorKind};

use self::hub::{Notice, Subscription};
use super::{FileId, select::is_of_archive};
use crate::Root;

pub enum Hint {
    /// The empty key is the root itself.
    Keys(Vec<String>),
    /// Events were lost.
    Overflow,
    /// The watch must be started afresh, to take in a folder that it lacks.
    Outgrown,
    /// Some changes will be missed from now on.
    Deaf(Error),
}

pub struct Watch(#[expect(dead_code, reason = "it is held for its Drop")] Subscription);

impl Watch {
    /// An error says why the root must be polled instead. Changes in `library` or in an archive are not reported.
    pub fn start(root: &Root, library: &Path, on_hint: impl Fn(Hint) + Send + 'static) -> Result<Self> {
        let (folder, is_file) = (folder_of(root), !root.kind.can.tree);
        if is_remote(folder) {
            return Err(polling(
                "The folder is on a network or virtual drive, which does not announce all changes",
                "Keep it on a local disk if changes must show at once.",
            ));
        }
        let (path, library) = (PathBuf::from(&root.location), library.to_owned());
        let mut closed: Vec<PathBuf> = Vec::new();
        // `headwater watch > log.txt` would otherwise sync its own reports for ever.
        let own: Vec<PathBuf> =
            ["/proc/self/fd/1", "/proc/self/fd/2"].iter().filter_map(|link| fs::read_link(link).ok()).collect();
        let listener = move |notice: Notice<'_>| match notice {
            Notice::Changed(paths) => {
                let paths = paths
                    .iter()
                    .filter(|changed| !changed.starts_with(&library) && !own.iter().any(|own| own == **changed))
                    .filter(|changed| !changed.ancestors().take_while(|above| *above != path).any(is_of_archive));
                if paths.clone().any(|changed| closed.iter().any(|closed| closed == changed)) {
                    on_hint(Hint::Outgrown);
                }
                let keys: Vec<String> =
                    paths.filter_map(|changed| Some(key(changed.strip_prefix(&path).ok()?))).collect();
                if !keys.is_empty() {
                    on_hint(Hint::Keys(keys));
                }
            }
            Notice::Overflow => on_hint(Hint::Overflow),
            // A folder that went again before it could be watched.
            Notice::Failed(notify::Error { kind: ErrorKind::PathNotFound | ErrorKind::WatchNotFound, .. }) => {}
            // An unreadable folder, such as `lost+found`, is not watched. A later change to it may have opened it.
            Notice::Failed(cause) if is_denied(cause) => closed.extend_from_slice(&cause.paths),
            Notice::Failed(cause) => on_hint(Hint::Deaf(watch_failed(cause))),
        };
        Subscription::start(folder, !is_file, Box::new(listener)).map(Self).map_err(|cause| watch_failed(&cause))
    }
}

fn is_denied(cause: &notify::Error) -> bool {
    matches!(&cause.kind, ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::PermissionDenied)
}

/// A save by rename replaces a file, so its folder is what is watched.
fn folder_of(root: &Root) -> &Path {
    let path = Path::new(&root.location);
    path.parent().filter(|_| !root.kind.can.tree).unwrap_or(path)
}

/// A name that a key cannot spell, or that stands for other files, is looked at through its folder.
fn key(relative: &Path) -> String {
    let is_plain = |name: &&str| !name.ends_with(".icloud");
    relative.iter().map_while(|name| name.to_str().filter(is_plain)).collect::<Vec<&str>>().join("/")
}

fn polling(cause: &str, remedy: &str) -> Error {
    Error::new(ErrorCode::Polling, format!("{cause}, so it is checked for changes at intervals instead."), remedy)
}

fn watch_failed(cause: &notify::Error) -> Error {
    const TOO_MANY_OPEN_FILES: i32 = 24;
    let (cause, remedy) = match &cause.kind {
        ErrorKind::MaxFilesWatch => (
            "The system has run out of watches for this folder".into(),
            "Raise the limit (`sudo sysctl fs.inotify.max_user_watches=524288`), then pause and resume the connector.",
        ),
        ErrorKind::Io(cause) if cause.raw_os_error() == Some(TOO_MANY_OPEN_FILES) => (
            "The system has run out of watchers for this folder".into(),
            "Raise the limit (`sudo sysctl fs.inotify.max_user_instances=1024`), then pause and resume the connector.",
        ),
        _ => {
            (format!("The folder cannot be watched ({cause})"), "Check its drive, then pause and resume the connector.")
        }
    };
    polling(&cause, remedy)
}

/// A watch on a network drive starts well, but then reports only this computer's own writes.
#[cfg(target_os = "linux")]
fn is_remote(folder: &Path) -> bool {
    // NFS, SMB, SMB2, CIFS, FUSE, 9P, Ceph, AFS, Lustre and VirtualBox's shared folders.
    const KINDS: &[u32] = &[
        0x6969,
        0x517b,
        0xfe53_4d42,
        0xff53_4d42,
        0x6573_5546,
        0x0102_1997,
        0x00c3_6400,
        0x5346_414f,
        0x0bd0_0bd0,
        0x786f_4256,
    ];
    rustix::fs::statfs(folder).is_ok_and(|drive| KINDS.contains(&(drive.f_type as u32)))
}

#[cfg(target_os = "macos")]
fn is_remote(folder: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(folder).is_ok_and(|drive| drive.f_flags & MNT_LOCAL == 0)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn is_remote(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real.to_string_lossy().starts_with(r"\\?\UNC\"))
}

/// Changes when a drive is mounted or taken away, or the folder is replaced; a watch survives neither.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RootIdentity {
    device: u64,
    folder: FileId,
}

impl RootIdentity {
    /// Returns `None` while the root is unavailable.
    pub fn of(root: &Root) -> Option<Self> {
        // With the separator, a link to a folder is followed.
        let folder = folder_of(root).join("");
        #[cfg(unix)]
        let device = std::os::unix::fs::MetadataExt::dev(&folder.metadata().ok()?);
        #[cfg(not(unix))]
        let device = 0;
        Some(Self { device, folder: FileId::at(&folder)? })
    }
}
