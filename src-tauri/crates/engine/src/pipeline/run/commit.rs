//! Stores a batch in one transaction: snapshots, versions, chunks, keywords, checkpoints, problems,
//! events and the run's counts. A source is `imported` only once that has been committed.

use std::collections::HashSet;

use headwater_connectors::Item;
use headwater_document::{Code, Diagnostic, Error, ErrorCode, RawHash, Result};

use super::{
    Run,
    journal::Trace,
    moves::Vanished,
    prepare::{Extras, Finding, Prepared, Reading},
};
use crate::{
    api::{Phase, RunCounts, Time, milliseconds},
    store,
    store::{
        Connection, checkpoints,
        checkpoints::Checkpoint,
        collections, copies, events,
        events::NewEvent,
        index, originals, problems, results, sources,
        sources::{Absence, SourceStatus},
        space, versions,
        versions::Origin,
    },
};

struct Ending {
    item: Item,
    trace: Trace,
    phase: Phase,
    why: Option<Diagnostic>,
}

struct Batch<'a, 'b> {
    db: &'a Connection,
    index: &'a mut index::Writer<'b>,
    vanished: &'a mut Vanished,
    connector_id: i64,
    /// The collection’s chunk size has changed since the batch was chunked.
    is_recut: bool,
    /// With dedup on, bytes that came in since then are not indexed again.
    dedup_since: Option<Time>,
    /// The hashes of the collection's forgotten files.
    forgotten: HashSet<RawHash>,
    /// The keys of new files that are copies of those, and so are kept out.
    kept_out: &'a mut Vec<String>,
    run_id: Option<i64>,
    tallies: &'a mut RunCounts,
}

pub(super) fn commit(run: &Run<'_>, prepared: Vec<Prepared>, vanished: &mut Vanished) -> Result<()> {
    if prepared.iter().any(|one| one.phase() == Phase::Imported || one.extras.original.is_some()) {
        space::check_room(run.store, prepared.iter().map(|one| one.weight() as u64).sum())?;
    }
    let mut report = run.journal.report();
    let dedup_since =
        run.record.connector.options.dedup.as_deref().and_then(milliseconds).map(|ttl| Time(Time::now().0 - ttl));
    let mut kept_out = Vec::new();
    let endings = run.store.write(|db| {
        let endings: Vec<Ending> = index::update(db, |index| {
            let (run_id, tallies) = (report.run_id, &mut report.tallies);
            let is_recut = collections::chunk_bytes_of(db, run.record.id)? != run.chunk_bytes;
            let (connector_id, kept_out) = (run.record.id, &mut kept_out);
            let forgotten = sources::forgotten_bytes(db, connector_id)?;
            let mut batch = Batch {
                db,
                index,
                vanished,
                connector_id,
                is_recut,
                dedup_since,
                forgotten,
                kept_out,
                run_id,
                tallies,
            };
            prepared.into_iter().map(|one| batch.store(one)).collect()
        })?;
        endings.iter().for_each(|ending| report.count(Some(ending.trace.phase), ending.phase));
        run.publish(db, &report)?;
        Ok(endings)
    })?;
    for key in kept_out {
        let source = run.record.connector.root.source_id(&key);
        let message = format!("{source} is a copy of a forgotten file, so it is kept out too.");
        run.journal.warn(Error::new(ErrorCode::StillLeftOut, message, "Undo its forgetting if it should be read."));
    }
    // Only this thread changes these.
    let RunCounts { moved, deduped, new_problems, .. } = report.tallies;
    run.journal.tally(|all| *all = RunCounts { moved, deduped, new_problems, ..*all });
    for Ending { item, mut trace, phase, why } in endings {
        run.journal.finish(&item, &mut trace, phase, why.as_ref());
    }
    Ok(())
}

impl Batch<'_, '_> {
    fn store(&mut self, prepared: Prepared) -> store::Result<Ending> {
        let (phase, deduped) = (prepared.phase(), self.tallies.deduped);
        let Prepared { item, trace, finding, extras } = prepared;
        let mut ending = Ending { item, trace, phase, why: None };
        // Read again here, since the user may have retracted or forgotten it while it was converted.
        let standing = sources::standing(self.db, self.connector_id, &ending.item.key)?;
        let source_id = match (finding, standing) {
            (Finding::Same(known, checkpoint), Some(standing)) if !standing.forgotten => {
                checkpoint.iter().try_for_each(|now| checkpoints::refresh(self.db, standing.id, now))?;
                self.add(standing.id, &extras)?;
                self.welcome_back(&standing)?;
                ending.why = known.why.map(|why| *why);
                if matches!(phase, Phase::Unchanged | Phase::Skipped) {
                    return Ok(ending);
                }
                Some(standing.id)
            }
            (Finding::Changed(reading), standing) => {
                ending.why = reading.diagnostics.first().cloned();
                let source_id = self.changed(&ending.item, standing, *reading)?;
                source_id.iter().try_for_each(|&id| self.add(id, &extras))?;
                source_id
            }
            (Finding::Tracked(Some(checkpoint)), Some(standing)) if standing.forgotten => {
                self.keep_out(standing.id, &checkpoint)?
            }
            _ => None,
        };
        let Some(source_id) = source_id else { return Ok(Ending { phase: Phase::Skipped, why: None, ..ending }) };
        let phase = if self.tallies.deduped > deduped { Phase::Skipped } else { phase };
        ending.phase = phase;
        let Ending { item, trace, why, .. } = &ending;
        let timeline = &trace.timeline_to(phase);
        let (key, bytes, parser) = (&item.key, item.bytes, trace.parser);
        events::insert(
            self.db,
            self.run_id,
            &NewEvent { source_id, key, phase, bytes, parser, diagnostic: why.as_ref(), timeline },
        )?;
        Ok(ending)
    }

