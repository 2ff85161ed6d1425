//! Embeds the chunks that wait for vectors. The model is never sent a text whose vector is cached.

use std::collections::HashMap;

use headwater_document::{CancellationToken, DocHash, Error, ErrorCode, Result};
use headwater_models::embed::{Passage, Piece, Urgency};

use super::{Delivery, isolating_rejections};
use crate::{
    api::Role,
    store::{self, Connection, binary_vectors, locks, models, outbox::Mark, sources, vectors, versions},
    text::parts::Window,
};

const PAGE_CHUNKS: usize = 1024;

/// One text, and all the waiting chunks that have it.
struct PendingText {
    hash: DocHash,
    text: String,
    context: Option<String>,
    /// One of the sources that have this text.
    source_id: i64,
    waiting_ids: Vec<i64>,
    is_cached: bool,
}

struct Page {
    model: models::Record,
    wanted: Vec<PendingText>,
    last_id: i64,
}

pub(crate) fn has_work(db: &Connection, after: Mark) -> store::Result<bool> {
    Ok(!vectors::waiting(db, after.unembedded, 1)?.is_empty())
}

/// A text that the model rejects stays queued. It blocks no other text, not even those of its own document.
pub(crate) fn catch_up(delivery: &Delivery, after: Mark, stop: &CancellationToken) -> Result<()> {
    let Some(_lock) = delivery.store.turn(locks::EMBEDDER, stop, |db| has_work(db, after))? else { return Ok(()) };
    let (mut last_id, mut failure) = (after.unembedded, None::<Error>);
    let (mut rejected, mut page_chunks) = (Vec::new(), PAGE_CHUNKS);
    while let Some(page) = delivery.store.read(|db| page(db, last_id, page_chunks))? {
        last_id = page.last_id;
        let (cached, new): (Vec<PendingText>, Vec<PendingText>) =
            page.wanted.into_iter().partition(|one| one.is_cached);
        delivery.store.write(|db| cached.iter().try_for_each(|one| attach(db, one, &[])))?;
        // With the model out of reach, what is cached can still be used.
        if failure.as_ref().is_none_or(|error| error.code == ErrorCode::Rejected) {
            failure = embed(delivery, &page.model, &new, &mut failure, &mut rejected, stop)
                .map(|batch| page_chunks = page_chunks.max(batch))
                .err()
                .or(failure);
        }
        delivery.store.write(binary_vectors::recentre_if_grown)?;
        if stop.is_cancelled() {
            return Err(Error::stopped());
        }
        delivery.store.write(|db| {
            vectors::mark_rejected(db, &rejected)?;
            models::set_error(db, &page.model, failure.as_ref())
        })?;
    }
    failure.map_or(Ok(()), Err)
}

fn page(db: &Connection, after: i64, chunks: usize) -> store::Result<Option<Page>> {
    let waiting = vectors::waiting(db, after, chunks)?;
    let (model, space) = (models::get(db, Role::Embeddings)?, vectors::active(db)?);
    let (Some(last), Some(model), Some(space)) = (waiting.last(), model, space) else { return Ok(None) };
    let (mut wanted, mut places) = (Vec::new(), HashMap::new());
    for of_one_document in waiting.chunk_by(|a, b| a.version_id == b.version_id) {
        let (body, mut window) = (versions::Body::load(db, of_one_document[0].version_id)?, Window::default());
        for one in of_one_document {
            if window.get(&one.chunk.reach()).is_none() {
                window = body.around(&one.chunk.reach())?;
            }
            let (text, context) = (window.slice(&one.chunk.span)?, window.context(&one.chunk)?);
            let hash = context.map_or_else(|| DocHash::of(text), |context| DocHash::of(format!("{context}\0{text}")));
            let place = *places.entry(hash).or_insert(wanted.len());
            if place == wanted.len() {
                let is_cached = vectors::is_cached(db, &space, hash)?;
                let (text, context) = (text.to_owned(), context.map(str::to_owned));
                wanted.push(PendingText {
                    hash,
                    text,
                    context,
                    source_id: one.source_id,
                    waiting_ids: Vec::new(),
                    is_cached,
                });
            }
            wanted[place].waiting_ids.push(one.id);
        }
    }
    Ok(Some(Page { model, wanted, last_id: last.id }))
}

/// Returns how many texts the model can take at once, which with many workers is more than a page.
fn embed(
    delivery: &Delivery,
    model: &models::Record,
    new: &[PendingText],
    rejection: &mut Option<Error>,
    rejected: &mut Vec<i64>,
    stop: &CancellationToken,
) -> Result<usize> {
    if new.is_empty() {
        return Ok(0);
    }
    let embedder = delivery.models.embedder(model)?;
    for batch in new.chunks(embedder.batch()) {
        // Text that was forgotten, or whose model was changed, since the page was read must not be sent.
        let batch: Vec<&PendingText> = delivery.store.read(|db| {
            let waits = |one: &PendingText| vectors::any_waits(db, &one.waiting_ids);
            batch.iter().filter_map(|one| waits(one).map(|waits| waits.then_some(one)).transpose()).collect()
        })?;
        if batch.is_empty() {
            continue;
        }
        isolating_rejections(&batch, rejection, &mut |some| {
            let passages: Vec<_> =
                some.iter().map(|one| Passage { text: &one.text, context: one.context.as_deref() }).collect();
            let made = embedder.passages(&passages, Urgency::Background, stop).or_else(|error| match some {
                [one] if error.code == ErrorCode::Rejected => {
                    rejected.extend(&one.waiting_ids);
                    Err(refused(&delivery.store.read(|db| sources::get(db, one.source_id))?.source, error))
                }
                _ => Err(error),
            })?;
            delivery.store.write(|db| some.iter().zip(&made).try_for_each(|(one, pieces)| attach(db, one, pieces)))
        })?;
    }
    Ok(embedder.batch())
}

fn refused(source: &str, error: Error) -> Error {
    let message =
        format!("One passage of {source} is found by its words alone, and is in no other index. {}", error.message);
    Error::new(error.code, message, "Change or retract that document, or choose another model.")
}

fn attach(db: &Connection, wanted: &PendingText, pieces: &[Piece]) -> store::Result<()> {
    wanted.waiting_ids.iter().try_for_each(|&id| vectors::attach(db, id, wanted.hash, pieces))
}
