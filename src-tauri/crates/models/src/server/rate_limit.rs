//! When a server may be asked next. All callers of one model in a process share the limit.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::time::sleep_until;

use crate::ModelSetting;

/// A wrong date from a server must not silence it for good.
const LONGEST_HOLD: Duration = Duration::from_secs(3600);

struct Times {
    /// The next slot under the user's rate limit.
    next_turn: Instant,
    /// The end of the server's `Retry-After`.
    held_until: Instant,
}

pub(super) struct RateLimiter {
    model: String,
    interval: Duration,
}

impl RateLimiter {
    pub(super) fn of(setting: &ModelSetting) -> Self {
        let interval = setting.requests_per_minute.and_then(|limit| Duration::from_secs(60).checked_div(limit));
        Self { model: setting.identity(), interval: interval.unwrap_or_default() }
    }

    /// Waits for the next slot. If the server wants a pause longer than `longest_pause`, returns that pause instead.
    pub(super) async fn turn(&self, longest_pause: Duration) -> Result<(), Duration> {
        let turn = self.with_times(|times, now| {
            let pause = times.held_until.saturating_duration_since(now);
            if pause > longest_pause {
                return Err(pause);
            }
            let turn = times.next_turn.max(now + pause);
            times.next_turn = turn + self.interval;
            Ok(turn)
        })?;
        sleep_until(turn.into()).await;
        Ok(())
    }

    pub(super) fn hold(&self, pause: Duration) {
        self.with_times(|times, now| times.held_until = times.held_until.max(now + pause.min(LONGEST_HOLD)));
    }

    fn with_times<T>(&self, work: impl FnOnce(&mut Times, Instant) -> T) -> T {
        static TIMES: Mutex<BTreeMap<String, Times>> = Mutex::new(BTreeMap::new());
        let (mut all, now) = (TIMES.lock(), Instant::now());
        work(all.entry(self.model.clone()).or_insert(Times { next_turn: now, held_until: now }), now)
    }
}
