//! Searches by keyword, by meaning, or by both. Text and queries go through the same splitting and folding in `words`,
//! so nothing that a person types reaches FTS5 as syntax.

mod builtin;
mod codes;
mod fusion;
mod keyword;
mod query;
mod remote;
mod snippet;

use std::sync::Arc;

use headwater_document::{CancellationToken, Result};
use headwater_models::rerank;

use self::query::Query;
use crate::{
    api::{Hit, Role, SearchMode, SearchRequest, SearchResults},
    models::{Models, not_set},
    store::{Store, destinations, models, vectors},
};

const DEFAULT_LIMIT: u32 = 10;
const MIN_HITS_TO_RERANK: usize = 40;

pub struct Search {
    pub(crate) store: Arc<Store>,
    pub(crate) models: Arc<Models>,
}

/// A request, with the search methods that turned out to be available.
struct SearchPlan<'a> {
    request: &'a SearchRequest,
    query: Query,
    by_words: bool,
    /// The model's identity, and its vector of the query.
    embedding: Option<(String, Vec<f32>)>,
    limit: usize,
}

impl Search {
    pub fn run(&self, request: &SearchRequest) -> Result<SearchResults> {
        let (all_models, destination) = self.store.read(|db| {
            let named = |name| destinations::named(db, name);
            Ok((models::all(db)?, request.destination.as_deref().map(named).transpose()?))
        })?;
        let model = |role: Role| all_models.iter().find(|model| model.role == role);
        let has_no_words = destination.as_ref().is_some_and(|one| !one.destination.kind.can.keywords);
        let mode = request.mode.unwrap_or(match model(Role::Embeddings) {
            _ if has_no_words => SearchMode::Semantic,
            Some(_) => SearchMode::Hybrid,
            None => SearchMode::Keyword,
        });
        let mut results =
            SearchResults { hits: Vec::new(), mode, unembedded: 0, lacks_words: false, warnings: Vec::new() };
        let limit = request.limit.unwrap_or(DEFAULT_LIMIT) as usize;
        let embedder = (mode != SearchMode::Keyword)
            .then(|| model(Role::Embeddings).ok_or_else(|| not_set(Role::Embeddings)))
            .transpose()?;
        let is_blank = limit == 0 || request.query.trim().is_empty();
        let embedding = embedder.filter(|_| !is_blank).map(|model| self.embed_query(model, &request.query)).transpose();
        let embedding = match embedding {
            Err(error) if mode == SearchMode::Hybrid => {
                results.mode = SearchMode::Keyword;
                results.warnings.push(error.context("Only words were searched for."));
                None
            }
            embedding => embedding?,
        };
        let reranker =
            model(Role::Rerank).filter(|_| request.rerank.unwrap_or(request.mode != Some(SearchMode::Keyword)));
        let plan = SearchPlan {
            request,
            query: self.store.read(|db| keyword::prepare(db, &request.query, request.as_you_type.unwrap_or(false)))?,
            by_words: mode != SearchMode::Semantic,
            embedding,
            limit: if reranker.is_some() && !is_blank { limit.max(MIN_HITS_TO_RERANK) } else { limit },
        };
        (results.hits, results.lacks_words) = match destination {
            Some(record) => (remote::search(&self.store, &record.destination, &plan)?, false),
            None => self.store.read(|db| builtin::search(&self.store, db, &plan))?,
        };
        if plan.embedding.is_some() {
            results.unembedded = self.store.read(|db| vectors::count_waiting(db, 0))?;
        }
        if let Some(Err(error)) = reranker.map(|model| self.rerank(model, &request.query, &mut results.hits)) {
            results.warnings.push(error.context("The hits were not reranked."));
        }
        results.hits.truncate(limit);
        Ok(results)
    }

    fn embed_query(&self, model: &models::Record, query: &str) -> Result<(String, Vec<f32>)> {
        let vector = self.models.embedder(model)?.query(query, &CancellationToken::default())?;
        self.store.read(vectors::active)?.iter().try_for_each(|space| space.check_fit(&vector))?;
        Ok((model.setting.identity(), vector))
    }

    fn rerank(&self, model: &models::Record, query: &str, hits: &mut [Hit]) -> Result<()> {
        if hits.is_empty() {
            return Ok(());
        }
        let texts: Vec<&str> = hits.iter().map(|hit| hit.text.as_str()).collect();
        let scores =
            rerank::scores(&model.setting, self.store.model_key(model)?, query, &texts, &CancellationToken::default())?;
        hits.iter_mut().zip(scores).for_each(|(hit, score)| hit.score = score);
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(())
    }
}
