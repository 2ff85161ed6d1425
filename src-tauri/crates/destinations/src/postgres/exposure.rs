//! Keeps the table out of Supabase's public API. Supabase serves tables over HTTP to the roles `anon` and
//! `authenticated`, with a key that is public, and may grant them every right on each new table. Row security, or a
//! grant of reading alone, is the user's own choice.

use headwater_access::postgres::{Connection, Type};
use headwater_document::{Error, ErrorCode, Remedy, Result};

use super::table::Table;

const GRANTS: &str = "
    SELECT rolname::text, bool_or(privilege_type = 'INSERT'), pg_has_role(relowner, 'USAGE')
    FROM pg_class c, aclexplode(relacl) a JOIN pg_roles r ON r.oid = a.grantee
    WHERE c.oid = to_regclass($1) AND NOT relrowsecurity
      AND rolname IN ('anon', 'authenticated') AND rolname <> current_user AND r.oid <> relowner
    GROUP BY rolname, relowner ORDER BY rolname";

struct Grant {
    role: String,
    may_write: bool,
    can_be_revoked: bool,
}

fn grants(db: &Connection, table: &Table) -> Result<Vec<Grant>> {
    let rows = db.query(GRANTS, &[(&table.sql, Type::TEXT)])?;
    Ok(rows.iter().map(|row| Grant { role: row.get(0), may_write: row.get(1), can_be_revoked: row.get(2) }).collect())
}

fn roles<'a>(grants: impl Iterator<Item = &'a Grant>) -> Option<String> {
    Some(grants.map(|grant| grant.role.as_str()).collect::<Vec<_>>().join(", ")).filter(|roles| !roles.is_empty())
}

fn revoke_sql(table: &Table, roles: &str) -> String {
    format!("REVOKE ALL ON {} FROM {roles};", table.sql)
}

/// Revokes the public roles' default grants: all of them on a new table, and on an older one those of roles that write.
pub(super) fn close(db: &Connection, table: &Table, is_new: bool) -> Result<()> {
    let grants = grants(db, table)?;
    let unasked = roles(grants.iter().filter(|grant| grant.can_be_revoked && (is_new || grant.may_write)));
    unasked.map_or(Ok(()), |roles| db.run(&revoke_sql(table, &roles)))
}

/// Returns a sentence that names the public roles that may read the table. It fails if one may write.
pub(super) fn check(db: &Connection, table: &Table) -> Result<Option<String>> {
    let grants = grants(db, table)?;
    let Some(writers) = roles(grants.iter().filter(|grant| grant.may_write)) else {
        return Ok(roles(grants.iter()).map(|readers| format!("Supabase’s public API may read it, as {readers}.")));
    };
    let message = format!("{} can be read and changed through Supabase’s public API, as {writers}.", table.label);
    let remedy =
        Remedy::sql("Have its owner run", vec![revoke_sql(table, &writers)]).then(" or turn on row security for it.");
    Err(Error::new(ErrorCode::NotSetUp, message, remedy))
}
