//! Search by words, by meaning, or by both. Text and queries go through the same splitting and folding in
//! `words`, so nothing that a person types reaches FTS5 as syntax.

mod builtin;
mod fusion;
mod query;
mod remote;
mod snippet;
mod words;

use headwater_document::{CancellationToken, Error, Result};
use headwater_models::rerank;
pub(crate) use words::indexed_form;

use self::query::Query;
use crate::{
    Engine,
    api::{DEFAULT_COLLECTION, DestinationKind, Hit, Role, SearchMode, SearchRequest, SearchResults},
    clients::not_set,
    store::{self, Connection, collections, destinations, models, vectors},
};

const DEFAULT_LIMIT: u32 = 10;
/// A reranker is shown at least so many hits.
const RERANKED: usize = 40;

/// A search, once it is known what it can use.
struct Asked<'a> {
    request: &'a SearchRequest,
    query: Query,
    by_words: bool,
    /// The model's identity, and its vector of the query.
    meaning: Option<(String, Vec<f32>)>,
    limit: usize,
}

pub(crate) fn search(engine: &Engine, request: &SearchRequest) -> Result<SearchResults> {
    let (all_models, destination) = engine.store.read(|db| {
        Ok((models::all(db)?, request.destination.as_deref().map(|name| destinations::named(db, name)).transpose()?))
    })?;
    let model = |role: Role| all_models.iter().find(|model| model.role == role);
    let has_no_words = destination.as_ref().is_some_and(|one| one.destination.kind == DestinationKind::Qdrant);
    let mode = request.mode.unwrap_or(match model(Role::Embeddings) {
        _ if has_no_words => SearchMode::Semantic,
        Some(_) => SearchMode::Hybrid,
        None => SearchMode::Keyword,
    });
    let mut results = SearchResults { hits: Vec::new(), mode, unembedded: 0, warnings: Vec::new() };
    let limit = request.limit.unwrap_or(DEFAULT_LIMIT) as usize;
    let embedder = (mode != SearchMode::Keyword)
        .then(|| model(Role::Embeddings).ok_or_else(|| not_set(Role::Embeddings)))
        .transpose()?;
    let is_blank = limit == 0 || request.query.trim().is_empty();
    let meaning = match embedder.filter(|_| !is_blank).map(|model| meaning(engine, model, &request.query)).transpose() {
        Err(error) if mode == SearchMode::Hybrid => {
            results.mode = SearchMode::Keyword;
            results.warnings.push(error.context("Only words were searched for."));
            None
        }
        meaning => meaning?,
    };
    let reranker = model(Role::Rerank).filter(|_| request.rerank.unwrap_or(request.mode != Some(SearchMode::Keyword)));
    let asked = Asked {
        request,
        query: Query::parse(&request.query, request.as_you_type.unwrap_or(false)),
        by_words: mode != SearchMode::Semantic,
        meaning,
        limit: if reranker.is_some() && !is_blank { limit.max(RERANKED) } else { limit },
    };
    results.hits = match destination {
        Some(record) => remote::search(engine, &record.destination, &asked)?,
        None => engine.store.read(|db| builtin::search(&engine.store, db, &asked))?,
    };
    if asked.meaning.is_some() {
        results.unembedded = engine.store.read(|db| vectors::count_waiting(db, 0))?;
    }
    if let Some(Err(error)) = reranker.map(|model| reorder(engine, model, &request.query, &mut results.hits)) {
        results.warnings.push(error.context("The hits were not reranked."));
    }
    results.hits.truncate(limit);
    Ok(results)
}

fn meaning(engine: &Engine, model: &models::Record, query: &str) -> Result<(String, Vec<f32>)> {
    let vector = engine.embedder(model)?.query(query, &CancellationToken::default())?;
    engine.store.read(vectors::active)?.iter().try_for_each(|space| space.check_fit(&vector))?;
    Ok((model.setting.identity(), vector))
}

fn reorder(engine: &Engine, model: &models::Record, query: &str, hits: &mut [Hit]) -> Result<()> {
    if hits.is_empty() {
        return Ok(());
    }
    let texts: Vec<&str> = hits.iter().map(|hit| hit.text.as_str()).collect();
    let scores =
        rerank::scores(&model.setting, engine.store.model_key(model)?, query, &texts, &CancellationToken::default())?;
    hits.iter_mut().zip(scores).for_each(|(hit, score)| hit.score = score);
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(())
}

/// An offset between two paragraphs counts as the start of the second.
pub(crate) fn paragraph_at(text: &str, offset: usize) -> usize {
    let start = text.len() - text[offset..].trim_start_matches('\n').len();
    text[..start].matches("\n\n").count()
}

pub(crate) fn existing_collection<'a>(db: &Connection, name: &'a str) -> store::Result<&'a str> {
    if name == DEFAULT_COLLECTION || collections::exists(db, name)? {
        return Ok(name);
    }
    let message = format!("There is no collection named “{name}”.");
    Err(Error::not_found(message, "Use one of the collections that `headwater collections` lists.").into())
}
