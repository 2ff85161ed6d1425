//! Adds, checks and removes SQL databases and their verified queries.

mod ask;

use std::{path::Path, sync::Arc};

use headwater_access::address::server_of;
use headwater_connectors::local_path;
use headwater_databases::{Address, Limits, Query, Reader};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use uuid::Uuid;

use crate::{
    api::{Check, Database, KeySource, NewDatabase, Table, VerifiedQuery, checked_name},
    consent::not_accepted,
    models::Models,
    search::Search,
    secrets::Slot,
    store::{self, Connection, Store, databases},
};

const MAX_QUESTION_CHARS: usize = 500;

pub struct Databases {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
    pub(crate) search: Arc<Search>,
}

impl Database {
    /// Also returns the password to store in the keyring. A relative path starts at `folder`.
    pub(crate) fn draft(new: &NewDatabase, folder: Option<&Path>) -> Result<(Self, Option<String>)> {
        let Address { kind, url, password } = Address::parse(&new.url, |path| match folder {
            Some(folder) if !path.starts_with('~') => local_path(&folder.join(path).to_string_lossy()),
            _ => local_path(path),
        })?;
        let password = password.or_else(|| new.key.clone()).filter(|password| !password.is_empty());
        let key = KeySource::default().changed("--key-env", new.key_env.as_deref(), password.as_deref())?;
        let name = checked_name("A database’s name", &new.name)?;
        Ok((Self { name, uuid: Uuid::new_v4().to_string(), kind, url, key, unaccepted: false }, password))
    }

    fn slot(&self) -> Slot<'_> {
        Slot { owner_uuid: &self.uuid, purpose: "database", option: "--key-env" }
    }

    fn reader(&self, stop: &CancellationToken) -> Result<Box<dyn Reader>> {
        if self.unaccepted {
            return Err(not_accepted(&format!("The database “{}”", self.name)));
        }
        headwater_databases::open(&self.url, self.slot().get(&self.key)?, stop)
    }

    fn check(&self) -> Check {
        self.check_with(self.reader(&CancellationToken::default()))
    }

    /// Returns the reason why the database would not run the query. An unreachable database gives `None`.
    fn rejection_of(&self, query: &VerifiedQuery) -> Option<Error> {
        let plan = |query| self.reader(&CancellationToken::default())?.plan(&query, Limits::default());
        let outcome = Query::check(self.kind, &query.sql, &query.parameters).and_then(plan);
        outcome.err().filter(|error| matches!(error.code, ErrorCode::Rejected | ErrorCode::QueryRefused))
    }

    fn check_with(&self, reader: Result<Box<dyn Reader>>) -> Check {
        let name = format!("database {}", self.name);
        match reader.and_then(|reader| reader.could_write()) {
            Ok(None) => Check::of(name, Ok(format!("{} can be reached, read-only.", self.url))),
            Ok(Some(why)) => Check {
                warning: true,
                remedy: Some("Queries run read-only all the same, but use a role that has only SELECT.".into()),
                ..Check::of(name, Ok(format!("{} can be reached, but its role could write: {why}.", self.url)))
            },
            Err(error) => Check::of(name, Err(error)),
        }
    }
}

fn taken(what: &str, name: &str) -> Error {
    let message = format!("There is already a {what} named “{name}”.");
    Error::new(ErrorCode::AlreadyExists, message, "Choose another name, or remove that one first.")
}

/// Saves a verified query, if it passes the SQL guard.
pub(crate) fn add_query(db: &Connection, database: &Database, query: &VerifiedQuery) -> store::Result<VerifiedQuery> {
    let (name, question) = (checked_name("A verified query’s name", &query.name)?, query.question.trim().to_owned());
    if !(1..=MAX_QUESTION_CHARS).contains(&question.chars().count()) {
        let message = format!("A verified query’s question must have 1 to {MAX_QUESTION_CHARS} characters.");
        return Err(Error::invalid(message, "Write it as someone would ask it.").into());
    }
    Query::check(database.kind, &query.sql, &query.parameters)?;
    if databases::queries(db, &database.uuid)?.iter().any(|other| other.name == name) {
        return Err(taken("verified query", &name).into());
    }
    let query = VerifiedQuery { name, question, ..query.clone() };
    databases::add_query(db, &database.uuid, &query)?;
    Ok(query)
}

impl Databases {
    pub fn list(&self) -> Result<Vec<Database>> {
        self.store.read(databases::all)
    }

    fn database(&self, name: &str) -> Result<Database> {
        self.store.read(|db| databases::named(db, name))
    }

