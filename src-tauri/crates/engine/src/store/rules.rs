use rusqlite::{Connection, params};

use super::{
    Result, collections,
    values::{Json, first, json_or_null, run},
};
use crate::api::Rules;

pub(crate) fn get(db: &Connection, collection: &str) -> Result<Rules> {
    let set = first(db, "SELECT rules FROM collections WHERE name = ?", [collection], |row| json_or_null(row, 0))?;
    Ok(set.flatten().unwrap_or_default())
}

pub(crate) fn set(db: &Connection, collection: &str, rules: &Rules) -> Result<()> {
    let (id, rules) = (collections::ensure(db, collection)?, (*rules != Rules::default()).then_some(Json(rules)));
    run(db, "UPDATE collections SET rules = ? WHERE id = ?", params![rules, id])
}
