//! Keeps a panic from leaving a process that runs for months half alive.

use std::{
    panic::{self, AssertUnwindSafe},
    thread,
};

use headwater_document::{CancellationToken, Error, Result};

/// Makes an error of a panic. The library is left sound, since unwinding rolls a transaction back.
pub(crate) fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::internal("a thread panicked")))
}

/// Tells the other threads of a scope to end if this one panics, since the scope waits for them all.
pub(crate) struct StopOnPanic<'a>(pub(crate) &'a CancellationToken);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}

#[cfg(test)]
mod tests {
    use headwater_document::ErrorCode;

    use super::*;

    #[test]
    fn a_panic_in_one_thread_ends_its_scope_with_an_error() {
        let stop = &CancellationToken::default();
        let outcome = caught(|| {
            thread::scope(|scope| {
                scope.spawn(|| {
                    let _guard = StopOnPanic(stop);
                    panic!("a fault");
                });
                while !stop.is_cancelled() {
                    thread::yield_now();
                }
            });
            Ok(())
        });
        assert_eq!(outcome.unwrap_err().code, ErrorCode::Internal);
    }
}
