//! Keeps vectors: a cache by model and text, the chunks that wait for one, and the index that is searched.
//!
//! A search has sqlite-vec compare one bit a dimension over the whole index, and then the full vectors of
//! the nearest. That needs no `vec0` table, whose search slows with the number of candidates asked for.

use std::sync::LazyLock;

use headwater_document::{DocHash, Error, ErrorCode};
use headwater_models::embed::Piece;
use rusqlite::{Connection, auto_extension, named_params, params};

use super::{
    Result,
    binary_vectors::Centre,
    index::{self, CHUNK},
    scope::Scope,
    values::{Json, first, first_scalar, rows, run, run_counted, scalar},
};
use crate::text::chunk::Chunk;

/// How many candidates are ranked by their full vectors. A search of a smaller index is exact.
pub(super) const CANDIDATES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Space {
    pub(crate) id: i64,
    pub(crate) model: String,
    pub(crate) dimensions: Option<usize>,
}

impl Space {
    pub(crate) fn check_fit(&self, vector: &[f32]) -> headwater_document::Result<()> {
        let Some(dimensions) = self.dimensions.filter(|&dimensions| dimensions != vector.len()) else { return Ok(()) };
        Err(Error::new(
            ErrorCode::WrongDimension,
            format!("The model gave a vector of {} dimensions, and those made before have {dimensions}.", vector.len()),
            "Put the earlier model back on the server, or make all vectors again with `headwater backfill`.",
        ))
    }
}

/// Registers sqlite-vec for every connection that is opened from now on.
#[expect(unsafe_code, reason = "sqlite-vec offers only its C entry point")]
pub(super) fn load_extension() -> Result<()> {
    static LOADED: LazyLock<rusqlite::Result<()>> = LazyLock::new(|| {
        // SAFETY: in C it has the signature of an entry point, and it opens and closes no connection.
        unsafe {
            let entry = sqlite_vec::sqlite3_vec_init as *const ();
            auto_extension::register_auto_extension(std::mem::transmute::<*const (), auto_extension::RawAutoExtension>(
                entry,
            ))
        }
    });
    LOADED.as_ref().copied().map_err(|cause| Error::internal(cause).into())
}

pub(crate) fn active(db: &Connection) -> Result<Option<Space>> {
    first(db, "SELECT id, model, dimensions FROM spaces WHERE active", [], |row| {
        Ok(Space { id: row.get(0)?, model: row.get(1)?, dimensions: row.get(2)? })
    })
}

/// Empties the index, and has every chunk wait for this model, if there is one.
pub(crate) fn activate(db: &Connection, model: Option<&str>) -> Result<()> {
    db.execute_batch(
        "DELETE FROM chunk_vectors; DELETE FROM unembedded; UPDATE spaces SET active = 0, centre = x'', centred_on = 0",
    )?;
    if let Some(model) = model {
        run(db, "INSERT INTO spaces (model, active) VALUES (?, 1) ON CONFLICT DO UPDATE SET active = 1", [model])?;
        run(db, "INSERT INTO unembedded (chunk_id) SELECT id FROM chunks ORDER BY id", [])?;
    }
    Ok(())
}

/// Drops a model's vectors and queues every chunk again, for when another model has taken its name.
pub(crate) fn start_over(db: &Connection, space: &Space) -> Result<()> {
    run(db, "DELETE FROM vectors WHERE space_id = ?", [space.id])?;
    run(db, "UPDATE spaces SET dimensions = NULL WHERE id = ?", [space.id])?;
    activate(db, Some(&space.model))
}

/// Drops the vectors of old versions and of other models, and returns how many there were.
pub(crate) fn drop_unused(db: &Connection) -> Result<u64> {
    run_counted(db, "DELETE FROM vectors WHERE id NOT IN (SELECT vector_id FROM chunk_vectors)", [])
}

pub(super) fn enqueue(db: &Connection, chunk_id: i64) -> Result<()> {
    run(db, "INSERT INTO unembedded (chunk_id) VALUES (?)", [chunk_id])
}

pub(crate) struct Waiting {
    pub(crate) id: i64,
    pub(crate) source_id: i64,
    pub(crate) version_id: i64,
    pub(crate) chunk: Chunk,
}

