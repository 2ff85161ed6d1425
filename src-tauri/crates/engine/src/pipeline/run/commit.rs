//! Stores a batch in one transaction: snapshots, versions, chunks, keywords, checkpoints, problems,
//! events and the run's counts. A source is `imported` only once that has been committed.

use std::collections::HashSet;

use headwater_connectors::Item;
use headwater_convert::ConversionKey;
use headwater_document::{Code, Diagnostic, Error, ErrorCode, RawHash, Result};

use super::{
    Run,
    containers::{Lacking, Seal},
    journal::Trace,
    left_out,
    members::Members,
    moves::Vanished,
    plan::Step,
    prepare::{Extras, Finding, Output, Prepared, Reading, Task},
};
use crate::{
    api::{EventKind, Phase, RunCounts, Time, milliseconds},
    store::{
        self, Connection,
        checkpoints::{self, Checkpoint},
        collections, copies, erase,
        events::{self, NewEvent},
        index, members, originals, problems, results,
        sources::{self, Absence, Outcome, SourceStatus},
        space,
        versions::{self, Origin},
    },
};

struct Completed {
    item: Item,
    trace: Trace,
    phase: Phase,
    why: Option<Diagnostic>,
    /// It waits for OCR, and is counted only after that.
    is_pending: bool,
}

struct Batch<'a, 'b> {
    run: &'a Run<'a>,
    db: &'a Connection,
    index: &'a mut index::Writer<'b>,
    vanished: &'a mut Vanished,
    connector_id: i64,
    /// Whether the collection’s chunk size has changed since the batch was chunked.
    chunk_size_changed: bool,
    /// With dedup on, bytes that came in since this time are not indexed again.
    dedup_since: Option<Time>,
    /// The hashes of the collection's forgotten files.
    forgotten: HashSet<RawHash>,
    /// The keys of new files that are copies of forgotten ones, and so are kept out.
    kept_out: &'a mut Vec<String>,
    run_id: Option<i64>,
    tallies: &'a mut RunCounts,
}

pub(super) fn commit(run: &Run<'_>, outputs: Vec<Output>, vanished: &mut Vanished) -> Result<()> {
    let takes_room = |output: &Output| matches!(output, Output::Item(one) if one.phase() == Phase::Imported || one.extras.original.is_some());
    if outputs.iter().any(takes_room) {
        space::check_room(run.store, outputs.iter().map(|one| one.weight() as u64).sum())?;
    }
    let mut report = run.journal.report();
    let dedup_since =
        run.record.connector.options.dedup.as_deref().and_then(milliseconds).map(|ttl| Time(Time::now().0 - ttl));
    let mut kept_out = Vec::new();
    let completed = run.write(|db| {
        let completed: Vec<Completed> = index::update(db, |index| {
            let mut batch = Batch {
                run,
                db,
                index,
                vanished,
                connector_id: run.record.id,
                chunk_size_changed: collections::chunk_bytes_of(db, run.record.id)? != run.chunk_bytes,
                dedup_since,
                forgotten: sources::forgotten_bytes(db, run.record.id)?,
                kept_out: &mut kept_out,
                run_id: report.run_id,
                tallies: &mut report.tallies,
            };
            let store = |output: Output| match output {
                Output::Item(prepared) => batch.store(*prepared).map(Some),
                Output::Seal(seal) => batch.seal(&seal).map(|()| None),
            };
            outputs.into_iter().map(store).filter_map(Result::transpose).collect()
        })?;
        completed.iter().filter(|one| !one.is_pending).for_each(|one| report.count(Some(one.trace.phase), one.phase));
        run.publish(db, &report)?;
        Ok(completed)
    })?;
    for key in kept_out {
        let source = run.record.connector.root.source_id(&key);
        let message = format!("{source} is a copy of a forgotten file, so it is kept out too.");
        run.journal.warn(Error::new(ErrorCode::StillLeftOut, message, "Undo its forgetting if it should be read."));
    }
    // Only this thread changes these.
    let RunCounts { moved, deduped, new_problems, .. } = report.tallies;
    run.journal.tally(|all| *all = RunCounts { moved, deduped, new_problems, ..*all });
    for Completed { item, mut trace, phase, why, is_pending } in completed {
        if is_pending {
            run.scans.add(Task {
                item,
                known: None,
                step: Step::Ocr { is_new: true },
                trace,
                members: Members::default(),
            });
        } else {
            run.journal.finish(&item, &mut trace, phase, why.as_ref());
        }
    }
    Ok(())
}

