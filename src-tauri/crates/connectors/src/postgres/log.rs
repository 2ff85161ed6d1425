//! Gathers the changed keys from the log, in bounded memory.

use std::{
    collections::HashSet,
    time::{Duration, Instant, SystemTime},
};

use headwater_access::postgres::{Connection, Lsn, Replication, Sent};
use headwater_document::Result;

use super::{
    pgoutput::{Decoder, Message},
    table::Table,
};

/// A batch costs the engine a few commits whatever its size, so under load it is large.
const MOST_KEYS: usize = 5000;
const MOST_KEY_BYTES: usize = 1 << 20;
const LONGEST_WAIT: Duration = Duration::from_millis(400);
const PAUSE_THAT_ENDS_BATCH: Duration = Duration::from_millis(5);
const LONGEST_GATHERING: Duration = Duration::from_millis(150);

pub(super) struct Log {
    pub(super) replication: Replication,
    /// Everything that committed before this position has been gathered. It stands still within a transaction.
    pub(super) position: Lsn,
    pub(super) pending: Pending,
    /// When the last transaction that was read committed, unless the log has since been read to its end.
    pub(super) behind_since: Option<SystemTime>,
    decoder: Decoder,
    open_xid: Option<u32>,
}

#[derive(Default)]
pub(super) struct Pending {
    pub(super) keys: HashSet<String>,
    pub(super) needs_listing: bool,
    key_bytes: usize,
    xids: HashSet<u32>,
}

impl Log {
    pub(super) fn new(replication: Replication, position: Lsn) -> Self {
        Self {
            replication,
            position,
            pending: Pending::default(),
            behind_since: None,
            decoder: Decoder::default(),
            open_xid: None,
        }
    }

    pub(super) fn has_reached(&self, end: Option<Lsn>) -> bool {
        end.is_some_and(|end| self.position >= end)
    }

    /// Waits a little for a change, and gathers those that come with it.
    pub(super) fn gather(&mut self, table: &Table, end: Option<Lsn>) -> Result<()> {
        let mut deadline = Instant::now() + LONGEST_WAIT;
        while !self.pending.is_full() && !self.has_reached(end) {
            let now = Instant::now();
            if !self.pending.is_empty() {
                deadline = deadline.min(now + LONGEST_GATHERING);
            }
            let Some(left) = deadline.checked_duration_since(now) else { break };
            match self.replication.receive(if self.pending.is_empty() { left } else { PAUSE_THAT_ENDS_BATCH })? {
                Some(Sent::Data(message)) => {
                    let message = self.decoder.decode(&message, table);
                    self.take(message);
                }
                Some(Sent::UpTo(position)) if self.open_xid.is_none() => self.position = self.position.max(position),
                Some(Sent::UpTo(_)) => {}
                None => {
                    self.behind_since.take_if(|_| self.open_xid.is_none() && self.pending.is_empty());
                    break;
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Begin { xid, committed_at } => {
                (self.open_xid, self.behind_since) = (Some(xid), Some(committed_at))
            }
            Message::Commit { end } => (self.open_xid, self.position) = (None, self.position.max(end)),
            Message::Keys(keys) => {
                self.pending.key_bytes += keys.iter().map(String::len).sum::<usize>();
                self.pending.keys.extend(keys);
                self.pending.xids.extend(self.open_xid);
            }
            Message::Anything => {
                self.pending.needs_listing = true;
                self.pending.xids.extend(self.open_xid);
            }
            Message::Irrelevant => {}
        }
    }
}

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        self.keys.is_empty() && !self.needs_listing
    }

    fn is_full(&self) -> bool {
        self.keys.len().max(self.xids.len()) >= MOST_KEYS || self.key_bytes >= MOST_KEY_BYTES
    }

    /// A commit is in the log before queries see it: for a moment, or until a synchronous standby has it.
    pub(super) fn is_visible(&self, db: &Connection) -> Result<bool> {
        let sql = "SELECT txid_snapshot_xmax(s), ARRAY(SELECT txid_snapshot_xip(s)) FROM txid_current_snapshot() s";
        let snapshot = db.query(sql, &[])?.remove(0);
        // The log has only the low half of an id, which wraps around.
        let (first_unseen, running) = (snapshot.get::<_, i64>(0) as u32, snapshot.get::<_, Vec<i64>>(1));
        Ok(self.xids.iter().all(|xid| xid.wrapping_sub(first_unseen).cast_signed() < 0)
            && !running.iter().any(|&xid| self.xids.contains(&(xid as u32))))
    }
}