/// The chunks that wait for a vector, oldest first.
pub(crate) fn waiting(db: &Connection, after: i64, limit: usize) -> Result<Vec<Waiting>> {
    let sql = format!(
        "SELECT {CHUNK}, u.id, s.id, s.version_id FROM unembedded u
         CROSS JOIN chunks ON chunks.id = u.chunk_id CROSS JOIN sources s ON s.id = chunks.source_id
         WHERE u.id > ? ORDER BY u.id LIMIT ?"
    );
    rows(db, &sql, params![after, limit], |row| {
        Ok(Waiting { id: row.get(6)?, source_id: row.get(7)?, version_id: row.get(8)?, chunk: index::chunk(row)? })
    })
}

/// Lets a chunk be found by another's vectors until it has its own. Returns whether there were any.
pub(super) fn lend(db: &Connection, from_chunk: i64, to_chunk: i64) -> Result<bool> {
    let sql = "INSERT OR IGNORE INTO chunk_vectors (chunk_id, vector_id, connector_id, source_id, signs)
               SELECT ?2, vector_id, connector_id, source_id, signs FROM chunk_vectors WHERE chunk_id = ?1";
    Ok(run_counted(db, sql, [from_chunk, to_chunk])? > 0)
}

/// Counts the chunks that cannot be found by meaning yet.
pub(crate) fn count_unsearchable(db: &Connection) -> Result<u64> {
    scalar(
        db,
        "SELECT count(*) FROM unembedded u WHERE NOT EXISTS (SELECT 1 FROM chunk_vectors WHERE chunk_id = u.chunk_id)",
        [],
    )
}

pub(crate) fn count_waiting(db: &Connection, after: i64) -> Result<u64> {
    scalar(db, "SELECT count(*) FROM unembedded WHERE id > ?", [after])
}

pub(crate) fn any_waits(db: &Connection, ids: &[i64]) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM json_each(?) CROSS JOIN unembedded u ON u.id = value)", [Json(ids)])
}

/// Lets indexes have the documents of these waiting chunks without them. A model that has never given a vector
/// may be refusing everything, and then they go on waiting.
pub(crate) fn mark_rejected(db: &Connection, waiting_ids: &[i64]) -> Result<()> {
    let sql = "UPDATE unembedded SET rejected = 1 WHERE id IN (SELECT value FROM json_each(?)) AND NOT rejected
               AND EXISTS (SELECT 1 FROM spaces WHERE active AND dimensions IS NOT NULL)";
    run(db, sql, [Json(waiting_ids)])
}

pub(crate) fn is_rejected(db: &Connection, chunk_id: i64) -> Result<bool> {
    scalar(db, "SELECT EXISTS (SELECT 1 FROM unembedded WHERE chunk_id = ? AND rejected)", [chunk_id])
}

pub(crate) fn is_cached(db: &Connection, space: &Space, text: DocHash) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM vectors WHERE text_sha256 = ? AND space_id = ?)";
    scalar(db, sql, params![text.0, space.id])
}

/// Puts a waiting chunk into the index, from `pieces` or else from the cache. Nothing is kept for one that no
/// longer waits, since its text may have been erased meanwhile.
pub(crate) fn attach(db: &Connection, waiting_id: i64, text: DocHash, pieces: &[Piece]) -> Result<()> {
    let chunk_id = first_scalar(db, "SELECT chunk_id FROM unembedded WHERE id = ?", [waiting_id])?;
    let (Some(chunk_id), Some(mut space)) = (chunk_id, active(db)?) else { return Ok(()) };
    if !pieces.is_empty() && !is_cached(db, &space, text)? {
        for Piece { span, vector } in pieces {
            space.check_fit(vector)?;
            if space.dimensions.replace(vector.len()).is_none() {
                run(db, "UPDATE spaces SET dimensions = ? WHERE id = ?", params![vector.len(), space.id])?;
            }
            let sql =
                "INSERT INTO vectors (space_id, text_sha256, start_byte, end_byte, vector) VALUES (?, ?, ?, ?, ?)";
            run(db, sql, params![space.id, text.0, span.start, span.end, to_bytes(vector)])?;
        }
    }
    let sql = "SELECT id, vector FROM vectors WHERE text_sha256 = ? AND space_id = ?";
    let cached = rows(db, sql, params![text.0, space.id], |row| Ok((row.get::<_, i64>(0)?, from_bytes(row.get(1)?))))?;
    let centre = Centre::of_index(db)?;
    run(db, "DELETE FROM chunk_vectors WHERE chunk_id = ?", [chunk_id])?;
    for (vector_id, vector) in &cached {
        let sql = "INSERT INTO chunk_vectors (chunk_id, vector_id, connector_id, source_id, signs)
                   SELECT ?1, ?2, connector_id, id, ?3 FROM sources WHERE id = (SELECT source_id FROM chunks WHERE id = ?1)";
        run(db, sql, params![chunk_id, vector_id, centre.quantize(vector)])?;
    }
    run(db, "DELETE FROM unembedded WHERE id = ?", [waiting_id])?;
    // The cache was cleared after it was looked at.
    if cached.is_empty() { enqueue(db, chunk_id) } else { Ok(()) }
}

