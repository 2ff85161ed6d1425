//! Keyword search. Text and queries go through the same splitting and folding in `words`, so
//! nothing that a person types reaches FTS5 as syntax.

mod query;
mod snippet;
mod words;

use std::{
    collections::{HashMap, hash_map::Entry},
    ops::ControlFlow,
};

use headwater_document::{Citation, DocHash, Error, ErrorCode};

pub(crate) use words::indexed_form;

use crate::{
    api::{DEFAULT_COLLECTION, Hit, SearchRequest},
    store::{self, Connection, Failure, connectors, index, sources, versions},
};

const DEFAULT_LIMIT: u32 = 10;

pub(crate) fn search(db: &Connection, request: &SearchRequest) -> store::Result<Vec<Hit>> {
    let collection = existing_collection(db, request.collection.as_deref().unwrap_or(DEFAULT_COLLECTION))?;
    let connector_id = connectors::id_of(db, request.connector.as_deref())?;
    let limit = request.limit.unwrap_or(DEFAULT_LIMIT) as usize;
    let query = query::Query::parse(&request.query, request.as_you_type.unwrap_or(false));
    let mut hits: Vec<Hit> = Vec::new();
    let Some(expression) = query.expression(request.any_word.unwrap_or(false)).filter(|_| limit > 0) else {
        return Ok(hits);
    };
    let mut shown_by: HashMap<String, i64> = HashMap::new();
    let mut texts: HashMap<i64, (DocHash, String)> = HashMap::new();
    index::matches(db, &expression, collection, connector_id, request.format.as_deref(), |found| {
        let source = sources::get(db, found.source_id)?;
        // Nested folders show one file twice; the connector with the best hit speaks for it.
        if *shown_by.entry(source.source.clone()).or_insert(found.source_id) != found.source_id {
            return Ok(ControlFlow::Continue(()));
        }
        let (hash, whole) = match texts.entry(found.version_id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(versions::text(db, found.version_id)?),
        };
        let span = found.chunk.span;
        let text = whole.get(span.clone()).ok_or_else(|| Failure::Damaged("a chunk lies outside its text".into()))?;
        let (first_mark, snippet) = snippet::snippet(text, &query.marks(text));
        hits.push(Hit {
            source: source.source,
            name: source.name,
            connector: source.connector,
            state: source.state,
            title: source.title,
            text: text.to_owned(),
            paragraph: paragraph_at(whole, span.start + first_mark),
            citation: Citation::new(*hash, span),
            section: found.chunk.section,
            locator: found.chunk.locator,
            score: found.score,
            snippet,
        });
        Ok(if hits.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(hits)
}

/// An offset between two paragraphs counts as the start of the second.
pub(crate) fn paragraph_at(text: &str, offset: usize) -> usize {
    let start = text.len() - text[offset..].trim_start_matches('\n').len();
    text[..start].matches("\n\n").count()
}

pub(crate) fn existing_collection<'a>(db: &Connection, name: &'a str) -> store::Result<&'a str> {
    if name == DEFAULT_COLLECTION || connectors::collection_exists(db, name)? {
        return Ok(name);
    }
    let message = format!("There is no collection named “{name}”.");
    Err(Error::new(ErrorCode::NotFound, message, "Use one of the collections that `headwater connectors` lists.")
        .into())
}
