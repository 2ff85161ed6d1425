use headwater_document::Error;
use rusqlite::{Connection, params};

use super::{
    Result, rules,
    values::{Json, first, first_scalar, json, rows, run, scalar},
};
use crate::{
    api::{Collection, DEFAULT_COLLECTION},
    text::chunk::DEFAULT_BYTES,
};

/// Returns the collection's id, and creates the collection if need be.
pub(super) fn ensure(db: &Connection, name: &str) -> Result<i64> {
    run(db, "INSERT OR IGNORE INTO collections (name) VALUES (?)", [name])?;
    scalar(db, "SELECT id FROM collections WHERE name = ?", [name])
}

pub(crate) fn exists(db: &Connection, name: &str) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM collections WHERE name = ?)", [name])
}

/// The collections that are in use or have a setting, the default one first.
pub(crate) fn all(db: &Connection) -> Result<Vec<Collection>> {
    let sql = "
        SELECT k.name, count(c.id), sum((SELECT count(*) FROM sources WHERE connector_id = c.id AND searchable)), k.chunk_bytes
        FROM collections k LEFT JOIN connectors c ON c.collection_id = k.id AND c.removed_at IS NULL GROUP BY k.id
        HAVING count(c.id) > 0 OR k.chunk_bytes IS NOT NULL OR k.rules IS NOT NULL OR k.id IN (SELECT collection_id FROM destinations)
        ORDER BY k.name != ?, k.name";
    rows(db, sql, [DEFAULT_COLLECTION], |row| {
        let chunk_size = row.get::<_, Option<_>>(3)?.unwrap_or(DEFAULT_BYTES);
        Ok(Collection { name: row.get(0)?, connectors: row.get(1)?, documents: row.get(2)?, chunk_size })
    })
}

/// Renames a collection. The new name may already have a row, left over from connectors that are gone.
pub(crate) fn rename(db: &Connection, old: &str, new: &str) -> Result<()> {
    set_chunk_bytes(db, new, chunk_bytes(db, old)?)?;
    rules::set(db, new, &rules::get(db, old)?)?;
    let ids = [ensure(db, old)?, ensure(db, new)?];
    let mut names = former_names(db, old)?;
    names.retain(|name| name != old && name != new);
    names.push(old.to_owned());
    run(db, "UPDATE collections SET former_names = ? WHERE name = ?", params![Json(names), new])?;
    run(db, "UPDATE destinations SET collection_id = ?2 WHERE collection_id = ?1", ids)?;
    run(db, "UPDATE former_destinations SET collection_id = ?2 WHERE collection_id = ?1", ids)?;
    run(db, "UPDATE saved_copies SET collection = ? WHERE collection = ?", [new, old])?;
    run(db, "UPDATE connectors SET collection_id = ?2 WHERE collection_id = ?1", ids)?;
    run(db, "DELETE FROM collections WHERE name = ?", [old])
}

/// Records a name that an index shows, and that the collection had in another copy of the library.
pub(crate) fn add_former_name(db: &Connection, name: &str, former: &str) -> Result<()> {
    let sql = "UPDATE collections SET former_names = json_insert(former_names, '$[#]', ?2)
               WHERE name = ?1 AND ?2 NOT IN (SELECT value FROM json_each(former_names))";
    run(db, sql, [name, former])
}

pub(crate) fn former_names(db: &Connection, name: &str) -> Result<Vec<String>> {
    Ok(first(db, "SELECT former_names FROM collections WHERE name = ?", [name], |row| json(row, 0))?
        .unwrap_or_default())
}

pub(crate) fn chunk_bytes(db: &Connection, name: &str) -> Result<usize> {
    let set = first_scalar(db, "SELECT chunk_bytes FROM collections WHERE name = ?", [name])?;
    Ok(set.flatten().unwrap_or(DEFAULT_BYTES))
}

pub(crate) fn chunk_bytes_of(db: &Connection, connector_id: i64) -> Result<usize> {
    let sql = "SELECT chunk_bytes FROM collections WHERE id = (SELECT collection_id FROM connectors WHERE id = ?)";
    Ok(first_scalar(db, sql, [connector_id])?.flatten().unwrap_or(DEFAULT_BYTES))
}

pub(crate) fn set_chunk_bytes(db: &Connection, name: &str, bytes: usize) -> Result<()> {
    let (id, bytes) = (ensure(db, name)?, Some(bytes).filter(|&bytes| bytes != DEFAULT_BYTES));
    run(db, "UPDATE collections SET chunk_bytes = ? WHERE id = ?", params![bytes, id])
}

pub(crate) fn existing<'a>(db: &Connection, name: &'a str) -> Result<&'a str> {
    if name == DEFAULT_COLLECTION || exists(db, name)? {
        return Ok(name);
    }
    let message = format!("There is no collection named “{name}”.");
    Err(Error::not_found(message, "Use one of the collections that `headwater collections` lists.").into())
}
