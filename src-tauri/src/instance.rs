//! One window for each library. Files in the library settle it, so it needs no session bus.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use headwater_engine::{Error, ErrorCode, Result};

const LOCK: &str = "locks/window";
/// A later start makes this file, and the window answers by removing it.
const KNOCK: &str = "locks/window-wanted";
const PATIENCE: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(50);

pub(crate) struct Instance {
    _lock: File,
    knock: PathBuf,
}

impl Instance {
    /// `None` when the library has a window already, which has then come forward if it is `wanted`.
    pub(crate) fn claim(library: &Path, wanted: bool) -> Result<Option<Self>> {
        let fault = |cause| Error::io(format!("use the library at {}", library.display()), &cause);
        let (lock, knock) = (File::create(library.join(LOCK)).map_err(fault)?, library.join(KNOCK));
        let mut knocked_at: Option<Instant> = None;
        // A window that is closing never answers, so the lock is tried until one of the two happens.
        loop {
            match (lock.try_lock(), knocked_at) {
                (Ok(()), _) => {
                    let instance = Self { _lock: lock, knock };
                    instance.answer();
                    return Ok(Some(instance));
                }
                (Err(TryLockError::Error(cause)), _) => return Err(fault(cause)),
                (_, None) if !wanted => return Ok(None),
                (_, None) => knocked_at = Some(File::create(&knock).map(|_| Instant::now()).map_err(fault)?),
                _ if !knock.exists() => return Ok(None),
                (_, Some(since)) if since.elapsed() < PATIENCE => thread::sleep(TICK),
                _ => {
                    let message = "This library is open in another window, which does not answer.";
                    return Err(Error::new(ErrorCode::Io, message, "Quit that one, and try again."));
                }
            }
        }
    }

    /// Whether a later start has asked for the window.
    pub(crate) fn answer(&self) -> bool {
        fs::remove_file(&self.knock).is_ok()
    }
}
