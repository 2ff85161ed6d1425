//! Watches a root for changes. A hint only says where to look; a listing then finds out what happened.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use headwater_document::{Error, ErrorCode, Result};
use notify_debouncer_mini::{
    Config, DebounceEventResult, DebouncedEventBatch, Debouncer, new_debouncer_opt,
    notify::{self, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode},
};

use super::select::is_of_archive;
use crate::Root;

/// This only batches events. The engine decides how long a file must be left alone.
const DEBOUNCE: Duration = Duration::from_millis(80);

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

pub struct Watch(#[expect(dead_code, reason = "it is held for its Drop")] Debouncer<RecommendedWatcher>);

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
        let handler = move |batch: DebounceEventResult| match batch {
            Ok(DebouncedEventBatch::Events(events)) => {
                let paths = events
                    .iter()
                    .map(|event| &event.path)
                    .filter(|changed| !changed.starts_with(&library) && !own.contains(changed))
                    .filter(|changed| !changed.ancestors().take_while(|above| *above != path).any(is_of_archive));
                if paths.clone().any(|changed| closed.contains(changed)) {
                    on_hint(Hint::Outgrown);
                }
                let keys: Vec<String> =
                    paths.filter_map(|changed| Some(key(changed.strip_prefix(&path).ok()?))).collect();
                if !keys.is_empty() {
                    on_hint(Hint::Keys(keys));
                }
            }
            Ok(_) => on_hint(Hint::Overflow),
            // A folder that went again before it could be watched.
            Err(notify::Error { kind: ErrorKind::PathNotFound | ErrorKind::WatchNotFound, .. }) => {}
            // An unreadable folder, such as `lost+found`, is not watched. A later change to it may have opened it.
            Err(cause) if is_denied(&cause) => closed.extend(cause.paths),
            Err(cause) => on_hint(Hint::Deaf(watch_failed(&cause))),
        };
        // Without the mask, Headwater's own reads would be events.
        let events = notify::Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(DEBOUNCE).with_notify_config(events);
        let mut debouncer: Debouncer<RecommendedWatcher> =
            new_debouncer_opt(config, handler).map_err(|cause| watch_failed(&cause))?;
        let depth = if is_file { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        debouncer.watcher().watch(folder, depth).map_err(|cause| watch_failed(&cause))?;
        Ok(Self(debouncer))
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
    device_and_file: (u64, u64),
    created: Option<SystemTime>,
}

impl RootIdentity {
    /// Returns `None` while the root is unavailable.
    pub fn of(root: &Root) -> Option<Self> {
        let metadata = folder_of(root).metadata().ok()?;
        #[cfg(unix)]
        let device_and_file =
            (std::os::unix::fs::MetadataExt::dev(&metadata), std::os::unix::fs::MetadataExt::ino(&metadata));
        #[cfg(not(unix))]
        let device_and_file = (0, 0);
        Some(Self { device_and_file, created: metadata.created().ok() })
    }
}