impl Batch<'_, '_> {
    fn store(&mut self, prepared: Prepared) -> store::Result<Completed> {
        let (phase, is_pending, deduped) = (prepared.phase(), prepared.is_pending(), self.tallies.deduped);
        let Prepared { item, trace, finding, extras, is_late } = prepared;
        let is_same = matches!(finding, Finding::Same(..));
        let mut completed = Completed { item, trace, phase, why: None, is_pending: false };
        // Read again here, since the user may have retracted or forgotten it while it was converted.
        let status = sources::standing(self.db, self.connector_id, &completed.item.key)?;
        let Item { key, member_len, .. } = &completed.item;
        let containers = members::containers(self.db, self.connector_id, key, *member_len)?;
        let is_in = |container: &SourceStatus| !container.forgotten && container.absence.is_none();
        let is_in_retracted = containers.iter().flatten().any(|container| container.retracted);
        let source_id = match (finding, status) {
            _ if !containers.is_some_and(|all| all.iter().all(is_in)) || self.vanished.is_still_out(key) => None,
            // It was left out while OCR read it.
            (_, Some(status)) if is_late && status.absence.is_some() => None,
            (Finding::TypedOnly(known), Some(status)) if !status.forgotten => {
                completed.why = known.why.map(|why| *why);
                Some(status.id)
            }
            (Finding::Same(known, checkpoint), Some(status)) if !status.forgotten => {
                checkpoint.iter().try_for_each(|now| checkpoints::refresh(self.db, status.id, now))?;
                sources::set_modified(self.db, status.id, extras.modified)?;
                self.add(status.id, &extras)?;
                self.mark_present(&status)?;
                completed.why = known.why.map(|why| *why);
                if matches!(phase, Phase::Unchanged | Phase::Skipped) {
                    return Ok(completed);
                }
                Some(status.id)
            }
            (Finding::Changed(reading), status) => {
                completed.why = reading.diagnostics.first().cloned();
                let source_id = self.changed(&completed.item, status, *reading, extras.modified, is_in_retracted)?;
                source_id.iter().try_for_each(|&id| self.add(id, &extras))?;
                if !extras.is_opened {
                    self.mark_ungiven(&completed.item.key)?;
                }
                source_id
            }
            (Finding::Tracked(Some(checkpoint)), Some(status)) if status.forgotten => {
                self.keep_out(status.id, &checkpoint)?
            }
            _ => None,
        };
        let Some(source_id) = source_id else { return Ok(Completed { phase: Phase::Skipped, why: None, ..completed }) };
        if is_pending {
            self.tallies.deduped = deduped;
            return Ok(Completed { is_pending, ..completed });
        }
        let phase = if self.tallies.deduped > deduped { Phase::Skipped } else { phase };
        completed.phase = phase;
        let Completed { item, trace, why, .. } = &completed;
        let timeline = &trace.timeline_to(phase);
        let (key, bytes, parser) = (&item.key, item.bytes, trace.parser);
        let kind = match phase {
            _ if phase == Phase::Imported || self.tallies.deduped > deduped => {
                events::kind_of_import(self.db, source_id, trace.discovered_at())?
            }
            _ if is_same => EventKind::StillNotRead,
            _ => EventKind::NotRead,
        };
        let event = NewEvent {
            connector_id: self.connector_id,
            source_id,
            key,
            kind,
            phase,
            bytes,
            parser,
            diagnostic: why.as_ref(),
            timeline,
        };
        events::insert(self.db, self.run_id, &event)?;
        Ok(completed)
    }

