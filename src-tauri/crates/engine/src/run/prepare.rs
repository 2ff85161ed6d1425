//! Fetches, converts and chunks one item: all the slow work, done outside any transaction.

use headwater_connectors::{FetchError, Fetched, Fingerprint, Item};
use headwater_document::{Code, Diagnostic, RawHash, Result};
use headwater_formats::Format;

use super::{
    Run,
    journal::{Journal, Trace},
    plan::Step,
};
use crate::{
    api::Phase,
    convert::{Conversion, Converter, Recipe},
    store::{
        checkpoints::{Checkpoint, Known},
        index::Entry,
        sources::{Absence, Outcome},
        versions::{self, Packed},
    },
};

/// What a document costs the queue and a transaction besides its text.
const OVERHEAD_BYTES: usize = 1024;

pub(super) struct Task {
    pub(super) item: Item,
    pub(super) known: Option<Box<Known>>,
    pub(super) step: Step,
    pub(super) trace: Trace,
}

pub(super) struct Prepared {
    pub(super) item: Item,
    pub(super) trace: Trace,
    pub(super) finding: Finding,
}

pub(super) enum Finding {
    /// The same bytes as before, perhaps under a new fingerprint that is settled or not.
    Same(Box<Known>, Option<(Fingerprint, bool)>),
    Changed(Box<Reading>),
    /// It vanished after the listing; the next run will tell a move from a deletion.
    Gone,
    /// A forgotten file's new hash, if it could be read.
    Tracked(Option<Checkpoint>),
}

pub(super) struct Reading {
    pub(super) checkpoint: Checkpoint,
    /// `None` when it never reached a converter.
    pub(super) recipe: Option<Recipe>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) text: Option<(Packed, Vec<Entry>)>,
}

impl Reading {
    pub(super) fn outcome(&self) -> Outcome {
        if self.text.is_some() { Outcome::Read } else { outcome_of(&self.diagnostics) }
    }
}

fn outcome_of(no_text: &[Diagnostic]) -> Outcome {
    if no_text.iter().all(|why| why.code.skips()) { Outcome::Skipped } else { Outcome::Failed }
}

fn phase_of(outcome: Outcome) -> Phase {
    match outcome {
        Outcome::Read => Phase::Imported,
        Outcome::Failed => Phase::Failed,
        Outcome::Skipped => Phase::Skipped,
    }
}

/// The phase that a source ends in when its bytes are the same.
fn phase_if_same(known: &Known) -> Phase {
    match (known.outcome, known.absence) {
        (Outcome::Read, absence) if absence != Some(Absence::Withdrawn) => Phase::Unchanged,
        (outcome, _) => phase_of(outcome),
    }
}

impl Prepared {
    /// The phase that its commit will put it in.
    pub(super) fn phase(&self) -> Phase {
        match &self.finding {
            Finding::Same(known, _) => phase_if_same(known),
            Finding::Changed(reading) => phase_of(reading.outcome()),
            Finding::Gone | Finding::Tracked(_) => Phase::Skipped,
        }
    }

    pub(super) fn weight(&self) -> usize {
        let text = match &self.finding {
            Finding::Changed(reading) => reading.text.as_ref(),
            _ => None,
        };
        OVERHEAD_BYTES
            + text.map_or(0, |(packed, entries)| packed.weight() + entries.iter().map(Entry::weight).sum::<usize>())
    }
}

/// A dry run's guess, made without reading anything.
pub(super) fn foresee(journal: &Journal<'_>, task: Task) {
    let Task { item, known, step, mut trace } = task;
    let (phase, why) = match (step, known) {
        (Step::Refuse(why), _) => (phase_of(outcome_of(std::slice::from_ref(&why))), Some(why)),
        (Step::Keep, Some(known)) => (phase_if_same(&known), known.why),
        (Step::Track(_), _) => (Phase::Skipped, None),
        _ => (Phase::Imported, None),
    };
    journal.advance(&item, &mut trace, if phase == Phase::Imported { Phase::Parsed } else { phase }, why.as_deref());
}

