//! Takes secrets and tracking parameters out of the URLs that an earlier release stored. Snapshots are not touched, so
//! citations hold.

use std::collections::{BTreeMap, BTreeSet};

use headwater_access::address::{holds_secret, text_without_secrets};
use headwater_connectors::{WebSecrets, stored_form};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::{
    Result, connector_state,
    connectors::Record,
    index, outbox, sources,
    upgrade::unless_damaged,
    values::{Json, Tag, first, rows, run, scalar, scalars, tag_or_null},
    versions::{self, decompress},
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    Unchecked,
    /// The rows are clean, but the files and archives may not be.
    Rewritten,
}

/// Selects the outbox and delivery rows of sites, and of purged connectors, which may have been sites.
const OF_SITES: &str = "connector_uuid NOT IN (SELECT uuid FROM connectors WHERE kind != 'web')";

/// Returns `None` once there is nothing left to do.
pub(crate) fn stage(db: &Connection) -> Result<Option<Stage>> {
    Ok(first(db, "SELECT url_secrets FROM library", [], |row| tag_or_null(row, 0))?.flatten())
}

pub(crate) fn set_stage(db: &Connection, stage: Option<Stage>) -> Result<()> {
    run(db, "UPDATE library SET url_secrets = ?", [stage.map(Tag)])
}

/// An archive finds its former entries by an audit, and their keys then pass through the outbox once more.
pub(crate) fn are_archives_behind(db: &Connection) -> Result<bool> {
    const OF_ARCHIVES: &str = "destination_id IN (SELECT id FROM destinations WHERE kind = 'archive')";
    let sql = format!("SELECT EXISTS (SELECT 1 FROM audits WHERE {OF_ARCHIVES})");
    let queued = format!("SELECT key FROM owed WHERE {OF_ARCHIVES} AND {OF_SITES}");
    Ok(scalar(db, &sql, [])? || scalars::<String>(db, &queued, [])?.iter().any(|key| holds_secret(key)))
}

/// `sites` are the web connectors as they are to be. Returns whether there was a secret.
pub(crate) fn rewrite(db: &Connection, sites: &[Record]) -> Result<bool> {
    let mut rewriter = Rewriter { db, found_secret: false, changed_sources: BTreeSet::new() };
    for site in sites {
        rewriter.connector(site)?;
        rewriter.sources(site)?;
        rewriter.saved_state(site.id)?;
    }
    rewriter.messages()?;
    rewriter.canonical_links()?;
    // The outbox goes last, since the triggers of the earlier steps write former keys into it.
    rewriter.outbox()?;
    Ok(rewriter.found_secret)
}

struct Rewriter<'a> {
    db: &'a Connection,
    found_secret: bool,
    /// The sources that changed in ways that no trigger tells an archive of.
    changed_sources: BTreeSet<i64>,
}