    fn add(&self, source_id: i64, extras: &Extras) -> store::Result<()> {
        extras.tags.iter().try_for_each(|tags| sources::set_tags(self.db, source_id, tags))?;
        self.mark(&extras.lacking)?;
        if extras.is_opened {
            members::unseal(self.db, [source_id])?;
        }
        match &extras.original {
            // The file of a mail holds its attachments too.
            Some(original) if !members::any_forgotten_in(self.db, source_id)? => originals::save(self.db, original),
            _ => Ok(()),
        }
    }

    fn mark(&self, Lacking { gone, unreached }: &Lacking) -> store::Result<()> {
        if gone.is_empty() && unreached.is_empty() {
            return Ok(());
        }
        members::mark_missing(self.db, gone).and_then(|()| members::mark_unreached(self.db, unreached))
    }

    /// Only this run knows which members a container lost as it moved, and it may be killed before its deletions.
    fn mark_ungiven(&self, container_key: &str) -> store::Result<()> {
        self.mark(&Lacking { gone: self.vanished.ungiven_members_of(container_key), unreached: Vec::new() })
    }

    fn seal(&mut self, seal: &Seal) -> store::Result<()> {
        let status = sources::standing(self.db, self.connector_id, &seal.key)?;
        let Some(status) = status.filter(|status| !status.forgotten) else { return Ok(()) };
        if seal.fault.is_some() || seal.is_reopened {
            self.tallies.new_problems += members::set_fault(self.db, &status, seal.fault.as_ref())?.min(1);
        }
        self.mark(&seal.lacking)?;
        if seal.fault.is_some() {
            self.vanished.keep_members_of(&seal.key);
        }
        self.mark_ungiven(&seal.key)?;
        // The next pass notes what the excludes that were just added leave out.
        if self.vanished.still_out.iter().any(|key| key.starts_with(&seal.key)) {
            return Ok(());
        }
        members::seal(self.db, status.id, &seal.passed_over, seal.crashes)
    }

    fn mark_present(&mut self, status: &SourceStatus) -> store::Result<()> {
        if status.absence.is_some() {
            sources::set_absence(self.db, status.id, None)?;
        }
        match status.absence {
            Some(Absence::Withdrawn) => self.tallies.deduped += u64::from(self.is_copy(status)?),
            // Its bytes may have come in elsewhere while it was missing.
            Some(_) if self.is_copy(status)? => {}
            _ => return Ok(()),
        }
        self.index.refresh(status.id)
    }

    /// Records the source as a copy if another has lately brought the same bytes. Returns whether it did.
    fn is_copy(&self, status: &SourceStatus) -> store::Result<bool> {
        let Some(since) = self.dedup_since.filter(|_| !status.retracted) else { return Ok(false) };
        let primary = copies::primary_since(self.db, status.id, since)?;
        primary.map_or(Ok(false), |primary| copies::set(self.db, status.id, Some(primary)).map(|()| true))
    }

