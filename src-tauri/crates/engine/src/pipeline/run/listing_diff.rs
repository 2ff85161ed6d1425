//! Compares the whole listing with all that the library knows, so dates play no part in it.

use std::{collections::HashSet, mem, time::Instant};

use headwater_connectors::{Change, Item};
use headwater_document::{Diagnostic, Error, ErrorCode, RawHash, Result};

use super::{
    BATCH_BYTES, Observer, Run, TICK,
    backlog::Backlog,
    consider::consider,
    deletions::Baseline,
    inventory::Inventory,
    left_out, listing,
    members::{self, Members},
    moves::{Arrivals, Vanished},
    plan::Step,
    prepare::Task,
};
use crate::{
    api::{EventKind, Phase},
    pipeline::admit,
    store::{
        checkpoints::{Checkpoint, Known},
        connector_state,
        events::{self, NewEvent},
        sources::{self, Absence},
    },
};

pub(super) struct ListingDiff {
    pub(super) tasks: Backlog,
    pub(super) vanished: Vanished,
    pub(super) baseline: Baseline,
    pub(super) saw_everything: bool,
}

struct Differ<'a> {
    run: &'a Run<'a>,
    observer: Observer<'a>,
    inventory: Inventory<'a>,
    /// The items that hold others, or once did. They wait for the listing's end, when the rules have judged their members.
    containers: Vec<Item>,
    /// The checkpoints of the forgotten sources whose path now holds something else.
    displaced: Vec<Checkpoint>,
    /// The hashes of all known sources, gathered when an item first arrives with its content.
    known_bytes: Option<HashSet<RawHash>>,
    tasks: Backlog,
    /// Tasks that hold their content, and so cannot wait for the listing's end.
    ready: Vec<Task>,
    ready_bytes: usize,
    saved_state: Vec<(String, Option<Vec<u8>>)>,
    duplicates: Vec<(String, Diagnostic)>,
    gone: HashSet<String>,
    unlisted: HashSet<String>,
    complete: bool,
    reported_at: Instant,
}

pub(super) fn diff_listing(
    run: &Run<'_>,
    announced: Option<Vec<Change>>,
    observer: Observer<'_>,
) -> Result<ListingDiff> {
    let Some(changes) = announced else { return listing::list(run, || begin(run, observer), Differ::take)?.finish() };
    let mut differ = begin(run, observer)?;
    changes.into_iter().try_for_each(|change| differ.take(change))?;
    differ.finish()
}

fn begin<'a>(run: &'a Run<'a>, observer: Observer<'a>) -> Result<Differ<'a>> {
    Ok(Differ {
        run,
        observer,
        inventory: Inventory::open(run)?,
        containers: Vec::new(),
        displaced: Vec::new(),
        known_bytes: None,
        tasks: Backlog::default(),
        ready: Vec::new(),
        ready_bytes: 0,
        saved_state: Vec::new(),
        duplicates: Vec::new(),
        gone: HashSet::new(),
        unlisted: HashSet::new(),
        complete: false,
        reported_at: Instant::now(),
    })
}

