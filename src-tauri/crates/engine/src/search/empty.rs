//! Says why a search found nothing, in words that suit every host. It tells nothing of other collections.

use headwater_document::{Error, wording::count};

use super::{SearchPlan, keyword};
use crate::{
    api::SourceFilter,
    store::{self, Connection, destinations::Record, outbox, scope::Scope, sources},
};

pub(super) fn explain(db: &Connection, plan: &SearchPlan<'_>, destination: Option<&Record>) -> store::Result<Error> {
    let unfiltered = SourceFilter { collection: plan.filter.collection.clone(), ..SourceFilter::default() };
    let (whole, (matching, unread)) =
        (Scope::of(db, &unfiltered)?, sources::count_searchable_and_unread(db, &plan.scope)?);
    let is_filtered = whole.condition != plan.scope.condition;
    let all = if is_filtered { sources::count_searchable_and_unread(db, &whole)?.0 } else { matching };
    let finds = |scope: &Scope, any_word: bool| -> store::Result<bool> {
        Ok(plan.by_words && !keyword::rank(db, scope, &plan.query, any_word, 1)?.ranked.is_empty())
    };
    let any_word = plan.request.any_word.unwrap_or(true);
    let queued = destination.map_or(Ok(0), |one| outbox::count_queued(db, one.id, 0))?;
    let (message, remedy) = if all == 0 {
        let collection = unfiltered.collection.as_deref().unwrap_or_default();
        (format!("The collection “{collection}” has no documents to search."), "Add a connector to it, or sync one.")
    } else if matching == 0 {
        (
            format!("The collection has {}, but the filters leave none.", count(all, "document")),
            "Check the folder, dates and format, or leave a filter out.",
        )
    } else if queued > 0 {
        (format!("The destination is behind by {}.", count(queued, "document")), "Sync, or search the library itself.")
    } else if !plan.by_words {
        ("No passage can be found by meaning yet.".into(), "Sync to have them embedded, or search by words.")
    } else if plan.query.terms.is_empty() {
        ("The query has no letters or digits.".into(), "Search for words or numbers.")
    } else if destination.is_some() && finds(&plan.scope, any_word)? {
        (
            "The destination does not find these words, though the library does.".into(),
            "Type them as the text has them, or search the library itself.",
        )
    } else if !any_word && finds(&plan.scope, true)? {
        ("No passage holds all the words.".into(), "Try fewer, or let any of them do.")
    } else if matching < all && finds(&whole, any_word)? {
        ("These words are only in documents that the filters leave out.".into(), "Leave a filter out.")
    } else {
        (
            format!("These words are in no passage of {}.", count(matching, "document")),
            "Check the spelling, or try other words.",
        )
    };
    Ok(match unread {
        0 => Error::not_found(message, remedy),
        unread => Error::not_found(
            format!("{message} {} could not be read; the problems say why.", count(unread, "file")),
            remedy,
        ),
    })
}
