//! Prepares one task for its commit: all the slow work, done outside any transaction.

use headwater_connectors::Item;
use headwater_convert::{Body, ConversionKey, ReadOptions};
use headwater_document::{Code, Diagnostic, Label, Result};
use serde::{Deserialize, Serialize};

use super::{
    Run,
    containers::{self, Given, Lacking, Seal},
    journal::{ActiveItem, Trace},
    members::Members,
    plan::Step,
    read::{Reader, refused},
    scans,
    semaphore::Permit,
};
use crate::{
    api::{Phase, Time},
    store::{
        checkpoints::{Checkpoint, Known},
        index::Entry,
        originals::Original,
        sources::{Absence, Outcome},
        versions::Packed,
    },
};

/// What a document costs the queue and a transaction besides its text.
const OVERHEAD_BYTES: usize = 1024;

#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    pub(super) item: Item,
    pub(super) known: Option<Box<Known>>,
    pub(super) step: Step,
    pub(super) trace: Trace,
    pub(super) members: Members,
}

/// What goes to be committed, in its order.
pub(super) enum Output {
    Item(Box<Prepared>),
    Seal(Box<Seal>),
}

pub(super) type Emit<'a> = &'a (dyn Fn(Output) + Sync);

/// A file that was fetched, and is held for its members.
pub(super) struct Opened<'a> {
    pub(super) label: Label,
    pub(super) body: Body,
    pub(super) is_only_container: bool,
    /// How often these bytes have crashed before.
    pub(super) crashes: u8,
    pub(super) _held: (Option<Permit<'a>>, ActiveItem<'a>),
}

pub(super) struct Prepared {
    pub(super) item: Item,
    pub(super) trace: Trace,
    pub(super) finding: Finding,
    pub(super) extras: Extras,
    /// It comes from the OCR at the end of the pass, long after the listing.
    pub(super) is_late: bool,
}

/// What a fetch gives besides the text.
#[derive(Default)]
pub(super) struct Extras {
    /// The source's tags, or `None` if it was not asked, so that the stored ones stand.
    pub(super) tags: Option<Vec<String>>,
    pub(super) modified: Option<Time>,
    pub(super) original: Option<Original>,
    /// Its members follow, and then its seal.
    pub(super) is_opened: bool,
    pub(super) lacking: Lacking,
}

pub(super) enum Finding {
    /// The same bytes as before, perhaps under a new fingerprint.
    Same(Box<Known>, Option<Checkpoint>),
    Changed(Box<Reading>),
    /// OCR gave way, so what this run stored of the item before is all for now.
    TypedOnly(Box<Known>),
    /// The item vanished after the listing; the next run will tell a move from a deletion.
    Gone,
    /// A forgotten file's new hash, if it could be read.
    Tracked(Option<Checkpoint>),
}

pub(super) struct Reading {
    pub(super) checkpoint: Checkpoint,
    /// This is `None` if the item never reached a converter.
    pub(super) conversion_key: Option<ConversionKey>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) text: Option<(Packed, Vec<Entry>)>,
}

impl Reading {
    pub(super) fn outcome(&self) -> Outcome {
        if self.text.is_some() { Outcome::Read } else { outcome_of(&self.diagnostics) }
    }

    /// Turns it into the reading of a container that could not be opened.
    pub(super) fn fail(&mut self, why: Diagnostic, crashes: u8, options: &ReadOptions) {
        self.conversion_key = self.conversion_key.take().and_then(|key| key.of_unopened(&why, options));
        (self.diagnostics, self.text, self.checkpoint.crashes) = (vec![why], None, crashes);
    }
}

pub(super) fn outcome_of(no_text: &[Diagnostic]) -> Outcome {
    let is_pending = no_text.iter().any(|why| why.code == Code::OcrPending);
    if is_pending || no_text.iter().all(|why| why.code.skips()) { Outcome::Skipped } else { Outcome::Failed }
}

pub(super) fn phase_of(outcome: Outcome) -> Phase {
    match outcome {
        Outcome::Read => Phase::Imported,
        Outcome::Failed => Phase::Failed,
        Outcome::Skipped => Phase::Skipped,
    }
}

