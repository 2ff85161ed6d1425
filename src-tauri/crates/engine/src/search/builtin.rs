//! Searches the library's own indexes.

use std::{
    collections::{HashMap, hash_map::Entry},
    thread,
};

use headwater_document::{Citation, DocHash, Error};

use super::{SearchPlan, fusion, keyword, snippet::snippet};
use crate::{
    api::{DEFAULT_COLLECTION, Hit},
    store::{
        self, Connection, Store,
        collections::existing,
        connectors,
        index::{self, Scope},
        sources, vectors, versions,
    },
    text::paragraph_at,
};

/// Returns the hits, and whether they were found by words alone and each lacks some.
pub(super) fn search(store: &Store, db: &Connection, plan: &SearchPlan<'_>) -> store::Result<(Vec<Hit>, bool)> {
    let request = plan.request;
    let scope = &Scope {
        collection: existing(db, request.collection.as_deref().unwrap_or(DEFAULT_COLLECTION))?,
        connector_id: connectors::id_of(db, request.connector.as_deref())?,
        format: request.format.as_deref(),
        label: request.label.as_deref(),
    };
    let depth = fusion::depth(plan.limit);
    let by_words = || keyword::rank(db, scope, &plan.query, request.any_word.unwrap_or(true), depth);
    // The model may have been changed since it was asked.
    let space = vectors::active(db)?;
    let is_current = |model: &str| space.as_ref().is_some_and(|space| space.model == model);
    let Some((_, vector)) = plan.embedding.as_ref().filter(|(model, _)| is_current(model)) else {
        let ranking = plan.by_words.then(by_words).transpose()?.unwrap_or_default();
        return Ok((hits(db, scope, plan, ranking.ranked)?, ranking.lacks_words));
    };
    if !plan.by_words {
        let candidates = vectors::candidates(db, scope, vector, depth)?;
        return Ok((hits(db, scope, plan, vectors::nearest(db, &candidates, vector, depth)?)?, false));
    }
    // The two run in parallel, since each takes about half of a slow search.
    let (ranking, candidates) = thread::scope(|threads| {
        let scan = threads.spawn(|| store.read(|db| vectors::candidates(db, scope, vector, depth)));
        (by_words(), scan.join())
    });
    let candidates = candidates.map_err(|_| Error::internal("a thread panicked"))??;
    let lists = [ranking?.ranked, vectors::nearest(db, &candidates, vector, depth)?];
    let mut fused = fusion::fuse(lists.map(|list| list.into_iter().take(depth).map(|(id, _)| id).collect()));
    let (with_codes, best) =
        (keyword::with_rare_codes(db, scope, &plan.query)?, fused.first().map_or(0.0, |one| one.1));
    fused.iter_mut().filter(|(id, _)| with_codes.contains(id)).for_each(|(_, score)| *score += best);
    fused.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok((hits(db, scope, plan, fused)?, false))
}

fn hits(
    db: &Connection,
    scope: &Scope<'_>,
    plan: &SearchPlan<'_>,
    ranked: impl IntoIterator<Item = (i64, f64)>,
) -> store::Result<Vec<Hit>> {
    let (mut hits, mut ranked) = (Vec::new(), ranked.into_iter());
    let mut shown_by: HashMap<String, i64> = HashMap::new();
    let mut texts: HashMap<i64, (DocHash, String)> = HashMap::new();
    while let Some((chunk_id, score)) = ranked.next().filter(|_| hits.len() < plan.limit) {
        let Some(found) = index::within(db, scope, chunk_id)? else { continue };
        let source = sources::get(db, found.source_id)?;
        // Nested folders list one file twice, so only the connector with the best hit is shown.
        if *shown_by.entry(source.source.clone()).or_insert(found.source_id) != found.source_id {
            continue;
        }
        let (hash, whole) = match texts.entry(found.version_id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(versions::text(db, found.version_id)?),
        };
        let text = found.chunk.text(whole)?;
        let (best_at, snippet) = snippet(text, &plan.query.marks(text));
        hits.push(Hit {
            source: source.source,
            name: source.name,
            connector: source.connector,
            state: source.state,
            title: source.title,
            label: source.label,
            text: text.to_owned(),
            paragraph: paragraph_at(whole, found.chunk.span.start + best_at),
            citation: Citation::new(*hash, found.chunk.span),
            section: found.chunk.section,
            locator: found.chunk.locator,
            score,
            snippet,
        });
    }
    Ok(hits)
}
