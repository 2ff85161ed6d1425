//! Receives messages in the background, and keeps them hidden in the queue for as long as it holds them.

use std::{
    mem,
    sync::Arc,
    time::{Duration, SystemTime},
};

use futures_util::future::try_join_all;
use headwater_access::http::runtime;
use headwater_document::Result;
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};

use super::sqs::{Attributes, Message, Sqs};
use crate::Lag;

/// Receiving pauses while this many messages wait for the next batch.
const BATCH: usize = 1000;
const POLLS_AT_ONCE: usize = 8;
/// The longest poll that SQS allows.
const LONG_POLL_SECS: u64 = 20;
const BATCH_WAIT: Duration = Duration::from_millis(500);
const COUNT_EVERY: Duration = Duration::from_secs(5);
const LONGEST_RELEASE: Duration = Duration::from_secs(2);

pub(super) struct Inbox {
    shared: Arc<Shared>,
    tasks: JoinSet<()>,
}

struct Shared {
    sqs: Sqs,
    live: bool,
    visibility_secs: u64,
    state: watch::Sender<State>,
}

#[derive(Default)]
struct State {
    fresh: Vec<Message>,
    taken: Vec<Message>,
    /// About how many messages are still to be received.
    visible: u64,
    /// Set once no more messages will come.
    end: Option<Result<()>>,
}

impl State {
    fn held(&self) -> impl Iterator<Item = &Message> {
        self.fresh.iter().chain(&self.taken)
    }

    fn receipts(&self) -> Vec<String> {
        self.held().map(|message| message.receipt.clone()).collect()
    }
}

impl Inbox {
    pub(super) async fn open(sqs: Sqs, live: bool) -> Result<Self> {
        let Attributes { visible, visibility_secs } = sqs.attributes().await?;
        // Less leaves no time to renew it, and more delays a message for long after a crash.
        let visibility_secs = visibility_secs.clamp(3, 120);
        let state = watch::Sender::new(State { visible, ..State::default() });
        let (shared, mut tasks) = (Arc::new(Shared { sqs, live, visibility_secs, state }), JoinSet::new());
        // A queue that may not be read fails here, and not in the middle of a run.
        let first = shared.receive(0).await?;
        let (receiver, keeper) = (shared.clone(), shared.clone());
        tasks.spawn(async move { receiver.end(receiver.keep_receiving(first, visible).await) });
        tasks.spawn(async move {
            keeper.end(tokio::try_join!(keeper.keep_hidden(), keeper.keep_counting()).map(drop));
        });
        Ok(Self { shared, tasks })
    }

    /// Returns no messages if none came in time, or if all that were waiting have been taken.
    pub(super) async fn take(&self) -> Result<Vec<Message>> {
        let Shared { live, state, .. } = &*self.shared;
        let (mut watcher, enough) = (state.subscribe(), if *live { 1 } else { BATCH });
        let ready = async { drop(watcher.wait_for(|state| state.end.is_some() || state.fresh.len() >= enough).await) };
        if *live {
            // Running out of time only means a smaller batch.
            let _ = timeout(BATCH_WAIT, ready).await;
        } else {
            ready.await;
        }
        state.borrow().end.clone().transpose()?;
        state.send_modify(|state| state.taken = mem::take(&mut state.fresh));
        Ok(state.borrow().taken.clone())
    }

    /// Deletes the batch's finished messages. The others come again once they are no longer hidden.
    pub(super) async fn finish(&self, is_done: impl Fn(&Message) -> bool) -> Result<()> {
        let Shared { sqs, state, .. } = &*self.shared;
        let done: Vec<String> =
            state.borrow().taken.iter().filter(|&taken| is_done(taken)).map(|done| done.receipt.clone()).collect();
        sqs.delete(&done).await?;
        state.send_modify(|state| state.taken.clear());
        Ok(())
    }

    pub(super) fn lag(&self) -> Lag {
        let (state, now) = (self.shared.state.borrow(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
        let oldest = state.held().filter_map(|message| message.sent).min();
        Lag {
            waiting: Some(state.visible + state.held().count() as u64),
            seconds: oldest.map(|sent| now.saturating_sub(sent).as_secs()),
            ..Lag::default()
        }
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.tasks.abort_all();
        let receipts = self.shared.state.borrow().receipts();
        // If this fails they come back by themselves, only later.
        let _ = runtime().block_on(async { timeout(LONGEST_RELEASE, self.shared.sqs.hide(&receipts, 0)).await });
    }
}

impl Shared {
    fn end(&self, outcome: Result<()>) {
        self.state.send_modify(|state| state.end = Some(state.end.take().unwrap_or(Ok(())).and(outcome)));
    }

    async fn receive(&self, wait: u64) -> Result<usize> {
        let messages = self.sqs.receive(wait, self.visibility_secs).await?;
        let count = messages.len();
        self.state.send_modify(|state| {
            state.visible = state.visible.saturating_sub(count as u64);
            state.fresh.extend(messages);
        });
        Ok(count)
    }

    /// Polls once at a time while the queue is quiet, and more in parallel as polls bring more.
    async fn keep_receiving(&self, first: usize, waiting_at_first: u64) -> Result<()> {
        let (mut last, mut all, mut watcher) = (first, first, self.state.subscribe());
        // A poll that does not wait asks only some of the queue's servers.
        let wait = if self.live { LONG_POLL_SECS } else { 1 };
        while self.live || (all as u64) < waiting_at_first {
            drop(watcher.wait_for(|state| state.fresh.len() < BATCH).await);
            last = try_join_all((0..last.clamp(1, POLLS_AT_ONCE)).map(|_| self.receive(wait))).await?.iter().sum();
            all += last;
            if last == 0 && !self.live {
                break;
            }
        }
        Ok(())
    }

    async fn keep_hidden(&self) -> Result<()> {
        loop {
            sleep(Duration::from_secs(self.visibility_secs) / 3).await;
            let receipts = self.state.borrow().receipts();
            self.sqs.hide(&receipts, self.visibility_secs).await?;
        }
    }

    /// Skips the count while nothing is held or known to wait, since the poll then shows that the queue is empty.
    async fn keep_counting(&self) -> Result<()> {
        let mut watcher = self.state.subscribe();
        loop {
            sleep(COUNT_EVERY).await;
            drop(watcher.wait_for(|state| state.visible > 0 || state.held().next().is_some()).await);
            let visible = self.sqs.attributes().await?.visible;
            self.state.send_modify(|state| state.visible = visible);
        }
    }
}