    /// The database need not be reachable yet; [`Self::check`] tests that.
    pub fn add(&self, new: &NewDatabase) -> Result<Database> {
        let (database, password) = Database::draft(new, None)?;
        // The keyring may ask the user to unlock it, so no transaction is open meanwhile.
        password.iter().try_for_each(|password| database.slot().put(password))?;
        let saved = self.store.write(|db| match databases::find(db, &database.name)? {
            Some(other) => Err(taken("database", &other.name).into()),
            None => databases::save(db, &database),
        });
        saved.inspect_err(|_| database.slot().discard(database.key.key_in_keyring))?;
        Ok(database)
    }

    /// Changes the named database's address or password, and keeps its verified queries.
    pub fn edit(&self, change: &NewDatabase) -> Result<Database> {
        let old = self.database(&change.name)?;
        let url = if change.url.is_empty() { &old.url } else { &change.url };
        let (new, password) = Database::draft(&NewDatabase { url: url.clone(), ..change.clone() }, None)?;
        if new.kind != old.kind {
            let message = "Its verified queries are written for another kind of database.";
            return Err(Error::invalid(message, "Add this one under a new name."));
        }
        let kept = if server_of(&new.url) == server_of(&old.url) { old.key.clone() } else { KeySource::default() };
        let key =
            kept.changed("--key-env", change.key_env.as_deref(), password.as_deref().or(change.key.as_deref()))?;
        let database = Database { uuid: old.uuid, key, unaccepted: old.unaccepted, ..new };
        password.iter().try_for_each(|password| database.slot().put(password))?;
        self.store.write(|db| databases::save(db, &database))?;
        if !database.key.key_in_keyring && !old.unaccepted {
            database.slot().discard(old.key.key_in_keyring);
        }
        Ok(database)
    }

    /// Removes the database's entry and its verified queries. The database itself is not touched.
    pub fn remove(&self, name: &str) -> Result<Database> {
        let database = self.database(name)?;
        self.store.write(|db| databases::remove(db, &database.uuid))?;
        // Until the database is accepted, the keyring's entry belongs to the original library.
        if !database.unaccepted {
            database.slot().discard(database.key.key_in_keyring);
        }
        Ok(database)
    }

    /// Checks that the database can be reached, with a warning if its role could write.
    pub fn check(&self, name: &str) -> Result<Check> {
        Ok(self.database(name)?.check())
    }

    /// Like [`Self::check`], with a failed check for each verified query that no longer fits the tables.
    pub(crate) fn check_with_queries(&self, database: &Database) -> Vec<Check> {
        let reached = database.check();
        let queries = if reached.ok { self.verified_queries(&database.name).unwrap_or_default() } else { Vec::new() };
        let broken = queries.iter().filter_map(|query| {
            let remedy = "Remove that verified query, and add it again with SQL that fits the tables.".into();
            let error = Error { remedy, ..database.rejection_of(query)? };
            Some(Check::of(format!("verified query {} of {}", query.name, database.name), Err(error)))
        });
        [reached].into_iter().chain(broken).collect()
    }

    /// Checks a database that is not added yet, and saves nothing.
    pub fn test(&self, new: &NewDatabase) -> Result<Check> {
        let (database, password) = Database::draft(new, None)?;
        Ok(match password {
            Some(_) => {
                database.check_with(headwater_databases::open(&database.url, password, &CancellationToken::default()))
            }
            None => database.check(),
        })
    }

    pub fn describe_schema(&self, name: &str, stop: &CancellationToken) -> Result<Vec<Table>> {
        self.database(name)?.reader(stop)?.tables()
    }

    pub fn verified_queries(&self, database: &str) -> Result<Vec<VerifiedQuery>> {
        self.store.read(|db| databases::queries(db, &databases::named(db, database)?.uuid))
    }

    /// The database prepares the query first, if it can be reached.
    pub fn add_verified_query(&self, database: &str, query: &VerifiedQuery) -> Result<VerifiedQuery> {
        self.database(database)?.rejection_of(query).map_or(Ok(()), Err)?;
        self.store.write(|db| add_query(db, &databases::named(db, database)?, query))
    }

    pub fn remove_verified_query(&self, database: &str, name: &str) -> Result<VerifiedQuery> {
        self.store.write(|db| {
            let uuid = databases::named(db, database)?.uuid;
            let query =
                databases::queries(db, &uuid)?.into_iter().find(|query| query.name == name).ok_or_else(|| {
                    let message = format!("“{database}” has no verified query named “{name}”.");
                    Error::not_found(message, "Use one of the names that `headwater verified list` shows.")
                })?;
            databases::remove_query(db, &uuid, name)?;
            Ok(query)
        })
    }
}
