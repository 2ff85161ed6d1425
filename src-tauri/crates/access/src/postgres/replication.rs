//! Streams a logical replication slot. Messages wait at the server until they are asked for.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use bytes::{Buf, BufMut, Bytes};
use headwater_document::{CancellationToken, Result};
use postgres_protocol::message::frontend::{self, CopyData};
use tokio::task::AbortHandle;
pub use tokio_postgres::types::PgLsn as Lsn;

use super::{
    PATIENCE, Settings,
    failure::{disconnected, timed_out},
    login::log_in,
    wire::{Sender, Wire},
    with_timeout,
};
use crate::http::runtime;

/// The interval is well within any `wal_sender_timeout`, after which the server hangs up.
const HEARTBEAT: Duration = Duration::from_secs(1);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);
/// Two positions and a time come before the plugin's message.
const DATA_HEADER: usize = 24;

pub enum Sent {
    /// A message of the output plugin, cut short if it is very long.
    Data(Bytes),
    /// Every transaction that committed before this position has been sent.
    UpTo(Lsn),
}

pub struct Replication {
    wire: Wire,
    confirmed: Arc<AtomicU64>,
    heartbeat: AbortHandle,
    silence: Duration,
    stop: CancellationToken,
}

impl Replication {
    /// Runs the commands of `first`, and then `start`, which is a `START_REPLICATION` command.
    pub fn start(
        settings: &Settings,
        key: Option<&str>,
        first: &[String],
        start: &str,
        stop: &CancellationToken,
    ) -> Result<Self> {
        let password = settings.password(key);
        let connecting = async {
            let mut wire = Wire::connect(settings).await?;
            log_in(&mut wire, settings, password.as_deref()).await.map(|()| wire)
        };
        let mut wire = with_timeout(stop, settings.connect_timeout, connecting)?.ok_or_else(timed_out)??;
        for (command, answer) in first.iter().map(|command| (command.as_str(), b'Z')).chain([(start, b'W')]) {
            let running = async {
                wire.sender.send(|out| frontend::query(command, out)).await?;
                wire.until(answer).await
            };
            with_timeout(stop, PATIENCE, running)?.ok_or_else(timed_out)??;
        }
        let confirmed = Arc::<AtomicU64>::default();
        let heartbeat = runtime().spawn(send_heartbeats(wire.sender.clone(), confirmed.clone())).abort_handle();
        Ok(Self { wire, confirmed, heartbeat, silence: Duration::ZERO, stop: stop.clone() })
    }

    /// Returns `None` if nothing arrived within `patience`.
    pub fn receive(&mut self, patience: Duration) -> Result<Option<Sent>> {
        let began = Instant::now();
        let Some(message) = with_timeout(&self.stop, patience, self.wire.until(b'd'))? else {
            self.silence += began.elapsed();
            return if self.silence > PATIENCE { Err(timed_out()) } else { Ok(None) };
        };
        self.silence = Duration::ZERO;
        let mut message = message?;
        match message.try_get_u8().map_err(disconnected)? {
            b'w' if message.len() > DATA_HEADER => Ok(Some(Sent::Data(message.slice(DATA_HEADER..)))),
            b'k' => Ok(Some(Sent::UpTo(message.try_get_u64().map_err(disconnected)?.into()))),
            _ => Err(disconnected("the server sent a message of an unknown kind")),
        }
    }

    /// Lets the server forget all that committed before `position`.
    pub fn confirm(&mut self, position: Lsn) -> Result<()> {
        self.confirmed.store(position.into(), Ordering::Relaxed);
        with_timeout(&self.stop, PATIENCE, send_status(&self.wire.sender, &self.confirmed))?.ok_or_else(timed_out)?
    }
}

impl Drop for Replication {
    /// Waits for the server to hang up, by when it has read the last report and let go of the slot.
    fn drop(&mut self) {
        self.heartbeat.abort();
        // A server that misses the goodbye notices the closed connection.
        let _ = with_timeout(&CancellationToken::default(), CLOSE_TIMEOUT, async {
            let goodbye = self.wire.sender.send(|out| {
                frontend::terminate(out);
                Ok(())
            });
            // Whether or not that worked, the connection is read to its end.
            let _ = goodbye.await;
            while self.wire.receive().await.is_ok() {}
        });
    }
}

/// Keeps the connection alive while the reader is busy elsewhere, however long that takes.
async fn send_heartbeats(sender: Sender, confirmed: Arc<AtomicU64>) {
    while send_status(&sender, &confirmed).await.is_ok() {
        tokio::time::sleep(HEARTBEAT).await;
    }
}

/// Sends a standby status update. It asks for a reply, so that silence means a dead connection.
async fn send_status(sender: &Sender, confirmed: &AtomicU64) -> Result<()> {
    let sending = sender.send(|out| {
        let (mut status, position) = (vec![b'r'], confirmed.load(Ordering::Relaxed));
        // Written, flushed and applied; then the client's clock, which the server only shows.
        for field in [position, position, position, 0] {
            status.put_u64(field);
        }
        status.put_u8(1);
        CopyData::new(status.as_slice()).map(|message| message.write(out))
    });
    sending.await
}
