//! Compares the whole listing with all that the library knows, so dates play no part in it.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    time::Instant,
};

use headwater_connectors::{Change, Item};
use headwater_document::{Code, Result};

use super::{
    Observer, Run, TICK,
    moves::Vanished,
    plan::{Step, plan},
    prepare::Task,
};
use crate::{
    api::Phase,
    convert::admit,
    store::{
        checkpoints::{self, Known},
        problems,
        sources::{self, Absence, Outcome},
    },
};

pub(super) struct Survey {
    /// Real changes first.
    pub(super) tasks: Vec<Task>,
    pub(super) vanished: Vanished,
    /// How many documents had text before this run.
    pub(super) documents: u64,
}

pub(super) fn survey(run: &Run<'_>, observer: Observer<'_>) -> Result<Survey> {
    let options = &run.record.connector.options.read;
    let mut unseen: HashMap<String, Known> =
        run.store.read(|db| checkpoints::inventory(db, run.record.id, |recipe| recipe.holds(options)))?;
    if run.request.retry_failed {
        // A document with some text has not failed, but its scanned pages have.
        for key in run.store.read(|db| problems::keys_with(db, run.record.id, Code::OcrRequired))? {
            unseen.entry(key).and_modify(|known| known.recipe_holds = false);
        }
    }
    let counted = |known: &&Known| known.has_text && !matches!(known.absence, Some(Absence::Withdrawn | Absence::Kept));
    let documents = unseen.values().filter(counted).count() as u64;
    let (kept_out, mut displaced) = (forgotten_elsewhere(run)?, HashSet::new());
    let (mut tasks, mut unlisted, mut complete) = (Vec::new(), HashSet::new(), false);
    let (mut told, mut trouble) = (Instant::now(), Ok(()));
    run.origin.changes(&mut |change| {
        match change {
            Change::Seen(item) => {
                let known = unseen.remove(&item.key);
                match &known {
                    None if kept_out.contains(&item.key) => return ControlFlow::Continue(()),
                    Some(Known { forgotten: true, checkpoint, .. }) if checkpoint.fingerprint != item.fingerprint => {
                        displaced.extend(checkpoint.raw);
                    }
                    _ => {}
                }
                tasks.extend(consider(run, item, known));
            }
            Change::Unlisted(prefix) => drop(unlisted.insert(prefix)),
            Change::Complete => complete = true,
        }
        if told.elapsed() > TICK {
            trouble = tick(run, observer);
            told = Instant::now();
        }
        if trouble.is_err() || run.stop.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    trouble?;
    let in_unlisted_folder = |key: &str| key.match_indices('/').any(|(at, _)| unlisted.contains(&key[..=at]));
    let vanished = Vanished::new(unseen.into_iter().filter(|(key, _)| complete && !in_unlisted_folder(key)), displaced);
    for Task { step, known, .. } in &mut tasks {
        // Bytes that are back where they once were may have moved there, which only a commit can settle.
        if let (Step::Rehash(format), Some(known)) = (&*step, known)
            && known.absence.is_some()
            && known.checkpoint.raw.is_some_and(|raw| vanished.had(raw))
        {
            *step = Step::Convert(*format);
        }
    }
    tasks.sort_by_key(|task| matches!(task.step, Step::Redo(_)));
    Ok(Survey { tasks, vanished, documents })
}

/// The keys of files that were forgotten through another connector, which this one must not bring back.
fn forgotten_elsewhere(run: &Run<'_>) -> Result<HashSet<String>> {
    let connector = &run.record.connector;
    let sources = run.store.read(|db| sources::forgotten_elsewhere(db, run.record.id, &connector.collection))?;
    Ok(sources.iter().filter_map(|source| connector.root.key_of(source)).collect())
}

fn tick(run: &Run<'_>, observer: Observer<'_>) -> Result<()> {
    if !run.request.dry_run {
        run.store.write(|db| run.publish(db, &run.journal.report()))?;
    }
    run.tell(observer)
}

/// Ends the item here if it needs nothing stored; that is nearly all of them in most runs.
fn consider(run: &Run<'_>, mut item: Item, known: Option<Known>) -> Option<Task> {
    let connector = &run.record.connector;
    let admitted = match item.refusal.take() {
        Some(why) => Err(*why),
        None => {
            let (length, name) = (connector.root.source_id_len(&item.key), connector.root.file_name(&item.key));
            admit(length, name, item.bytes, &connector.options.read)
        }
    };
    let step = plan(&item, admitted, known.as_ref(), run.request);
    if matches!(step, Step::Keep) && known.as_ref().is_some_and(|known| known.forgotten) {
        return None;
    }
    let mut trace = run.journal.discover(&item);
    match (&step, &known) {
        (Step::Keep, Some(Known { absence: None, outcome: Outcome::Read, .. })) => {
            run.journal.advance(&item, &mut trace, Phase::Unchanged, None);
        }
        (Step::Keep, Some(Known { absence: None, outcome: Outcome::Skipped, why, .. })) => {
            run.journal.advance(&item, &mut trace, Phase::Skipped, why.as_deref());
        }
        _ => return Some(Task { item, known: known.map(Box::new), step, trace }),
    }
    None
}
