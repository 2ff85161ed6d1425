//! Searches a destination, to show what other programs would find there.

use std::collections::HashMap;

use headwater_destinations::{Found, Query, Record};
use headwater_document::{CancellationToken, Citation, Error, Result};

use super::{SearchPlan, fusion, snippet::snippet};
use crate::{
    api::{Destination, Hit, SourceState},
    delivery::open_index,
    store::{self, Connection, Store, connectors, sources, versions},
    text::paragraph_at,
};

pub(super) fn search(store: &Store, destination: &Destination, plan: &SearchPlan<'_>) -> Result<Vec<Hit>> {
    check(destination, plan)?;
    let index = open_index(store, destination, destination.key()?, &CancellationToken::default())?;
    let words = (plan.by_words && !plan.query.terms.is_empty()).then_some(Query::Words(&plan.request.query));
    let near = plan.embedding.as_ref().map(|(model, vector)| Query::Near { model, vector });
    let ask = |query: Query<'_>, limit: usize| index.search(&destination.collection, query, limit);
    let depth = fusion::depth(plan.limit);
    let mut found = match (words, near) {
        (Some(words), Some(near)) => fused([ask(words, depth)?, ask(near, depth)?]),
        _ => words.or(near).map(|query| ask(query, depth)).transpose()?.unwrap_or_default(),
    };
    // Nested folders list one file twice, so only the connector with the best hit is shown.
    let mut shown_by = HashMap::new();
    found.retain(|Found { record, .. }| {
        *shown_by.entry(record.source.clone()).or_insert_with(|| record.connector_uuid.clone()) == record.connector_uuid
    });
    store.read(|db| found.into_iter().take(plan.limit).map(|found| hit(db, plan, found)).collect())
}

fn check(destination: &Destination, plan: &SearchPlan<'_>) -> Result<()> {
    let (request, name) = (plan.request, &destination.name);
    let (message, remedy) = if destination.kind.can.archive {
        (format!("“{name}” is an archive, which cannot be searched."), "Search the library itself, or an index.")
    } else if request.collection.as_ref().is_some_and(|collection| *collection != destination.collection) {
        (format!("“{name}” holds the collection “{}”.", destination.collection), "Leave the collection out.")
    } else if [&request.connector, &request.format, &request.label].iter().any(|one| one.is_some())
        || request.any_word == Some(true)
    {
        ("A search of a destination takes no filter, and needs all the words.".into(), "Leave those options out.")
    } else {
        return Ok(());
    };
    Err(Error::invalid(message, remedy))
}

fn fused(lists: [Vec<Found>; 2]) -> Vec<Found> {
    let ids = lists.each_ref().map(|list| list.iter().map(|found| found.record.id.clone()).collect());
    let mut records: HashMap<String, Record> =
        lists.into_iter().flatten().map(|found| (found.record.id.clone(), found.record)).collect();
    fusion::fuse(ids)
        .into_iter()
        .filter_map(|(id, score)| Some(Found { record: records.remove(&id)?, score }))
        .collect()
}

/// A destination that is behind can hold what the library no longer knows.
fn hit(db: &Connection, plan: &SearchPlan<'_>, Found { record, score }: Found) -> store::Result<Hit> {
    let citation: Citation = record.citation.parse()?;
    let owner = connectors::with_uuid(db, &record.connector_uuid)?;
    let place = owner.as_ref().and_then(|owner| Some((owner.id, owner.connector.root.key_of(&record.source)?)));
    let status = place.map(|(id, key)| sources::standing(db, id, &key)).transpose()?.flatten();
    let source = status.map(|status| sources::get(db, status.id)).transpose()?;
    let whole = versions::text_with(db, citation.snapshot)?.filter(|text| text.is_char_boundary(citation.start));
    let (best_at, snippet) = snippet(&record.text, &plan.query.marks(&record.text));
    Ok(Hit {
        name: source.as_ref().map_or(&record.source, |source| &source.name).clone(),
        connector: owner.map(|owner| owner.connector.name).unwrap_or_default(),
        state: source.map_or(SourceState::Retracted, |source| source.state),
        paragraph: whole.map_or(0, |text| paragraph_at(&text, text.floor_char_boundary(citation.start + best_at))),
        snippet,
        source: record.source,
        title: record.title,
        label: record.label,
        text: record.text,
        citation,
        section: record.section,
        locator: record.locator,
        score,
    })
}
