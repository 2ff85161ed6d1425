//! Searches the library's own indexes.

use std::{
    collections::{HashMap, hash_map::Entry},
    thread,
};

use headwater_document::{Citation, DocHash, Error};

use super::{SearchPlan, fusion, snippet::snippet};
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

/// A word is rare if at most one chunk in this many holds it.
const RARE_ONE_IN: u64 = 200;
/// Words that this many chunks hold say little, and ranking them all would take most of a hybrid search's time.
const COMMON_MATCHES: u64 = 10_000;

pub(super) fn search(store: &Store, db: &Connection, plan: &SearchPlan<'_>) -> store::Result<Vec<Hit>> {
    let request = plan.request;
    let scope = &Scope {
        collection: existing(db, request.collection.as_deref().unwrap_or(DEFAULT_COLLECTION))?,
        connector_id: connectors::id_of(db, request.connector.as_deref())?,
        format: request.format.as_deref(),
        label: request.label.as_deref(),
    };
    let expression = plan.query.expression(request.any_word.unwrap_or(false)).filter(|_| plan.by_words);
    // The model may have been changed since it was asked.
    let space = vectors::active(db)?;
    let is_current = |model: &str| space.as_ref().is_some_and(|space| space.model == model);
    let Some((_, vector)) = plan.embedding.as_ref().filter(|(model, _)| is_current(model)) else {
        let ranked = expression.map(|expression| index::ranked(db, &expression)).transpose()?;
        return hits(db, scope, plan, ranked.into_iter().flatten());
    };
    let depth = fusion::depth(plan.limit);
    if !plan.by_words {
        let candidates = vectors::candidates(db, scope, vector, depth)?;
        return hits(db, scope, plan, vectors::nearest(db, &candidates, vector, depth)?);
    }
    // The two run in parallel, since each takes about half of a slow search.
    let (by_words, candidates) = thread::scope(|threads| {
        let scan = threads.spawn(|| store.read(|db| vectors::candidates(db, scope, vector, depth)));
        (best_by_words(db, scope, plan, expression, depth), scan.join())
    });
    let candidates = candidates.map_err(|_| Error::internal("a thread panicked"))??;
    let near = vectors::nearest(db, &candidates, vector, depth)?;
    hits(db, scope, plan, fusion::fuse([by_words?, near.into_iter().map(|(id, _)| id).collect()]))
}

fn best_by_words(
    db: &Connection,
    scope: &Scope<'_>,
    plan: &SearchPlan<'_>,
    expression: Option<String>,
    depth: usize,
) -> store::Result<Vec<i64>> {
    let mut by_words: Vec<i64> = Vec::new();
    let is_all_embedded = vectors::waiting(db, 0, 1)?.is_empty();
    for expression in expression.into_iter().chain(rare_terms(db, plan)?) {
        if is_all_embedded && index::count_matches(db, &expression, COMMON_MATCHES)? == COMMON_MATCHES {
            continue;
        }
        let mut ranked = index::ranked(db, &expression)?;
        while let Some((id, _)) = ranked.next().filter(|_| by_words.len() < depth) {
            if !by_words.contains(&id) && index::within(db, scope, id)?.is_some() {
                by_words.push(id);
            }
        }
    }
    Ok(by_words)
}

/// No passage holds all the words of a question, and ranking by any of them would favour “the”. A part number
/// or a rare name is what a model misses, so only those count by themselves.
fn rare_terms(db: &Connection, plan: &SearchPlan<'_>) -> store::Result<Option<String>> {
    let (terms, most) = (plan.query.term_expressions(), index::count(db)? / RARE_ONE_IN);
    let mut rare = Vec::new();
    for term in terms.iter().filter(|_| terms.len() > 1) {
        let is_code = term.contains(|c: char| c.is_ascii_digit());
        let most = if is_code { most.max(3) } else { most };
        if index::count_matches(db, term, most + 1)? <= most {
            rare.push(term.as_str());
        }
    }
    Ok((!rare.is_empty()).then(|| rare.join(" OR ")))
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
        let (first_mark, snippet) = snippet(text, &plan.query.marks(text));
        hits.push(Hit {
            source: source.source,
            name: source.name,
            connector: source.connector,
            state: source.state,
            title: source.title,
            label: source.label,
            text: text.to_owned(),
            paragraph: paragraph_at(whole, found.chunk.span.start + first_mark),
            citation: Citation::new(*hash, found.chunk.span),
            section: found.chunk.section,
            locator: found.chunk.locator,
            score,
            snippet,
        });
    }
    Ok(hits)
}
