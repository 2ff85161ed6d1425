//! Reads a table's definition from the catalog, and checks that its changes can be followed.

use headwater_access::postgres::{Connection, Row, Type, identifier};
use headwater_document::{Error, RawHash, Result};

use super::{
    Database,
    address::TableName,
    fault::{Fault, require},
    readiness::Need,
    session,
};

/// Selects the table, and then each partition that holds rows.
const RELATIONS: &str = "
    WITH root AS (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                  WHERE nspname = $1 AND relname = $2 AND relkind NOT IN ('i', 'I'))
    SELECT c.oid, format('%I.%I', nspname, relname) AS sql, relkind::text AS kind,
           concat(relfilenode, '/', (SELECT min(xmin::text) FROM pg_inherits WHERE inhrelid = c.oid)) AS storage,
           relpersistence = 'p' AS is_logged, relreplident::text AS identity,
           ARRAY(SELECT attname::text FROM pg_index i, unnest(indkey) WITH ORDINALITY k(number, place), pg_attribute
                 WHERE indrelid = c.oid AND attrelid = c.oid AND attnum = number AND place <= indnkeyatts AND indisvalid
                   AND CASE relreplident WHEN 'i' THEN indisreplident ELSE indisprimary END ORDER BY place) AS key,
           EXISTS(SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND NOT indimmediate) AS is_deferrable,
           has_schema_privilege(n.oid, 'USAGE') AS may_enter, getdatabaseencoding() = 'SQL_ASCII' AS is_unchecked,
           row_security_active(c.oid) AS hides_rows, pg_has_role(relowner, 'USAGE') AS is_owned,
           quote_ident(current_user) AS role, current_setting('server_version_num')::int AS version
    FROM root, pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE c.oid = ANY(root.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(root.oid) WHERE isleaf))
    ORDER BY c.oid <> root.oid, c.oid";
const COLUMNS: &str = "
    SELECT attname::text, format_type(atttypid, atttypmod), coalesce(nullif(typbasetype, 0), atttypid), attgenerated <> '',
           concat(attnum, ARRAY(
               WITH RECURSIVE parts (oid) AS (
                   SELECT t.oid UNION
                   SELECT unnest(ARRAY[typbasetype, typelem] || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0))
                   FROM parts JOIN pg_type USING (oid))
               SELECT concat(ARRAY(SELECT convert_to(enumlabel, getdatabaseencoding()) FROM pg_enum WHERE enumtypid = p.oid ORDER BY oid),
                             ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = p.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY 1))
               FROM parts JOIN pg_type p USING (oid) ORDER BY p.oid)),
           has_column_privilege(attrelid, attnum, 'SELECT')
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
    WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum";
/// From this version on, a published table whose identity holds a generated column cannot be updated.
const STRICT_ON_GENERATED: i32 = 180_000;

pub(super) struct Table {
    pub(super) name: TableName,
    /// The table's oid, and then those of its partitions.
    pub(super) oids: Vec<u32>,
    /// The SQL that names the table with its partitions, and without tables that merely inherit from it.
    pub(super) from: String,
    /// The columns that are read: all but what the user's publication leaves out.
    pub(super) columns: Vec<Column>,
    /// The names of `columns` in brackets, if any is left out, so that a remedy's SQL exposes no more than before.
    pub(super) column_list: String,
    pub(super) key: Vec<Column>,
    pub(super) is_owned: bool,
    /// The database is `SQL_ASCII`, so its text can hold any bytes.
    pub(super) is_unchecked: bool,
    /// A hash that changes with whatever alters rows unlogged: other columns, a rewrite, a partition that was detached.
    pub(super) shape: String,
}

#[derive(Clone)]
pub(super) struct Column {
    pub(super) name: String,
    pub(super) type_sql: String,
    /// The oid of the column's type, or of the type behind its domain.
    pub(super) base_type: u32,
    is_generated: bool,
    may_read: bool,
    /// Changes when the column is replaced by one of the same name, or an enum or a composite type in it changes.
    lineage: String,
}

impl Table {
    pub(super) fn usable(db: &Connection, database: &Database, need: Need) -> Result<Self> {
        let (table, faults) = Self::describe(db, database, need)?;
        require(faults).map(|()| table)
    }

    pub(super) fn describe(db: &Connection, database: &Database, need: Need) -> Result<(Self, Vec<Fault>)> {
        session::transaction(db, || Self::look_up(db, database, need))
    }

