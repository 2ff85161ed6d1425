//! OCR takes seconds a page, so it comes last in a pass, and gives way when typed documents may be waiting.
//!
//! A document that needs it is first stored with its typed text, under a pending conversion key. So it is searchable at
//! once, and any later pass finds the rest still to do.

use std::{
    collections::HashMap,
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

use headwater_connectors::Item;
use headwater_convert::Allowance;
use headwater_document::{INSIDE, Result};
use parking_lot::Mutex;

use super::{
    Observer, Run, containers,
    journal::Trace,
    members::Members,
    moves::Vanished,
    plan::Step,
    prepare::{Emit, Task, prepare},
    read::Reader,
};
use crate::{
    api::{OnError, Progress, Stage, Time, Trigger},
    store::{
        Connection,
        checkpoints::{self, ConversionKeys, Known, Part, Which},
        connectors, locks,
        members::container_keys,
        sources,
    },
};

/// A sync that the user asked for gets this long to read a few scans itself, before it leaves them to a watcher.
const MANUAL_GRACE: Duration = Duration::from_secs(10);

/// The tasks that wait for the end of a pass.
#[derive(Default)]
pub(super) struct Scans(Mutex<Vec<Task>>);

impl Scans {
    /// The content is fetched again, since all of it cannot be held.
    pub(super) fn add(&self, mut task: Task) {
        task.item.prefetched = None;
        self.0.lock().push(task);
    }
}

/// A run that stops at its first failure keeps its order, or a bad file would hold back the scans before it for good.
pub(super) fn come_last(run: &Run<'_>) -> bool {
    let options = &run.record.connector.options;
    options.read.ocr.is_some() && options.on_error != OnError::Fail && !run.request.dry_run
}

/// Whether a source was forgotten or left out while it waited, so that no model or program may see it.
pub(super) fn is_out(run: &Run<'_>, key: &str) -> Result<bool> {
    let status = run.store.read(|db| sources::standing(db, run.record.id, key))?;
    Ok(status.is_none_or(|status| status.forgotten || status.absence.is_some()))
}

/// An unchanged file that is known to need OCR goes straight there, and keeps the text that it has until then.
pub(super) fn shortcut(run: &Run<'_>, step: Step, item: &Item, known: Option<&Known>) -> Step {
    let is_known_scan =
        |known: &Known| known.needs_ocr && known.absence.is_none() && known.checkpoint.fingerprint == item.fingerprint;
    match step {
        Step::Convert | Step::Redo if come_last(run) && known.is_some_and(is_known_scan) => Step::Ocr { is_new: false },
        step => step,
    }
}

/// Returns whether the pass reached its end, as one that gave way did too.
pub(super) fn read(run: &Run<'_>, may_give_way: bool, observer: Observer<'_>) -> Result<bool> {
    let mut tasks = std::mem::take(&mut *run.scans.0.lock());
    if tasks.is_empty() {
        return Ok(true);
    }
    // What has just arrived comes before an old backlog.
    tasks.sort_by_key(|task| !matches!(task.step, Step::Ocr { is_new: true }));
    let keys: Vec<String> = tasks.iter().map(|task| task.item.key.clone()).collect();
    let part = &Which::Part(Part { keys: &keys, absent_since: Time::now() });
    let load =
        |db: &Connection| checkpoints::inventory(db, run.record.id, part, &ConversionKeys::judge(db, |_| false)?);
    let mut stored: HashMap<String, Known> = run.store.read(load)?.into_iter().collect();
    tasks.iter_mut().for_each(|task| task.known = stored.remove(&task.item.key).map(Box::new));

    let options = || run.store.read(|db| Ok(connectors::reread(db, run.record)?.connector.options));
    let (began, options_then, ocr_stop) = (Instant::now(), options()?, &run.stop.child());
    let is_waited_for = || {
        let lock = locks::waiting(&run.record.connector.uuid);
        // The watcher may have no workers on other machines.
        let is_grace_over = || began.elapsed() > MANUAL_GRACE && run.pipeline.executor.remote_slots() == 0;
        (run.options.trigger != Trigger::Manual || is_grace_over())
            && locks::is_held(run.store.folder(), &lock).unwrap_or(false)
    };
    let has_news = || run.options.has_news.is_some_and(|flag| flag.load(Ordering::Relaxed));
    let watch = |progress: &Progress| {
        observer(progress);
        if may_give_way && (has_news() || is_waited_for() || options().is_ok_and(|now| now != options_then)) {
            ocr_stop.cancel();
        }
    };
    run.journal.start_work(Stage::Ocr, tasks.len());
    run.report_progress(&watch)?;
    Run { ocr_stop, ..*run }.work(by_container(tasks, None), &mut Vanished::default(), &watch)
}

/// Puts the members of one container into one task, so that it is opened once. The tasks lie in the container `within`,
/// or else in the connector.
fn by_container(tasks: Vec<Task>, within: Option<&Item>) -> Vec<Task> {
    let (mut grouped, mut places) = (Vec::<Task>::new(), HashMap::new());
    for task in tasks {
        let is_below = |key: &&str| within.is_none_or(|within| key.len() > within.key.len());
        let Some(key) = container_keys(&task.item.key, task.item.member_len).find(is_below) else {
            grouped.push(task);
            continue;
        };
        let place = *places.entry(key.to_owned()).or_insert_with(|| {
            let outermost = task.item.outermost();
            let (item, step) = (outermost.member(&key[outermost.key.len()..]), Step::OcrInside(Vec::new()));
            grouped.push(Task { item, known: None, step, trace: Trace::uncounted(), members: Members::default() });
            grouped.len() - 1
        });
        if let Step::OcrInside(waiting) = &mut grouped[place].step {
            waiting.push(task);
        }
    }
    grouped
}

/// Opens a container for its members that wait for OCR. Those that it does not give stay pending.
pub(super) fn read_inside(
    mut reader: Reader<'_, '_>,
    waiting: Vec<Task>,
    allowance: Option<&Allowance>,
    emit: Emit<'_>,
) -> Result<bool> {
    let run = reader.run;
    let mut by_key = HashMap::<String, Vec<Task>>::new();
    by_container(waiting, Some(reader.item))
        .into_iter()
        .for_each(|task| by_key.entry(task.item.key.clone()).or_default().push(task));
    let waiting = Mutex::new(by_key);
    let is_at_hand = reader.item.member_len == 0 || reader.loaded.is_some();
    if is_at_hand
        && !run.ocr_stop.is_cancelled()
        && reader.open().is_ok()
        && let Some(opened) = &reader.opened
    {
        let (own, container) = (Allowance::for_file(opened.body.size), &*reader.item);
        let allowance = allowance.unwrap_or(&own);
        containers::each_member(run, container, opened, allowance, || (), &|member| {
            let items = [&member.name, &member.other_name].map(|name| container.member(&format!("{INSIDE}{name}")));
            let is_this =
                |task: &mut Task| task.known.as_ref().is_none_or(|known| known.checkpoint.raw == Some(member.body.raw));
            // A scan whose attachments are scans too has two tasks, and the second waits for the next pass.
            let claim = |item: Item| Some((waiting.lock().get_mut(&item.key)?.pop_if(is_this)?, item));
            let Some((task, item)) = items.into_iter().find_map(claim) else { return Ok(true) };
            let (_, given) = containers::describe(item, member, reader.extras.modified, allowance);
            prepare(run, task, Some(given), emit)
        })?;
    }
    for task in waiting.into_inner().into_values().flatten() {
        prepare(run, task, None, emit)?;
    }
    Ok(!run.stop.is_cancelled())
}
