//! One window for each library. Files in the library enforce this, so it needs no session bus.

use std::{
    fs::{self, File, TryLockError},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use headwater_engine::{Error, ErrorCode, Result};

const LOCK: &str = "locks/window";
/// A later start makes this file, and the window answers by removing it.
const SHOW_REQUEST: &str = "locks/window-wanted";
const TIMEOUT: Duration = Duration::from_secs(30);
const TICK: Duration = Duration::from_millis(50);

pub(crate) struct Instance {
    _lock: File,
    show_request: PathBuf,
}

impl Instance {
    /// Returns `None` if the library has a window already. If `wanted`, that window has been brought forward.
    pub(crate) fn claim(library: &Path, wanted: bool) -> Result<Option<Self>> {
        let fault = |cause| Error::io(format!("use the library at {}", library.display()), &cause);
        let (lock, show_request) = (File::create(library.join(LOCK)).map_err(fault)?, library.join(SHOW_REQUEST));
        let mut requested_at: Option<Instant> = None;
        // A window that is closing never answers, so the lock is tried until one of the two happens.
        loop {
            match (lock.try_lock(), requested_at) {
                (Ok(()), _) => {
                    let instance = Self { _lock: lock, show_request };
                    instance.answer();
                    return Ok(Some(instance));
                }
                (Err(TryLockError::Error(cause)), _) => return Err(fault(cause)),
                (_, None) if !wanted => return Ok(None),
                (_, None) => requested_at = Some(File::create(&show_request).map(|_| Instant::now()).map_err(fault)?),
                _ if !show_request.exists() => return Ok(None),
                (_, Some(since)) if since.elapsed() < TIMEOUT => thread::sleep(TICK),
                _ => {
                    let message = "This library is open in another window, which does not answer.";
                    return Err(Error::new(ErrorCode::Io, message, "Quit that one, and try again."));
                }
            }
        }
    }

    /// Returns whether a later start has asked for the window, and acknowledges that request.
    pub(crate) fn answer(&self) -> bool {
        fs::remove_file(&self.show_request).is_ok()
    }
}
