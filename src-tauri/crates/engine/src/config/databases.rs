//! Exports and applies the SQL databases of a set-up file, with their verified queries.

use std::path::Path;

use headwater_document::Error;
use serde::{Deserialize, Serialize};

use super::outputs::{holds_secret, outcome};
use crate::{
    api::{Applied, Database, NewDatabase, Subject, VerifiedQuery},
    databases::add_query,
    store::{Connection, Result, databases},
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DatabaseEntry {
    name: String,
    url: String,
    key_env: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    verified_queries: Vec<VerifiedQuery>,
}

pub(super) fn entries(db: &Connection) -> Result<Vec<DatabaseEntry>> {
    let entry = |Database { name, uuid, url, key, .. }| {
        Ok(DatabaseEntry { name, url, key_env: key.key_env, verified_queries: databases::queries(db, &uuid)? })
    };
    databases::all(db)?.into_iter().map(entry).collect()
}

pub(super) fn apply(db: &Connection, entries: &[DatabaseEntry], folder: &Path) -> Result<Vec<Applied>> {
    let mut applied: Vec<Applied> = Vec::new();
    for entry in entries {
        let one = apply_entry(db, entry, folder)?;
        if applied.iter().any(|other| other.subject == one.subject) {
            return Err(Error::invalid("Two databases of the file have one name.", "Give each its own.").into());
        }
        applied.push(one);
    }
    Ok(applied)
}

fn apply_entry(db: &Connection, entry: &DatabaseEntry, folder: &Path) -> Result<Applied> {
    let new =
        NewDatabase { name: entry.name.clone(), url: entry.url.clone(), key_env: entry.key_env.clone(), key: None };
    let (mut database, None) = Database::draft(&new, Some(folder))? else {
        return Err(holds_secret("A database").into());
    };
    let mut before = None;
    if let Some(old) = databases::find(db, &database.name)? {
        (database.uuid, database.unaccepted) = (old.uuid.clone(), old.unaccepted);
        // A password for one server must not follow the name to another.
        database.key.key_in_keyring = old.key.key_in_keyring && old.url == database.url && entry.key_env.is_none();
        let queries = databases::queries(db, &old.uuid)?;
        queries.iter().try_for_each(|query| databases::remove_query(db, &old.uuid, &query.name))?;
        before = Some((old, queries));
    }
    databases::save(db, &database)?;
    entry.verified_queries.iter().try_for_each(|query| add_query(db, &database, query).map(drop))?;
    let queries = databases::queries(db, &database.uuid)?;
    Ok(Applied::new(Subject::Database(database.name.clone()), outcome(before, (database, queries))))
}