    /// Stores a new reading, and returns the source's id, or `None` if the source was forgotten.
    fn changed(
        &mut self,
        item: &Item,
        status: Option<SourceStatus>,
        reading: Reading,
        modified: Option<Time>,
        is_in_retracted: bool,
    ) -> store::Result<Option<i64>> {
        let (outcome, db) = (reading.outcome(), self.db);
        let Reading { checkpoint, conversion_key, diagnostics, text } = reading;
        let is_pending = conversion_key.as_ref().is_some_and(ConversionKey::is_pending);
        let is_new_here =
            status.is_none_or(|old| !old.forgotten && (old.absence.is_some() || old.version_id.is_none()));
        let raw = checkpoint.raw.filter(|_| is_new_here);
        let carried_from = self.vanished.claim_member(&item.key);
        let from = carried_from.clone().or_else(|| self.vanished.claim(raw?, &item.key));
        let mover = from.as_ref().map(|key| sources::standing(db, self.connector_id, key)).transpose()?.flatten();
        if let Some((mover, from)) = mover.zip(from) {
            self.carry_members(mover.id, &from, item)?;
        }
        if outcome == Outcome::Failed {
            self.vanished.keep_members_of(&item.key);
        }
        let mut status = match (mover, status) {
            (Some(mover), status) => self.follow(mover, status, &item.key)?,
            (None, Some(status)) => status,
            (None, None) => {
                let new = sources::insert(db, self.connector_id, &item.key)?;
                let is_renamed = raw.is_some_and(|raw| self.vanished.was_forgotten(raw, &item.key));
                let is_copy = !is_renamed
                    && (text.is_some() || is_pending)
                    && raw.is_some_and(|raw| self.forgotten.contains(&raw));
                self.kept_out.extend(is_copy.then(|| item.key.clone()));
                SourceStatus { forgotten: is_renamed || is_copy, ..new }
            }
        };
        if item.member_len + status.member_len > 0 {
            members::set_path(db, status.id, &item.key[item.key.len() - item.member_len..])?;
        }
        if status.forgotten {
            return self.keep_out(status.id, &checkpoint);
        }
        if is_in_retracted && is_new_here {
            status.retracted = true;
            members::retract_with_container(db, [status.id])?;
        }
        self.tallies.moved += u64::from((mover.is_some() || carried_from.is_some()) && text.is_some());
        let conversion_key_id = conversion_key.map(|key| checkpoints::conversion_key_id(db, &key)).transpose()?;
        checkpoints::save(db, status.id, &checkpoint, conversion_key_id)?;
        self.tallies.new_problems += problems::replace(db, status.id, &diagnostics)?.min(1);
        if let (Some((packed, entries)), Some(raw), Some(conversion_key_id)) = (text, checkpoint.raw, conversion_key_id)
        {
            let version_id =
                versions::save(db, status.id, &packed, &Origin { raw, raw_bytes: item.bytes, conversion_key_id })?;
            if status.version_id != Some(version_id) {
                results::inherit(db, version_id)?;
            }
            sources::record(db, status.id, item.bytes, outcome, Some(version_id), modified)?;
            if status.version_id.is_some() {
                self.index.remove(status.id)?;
            }
            if self.is_copy(&status)? {
                self.tallies.deduped += u64::from(mover.is_none());
            } else if self.chunk_size_changed {
                self.index.refresh(status.id)?;
            } else if !status.retracted {
                self.index.add(status.id, entries)?;
            }
        } else {
            // A failure leaves the last good text in place; a file that was emptied truly has none. A
            // page that comes back blank is more likely in trouble.
            let is_page = checkpoint.label.is_some_and(|label| label.is_url);
            let version_id =
                status.version_id.filter(|_| is_page || diagnostics.iter().all(|why| why.code != Code::Empty));
            // A deleted file's text must not come back while another of its name waits for OCR.
            let version_id = version_id.filter(|_| !(is_pending && status.absence == Some(Absence::Withdrawn)));
            sources::record(db, status.id, item.bytes, outcome, version_id, None)?;
            if version_id != status.version_id || status.absence == Some(Absence::Withdrawn) {
                self.index.refresh(status.id)?;
            }
        }
        Ok(Some(status.id))
    }

    fn keep_out(&self, source_id: i64, checkpoint: &Checkpoint) -> store::Result<Option<i64>> {
        sources::keep_out(self.db, source_id)?;
        erase::drop_originals_around(self.db, &[source_id].into())?;
        checkpoints::save(self.db, source_id, checkpoint, None)?;
        Ok(None)
    }

    /// Has the members of a container that has moved follow it, with all that was ruled on them.
    fn carry_members(&mut self, container_id: i64, from: &str, to: &Item) -> store::Result<()> {
        self.vanished.still_out.extend(left_out::follow_inside(self.run, self.db, container_id, from, &to.key)?);
        self.vanished.move_members(from, &to.key);
        let moved = members::move_along(self.db, container_id, &to.key, to.member_len)?;
        moved.into_iter().try_for_each(|id| self.index.refresh(id))
    }

    /// Gives a vanished source its new key, and the history of any `former` source of that key.
    fn follow(&mut self, mover: SourceStatus, former: Option<SourceStatus>, key: &str) -> store::Result<SourceStatus> {
        if let Some(former) = former {
            self.index.remove(former.id)?;
            sources::merge(self.db, former.id, mover.id)?;
        }
        sources::rename(self.db, mover.id, key)?;
        Ok(SourceStatus { retracted: mover.retracted || former.is_some_and(|former| former.retracted), ..mover })
    }
}
