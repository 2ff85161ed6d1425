//! Limits the load on each server, across all the connectors of this process.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
    time::Duration,
};

use headwater_access::http;
use parking_lot::Mutex;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, sleep_until},
};
use url::Url;

const AT_ONCE: usize = 4;
/// The least time between the starts of two requests to someone else's server.
const SPACING: Duration = Duration::from_millis(100);
/// A longer `Retry-After` is honoured by failing now, rather than by holding up the run.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// Caps a pause, so that one odd answer cannot shut a site out for as long as the window stays open.
const LONGEST_BAN: Duration = Duration::from_hours(24);

pub(super) struct Host {
    slots: Arc<Semaphore>,
    next_start: Mutex<Instant>,
    spacing: Duration,
}

impl Host {
    pub(super) fn of(url: &Url) -> Arc<Self> {
        static HOSTS: LazyLock<Mutex<HashMap<String, Arc<Host>>>> = LazyLock::new(Mutex::default);
        let mut hosts = HOSTS.lock();
        hosts.retain(|_, host| Arc::strong_count(host) > 1 || *host.next_start.lock() > Instant::now());
        let host = hosts.entry(url.origin().ascii_serialization()).or_insert_with(|| {
            let spacing = if http::is_on_this_link(url) { Duration::ZERO } else { SPACING };
            Arc::new(Self { slots: Arc::new(Semaphore::new(AT_ONCE)), next_start: Instant::now().into(), spacing })
        });
        Arc::clone(host)
    }

    /// Waits for the right to make one request. The error is a wait that would be too long.
    pub(super) async fn turn(&self, crawl_delay: Duration) -> Result<Option<OwnedSemaphorePermit>, Duration> {
        let slot = Arc::clone(&self.slots).acquire_owned().await.ok();
        loop {
            // The time is checked again after every sleep, since an answer may have asked for a pause meanwhile.
            let (now, start) = {
                let (now, mut next_start) = (Instant::now(), self.next_start.lock());
                if *next_start <= now {
                    *next_start = now + self.spacing.max(crawl_delay.min(LONGEST_WAIT));
                    return Ok(slot);
                }
                (now, *next_start)
            };
            if start - now > LONGEST_WAIT {
                return Err(start - now);
            }
            sleep_until(start).await;
        }
    }

    pub(super) fn pause(&self, length: Duration) {
        let mut next_start = self.next_start.lock();
        *next_start = (*next_start).max(Instant::now() + length.min(LONGEST_BAN));
    }
}
