//! Turns the changes in the log into batches.

use std::{
    mem,
    time::{Duration, Instant},
};

use headwater_access::postgres::{Connection, Lsn};
use headwater_document::{Error, ErrorCode, OrLog, Result};

use super::{
    Database,
    cursor::{Cursor, lineage},
    leftovers,
    log::{Log, Pending},
    readiness::{self, Need},
    rows::{self, Rows},
    session,
    slot::State,
    start,
    table::Table,
    wait_until,
};
use crate::{Admit, Batch, Change, Changes, Following, Lag, Stream};

/// With no changes, the table is checked and the slot is advanced this often.
const IDLE_ROUND: Duration = Duration::from_secs(5);
/// Rows beyond this are fetched again one by one.
const PREFETCH_BYTES: u64 = 32 << 20;
const VISIBILITY_WAIT: Duration = Duration::from_millis(100);
/// A leftover slot may still have had a reader at the last look.
const LEFTOVERS_EVERY: Duration = Duration::from_secs(60);
/// The longest that a pause or an exit waits for each cleanup statement.
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(3);

pub(super) struct Follower {
    /// This field comes first, so that the slot is dropped before the publication.
    log: Log,
    server: Server,
    table: Table,
    admit: Admit,
    cursor: Cursor,
    /// The position at which a single sync ends. `None` when following live.
    end: Option<Lsn>,
    last_round: Option<Instant>,
    slot: Option<State>,
    /// When leftovers were last looked for, and the warning if one could not be dropped.
    leftovers: (Instant, Option<Error>),
}

/// The follower's ordinary connection, which holds the publication.
struct Server {
    database: Database,
    db: Connection,
}

impl Drop for Server {
    /// If this fails, the next contact drops the publication.
    fn drop(&mut self) {
        self.db.outlast_stop(CLEANUP_TIMEOUT);
        self.db
            .run("ROLLBACK; SELECT pg_advisory_unlock_all()")
            .and_then(|()| self.database.publication.drop_unused(&self.db))
            .or_log("drop a publication that is no longer followed");
    }
}

impl Follower {
    pub(super) fn open(mut database: Database, Following { live, cursor, admit }: Following) -> Result<Self> {
        let db = database.connect()?;
        db.run(&session::for_session())?;
        database.slot.name_after(&db)?;
        let server = Server { database, db };
        let Server { database, db } = &server;
        database.publication.hold(db)?;
        let leftovers = (Instant::now(), leftovers::drop_others(db, database)?);
        let table = readiness::check(db, database, Need::Stream)?;
        let (replication, cursor) = start::open(db, database, &table, cursor.as_deref().and_then(Cursor::parse))?;
        let end = (!live).then(|| start::end_of_log(db)).transpose()?;
        let log = Log::new(replication, cursor.position);
        Ok(Self { log, server, table, admit, cursor, end, last_round: None, slot: None, leftovers })
    }

    /// Checks the table's definition, and then reads the rows that have changed.
    fn round(&mut self) -> Result<Option<Batch>> {
        let Server { database, db } = &self.server;
        self.last_round = Some(Instant::now());
        if self.leftovers.0.elapsed() > LEFTOVERS_EVERY {
            self.leftovers = (Instant::now(), leftovers::drop_others(db, database)?);
        }
        self.slot = database.slot.state(db)?;
        let before = mem::replace(&mut self.table, Table::usable(db, database, Need::Stream)?);
        if before.oids != self.table.oids {
            // The first changes to a new partition were passed over as another table's.
            start::wait_for_writers(db, &self.table)?;
        }
        if lineage(db, database, &self.table)?.as_ref() != Some(&self.cursor.lineage) {
            return Err(start::changed());
        }
        let pending = mem::take(&mut self.log.pending);
        let shape = format!("{}-{}", self.table.shape, rows::limit(&self.admit));
        let cursor = Cursor { position: self.log.position, shape, ..self.cursor.clone() };
        if pending.is_empty() && cursor == self.cursor {
            return Ok(None);
        }
        let changes = if pending.needs_listing || cursor.shape != self.cursor.shape {
            Changes::Everything
        } else {
            match self.look_up(pending) {
                // An old key is no longer a value of its type, as when an enum's label was renamed.
                Err(error) if error.code == ErrorCode::Rejected => Changes::Everything,
                changes => Changes::These(changes?),
            }
        };
        self.cursor = cursor;
        Ok(Some(Batch { changes, cursor: Some(self.cursor.to_bytes()) }))
    }

    fn look_up(&self, Pending { keys, .. }: Pending) -> Result<Vec<Change>> {
        let (mut changes, mut gone, mut bytes) = (Vec::new(), keys.clone(), 0);
        Rows::new(&self.server.db, &self.table, &self.admit).with_keys(&keys, |mut item| {
            gone.remove(&item.key);
            bytes += item.bytes;
            item.prefetched.take_if(|_| bytes > PREFETCH_BYTES);
            changes.push(Change::Seen(item));
        })?;
        changes.extend(gone.into_iter().map(|key| Change::Gone(key, None)));
        Ok(changes)
    }
}

impl Stream for Follower {
    fn next(&mut self) -> Result<Option<Batch>> {
        loop {
            // The first round comes before the log is read, so that a copy begins at once.
            if self.last_round.is_some() {
                self.log.gather(&self.table, self.end)?;
            }
            let has_ended = self.log.has_reached(self.end);
            let is_due = if self.log.pending.is_empty() {
                has_ended || self.last_round.is_none_or(|last| last.elapsed() > IDLE_ROUND)
            } else {
                wait_until(VISIBILITY_WAIT, || self.log.pending.is_visible(&self.server.db))?
            };
            let batch = if is_due { self.round()? } else { None };
            if batch.is_some() || self.end.is_none() || (has_ended && is_due) {
                return Ok(batch);
            }
        }
    }

    fn acknowledge(&mut self) -> Result<()> {
        self.log.replication.confirm(self.cursor.position)
    }

    fn lag(&mut self) -> Lag {
        let Some(slot) = &self.slot else { return Lag::default() };
        // With nothing to take, the rest of the log is other tables’.
        let bytes =
            self.log.behind_since.map_or(0, |_| u64::from(slot.end_of_log).saturating_sub(self.cursor.position.into()));
        let now = slot.server_time + self.last_round.map_or(Duration::ZERO, |last| last.elapsed());
        let seconds =
            self.log.behind_since.and_then(|since| now.duration_since(since).ok()).unwrap_or_default().as_secs();
        let warning = slot.warning.as_ref().or(self.leftovers.1.as_ref()).cloned();
        Lag { bytes: Some(bytes), seconds: Some(seconds), warning, ..Lag::default() }
    }
}
