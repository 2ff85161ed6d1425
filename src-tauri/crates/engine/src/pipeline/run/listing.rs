//! Runs a connector's listing. That of a tree of files runs on a thread of its own, so that its waiting
//! overlaps with loading the inventory and comparing with it.

use std::{
    mem,
    ops::ControlFlow,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Instant,
};

use headwater_connectors::{Change, Listing, Sink};
use headwater_document::{Error, Result};

use super::{Run, TICK};
use crate::store::connector_state::StoredState;

const BATCH: usize = 512;
/// This is enough to go on while some pages of the inventory are loaded.
const BATCHES_AHEAD: usize = 64;

/// Gives `take` each change, once `prepare` has made what it needs. A cancellation or an error ends the listing.
pub(super) fn list<T>(
    run: &Run<'_>,
    prepare: impl FnOnce() -> Result<T>,
    take: impl Fn(&mut T, Change) -> Result<()>,
) -> Result<T> {
    let mut result = Ok(());
    let mut pass_on = |state: &mut T, change: Change| {
        result = take(state, change);
        if result.is_err() || run.stop.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let can = &run.record.connector.root.kind.can;
    if !(can.stable_ids || can.tree) || run.options.only.is_some() {
        let mut state = prepare()?;
        changes(run, &mut |change| pass_on(&mut state, change))?;
        return result.map(|()| state);
    }
    let state = thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let lister = scope.spawn(move || {
            let (mut batch, mut sent) = (Vec::with_capacity(BATCH), Instant::now());
            let listed = changes(run, &mut |change| {
                batch.push(change);
                if batch.len() < BATCH && sent.elapsed() < TICK {
                    return ControlFlow::Continue(());
                }
                sent = Instant::now();
                let is_heard = sender.send(mem::replace(&mut batch, Vec::with_capacity(BATCH))).is_ok();
                if is_heard { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            // The receiver is gone only when the run has ended.
            let _ = sender.send(batch);
            listed
        });
        let mut state = prepare()?;
        let next = || match batches.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => Some(vec![Change::Waiting]),
            batch => batch.ok(),
        };
        // A break comes from a cancellation, or from an error that `result` keeps.
        let _ = std::iter::from_fn(next).flatten().try_for_each(|change| pass_on(&mut state, change));
        drop(batches);
        lister.join().map_err(|_| Error::internal("a thread panicked"))?.map(|()| state)
    })?;
    result.map(|()| state)
}

fn changes(run: &Run<'_>, sink: &mut Sink<'_>) -> Result<()> {
    let saved_state = &StoredState { store: run.store, connector_id: run.record.id };
    run.origin.changes(
        &Listing { may_read: !run.request.dry_run, only: run.options.only, admit: run.admit.clone(), saved_state },
        sink,
    )
}