impl Rewriter<'_> {
    /// Returns `None` if the URL is clean already.
    fn cleaned(&mut self, url: &str) -> Option<String> {
        let clean = Some(stored_form(url)).filter(|clean| clean != url)?;
        self.found_secret |= holds_secret(url);
        Some(clean)
    }

    fn connector(&mut self, Record { id, connector, .. }: &Record) -> Result<()> {
        let sql = "SELECT value FROM connectors c, json_each(c.options, '$.more_urls') WHERE c.id = ?1
                   UNION ALL SELECT root FROM connectors WHERE id = ?1
                   UNION ALL SELECT name FROM connectors WHERE id = ?1 AND name != ?2";
        let old: Vec<String> = scalars(self.db, sql, params![id, connector.name])?;
        if old.iter().filter_map(|url| self.cleaned(url)).count() > 0 {
            let sql = "UPDATE connectors SET name = ?, root = ?, options = ? WHERE id = ?";
            run(self.db, sql, params![connector.name, connector.root.location, Json(&connector.options), id])?;
        }
        Ok(())
    }

    /// Keys that differed only in their secrets become one source, which has the history of all.
    fn sources(&mut self, site: &Record) -> Result<()> {
        let db = self.db;
        let sql = "SELECT id, key, forgotten FROM sources s WHERE connector_id = ?
                   ORDER BY NOT EXISTS (SELECT 1 FROM versions WHERE source_id = s.id), NOT forgotten, retracted,
                            version_id IS NULL, absence IS NOT NULL, version_id DESC";
        let mut by_key = BTreeMap::<String, Vec<(i64, String, bool)>>::new();
        for source in rows(db, sql, [site.id], |row| <(i64, String, bool)>::try_from(row))? {
            by_key.entry(self.cleaned(&source.1).unwrap_or_else(|| source.1.clone())).or_default().push(source);
        }
        for (key, same) in by_key {
            let Some(((successor, old_key, is_successor_forgotten), others)) = same.split_first() else { continue };
            for &(id, _, is_forgotten) in others {
                unless_damaged(index::update(db, |index| index.remove(id)))?;
                sources::merge(db, id, *successor)?;
                // The page had come back under another secret. It stays out, but only its user may erase it.
                if is_forgotten && !is_successor_forgotten {
                    sources::set_retracted(db, *successor, true)?;
                }
            }
            if *old_key != key {
                sources::rename(db, *successor, &key)?;
            }
            if !others.is_empty() {
                unless_damaged(index::refresh_all(db, [*successor]))?;
            }
            if *old_key != key || !others.is_empty() {
                self.changed_sources.insert(*successor);
                self.ask_audits(&site.connector.uuid)?;
            }
        }
        // The renames above are no moves, and their old keys hold the secrets.
        run(db, "DELETE FROM events WHERE connector_id = ? AND kind = 'moved'", [site.id])?;
        let sql = "SELECT id, key FROM events WHERE connector_id = ?";
        for (id, key) in rows(db, sql, [site.id], |row| <(i64, String)>::try_from(row))? {
            if let Some(key) = self.cleaned(&key) {
                run(db, "UPDATE events SET key = ? WHERE id = ?", params![key, id])?;
            }
        }
        Ok(())
    }

    fn saved_state(&mut self, connector_id: i64) -> Result<()> {
        let db = self.db;
        let sql = "SELECT name FROM notes WHERE connector_id = ? ORDER BY rowid";
        for name in scalars::<String>(db, sql, [connector_id])? {
            let sql = "SELECT value FROM notes WHERE connector_id = ? AND name = ?";
            let old = decompress(&scalar::<Vec<u8>>(db, sql, params![connector_id, name])?).unwrap_or_default();
            let (new_name, new) = (self.cleaned(&name), WebSecrets::strip_from_note(&name, &old));
            if new_name.is_some() || new.is_some() {
                let quoted = String::from_utf8_lossy(&old);
                self.found_secret |= quoted.split('"').any(holds_secret);
                connector_state::set(db, connector_id, &name, None)?;
                let (name, value) = (new_name.unwrap_or(name), new.unwrap_or(old));
                connector_state::set(db, connector_id, &name, Some(&value))?;
            }
        }
        Ok(())
    }

    /// Cleans the JSON columns that can quote a URL. A URL ends at the quotation mark that ends its string.
    fn messages(&mut self) -> Result<()> {
        const SITES: &str = "(SELECT id FROM connectors WHERE kind = 'web')";
        let of_sources = format!("source_id IN (SELECT id FROM sources WHERE connector_id IN {SITES})");
        let of_sites = format!("connector_id IN {SITES}");
        for (table, column, source, filter) in [
            ("problems", "diagnostic", "source_id", of_sources.as_str()),
            ("checkpoints", "label", "source_id", &of_sources),
            ("events", "diagnostic", "NULL", &of_sites),
            ("runs", "error", "NULL", &of_sites),
            ("runs", "warnings", "NULL", &of_sites),
            ("destinations", "error", "NULL", "true"),
            ("models", "error", "NULL", "true"),
        ] {
            let sql = format!("SELECT rowid, {column}, {source} FROM {table} WHERE {column} IS NOT NULL AND {filter}");
            for (id, json, source_id) in rows(self.db, &sql, [], |row| <(i64, String, Option<i64>)>::try_from(row))? {
                let clean = text_without_secrets(&json);
                if clean != json {
                    self.found_secret |= json.split(['"', ' ', '“', '”']).any(holds_secret);
                    self.changed_sources.extend(source_id);
                    run(self.db, &format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"), params![clean, id])?;
                }
            }
        }
        Ok(())
    }

    /// Cleans the canonical links of all HTML versions, since a saved page in a folder has one too.
    fn canonical_links(&mut self) -> Result<()> {
        let sql =
            "SELECT id, source_id FROM versions WHERE recipe_id IN (SELECT id FROM recipes WHERE parser = 'html')";
        for (id, source_id) in rows(self.db, sql, [], |row| <(i64, i64)>::try_from(row))? {
            // A damaged version is for `doctor` to report, and must not keep the library shut.
            let Ok(mut details) = versions::details(self.db, id) else { continue };
            let canonical_url = &mut details.properties.canonical_url;
            let Some(clean) = canonical_url.as_deref().and_then(|url| self.cleaned(url)) else { continue };
            *canonical_url = Some(clean);
            versions::set_details(self.db, id, &details)?;
            self.changed_sources.insert(source_id);
        }
        Ok(())
    }

    /// Drops the rows of former keys, which cannot wait here to be withdrawn. An audit finds what they wrote.
    fn outbox(&mut self) -> Result<()> {
        for table in ["owed", "deliveries"] {
            let sql = format!("SELECT destination_id, connector_uuid, key FROM {table} WHERE {OF_SITES}");
            for (id, uuid, key) in rows(self.db, &sql, [], |row| <(i64, String, String)>::try_from(row))? {
                if self.cleaned(&key).is_some() {
                    let sql =
                        format!("DELETE FROM {table} WHERE destination_id = ? AND connector_uuid = ? AND key = ?");
                    run(self.db, &sql, params![id, uuid, key])?;
                    outbox::ask_audit(self.db, id, &outbox::Scope::Connector(uuid.clone()))?;
                }
            }
        }
        // An archive's delivery record is a path, which starts with the connector's former name.
        let sql = format!("SELECT receipt FROM deliveries WHERE {OF_SITES} AND receipt LIKE '%;%'");
        let mut records: Vec<String> = scalars(self.db, &sql, [])?;
        records.retain(|record| holds_secret(record));
        let sql = "UPDATE deliveries SET receipt = '' WHERE receipt IN (SELECT value FROM json_each(?))";
        run(self.db, sql, [Json(records)])?;
        let sql = "
            INSERT INTO owed (destination_id, connector_uuid, key)
            SELECT d.id, c.uuid, s.key FROM json_each(?) CROSS JOIN sources s ON s.id = value
            JOIN connectors c ON c.id = s.connector_id JOIN destinations d USING (collection_id) WHERE d.kind = 'archive'";
        run(self.db, sql, [Json(&self.changed_sources)])
    }

    /// Has every archive audited, since one keeps the history of a connector that has left its collection.
    fn ask_audits(&self, connector_uuid: &str) -> Result<()> {
        let sql =
            "INSERT INTO audits (destination_id, connector_uuid) SELECT id, ? FROM destinations WHERE kind = 'archive'";
        run(self.db, sql, [connector_uuid])
    }
}