    fn add(&self, source_id: i64, extras: &Extras) -> store::Result<()> {
        extras.tags.iter().try_for_each(|tags| sources::set_tags(self.db, source_id, tags))?;
        extras.original.iter().try_for_each(|original| originals::save(self.db, original))
    }

    fn welcome_back(&mut self, standing: &SourceStatus) -> store::Result<()> {
        if standing.absence.is_some() {
            sources::set_absence(self.db, standing.id, None)?;
        }
        match standing.absence {
            Some(Absence::Withdrawn) => self.tallies.deduped += u64::from(self.is_copy(standing)?),
            // Its bytes may have come in elsewhere while it was missing.
            Some(_) if self.is_copy(standing)? => {}
            _ => return Ok(()),
        }
        self.index.refresh(standing.id)
    }

    /// Records it as one, if another source has lately brought the same bytes.
    fn is_copy(&self, standing: &SourceStatus) -> store::Result<bool> {
        let Some(since) = self.dedup_since.filter(|_| !standing.retracted) else { return Ok(false) };
        let first = copies::first_since(self.db, standing.id, since)?;
        first.map_or(Ok(false), |first| copies::set(self.db, standing.id, Some(first)).map(|()| true))
    }

    /// `None` for a source that was forgotten.
    fn changed(&mut self, item: &Item, standing: Option<SourceStatus>, reading: Reading) -> store::Result<Option<i64>> {
        let (outcome, db) = (reading.outcome(), self.db);
        let Reading { checkpoint, conversion_key, diagnostics, text } = reading;
        let is_new_here =
            standing.is_none_or(|old| !old.forgotten && (old.absence.is_some() || old.version_id.is_none()));
        let raw = checkpoint.raw.filter(|_| is_new_here);
        let mover = raw.and_then(|raw| self.vanished.claim(raw, &item.key));
        let mover = mover.map(|key| sources::standing(db, self.connector_id, &key)).transpose()?.flatten();
        let standing = match (mover, standing) {
            (Some(mover), standing) => self.follow(mover, standing, &item.key)?,
            (None, Some(standing)) => standing,
            (None, None) => {
                let new = sources::insert(db, self.connector_id, &item.key)?;
                let is_renamed = raw.is_some_and(|raw| self.vanished.was_forgotten(raw, &item.key));
                let is_copy = !is_renamed && text.is_some() && raw.is_some_and(|raw| self.forgotten.contains(&raw));
                self.kept_out.extend(is_copy.then(|| item.key.clone()));
                SourceStatus { forgotten: is_renamed || is_copy, ..new }
            }
        };
        if standing.forgotten {
            return self.keep_out(standing.id, &checkpoint);
        }
        self.tallies.moved += u64::from(mover.is_some() && text.is_some());
        let conversion_key_id =
            conversion_key.map(|conversion_key| checkpoints::conversion_key_id(db, &conversion_key)).transpose()?;
        checkpoints::save(db, standing.id, &checkpoint, conversion_key_id)?;
        self.tallies.new_problems += problems::replace(db, standing.id, &diagnostics)?.min(1);
        if let (Some((packed, entries)), Some(raw), Some(conversion_key_id)) = (text, checkpoint.raw, conversion_key_id)
        {
            let version_id =
                versions::save(db, standing.id, &packed, &Origin { raw, raw_bytes: item.bytes, conversion_key_id })?;
            if standing.version_id != Some(version_id) {
                results::inherit(db, version_id)?;
            }
            sources::record(db, standing.id, item.bytes, outcome, Some(version_id))?;
            if standing.version_id.is_some() {
                self.index.remove(standing.id)?;
            }
            if self.is_copy(&standing)? {
                self.tallies.deduped += u64::from(mover.is_none());
            } else if self.is_recut {
                self.index.refresh(standing.id)?;
            } else if !standing.retracted {
                self.index.add(standing.id, entries)?;
            }
        } else {
            // A failure leaves the last good text in place; a file that was emptied truly has none. A
            // page that comes back blank is more likely in trouble.
            let is_page = checkpoint.label.is_some_and(|label| label.is_url);
            let version_id =
                standing.version_id.filter(|_| is_page || diagnostics.iter().all(|why| why.code != Code::Empty));
            sources::record(db, standing.id, item.bytes, outcome, version_id)?;
            if version_id != standing.version_id || standing.absence == Some(Absence::Withdrawn) {
                self.index.refresh(standing.id)?;
            }
        }
        Ok(Some(standing.id))
    }

    fn keep_out(&self, source_id: i64, checkpoint: &Checkpoint) -> store::Result<Option<i64>> {
        sources::keep_out(self.db, source_id)?;
        checkpoints::save(self.db, source_id, checkpoint, None)?;
        Ok(None)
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
