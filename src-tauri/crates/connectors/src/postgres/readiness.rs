//! Checks everything that must hold before the table is read, or anything is made on the server.

use headwater_access::postgres::{Connection, Row, Type};
use headwater_document::{Error, ErrorCode, Result};

use super::{
    Database,
    fault::{Fault, HOSTS, RDS_ROLE, require},
    table::Table,
};

const OLDEST_VERSION: i32 = 130_000;
/// Amazon RDS grants replication through a role. The connector's own slots are about to go.
const SERVER: &str = "
    SELECT current_setting('server_version_num')::int AS version, pg_is_in_recovery() AS is_standby,
           current_setting('wal_level') AS wal_level, quote_ident(current_user) AS role,
           quote_ident(current_database()) AS database, has_database_privilege(current_database(), 'CREATE') AS may_create,
           EXISTS(SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolreplication)
                  OR rolname = $1 AND pg_has_role(oid, 'USAGE')) AS may_replicate,
           (SELECT min(rolname::text) FROM pg_roles WHERE rolname = ANY($2)) AS host,
           current_setting('max_replication_slots')::int AS slots,
           (SELECT count(*)::int FROM pg_replication_slots WHERE NOT starts_with(slot_name::text, $3)) AS used_slots,
           current_setting('max_wal_senders')::int AS senders";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Listing,
    Stream,
}

/// Changes nothing on the server.
pub(super) fn check(db: &Connection, database: &Database, need: Need) -> Result<Table> {
    let hosts: Vec<&str> = HOSTS.iter().map(|host| host.role).collect();
    let own = database.slot.own();
    let server =
        db.query(SERVER, &[(&RDS_ROLE, Type::TEXT), (&hosts, Type::TEXT_ARRAY), (&own, Type::TEXT)])?.remove(0);
    let refused = |message, remedy| Err(Error::new(ErrorCode::NotSetUp, message, remedy));
    if server.get::<_, i32>("version") < OLDEST_VERSION {
        return refused("This server is older than PostgreSQL 13.", "Upgrade it to version 13 or later.");
    }
    if need == Need::Stream && server.get("is_standby") {
        return refused("This server is a standby, so its changes cannot be followed.", "Give the primary’s address.");
    }
    let (table, mut faults) = Table::describe(db, database, need)?;
    if need == Need::Stream {
        faults.extend(stream_faults(db, database, &table, &server)?);
    }
    require(faults).map(|()| table)
}

fn stream_faults(db: &Connection, database: &Database, table: &Table, server: &Row) -> Result<Vec<Fault>> {
    let (Database { slot, publication, .. }, mut faults) = (database, Vec::new());
    let host = HOSTS.iter().find(|host| Some(host.role) == server.get("host"));
    let (role, wal_level): (&str, &str) = (server.get("role"), server.get("wal_level"));
    if wal_level != "logical" {
        let logical = host.map_or("wal_level = logical", |host| host.logical);
        faults.push(Fault::setting(format!("The server’s wal_level is {wal_level}."), logical, host));
    }
    if server.get::<_, i32>("senders") == 0 {
        let what = "The server takes no replication connections.";
        faults.push(Fault::setting(what.into(), "max_wal_senders = 10", host));
    }
    if !server.get::<_, bool>("may_replicate") {
        let sql = match host {
            Some(host) if host.role == RDS_ROLE => format!("GRANT {RDS_ROLE} TO {role};"),
            _ => format!("ALTER ROLE {role} REPLICATION;"),
        };
        faults.push(Fault::new(format!("The role {role} may not replicate."), sql));
    }
    if publication.given.is_none() && publication.identity(db, table)?.is_none() {
        if !server.get::<_, bool>("may_create") {
            let sql = format!("GRANT CREATE ON DATABASE {} TO {role};", server.get::<_, &str>("database"));
            faults.push(Fault::new(format!("The role {role} may not make a publication."), sql));
        }
        if !table.is_owned {
            let what = format!("Only its owner may publish {}, unless a publication is named.", table.name);
            faults.push(Fault::new(what, format!("ALTER TABLE {} OWNER TO {role};", table.name.sql())));
        }
    }
    let (state, slots) = (if slot.is_given() { slot.state(db)? } else { None }, server.get::<_, i32>("slots"));
    if state.is_none() && server.get::<_, i32>("used_slots") >= slots {
        let more = format!("max_replication_slots = {}", slots + 10);
        faults.push(Fault::setting("The server has no free replication slot.".into(), &more, host));
    }
    faults.extend(slot.fault(state.as_ref()));
    Ok(faults)
}
