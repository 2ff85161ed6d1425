//! Splits the keyword index into FTS5 tables by chunk id.
//!
//! FTS5 only marks a removed row, and its words stay until its table is merged. With shards, erasing a source merges
//! just those that it was in.

use std::collections::BTreeSet;

use rusqlite::Connection;

use crate::store::{
    Result,
    values::{Json, THESE, run, scalar, scalars},
};

/// A shard has the chunks whose ids differ only in this many low bits.
const SHARD_BITS: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shard(i64);

impl Shard {
    pub(super) fn of(chunk_id: i64) -> Self {
        Self(chunk_id >> SHARD_BITS)
    }

    pub(super) fn table(self) -> String {
        format!("keywords_{}", self.0)
    }

    /// Words arrive folded, so the tokenizer only splits them. A large buffer and late merges keep a first pass from
    /// rewriting the table again and again.
    fn create(self, db: &Connection) -> Result<()> {
        let table = self.table();
        Ok(db.execute_batch(&format!(
            "CREATE VIRTUAL TABLE {table} USING fts5(
                 text, text_stems, names, names_stems, context, context_stems, language,
                 content='', contentless_delete=1, tokenize='ascii'
             );
             INSERT INTO {table} ({table}, rank) VALUES ('hashsize', 16777216), ('automerge', 16);"
        ))?)
    }

    /// Writes the table again, without the words of its removed rows.
    ///
    /// Optimizing a table of one segment adds a level to it, and at 2,000 levels FTS5 takes it for corrupt. A spare row
    /// makes a second segment, with which the levels are capped. The first `optimize` may only finish a merge that was
    /// under way, whose written part still has the words.
    fn rewrite(self, db: &Connection) -> Result<()> {
        let table = self.table();
        Ok(db.execute_batch(&format!(
            "INSERT INTO {table} (rowid, language) VALUES (0, '§');
             INSERT INTO {table} ({table}) VALUES ('optimize'), ('optimize');
             DELETE FROM {table} WHERE rowid = 0;"
        ))?)
    }

    fn drop_table(self, db: &Connection) -> Result<()> {
        db.execute_batch(&format!("DROP TABLE {}", self.table()))?;
        self.mark_clean(db)
    }

    fn mark_clean(self, db: &Connection) -> Result<()> {
        run(db, "DELETE FROM stale_keywords WHERE shard = ?", [self.0])
    }

    /// So the number of shards does not grow with each time that the library is converted again.
    pub(super) fn drop_if_empty(self, db: &Connection) -> Result<()> {
        let sql = "SELECT EXISTS (SELECT 1 FROM chunks WHERE id >= ?1 << ?2 AND id < (?1 + 1) << ?2)";
        if scalar(db, sql, (self.0, SHARD_BITS))? { Ok(()) } else { self.drop_table(db) }
    }
}

pub(super) fn all(db: &Connection) -> Result<BTreeSet<Shard>> {
    let sql = "SELECT CAST(substr(name, 10) AS INTEGER) FROM sqlite_schema WHERE rootpage = 0 AND name GLOB 'keywords_[0-9]*'";
    Ok(scalars(db, sql, [])?.into_iter().map(Shard).collect())
}

pub(super) fn create_missing(db: &Connection, wanted: &BTreeSet<Shard>) -> Result<()> {
    wanted.difference(&all(db)?).try_for_each(|shard| shard.create(db))
}

/// Gives `db` an empty shard for each that `other` has.
pub(crate) fn create_like(db: &Connection, other: &Connection) -> Result<()> {
    create_missing(db, &all(other)?)
}

pub(crate) fn clear(db: &Connection) -> Result<()> {
    all(db)?.into_iter().try_for_each(|shard| shard.drop_table(db))
}

/// Notes where the words of a source's chunks will stay, before those are removed.
pub(crate) fn note_stale(db: &Connection, source_id: i64) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO stale_keywords SELECT DISTINCT source_id, id >> ? FROM chunks WHERE source_id = ?";
    run(db, sql, (SHARD_BITS, source_id))
}

/// Takes out of the index the words of every chunk that these sources have had. Their chunks must be removed already.
pub(crate) fn purge(db: &Connection, source_ids: &BTreeSet<i64>) -> Result<()> {
    let sql = format!("SELECT DISTINCT shard FROM stale_keywords WHERE source_id IS NULL OR source_id {THESE}");
    let stale: BTreeSet<Shard> = scalars(db, &sql, [Json(source_ids)])?.into_iter().map(Shard).collect();
    stale.intersection(&all(db)?).try_for_each(|shard| shard.rewrite(db).and_then(|()| shard.mark_clean(db)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_outlasts_thousands_of_erasures() {
        let (mut db, shard) = (Connection::open_in_memory().unwrap(), Shard(0));
        shard.create(&db).unwrap();
        let fill = "WITH n (id) AS (VALUES (1) UNION ALL SELECT id + 1 FROM n WHERE id < 3000)
                    INSERT INTO keywords_0 (rowid, text) SELECT id, 'pump' FROM n";
        db.execute(fill, []).unwrap();
        for id in 1..=2100 {
            let erasure = db.transaction().unwrap();
            erasure.execute("DELETE FROM keywords_0 WHERE rowid = ?", [id]).unwrap();
            shard.rewrite(&erasure).unwrap();
            erasure.commit().unwrap();
        }
        let count = |rows: &str| scalar::<u64>(&db, &format!("SELECT count(*) FROM {rows}"), []).unwrap();
        assert_eq!([count("keywords_0"), count("keywords_0('pump')"), count("keywords_0('§')")], [900, 900, 0]);
    }
}