pub(super) fn phase_if_same(known: &Known) -> Phase {
    match (known.outcome, known.absence) {
        (Outcome::Read, absence) if absence != Some(Absence::Withdrawn) => Phase::Unchanged,
        (outcome, _) => phase_of(outcome),
    }
}

impl Prepared {
    /// The phase that the commit will put the source in.
    pub(super) fn phase(&self) -> Phase {
        match &self.finding {
            Finding::Same(known, _) => phase_if_same(known),
            Finding::Changed(reading) => phase_of(reading.outcome()),
            Finding::TypedOnly(known) => phase_of(known.outcome),
            Finding::Gone | Finding::Tracked(_) => Phase::Skipped,
        }
    }

    /// Whether the item is taken up again for OCR, after this commit.
    pub(super) fn is_pending(&self) -> bool {
        matches!(&self.finding, Finding::Changed(reading) if reading.conversion_key.as_ref().is_some_and(ConversionKey::is_pending))
    }

    pub(super) fn weight(&self) -> usize {
        let text = match &self.finding {
            Finding::Changed(reading) => reading.text.as_ref(),
            _ => None,
        };
        OVERHEAD_BYTES
            + self.extras.original.as_ref().map_or(0, Original::weight)
            + text.map_or(0, |(packed, entries)| packed.weight() + entries.iter().map(Entry::weight).sum::<usize>())
    }
}

impl Output {
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::Item(prepared) => prepared.weight(),
            Self::Seal(_) => OVERHEAD_BYTES,
        }
    }
}

/// A member's bytes are `given`. Returns `false` if the run was cancelled.
pub(super) fn prepare(run: &Run<'_>, task: Task, given: Option<Given<'_>>, emit: Emit<'_>) -> Result<bool> {
    let Task { mut item, known, step, mut trace, members } = task;
    let (loaded, allowance) = given.map(|given| (given.loaded, given.allowance)).unzip();
    let is_late = matches!(step, Step::Ocr { .. });
    let mut reader =
        Reader { run, item: &mut item, trace: &mut trace, loaded, extras: Extras::default(), opened: None };
    let finding = match (step, known) {
        (Step::OcrInside(waiting), _) => return scans::read_inside(reader, waiting, allowance, emit),
        (Step::Refuse(why), known) => Some(refused(reader.item, known.as_deref(), *why)),
        (Step::Keep, known) => known.map(|known| Finding::Same(known, None)),
        (Step::Track, _) => Some(Finding::Tracked(reader.open().ok())),
        (Step::Ocr { .. }, known) if known.is_none() || scans::is_out(run, &reader.item.key)? => Some(Finding::Gone),
        (step @ Step::Ocr { is_new }, Some(known)) => {
            let is_at_hand = reader.item.member_len == 0 || reader.loaded.is_some();
            let read = || reader.read(Some(known.clone()), &step);
            let finding = (is_at_hand && !run.ocr_stop.is_cancelled()).then(read).transpose()?.flatten();
            if finding.is_some() || run.stop.is_cancelled() {
                finding
            } else {
                run.journal.tally(|tallies| tallies.ocr_pending += 1);
                Some(if is_new { Finding::TypedOnly(known) } else { Finding::Same(known, None) })
            }
        }
        (step, known) => reader.read(known, &step)?,
    };
    let Reader { extras, opened, .. } = reader;
    let Some(finding) = finding else { return Ok(false) };
    item.prefetched = None;
    let mut prepared = Prepared { item, trace, finding, extras, is_late };
    if matches!(prepared.finding, Finding::Same(..)) && prepared.phase() == Phase::Imported {
        // A withdrawn file that is back: its snapshot stands in for the conversion.
        for phase in [Phase::Parsed, Phase::Extracted] {
            run.journal.advance(&prepared.item, &mut prepared.trace, phase, None);
        }
    }
    containers::emit_with_members(run, prepared, members, opened, allowance, emit)
}