    fn look_up(db: &Connection, database: &Database, need: Need) -> Result<(Self, Vec<Fault>)> {
        let Database { table: name, publication, .. } = database;
        let relations = db.query(RELATIONS, &[(&name.schema, Type::TEXT), (&name.name, Type::TEXT)])?;
        let Some(root) = relations.first() else {
            let remedy = "Check the database and the schema, and put a name with capitals in double quotes.";
            return Err(Error::not_found(format!("The database has no table {name}."), remedy));
        };
        let is_partitioned = root.get::<_, &str>("kind") == "p";
        let holders = &relations[usize::from(is_partitioned)..];
        if let Some(other) = holders.iter().find(|relation| relation.get::<_, &str>("kind") != "r") {
            let message = format!("{} is not an ordinary table.", sql_of(other));
            return Err(Error::invalid(message, "Name the table that holds the rows."));
        }
        let oids: Vec<u32> = relations.iter().map(|relation| relation.get("oid")).collect();
        let column = |row: &Row| Column {
            name: row.get(0),
            type_sql: row.get(1),
            base_type: row.get(2),
            is_generated: row.get(3),
            lineage: row.get(4),
            may_read: row.get(5),
        };
        let mut columns: Vec<Column> = db.query(COLUMNS, &[(&oids[0], Type::OID)])?.iter().map(column).collect();
        let named = |name: &String| columns.iter().find(|column| column.name == *name).cloned();
        let key: Vec<Column> = root.get::<_, Vec<String>>("key").iter().filter_map(named).collect();
        let left_out = publication.left_out(db, &oids)?;
        // A key that is left out is a fault, whose remedy must list it.
        columns.retain(|column| !left_out.contains(&column.name) || key.iter().any(|part| part.name == column.name));
        let names: Vec<String> = columns.iter().map(|column| identifier(&column.name)).collect();
        let column_list = if left_out.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
        let files = relations.iter().map(|relation| relation.get::<_, String>("storage"));
        let kinds = columns.iter().map(|column| column.definition() + &column.lineage);
        let shape = RawHash::of(files.chain(kinds).collect::<Vec<_>>().join(","));
        let from = format!("{}{}", if is_partitioned { "" } else { "ONLY " }, name.sql());
        let table = Self {
            name: name.clone(),
            oids,
            from,
            columns,
            column_list,
            key,
            is_owned: root.get("is_owned"),
            is_unchecked: root.get("is_unchecked"),
            shape: shape.to_string(),
        };
        let mut faults = table.access_faults(root);
        match table.key_fault(root, need) {
            Some(fault) => faults.push(fault),
            None if need == Need::Listing => {}
            None => faults.extend(holders.iter().filter_map(|holder| table.logging_fault(holder))),
        }
        faults.extend(publication.fault(db, &table, &left_out)?);
        Ok((table, faults))
    }

    fn access_faults(&self, root: &Row) -> Vec<Fault> {
        let (table, role, mut faults) = (sql_of(root), root.get::<_, &str>("role"), Vec::new());
        if !root.get::<_, bool>("may_enter") || self.columns.iter().any(|column| !column.may_read) {
            let (schema, columns) = (identifier(&self.name.schema), &self.column_list);
            let sql = format!("GRANT USAGE ON SCHEMA {schema} TO {role}; GRANT SELECT{columns} ON {table} TO {role};");
            faults.push(Fault::new(format!("The role {role} may not read {table}."), sql));
        }
        if root.get("hides_rows") {
            let what = format!("Row security may hide rows of {table} from the role {role}.");
            faults.push(Fault::new(what, format!("ALTER ROLE {role} BYPASSRLS;")));
        }
        faults
    }

    fn key_fault(&self, root: &Row, need: Need) -> Option<Fault> {
        let table = sql_of(root);
        if self.key.is_empty() {
            let what = format!("{table} has no primary key, so its rows cannot be told apart.");
            let sql = match self.columns.iter().find(|column| column.name == "id") {
                Some(_) => format!("ALTER TABLE {table} ADD PRIMARY KEY (id);"),
                None => format!("ALTER TABLE {table} ADD COLUMN id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;"),
            };
            return Some(Fault::new(what, sql));
        }
        let generated = identifier(&self.key.iter().find(|column| column.is_generated && need == Need::Stream)?.name);
        let what = format!("The key of {table} holds the generated column {generated}, which is not published.");
        Some(Fault::new(what, format!("ALTER TABLE {table} ALTER COLUMN {generated} DROP EXPRESSION;")))
    }

    /// Each update and delete must be logged with the row's key.
    fn logging_fault(&self, holder: &Row) -> Option<Fault> {
        let (table, logged_key) = (sql_of(holder), holder.get::<_, Vec<String>>("key"));
        let fault = |what: &str, change: &str| {
            Some(Fault::new(format!("{table} {what}."), format!("ALTER TABLE {table} {change};")))
        };
        let has_key = self.key.iter().all(|column| logged_key.contains(&column.name));
        let is_deferrable: bool = holder.get("is_deferrable");
        let full_breaks_updates = holder.get::<_, i32>("version") >= STRICT_ON_GENERATED
            && self.columns.iter().any(|column| column.is_generated);
        match holder.get("identity") {
            _ if !holder.get::<_, bool>("is_logged") => fault("is unlogged", "SET LOGGED"),
            "f" if full_breaks_updates => fault(
                "has a generated column in its replica identity, so publishing it would make its updates fail",
                "REPLICA IDENTITY DEFAULT",
            ),
            "f" => None,
            "i" if has_key => None,
            "d" if has_key && !is_deferrable => None,
            identity => fault(
                "does not log its key with its updates and deletes",
                if identity == "d" || is_deferrable { "REPLICA IDENTITY FULL" } else { "REPLICA IDENTITY DEFAULT" },
            ),
        }
    }
}

impl Column {
    pub(super) fn definition(&self) -> String {
        format!("{} {}", identifier(&self.name), self.type_sql)
    }
}

fn sql_of(relation: &Row) -> &str {
    relation.get("sql")
}