/// `None` when a stop cut it short.
pub(super) fn prepare(run: &Run<'_>, task: Task) -> Result<Option<Prepared>> {
    let Task { mut item, known, step, mut trace } = task;
    let finding = match (step, known) {
        (Step::Refuse(why), known) => Some(refused(&item, known.as_deref(), *why)),
        (Step::Keep, known) => known.map(|known| Finding::Same(known, None)),
        (Step::Track(format), _) => Some(Finding::Tracked(track(run, &item, format))),
        (Step::Rehash(format), known) => read(run, &mut item, &mut trace, format, known, true)?,
        (Step::Convert(format) | Step::Redo(format), known) => read(run, &mut item, &mut trace, format, known, false)?,
    };
    let Some(finding) = finding else { return Ok(None) };
    let mut prepared = Prepared { item, trace, finding };
    if matches!(prepared.finding, Finding::Same(..)) && prepared.phase() == Phase::Imported {
        // A withdrawn file that is back: its snapshot stands in for the conversion.
        for phase in [Phase::Parsed, Phase::Extracted] {
            run.journal.advance(&prepared.item, &mut prepared.trace, phase, None);
        }
    }
    Ok(Some(prepared))
}

fn track(run: &Run<'_>, item: &Item, format: &dyn Format) -> Option<Checkpoint> {
    let limit = run.record.connector.options.read.max_bytes(format);
    let Fetched { bytes, fingerprint, settled } = run.origin.fetch(item, limit).ok()?;
    Some(Checkpoint { fingerprint, settled, raw: Some(RawHash::of(bytes)), crashes: 0 })
}

/// The old raw hash stays, so that the file is still recognised if it moves.
fn refused(item: &Item, known: Option<&Known>, why: Diagnostic) -> Finding {
    let raw = known.and_then(|known| known.checkpoint.raw);
    let checkpoint = Checkpoint { fingerprint: item.fingerprint.clone(), raw, ..Checkpoint::default() };
    Finding::Changed(Box::new(Reading { checkpoint, recipe: None, diagnostics: vec![why], text: None }))
}

fn read(
    run: &Run<'_>,
    item: &mut Item,
    trace: &mut Trace,
    format: &'static dyn Format,
    known: Option<Box<Known>>,
    trust_hash: bool,
) -> Result<Option<Finding>> {
    let connector = &run.record.connector;
    let options = &connector.options.read;
    let _in_hand = run.journal.take_in_hand(item, trace);
    let Fetched { bytes, fingerprint, settled } = match run.origin.fetch(item, options.max_bytes(format)) {
        Ok(fetched) => fetched,
        Err(error) => {
            // If the whole drive went, that is one error and not one for each file.
            run.origin.check()?;
            return Ok(Some(match error {
                FetchError::Gone => Finding::Gone,
                FetchError::Failed(why) => refused(item, known.as_deref(), why),
            }));
        }
    };
    item.bytes = bytes.len() as u64;
    let raw = RawHash::of(&bytes);
    let crashes_before = match known.filter(|known| known.checkpoint.raw == Some(raw)) {
        Some(known) if trust_hash => return Ok(Some(Finding::Same(known, Some((fingerprint, settled))))),
        known => known.map_or(0, |known| known.checkpoint.crashes),
    };

    let stored = |parser: &str| {
        let suits = |recipe: &Recipe| recipe.parser == parser && !recipe.is_unfinished() && recipe.holds(options);
        let stored = run.store.read(|db| versions::conversion_of(db, raw, suits))?;
        let stored = stored.filter(|stored| !(run.request.retry_failed && stored.content.has(Code::OcrRequired)));
        Ok(stored.map(|stored| Conversion { content: stored.content, recipe: stored.recipe }))
    };
    let converter = Converter { pool: run.pool, options, stop: run.stop, connector_uuid: Some(&connector.uuid) };
    let Some(Conversion { content, recipe }) =
        converter.convert(format, connector.root.file_name(&item.key), &bytes, stored)?
    else {
        return Ok(None);
    };
    drop(bytes);
    trace.parser = headwater_formats::by_name(&recipe.parser).map(|format| format.describe().name);
    let crashes =
        if content.has(Code::ConverterFailed) || recipe.is_unfinished() { crashes_before.saturating_add(1) } else { 0 };
    let checkpoint = Checkpoint { fingerprint, settled, raw: Some(raw), crashes };
    let mut reading =
        Reading { checkpoint, recipe: Some(recipe), diagnostics: content.diagnostics.clone(), text: None };
    if !content.text.is_empty() {
        run.journal.advance(item, trace, Phase::Parsed, None);
        let entries = Entry::all(&content.text, &content.layout);
        reading.text = Some((Packed::new(content)?, entries));
        run.journal.advance(item, trace, Phase::Extracted, None);
    }
    Ok(Some(Finding::Changed(Box::new(reading))))
}
