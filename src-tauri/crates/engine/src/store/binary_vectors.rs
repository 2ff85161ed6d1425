//! Quantizes vectors to the one bit a dimension that a search compares first: the side of the index's centre on which
//! the vector lies. The `signs` column holds these binary vectors.
//!
//! Many models, such as E5, put all their vectors in one narrow cone, so around the origin they would all look alike.

use rusqlite::{Connection, params};

use super::{
    Result,
    values::{first_scalar, rows, run, scalar},
    vectors::{CANDIDATES, from_bytes, to_bytes},
};

/// From this many vectors on, the mean moves little, and rewriting them all would block other writers.
const RECENTRE_LIMIT: usize = 50_000;

/// The mean of the index's vectors. It is empty, meaning the origin, while searches are still exact.
pub(super) struct Centre(Vec<f32>);

impl Centre {
    pub(super) fn of_index(db: &Connection) -> Result<Self> {
        let bytes = first_scalar(db, "SELECT centre FROM spaces WHERE active", [])?;
        Ok(Self(from_bytes(bytes.unwrap_or_default())))
    }

    /// Pads the bits to whole 64-bit words, which sqlite-vec compares fastest.
    pub(super) fn quantize(&self, vector: &[f32]) -> Vec<u8> {
        let mut bits = vec![0; vector.len().div_ceil(64) * 8];
        for (at, &value) in vector.iter().enumerate() {
            bits[at / 8] |= u8::from(value > self.0.get(at).copied().unwrap_or(0.0)) << (at % 8);
        }
        bits
    }
}

/// Takes the mean as the centre each time that the index has doubled.
pub(crate) fn recentre_if_grown(db: &Connection) -> Result<()> {
    let sql = "SELECT centred_on FROM spaces WHERE active AND centred_on < ?";
    let Some(before) = first_scalar::<usize>(db, sql, [RECENTRE_LIMIT])? else { return Ok(()) };
    let count: usize = scalar(db, "SELECT count(*) FROM chunk_vectors", [])?;
    if count <= CANDIDATES.max(2 * before) {
        return Ok(());
    }
    let all = "SELECT chunk_id, vector_id, vector FROM chunk_vectors JOIN vectors ON id = vector_id";
    let mut centre = Centre(Vec::new());
    rows(db, all, [], |row| {
        let vector = from_bytes(row.get(2)?);
        centre.0.resize(vector.len(), 0.0);
        centre.0.iter_mut().zip(vector).for_each(|(mean, value)| *mean += value / count as f32);
        Ok(())
    })?;
    let anew: Vec<(i64, i64, Vec<u8>)> =
        rows(db, all, [], |row| Ok((row.get(0)?, row.get(1)?, centre.quantize(&from_bytes(row.get(2)?)))))?;
    for one in anew {
        run(db, "UPDATE chunk_vectors SET signs = ?3 WHERE chunk_id = ?1 AND vector_id = ?2", one)?;
    }
    run(db, "UPDATE spaces SET centre = ?, centred_on = ? WHERE active", params![to_bytes(&centre.0), count])
}
