//! Manages the replication slot, which makes the server keep its log until the changes in it are committed here. Unless
//! the user names one, it is temporary: the server drops it when the connection ends, however that happens.

use std::time::{Duration, SystemTime};

use headwater_access::postgres::{Connection, Lsn, Type};
use headwater_document::{Error, ErrorCode, Result, wording};

use super::{fault::Fault, wait_until};

/// A slot that is `extended` or `unreserved` holds more than `max_wal_size`.
const STATE: &str = "
    SELECT confirmed_flush_lsn, pg_current_wal_lsn(), now(),
           coalesce(plugin = 'pgoutput' AND database = current_database(), false),
           coalesce(wal_status <> 'lost' AND to_jsonb(s) ->> 'invalidation_reason' IS NULL, false),
           CASE WHEN wal_status IN ('extended', 'unreserved') THEN (pg_current_wal_lsn() - restart_lsn)::bigint END
    FROM pg_replication_slots s WHERE slot_name = $1";
/// The server takes a moment to notice that the last reader has gone.
const RELEASE: Duration = Duration::from_secs(5);
const LONGEST_NAME: usize = 63;

#[derive(Clone)]
pub(super) struct Slot {
    /// The slot that the user named, which is never dropped.
    given: Option<String>,
    /// The name of the permanent slot that version 0.1 made, and the start of a temporary one's.
    own: String,
    temporary: String,
}

pub(super) struct State {
    /// `None` if the slot cannot be read from.
    pub(super) confirmed: Option<Lsn>,
    pub(super) end_of_log: Lsn,
    pub(super) server_time: SystemTime,
    pub(super) warning: Option<Error>,
    is_suitable: bool,
}

impl Slot {
    /// Accepts only a name that needs no escaping.
    pub(super) fn new(given: Option<String>, own: String) -> Result<Self> {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if let Some(name) = given.as_ref().filter(|name| name.len() > LONGEST_NAME || !name.chars().all(is_allowed)) {
            let remedy = "Give a name of up to 63 small letters, digits and underscores.";
            return Err(Error::invalid(format!("No slot can be called “{name}”."), remedy));
        }
        Ok(Self { given, temporary: own.clone(), own })
    }

    pub(super) fn name(&self) -> &str {
        self.given.as_ref().unwrap_or(&self.temporary)
    }

    pub(super) fn own(&self) -> &str {
        &self.own
    }

    /// Gives the temporary slot a name that no other follower has, not even one with a copy of this library.
    pub(super) fn name_after(&mut self, db: &Connection) -> Result<()> {
        let session: i32 = db.query("SELECT pg_backend_pid()", &[])?.remove(0).get(0);
        self.temporary = format!("{}_{session}", self.own);
        Ok(())
    }

    pub(super) fn is_given(&self) -> bool {
        self.given.is_some()
    }

    pub(super) fn state(&self, db: &Connection) -> Result<Option<State>> {
        Ok(db.query(STATE, &[(&self.name(), Type::TEXT)])?.first().map(|row| State {
            confirmed: row.get::<_, Option<Lsn>>(0).filter(|_| row.get(3) && row.get(4)),
            end_of_log: row.get(1),
            server_time: row.get(2),
            is_suitable: row.get(3),
            warning: row.get::<_, Option<i64>>(5).map(|bytes| self.held_back(bytes.unsigned_abs())),
        }))
    }

    fn held_back(&self, bytes: u64) -> Error {
        Error::new(
            ErrorCode::WalHeldBack,
            format!("The slot {} makes PostgreSQL keep {} of its log (WAL).", self.name(), wording::size(bytes)),
            if self.is_given() {
                "Sync more often and end any long transaction, or drop the slot, before the server’s disk fills."
            } else {
                "End any long transaction, or pause the connector, before the server’s disk fills."
            },
        )
    }

    pub(super) fn fault(&self, state: Option<&State>) -> Option<Fault> {
        let name = self.given.as_ref()?;
        let create = format!("SELECT pg_create_logical_replication_slot('{name}', 'pgoutput');");
        let (what, sql) = match state {
            None => ("is not there", create),
            Some(State { confirmed: Some(_), .. }) => return None,
            Some(State { is_suitable, .. }) => (
                if *is_suitable { "has lost part of its log" } else { "is not a pgoutput slot of this database" },
                format!("SELECT pg_drop_replication_slot('{name}'); {create}"),
            ),
        };
        Some(Fault::new(format!("The slot {name} {what}."), sql))
    }

    /// Returns the command for the replication connection, or `None` if the user named a slot.
    pub(super) fn create_command(&self) -> Option<String> {
        let command =
            format!("CREATE_REPLICATION_SLOT {} TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT", self.temporary);
        self.given.is_none().then_some(command)
    }

    /// The SQL drops the permanent slot unless it is being read. Returns `None` if the user has named that slot.
    pub(super) fn drop_sql(&self) -> Option<String> {
        let sql =
            "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE NOT active AND slot_name =";
        (self.given.as_ref() != Some(&self.own)).then(|| format!("{sql} '{}';", self.own))
    }

    pub(super) fn drop_permanent(&self, db: &Connection) -> Result<()> {
        self.drop_sql().map_or(Ok(()), |sql| db.run(&sql))
    }
}

pub(super) fn wait_for_release(db: &Connection, name: &str) -> Result<()> {
    let sql = "SELECT FROM pg_replication_slots WHERE slot_name = $1 AND active";
    if wait_until(RELEASE, || Ok(db.query(sql, &[(&name, Type::TEXT)])?.is_empty()))? {
        return Ok(());
    }
    let remedy = "Stop the program that reads it, such as Headwater with a copy of this library, or wait a minute.";
    Err(Error::new(ErrorCode::Unreachable, format!("The slot {name} is in use by another connection."), remedy))
}