impl Differ<'_> {
    fn take(&mut self, change: Change) -> Result<()> {
        match &change {
            // Such an item is stored at once, and must not come back as an unseen source.
            Change::Seen(Item { prefetched: Some(_), .. }) => self.inventory.load_all()?,
            Change::Seen(Item { key, .. }) | Change::Gone(key, _) => self.inventory.reach(key)?,
            _ => {}
        }
        match change {
            Change::Seen(item) => self.see(item)?,
            Change::Gone(key, Some(why)) if self.inventory.unseen.get(&key).is_none_or(|known| !known.has_text) => {
                self.see(Item::refused(key, why))?;
            }
            Change::Gone(key, _) => drop(self.gone.insert(key)),
            Change::Duplicate(key, why) => {
                self.run.journal.record_extra(&key, &why);
                self.duplicates.push((key, why));
            }
            Change::Unlisted(prefix) => drop(self.unlisted.insert(prefix)),
            Change::State(name, value) => self.saved_state.push((name, value)),
            Change::Warning(warning) => self.run.journal.warn(warning),
            Change::Waiting => {}
            Change::Complete => self.complete = true,
        }
        if self.reported_at.elapsed() > TICK || self.ready_bytes > BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    fn see(&mut self, mut item: Item) -> Result<()> {
        if item.was_sent && !self.takes_sent(&item.key) {
            return Ok(());
        }
        // A site's start page is asked for even when it is left out, and its failure must not bring its text back.
        if let Some(why) = &item.refusal
            && self.inventory.unseen.get(&item.key).is_some_and(|known| known.left_out)
            && !self.run.origin.left_out(vec![&item.key]).is_empty()
        {
            self.run.journal.warn(Error::of(ErrorCode::Unreachable, (**why).clone()));
            return Ok(());
        }
        if self.inventory.container_keys.contains(&item.key) {
            item.prefetched = None;
            self.containers.push(item);
            return Ok(());
        }
        self.judge(item, Members::default())
    }

    fn judge(&mut self, mut item: Item, members: Members) -> Result<()> {
        let may_have_moved = item.prefetched.as_ref().is_some_and(|fetched| {
            let unseen = &self.inventory.unseen;
            let all = self
                .known_bytes
                .get_or_insert_with(|| unseen.values().filter_map(|known| known.checkpoint.raw).collect());
            unseen.get(&item.key).is_none_or(|known| known.absence.is_some() || !known.has_text)
                && all.contains(&RawHash::of(&fetched.bytes))
        });
        let known = self.inventory.unseen.remove(&item.key);
        match &known {
            None if self.run.kept_out.contains(&item.key) => return Ok(()),
            Some(Known { forgotten: true, checkpoint, .. }) if checkpoint.fingerprint != item.fingerprint => {
                self.displaced.push(checkpoint.clone());
            }
            _ => {}
        }
        // Only the end of the listing tells a move from a copy.
        if may_have_moved {
            item.prefetched = None;
        }
        for task in consider(self.run, item, known, members) {
            if matches!(task.step, Step::Ocr { .. }) {
                self.run.scans.add(task);
            } else if task.item.prefetched.is_some() {
                self.ready_bytes += task.item.bytes as usize;
                self.ready.push(task);
            } else {
                self.tasks.push(task)?;
            }
        }
        Ok(())
    }

    fn judge_containers(&mut self) -> Result<()> {
        if self.containers.is_empty() {
            return Ok(());
        }
        members::let_in(self.run, &mut self.inventory.unseen);
        let mut members = Members::gather(&mut self.inventory.unseen, &self.containers);
        for item in mem::take(&mut self.containers) {
            let members = members.remove(&item.key).unwrap_or_default();
            self.judge(item, members)?;
        }
        Ok(())
    }

    /// Whether to take an item that was sent. Its sender was told that it was accepted, so a refusal gives a warning.
    fn takes_sent(&self, key: &str) -> bool {
        let (why, remedy) = if self.inventory.unseen.get(key).is_some_and(|known| known.forgotten) {
            ("was forgotten", "Undo the forgetting if it should be taken, and send it again.")
        } else if !self.run.origin.left_out(vec![key]).is_empty() {
            ("is left out", "Change the connector’s globs if it should be taken, and send it again.")
        } else {
            return true;
        };
        let message =
            format!("A request for {} was dropped, because it {why}.", self.run.record.connector.root.source_id(key));
        self.run.journal.warn(Error::new(ErrorCode::StillLeftOut, message, remedy));
        false
    }

    /// Withdraws the unseen sources that the rules leave out. That needs no complete listing.
    fn leave_out(&mut self) -> Result<()> {
        let is_in = |known: &Known| !known.forgotten && known.absence != Some(Absence::Withdrawn);
        let keys = self
            .inventory
            .unseen
            .iter()
            .filter(|(_, known)| is_in(known))
            .map(|(key, known)| (key.as_str(), known.member_len));
        let keys: Vec<String> = admit::left_out(self.run.origin, keys).into_iter().map(str::to_owned).collect();
        let out: Vec<(String, Known)> = keys.iter().filter_map(|key| self.inventory.unseen.remove_entry(key)).collect();
        out.iter().for_each(|(_, known)| self.inventory.baseline.discount(known));
        left_out::withdraw(self.run, &out)?;
        let absence = Some(Absence::Withdrawn);
        self.inventory
            .unseen
            .extend(out.into_iter().map(|(key, known)| (key, Known { absence, left_out: true, ..known })));
        Ok(())
    }

    /// Drops the new items that turn out to be left out under another name.
    fn keep_out_returns(&mut self) -> Result<()> {
        let mut renames = Vec::new();
        self.tasks.each_batch(|tasks| {
            let arrivals: Vec<&Item> = tasks.iter().filter(|task| is_arrival(task)).map(|task| &task.item).collect();
            if !arrivals.is_empty() {
                renames.extend(left_out::follow_returns(self.run, &arrivals, &self.inventory.unseen)?);
            }
            Ok(())
        })?;
        if renames.is_empty() {
            return Ok(());
        }
        let origin = left_out::origin_after(self.run, &renames)?;
        for tasks in mem::take(&mut self.tasks).into_batches() {
            let tasks = tasks?;
            let arrivals = tasks.iter().filter(|task| is_arrival(task)).map(|task| task.item.key.as_str());
            let out: HashSet<String> = origin.left_out(arrivals.collect()).into_iter().map(Into::into).collect();
            for mut task in tasks {
                if out.contains(&task.item.key) {
                    self.run.journal.advance(&task.item, &mut task.trace, Phase::Skipped, None);
                } else {
                    self.tasks.push(task)?;
                }
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let run = self.run;
        if !self.ready.is_empty() {
            run.work(mem::take(&mut self.ready), &mut Vanished::default(), self.observer)?;
        }
        if !run.request.dry_run {
            let report = run.journal.report();
            run.store.write(|db| {
                self.saved_state
                    .drain(..)
                    .try_for_each(|(name, value)| connector_state::set(db, run.record.id, &name, value.as_deref()))?;
                for (key, why) in self.duplicates.drain(..) {
                    let source_id = sources::standing(db, run.record.id, &key)?.map_or(0, |status| status.id);
                    let (key, phase, diagnostic) = (&key, Phase::Skipped, Some(&why));
                    let timeline = &[(phase, 0.0)];
                    let (connector_id, kind) = (run.record.id, EventKind::StillNotRead);
                    let event = NewEvent {
                        connector_id,
                        source_id,
                        key,
                        kind,
                        phase,
                        bytes: 0,
                        parser: None,
                        diagnostic,
                        timeline,
                    };
                    events::insert(db, report.run_id, &event)?;
                }
                run.publish(db, &report)
            })?;
        }
        (self.ready_bytes, self.reported_at) = (0, Instant::now());
        run.report_progress(self.observer)
    }

    fn finish(mut self) -> Result<ListingDiff> {
        if !(self.ready.is_empty() && self.saved_state.is_empty() && self.duplicates.is_empty()) {
            self.flush()?;
        }
        // The rest of a listing that was stopped is unseen too, and is not worth judging.
        if !self.run.stop.is_cancelled() {
            self.inventory.load_all()?;
            self.leave_out()?;
            self.judge_containers()?;
            self.keep_out_returns()?;
        }
        let Self {
            run, inventory: Inventory { unseen, baseline, .. }, gone, unlisted, complete, displaced, tasks, ..
        } = self;
        let in_unlisted_folder = |key: &str| key.match_indices('/').any(|(at, _)| unlisted.contains(&key[..=at]));
        let is_gone = |key: &str| gone.contains(key) || (complete && !in_unlisted_folder(key));
        let absent: Vec<_> = unseen.into_iter().filter(|(key, known)| is_gone(known.outermost(key))).collect();
        let departed = absent.iter().map(|(_, known)| &known.checkpoint).chain(&displaced);
        let mut arrivals = Arrivals::awaiting(departed, run.record.connector.root.kind.driver);
        if arrivals.awaits_any() {
            let is_read = |task: &&Task| is_arrival(task) && matches!(task.step, Step::Convert | Step::Rehash);
            tasks.each_batch(|tasks| {
                tasks.iter().filter(is_read).for_each(|task| arrivals.add(&task.item));
                Ok(())
            })?;
        }
        let vanished = Vanished::new(absent, displaced, &arrivals);
        let saw_everything = complete && unlisted.is_empty() && run.options.only.is_none();
        Ok(ListingDiff { tasks, vanished, baseline, saw_everything })
    }
}

/// Whether the last listing lacked the task's key.
fn is_arrival(task: &Task) -> bool {
    task.known.as_ref().is_none_or(|known| known.absence.is_some())
}