/// A chunk's vectors, in order. There are none while the chunk waits.
pub(crate) fn of_chunk(db: &Connection, chunk_id: i64) -> Result<Vec<Piece>> {
    let sql = "SELECT start_byte, end_byte, vector FROM chunk_vectors JOIN vectors ON id = vector_id
               WHERE chunk_id = ?1 AND NOT EXISTS (SELECT 1 FROM unembedded WHERE chunk_id = ?1) ORDER BY start_byte";
    rows(db, sql, [chunk_id], |row| Ok(Piece { span: row.get(0)?..row.get(1)?, vector: from_bytes(row.get(2)?) }))
}

/// The (chunk, vector) ids whose binary vectors are nearest to that of `vector`.
pub(crate) fn candidates(db: &Connection, scope: &Scope, vector: &[f32], limit: usize) -> Result<Vec<(i64, i64)>> {
    let within = match scope.is_within_connectors {
        true => format!("source_id IN (SELECT id FROM sources s WHERE {})", scope.condition),
        false => format!("connector_id IN ({})", scope.connector_ids()),
    };
    let sql = format!(
        "SELECT chunk_id, vector_id FROM chunk_vectors WHERE {within}
         ORDER BY vec_distance_hamming(vec_bit(signs), vec_bit(:bits)) LIMIT :most"
    );
    let (bits, most) = (Centre::of_index(db)?.quantize(vector), CANDIDATES.max(4 * limit));
    rows(db, &sql, &*scope.with(named_params! {":bits": bits, ":most": most}), |row| row.try_into())
}

/// Chunk ids, best first, each with the cosine of its nearest piece. Candidates that the index no longer has are left
/// out, so they may come from an earlier transaction.
pub(crate) fn nearest(
    db: &Connection,
    candidates: &[(i64, i64)],
    vector: &[f32],
    limit: usize,
) -> Result<Vec<(i64, f64)>> {
    let sql = "
        SELECT chunk_id, 1 - min(vec_distance_cosine(vector, ?2)) AS score
        FROM json_each(?1) CROSS JOIN chunk_vectors ON chunk_id = value ->> 0 AND vector_id = value ->> 1
        CROSS JOIN vectors v ON v.id = vector_id GROUP BY chunk_id ORDER BY score DESC, chunk_id LIMIT ?3";
    rows(db, sql, params![Json(candidates), to_bytes(vector), limit], |row| row.try_into())
}

/// How many chunks neither have a vector nor wait for one.
pub(crate) fn discrepancies(db: &Connection) -> Result<u64> {
    let sql = "SELECT count(*) FROM chunks WHERE EXISTS (SELECT 1 FROM spaces WHERE active)
               AND NOT EXISTS (SELECT 1 FROM chunk_vectors JOIN vectors v ON v.id = vector_id WHERE chunk_id = chunks.id)
               AND NOT EXISTS (SELECT 1 FROM unembedded WHERE chunk_id = chunks.id)";
    scalar(db, sql, [])
}

pub(super) fn to_bytes(vector: &[f32]) -> Vec<u8> {
    vector.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(super) fn from_bytes(bytes: Vec<u8>) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()
}
