//! Manages the publication that tells the server which table's changes to send. The connector's own lasts while it has
//! a follower. Copies of a library share it, so each follower holds an advisory lock, and the last one drops it.

use headwater_access::postgres::{Connection, Type, identifier};
use headwater_document::{RawHash, Result};

use super::{fault::Fault, session, table::Table};

/// A partitioned table is listed either itself or by its partitions. Row filters came with version 15. What ties the
/// table, its parents or its schema to the publication gets a new oid when it is dropped and added again.
const PUBLICATION: &str = "
    WITH whole AS (SELECT format('%I.%I', schemaname, tablename)::text AS name FROM pg_publication_tables t
                   WHERE pubname = $1 AND to_jsonb(t) ->> 'rowfilter' IS NULL),
         listed AS (SELECT c.oid, relkind, format('%I.%I', nspname, relname) IN (SELECT name FROM whole) AS is_whole
                    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = ANY($2)),
         holders AS (SELECT unnest(ARRAY[oid, relnamespace]) AS oid FROM pg_class
                     WHERE oid = ANY($2) OR oid IN (SELECT relid FROM pg_partition_ancestors($2[1])))
    SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate
             AND (SELECT bool_or(oid = $2[1] AND is_whole) OR bool_and(is_whole OR relkind = 'p') FROM listed),
           concat(p.oid, '.', p.xmin, ARRAY(
               SELECT DISTINCT objid FROM pg_depend member JOIN pg_depend held USING (classid, objid)
               WHERE member.refclassid = 'pg_publication'::regclass AND member.refobjid = p.oid
                 AND held.refobjid IN (SELECT oid FROM holders) ORDER BY objid))
    FROM pg_publication p WHERE pubname = $1";
/// The columns that a list leaves out, be it the table's, a partition's or a parent's. Lists came with version 15.
const LEFT_OUT: &str = "
    SELECT attname::text FROM pg_publication p JOIN pg_publication_rel r ON prpubid = p.oid
                              JOIN pg_attribute ON attrelid = prrelid AND attnum > 0 AND NOT attisdropped
    WHERE pubname = $1 AND (prrelid = ANY($2) OR prrelid IN (SELECT relid FROM pg_partition_ancestors($2[1])))
      AND attnum::text <> ALL(regexp_split_to_array(to_jsonb(r) ->> 'prattrs', '[^0-9]+'))";
/// Version 0.1 takes no lock, but reads a slot of the same name.
const IS_UNUSED: &str = "
    SELECT pg_try_advisory_xact_lock($2) FROM pg_publication
    WHERE pubname = $1 AND NOT pg_is_in_recovery()
      AND NOT EXISTS(SELECT FROM pg_replication_slots WHERE slot_name = $1 AND active)";

#[derive(Clone)]
pub(super) struct Publication {
    /// The publication that the user named, which is never changed.
    pub(super) given: Option<String>,
    pub(super) own: String,
}

impl Publication {
    pub(super) fn name(&self) -> &str {
        self.given.as_ref().unwrap_or(&self.own)
    }

    /// Returns `None` unless every change of the table is published. The value changes if some may have been missed.
    pub(super) fn identity(&self, db: &Connection, table: &Table) -> Result<Option<String>> {
        let found = db.query(PUBLICATION, &[(&self.name(), Type::TEXT), (&table.oids, Type::OID_ARRAY)])?;
        Ok(found.first().filter(|row| row.get(0)).map(|row| row.get(1)))
    }

    pub(super) fn left_out(&self, db: &Connection, oids: &[u32]) -> Result<Vec<String>> {
        let Some(name) = &self.given else { return Ok(Vec::new()) };
        let found = db.query(LEFT_OUT, &[(name, Type::TEXT), (&oids, Type::OID_ARRAY)])?;
        Ok(found.iter().map(|row| row.get(0)).collect())
    }

    /// Checks the publication that the user named. It says which columns may be read, so a listing checks it too.
    pub(super) fn fault(&self, db: &Connection, table: &Table, left_out: &[String]) -> Result<Option<Fault>> {
        let has_key = table.key.iter().all(|column| !left_out.contains(&column.name));
        if self.given.is_none() || (has_key && self.identity(db, table)?.is_some()) {
            return Ok(None);
        }
        let (name, from) = (identifier(self.name()), &table.from);
        let sql = "SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate,
                          EXISTS(SELECT FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = $2)
                   FROM pg_publication p WHERE pubname = $1";
        let found = db.query(sql, &[(&self.name(), Type::TEXT), (&table.oids[0], Type::OID)])?;
        let (alter, add) = (format!("ALTER PUBLICATION {name}"), format!("ADD TABLE {from}{};", table.column_list));
        let (what, sql) = match found.first().map(|row| (row.get(0), row.get(1))) {
            None => ("is not there", self.create_sql(table)),
            Some((false, _)) => (
                "leaves out some kinds of change",
                format!("{alter} SET (publish = 'insert, update, delete, truncate');"),
            ),
            Some((_, true)) => {
                let what =
                    if has_key { "leaves out some of the table’s rows" } else { "leaves out the table’s key" };
                (what, format!("{alter} DROP TABLE {from}; {alter} {add}"))
            }
            Some(_) => ("does not hold the table", format!("{alter} {add}")),
        };
        Ok(Some(Fault::new(format!("The publication {name} {what}."), sql)))
    }

    /// Changes come under each partition's name, since under the root's a partition's truncate is not sent.
    fn create_sql(&self, table: &Table) -> String {
        format!("CREATE PUBLICATION {} FOR TABLE {};", identifier(self.name()), table.from)
    }

    /// Returns `None` if the user has named the connector's own publication, which makes it the user's.
    pub(super) fn drop_sql(&self) -> Option<String> {
        (self.given.as_ref() != Some(&self.own)).then(|| format!("DROP PUBLICATION IF EXISTS {};", self.own))
    }

    /// Keeps others from dropping the publication until this session ends.
    pub(super) fn hold(&self, db: &Connection) -> Result<()> {
        db.run(&format!("SELECT pg_advisory_lock_shared({})", lock_of(self.name())))
    }

    /// Creates the connector's own publication, unless it exists and holds the table.
    pub(super) fn ensure(&self, db: &Connection, table: &Table) -> Result<()> {
        if self.given.is_some() || self.identity(db, table)?.is_some() {
            return Ok(());
        }
        db.run(&format!("DROP PUBLICATION IF EXISTS {}; {}", self.own, self.create_sql(table)))
    }

    /// Drops the connector's own publication, unless another session holds it.
    pub(super) fn drop_unused(&self, db: &Connection) -> Result<()> {
        let Some(sql) = self.drop_sql() else { return Ok(()) };
        session::transaction(db, || {
            let found = db.query(IS_UNUSED, &[(&self.own, Type::TEXT), (&lock_of(&self.own), Type::INT8)])?;
            if found.iter().any(|row| row.get(0)) { db.run(&sql) } else { Ok(()) }
        })
    }
}

fn lock_of(name: &str) -> i64 {
    RawHash::of(name).0.iter().take(7).fold(0, |lock, &byte| (lock << 8) | i64::from(byte))
}
