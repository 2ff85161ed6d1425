//! Waits for a server during a listing, while the engine shows progress and listens for a stop.

use std::{ops::ControlFlow, pin::pin, time::Duration};

use headwater_access::http::block_on;
use headwater_document::{CancellationToken, Result};
use tokio::time::timeout;

use crate::{Change, Sink};

const HEARTBEAT: Duration = Duration::from_millis(500);

/// `Break` ends the listing, and holds the error if there was one.
pub(crate) type Flow<T = ()> = ControlFlow<Result<()>, T>;

pub(crate) fn wait<T>(stop: &CancellationToken, sink: &mut Sink<'_>, work: impl Future<Output = Result<T>>) -> Flow<T> {
    let mut work = pin!(work);
    loop {
        match block_on(stop, async { timeout(HEARTBEAT, &mut work).await }) {
            None => return ControlFlow::Break(Ok(())),
            Some(Ok(Ok(done))) => return ControlFlow::Continue(done),
            Some(Ok(Err(error))) => return ControlFlow::Break(Err(error)),
            Some(Err(_)) => sink(Change::Waiting).map_break(Ok)?,
        }
    }
}
