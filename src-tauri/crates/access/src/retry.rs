//! The one retry policy: which failures are tried again, how often, and after what pause.

use std::{
    hash::{BuildHasher, RandomState},
    time::{Duration, Instant},
};

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::{
    StatusCode,
    header::{HeaderMap, RETRY_AFTER},
};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(15);
/// No attempt starts later than this after the first failure.
const MAX_ELAPSED: Duration = Duration::from_secs(120);

/// Makes up to `attempts` attempts, and returns the first outcome that will not change, or the last. `may_pass`
/// returns `None` for a final outcome, and otherwise the pause that the server asked for, which may be zero.
pub async fn retry<T, Attempt: Future<Output = T>>(
    attempts: u32,
    attempt: impl Fn() -> Attempt,
    may_pass: impl Fn(&T) -> Option<Duration>,
) -> T {
    let (mut failures, mut first_failure) = (0, None);
    loop {
        let outcome = attempt().await;
        let Some(asked) = may_pass(&outcome) else { return outcome };
        failures += 1;
        let (pause, waited) = (backoff(failures).max(asked), first_failure.get_or_insert_with(Instant::now).elapsed());
        if failures >= attempts || waited.saturating_add(pause) > MAX_ELAPSED {
            return outcome;
        }
        drop(outcome);
        tracing::debug!(failures, ?pause, "a request failed, and will be tried again");
        tokio::time::sleep(pause).await;
    }
}

pub fn is_transient(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500 | 502..=599)
}

/// The pause after this many failures, from 1. Jitter keeps requests that failed together from retrying together.
fn backoff(failures: u32) -> Duration {
    let spread = 0.75 + (RandomState::new().hash_one(failures) % 500) as f64 / 1000.0;
    FIRST_PAUSE.saturating_mul(2u32.saturating_pow(failures.saturating_sub(1))).min(MAX_PAUSE).mul_f64(spread)
}

/// The pause for background work that is retried without end. It grows to about a minute.
pub fn long_backoff(failures: u32) -> Duration {
    4 * backoff(failures)
}

/// Reads the `Retry-After` header, which is given in seconds or as a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    pause_until(headers.get(RETRY_AFTER)?.to_str().ok()?.trim(), Timestamp::now())
}

fn pause_until(value: &str, now: Timestamp) -> Option<Duration> {
    value.parse().map(Duration::from_secs).ok().or_else(|| {
        let moment = DateTimeParser::new().parse_timestamp(value).ok()?;
        Some(moment.duration_since(now).try_into().unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let seconds = |value| pause_until(value, "2026-03-02T10:00:00Z".parse().unwrap()).map(|pause| pause.as_secs());
        assert_eq!(seconds("7"), Some(7));
        assert_eq!(seconds("Mon, 02 Mar 2026 10:01:30 GMT"), Some(90));
        assert_eq!(seconds("Mon, 02 Mar 2026 09:00:00 GMT"), Some(0));
        assert_eq!(seconds("soon"), None);
    }

    #[test]
    fn pauses_grow_up_to_a_limit() {
        assert!(backoff(1) < backoff(3) && backoff(3) < backoff(5));
        assert!(backoff(u32::MAX) < 2 * MAX_PAUSE);
    }
}
