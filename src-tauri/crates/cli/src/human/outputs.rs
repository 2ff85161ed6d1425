use headwater_engine::{BackfillSummary, DestinationStatus, FormerDestination, Model, Role, wording::count};

use super::{explained, local, one_line, table, words};

pub(crate) fn destinations(all: &[DestinationStatus]) -> String {
    if all.is_empty() {
        return "There are no destinations yet. Add one with `headwater destination add URL`.".into();
    }
    let row = |one: &DestinationStatus| {
        let (to, last) = (&one.destination, one.delivered_at.map_or("never".into(), local));
        [
            to.name.clone(),
            to.collection.clone(),
            one.documents.to_string(),
            one.pending.to_string(),
            last,
            to.url.clone(),
        ]
    };
    let trouble = |one: &DestinationStatus| {
        if one.destination.unaccepted && one.error.is_none() {
            return Some(format!("\n{}: Nothing is written there until `headwater accept`.\n", one.destination.name));
        }
        Some(format!("\n{}: {}\n", one.destination.name, explained(one.error.as_ref()?)))
    };
    table(["NAME", "COLLECTION", "DOCUMENTS", "PENDING", "LAST DELIVERY", "URL"], all.iter().map(row))
        + &all.iter().filter_map(trouble).collect::<String>()
}

pub(crate) fn saved(status: &DestinationStatus) -> String {
    let to = &status.destination;
    let text = format!("“{}” keeps {} in step with the collection “{}”.", to.name, one_line(&to.url), to.collection);
    match status.pending {
        0 => text,
        pending => format!("{text}\nThe next sync delivers {}.", count(pending, "document")),
    }
}

pub(crate) fn removed(status: &DestinationStatus, purged: bool) -> String {
    let fate = if purged { " What this library wrote was withdrawn." } else { "" };
    format!("Removed “{}”.{fate}", status.destination.name)
}

pub(crate) fn former_destinations(all: &[FormerDestination]) -> String {
    if all.is_empty() {
        return "No former destination is known to hold text.".into();
    }
    let row = |one: &FormerDestination| {
        [one.name.clone(), one.collection.clone(), local(one.left_at), one.erasures.to_string(), one.url.clone()]
    };
    table(["NAME", "COLLECTION", "LEFT", "ERASURES NOT REACHED", "URL"], all.iter().map(row))
}

pub(crate) fn models(all: &[Model]) -> String {
    if all.is_empty() {
        return "No model is set. `headwater model set embeddings local` turns on search by meaning.".into();
    }
    let row = |one: &Model| {
        let goes = one.sends_to.clone().unwrap_or("stays here".into());
        [words(one.role), words(one.setting.provider), one.pending.to_string(), goes, one.setting.model.clone()]
    };
    let trouble = |one: &Model| Some(format!("\n{}: {}\n", words(one.role), explained(one.error.as_ref()?)));
    let prefix = |one: &Model| {
        let prefix = one.query_prefix.as_ref().filter(|prefix| !prefix.is_empty())?;
        Some(format!("\nTo search a destination from your own code, put {prefix:?} before the question.\n"))
    };
    table(["ROLE", "PROVIDER", "PENDING", "TEXT", "MODEL"], all.iter().map(row))
        + &all.iter().filter_map(prefix).collect::<String>()
        + &all.iter().filter_map(trouble).collect::<String>()
}

pub(crate) fn model_set(model: &Model) -> String {
    let goes = match &model.sends_to {
        Some(host) => format!("Document text will leave this computer, for {host}."),
        None => "Document text stays on this computer.".into(),
    };
    let text = format!("The {} model is {}. {goes}", words(model.role), one_line(&model.setting.model));
    match model.pending {
        0 => text,
        pending if model.role == Role::Chat => format!("{text}\nThe next sync runs {}.", count(pending, "operation")),
        pending => format!("{text}\nThe next sync embeds {}.", count(pending, "passage")),
    }
}

pub(crate) fn model_unset(model: &Model) -> String {
    format!("No {} model is set now.", words(model.role))
}

pub(crate) fn backfilled(summary: &BackfillSummary) -> String {
    let what = summary.destination.as_ref().map_or("the search index".into(), |name| format!("“{name}”"));
    let text =
        format!("Rebuilt {what}: {} of {}.", count(summary.chunks, "passage"), count(summary.documents, "document"));
    if summary.pending == 0 { text } else { format!("Stopped before the end. The next sync goes on with {what}.") }
}
