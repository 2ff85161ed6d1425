//! Ctrl-C and SIGTERM. The first stops the work in good order; a second ends the process, which loses nothing that
//! is committed.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

use headwater_engine::{CancellationToken, Error, Result};
use signal_hook::{consts, flag};

use crate::output::Status;

#[cfg(unix)]
const SIGNALS: [i32; 3] = [consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [consts::SIGINT, consts::SIGTERM];

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(crate) fn stop_on_signal() -> Result<CancellationToken> {
    let requested = Arc::<AtomicBool>::default();
    for signal in SIGNALS {
        flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&requested))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize))
            .and_then(|_| flag::register(signal, Arc::clone(&requested)))
            .map_err(Error::internal)?;
    }
    Ok(requested.into())
}

/// The exit status for interrupted work: what a shell reports for a program that the signal killed.
pub(crate) fn interrupted_status() -> Status {
    if RECEIVED.load(Ordering::SeqCst) == consts::SIGTERM as usize { Status::Terminated } else { Status::Interrupted }
}
