//! Scores chunks by BM25, with the counts of all shards together.

use rusqlite::{Connection, Row, named_params};

use super::{
    counts::numbers,
    shards::{self, Shard},
};
use crate::store::{
    Result,
    values::{Json, first, rows},
};

/// The usual constants, which FTS5 has too.
const K1: f64 = 1.2;
const B: f64 = 0.75;
/// The weight of a phrase that most chunks hold, for which the formula gives less than nothing.
const LEAST_WEIGHT: f64 = 1e-6;

/// Returns the scores of those of the chunks that match. The library has `all_chunks`.
pub(crate) fn scores(
    db: &Connection,
    expression: &str,
    chunk_ids: &[i64],
    all_chunks: usize,
) -> Result<Vec<(i64, f64)>> {
    if chunk_ids.is_empty() {
        return Ok(Vec::new());
    }
    let counts_at = |row: &Row<'_>, column: usize| Ok(numbers(row.get_ref(column)?.as_blob()?));
    let (mut totals, mut matches) = (Vec::new(), Vec::<(i64, Vec<f64>)>::new());
    for shard in shards::all(db)? {
        let table = shard.table();
        let sql = format!("SELECT table_counts({table}) FROM {table}(?) LIMIT 1");
        let Some(counts) = first(db, &sql, [expression], |row| counts_at(row, 0))? else { continue };
        totals.resize(counts.len(), 0.0);
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);

        let ids: Vec<i64> = chunk_ids.iter().copied().filter(|&id| Shard::of(id) == shard).collect();
        let Some(least) = ids.iter().min() else { continue };
        // Without the `+`, FTS5 would run the whole query again for each id.
        let sql = format!(
            "SELECT rowid, row_counts({table}) FROM {table}(:expression)
             WHERE rowid >= :least AND +rowid IN (SELECT value FROM json_each(:ids))"
        );
        let values = named_params! {":expression": expression, ":least": least, ":ids": Json(&ids)};
        matches.extend(rows(db, &sql, values, |row| Ok((row.get(0)?, counts_at(row, 1)?)))?);
    }
    let [rows, length, ref holders @ ..] = totals[..] else { return Ok(Vec::new()) };
    let weight = |holders: &f64| ((all_chunks as f64 - holders + 0.5) / (holders + 0.5)).ln().max(LEAST_WEIGHT);
    let weights: Vec<f64> = holders.iter().map(weight).collect();
    let score = |counts: &[f64]| {
        let damping = K1 * (1.0 - B + B * counts[0] * rows / length);
        counts[1..].iter().zip(&weights).map(|(hits, weight)| weight * hits * (K1 + 1.0) / (hits + damping)).sum()
    };
    Ok(matches.into_iter().map(|(id, counts)| (id, score(&counts))).collect())
}
