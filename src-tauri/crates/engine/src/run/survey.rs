//! Compares the whole listing with all that the library knows, so dates play no part in it.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    time::Instant,
};

use headwater_connectors::{Change, Item};
use headwater_document::Result;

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
        sources::{Absence, Outcome},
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
    let documents =
        unseen.values().filter(|known| known.has_text && known.absence != Some(Absence::Withdrawn)).count() as u64;
    let (mut tasks, mut unlisted, mut complete) = (Vec::new(), HashSet::new(), false);
    let (mut told, mut trouble) = (Instant::now(), Ok(()));
    run.origin.changes(&mut |change| {
        match change {
            Change::Seen(item) => {
                let known = unseen.remove(&item.key);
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
    tasks.sort_by_key(|task: &Task| matches!(task.step, Step::Redo(_)));
    let in_unlisted_folder = |key: &str| key.match_indices('/').any(|(at, _)| unlisted.contains(&key[..=at]));
    let vanished = unseen.into_iter().filter(|(key, _)| complete && !in_unlisted_folder(key));
    Ok(Survey { tasks, vanished: Vanished::new(vanished), documents })
}

fn tick(run: &Run<'_>, observer: Observer<'_>) -> Result<()> {
    if !run.request.dry_run {
        run.store.write(|db| run.publish(db, &run.journal.report()))?;
    }
    run.tell(observer)
}

/// Ends the item here if it needs nothing stored; that is nearly all of them in most runs.
fn consider(run: &Run<'_>, mut item: Item, known: Option<Known>) -> Option<Task> {
    if known.as_ref().is_some_and(|known| known.forgotten) {
        return None;
    }
    let connector = &run.record.connector;
    let admitted = match item.refusal.take() {
        Some(why) => Err(*why),
        None => {
            let (length, name) = (connector.root.source_id_len(&item.key), connector.root.file_name(&item.key));
            admit(length, name, item.bytes, &connector.options.read)
        }
    };
    let step = plan(&item, admitted, known.as_ref(), run.request);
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
