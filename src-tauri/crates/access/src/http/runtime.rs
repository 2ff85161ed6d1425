//! Bridges the blocking engine and the asynchronous client.

use std::{pin::pin, sync::LazyLock, time::Duration};

use headwater_document::CancellationToken;
use tokio::runtime::{Builder, Runtime};

const CANCEL_POLL: Duration = Duration::from_millis(50);

/// The runtime starts on first use, so a library of folders never pays for it.
pub fn runtime() -> &'static Runtime {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        let runtime = Builder::new_multi_thread().worker_threads(2).thread_name("network").enable_all().build();
        runtime.expect("the system can start two threads")
    });
    &RUNTIME
}

/// Runs `work` on the calling thread. Returns `None` if it was cancelled.
pub fn block_on<T>(stop: &CancellationToken, work: impl Future<Output = T>) -> Option<T> {
    block_on_while(|| !stop.is_cancelled(), work)
}

/// Like [`block_on`], for work that has more than one reason to end.
pub fn block_on_while<T>(is_wanted: impl Fn() -> bool, work: impl Future<Output = T>) -> Option<T> {
    runtime().block_on(async {
        let mut work = pin!(work);
        while is_wanted() {
            if let Ok(done) = tokio::time::timeout(CANCEL_POLL, &mut work).await {
                return Some(done);
            }
        }
        None
    })
}
