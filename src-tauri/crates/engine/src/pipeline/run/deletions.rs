//! Decides what happens to the sources that a complete listing lacks.

use std::collections::HashSet;

use headwater_document::Result;

use super::{Run, dry_run, left_out, moves::Vanished};
use crate::{
    api::{Connector, Fate, OnDelete, Time, Trigger},
    pipeline::admit,
    store::{
        checkpoints::Known,
        connectors, destinations, index,
        outbox::{self, Scope},
        sources::{self, Absence},
    },
};

/// This many sources may always go without approval, unless they are all there is.
const ALWAYS_ALLOWED: u64 = 10;

/// The time since which deletions add up. A watcher sees a deleted folder go a few files at a time.
pub(super) fn window_start() -> Time {
    Time(Time::now().0 - 10 * 60 * 1000)
}

/// An unplugged drive can look just like a folder that was emptied.
fn needs_approval(leaving: u64, documents: u64) -> bool {
    leaving > 0 && (leaving >= documents || (leaving > ALWAYS_ALLOWED && leaving * 2 > documents))
}

/// The counts before a run did any work, so that the files that it adds do not dilute the share of deletions.
pub(super) struct Baseline {
    /// How many sources had text. A run of a few paths counts only as far as it can matter.
    documents: u64,
    held: u64,
    /// How many sources a watcher has withdrawn lately.
    withdrawn: u64,
    /// How many documents there were when a hold began.
    held_of: Option<u64>,
}

fn is_counted(known: &Known) -> bool {
    known.has_text && !matches!(known.absence, Some(Absence::Withdrawn | Absence::Kept))
}

impl Baseline {
    /// `part` is what a run of a few paths has loaded. A run of all paths [counts](Self::count) each source as it loads.
    pub(super) fn begin<'a>(run: &Run<'_>, part: impl Iterator<Item = &'a Known>) -> Result<Self> {
        let mut baseline = Self { documents: 0, held: 0, withdrawn: 0, held_of: run.record.held_of };
        part.for_each(|known| baseline.count(known));
        run.store.read(|db| {
            if run.record.connector.options.schedule.watch
                && (run.options.trigger != Trigger::Manual || sources::any_held(db, run.record.id)?)
            {
                baseline.withdrawn = sources::withdrawn_since(db, run.record.id, window_start())?;
            }
            if run.options.only.is_some() {
                let most = 2 * (baseline.withdrawn + baseline.documents) + 1;
                baseline.documents = sources::count_present(db, run.record.id, most)?;
            }
            Ok(baseline)
        })
    }

    pub(super) fn count(&mut self, known: &Known) {
        if is_counted(known) {
            self.documents += 1;
            self.held += u64::from(known.absence == Some(Absence::Held));
        }
    }

    /// Leaves out of the counts a source that goes for a reason that the deletion guard does not judge.
    pub(super) fn discount(&mut self, known: &Known) {
        if is_counted(known) {
            self.documents = self.documents.saturating_sub(1);
            self.held = self.held.saturating_sub(u64::from(known.absence == Some(Absence::Held)));
        }
    }

    /// The total that deletions are measured against. Files added since a hold began must not dilute it into passing.
    fn measure(&self) -> u64 {
        let documents = self.withdrawn + self.documents;
        self.held_of.filter(|_| self.held > 0).map_or(documents, |then| then.min(documents))
    }

    fn fate_of(&self, connector: &Connector, lost: &[(String, Known)]) -> Absence {
        let is_one_document =
            connector.root.kind.driver.is_one_item(&connector.options.own) && connector.options.more_urls.is_empty();
        // A hold is judged afresh only if some of its documents have come back.
        let is_still_held = self.held > 0
            && lost.iter().filter(|(_, known)| known.absence == Some(Absence::Held)).count() as u64 == self.held;
        let is_too_many = needs_approval(self.withdrawn + lost.len() as u64, self.measure()) || is_still_held;
        match connector.options.on_delete {
            OnDelete::Report => Absence::Missing,
            _ if !is_one_document && !lost.is_empty() && is_too_many => Absence::Held,
            OnDelete::Retract | OnDelete::Mirror => Absence::Withdrawn,
        }
    }
}

/// Takes out of `lost` the files that were moved to where the rules leave them out, and withdraws them as such.
fn withdraw_moved_out(run: &Run<'_>, lost: &mut Vec<(String, Known)>, baseline: &mut Baseline) -> Result<()> {
    let fresh: Vec<_> =
        lost.iter().filter(|(_, known)| known.absence.is_none()).map(|(key, known)| (key.as_str(), known)).collect();
    // The search goes through the whole folder, so a watcher makes it only when that changes what is searchable.
    let is_withdrawn_anyway = || baseline.fate_of(&run.record.connector, lost) == Absence::Withdrawn;
    if fresh.is_empty() || (run.options.only.is_some() && is_withdrawn_anyway()) {
        return Ok(());
    }
    let keys: HashSet<String> = admit::moved_out(run.origin, &fresh).into_iter().map(str::to_owned).collect();
    let moved: Vec<_> = lost.extract_if(.., |(key, _)| keys.contains(key)).collect();
    moved.iter().for_each(|(_, known)| baseline.discount(known));
    left_out::withdraw(run, &moved)
}

/// Takes out of `lost` what the user has approved: the list that was shown, and no deletion that came after it.
fn take_approved(run: &Run<'_>, lost: &mut Vec<(String, Known)>, baseline: &mut Baseline) -> Vec<(String, Known)> {
    if !run.request.approve_deletions || run.record.connector.options.on_delete == OnDelete::Report {
        return Vec::new();
    }
    let shown: Option<HashSet<i64>> = run.request.approved.as_ref().map(|ids| ids.iter().copied().collect());
    let is_approved = |known: &Known| match &shown {
        Some(ids) => ids.contains(&known.id),
        None => run.record.held_of.is_none() || known.absence == Some(Absence::Held),
    };
    let approved: Vec<_> = lost.extract_if(.., |(_, known)| is_approved(known)).collect();
    approved.iter().for_each(|(_, known)| baseline.discount(known));
    (baseline.withdrawn, baseline.held_of) = (0, None);
    approved
}

pub(super) fn settle(run: &Run<'_>, vanished: Vanished, mut baseline: Baseline) -> Result<()> {
    let (mut lost, textless): (Vec<_>, Vec<_>) = vanished
        .into_deleted()
        .filter(|(_, known)| match known.absence {
            None => true,
            Some(Absence::Missing | Absence::Held) => known.has_text,
            Some(Absence::Kept | Absence::Withdrawn) => false,
        })
        .partition(|(_, known)| known.has_text);
    withdraw_moved_out(run, &mut lost, &mut baseline)?;
    let approved = take_approved(run, &mut lost, &mut baseline);
    let fate = baseline.fate_of(&run.record.connector, &lost);
    let fates = lost.iter().map(|one| (one, fate)).chain(approved.iter().map(|one| (one, Absence::Withdrawn)));

    let (mut report, mut changing) = (run.journal.report(), Vec::new());
    report.tallies.deletions_held = 0;
    for ((key, known), fate) in fates {
        if fate != Absence::Missing || known.absence.is_none() {
            report.tallies.deleted_detected += 1;
            dry_run::note(run, Fate::Gone, key);
        }
        report.tallies.deletions_held += u64::from(fate == Absence::Held);
        report.tallies.retracted += u64::from(fate == Absence::Withdrawn && !run.request.dry_run);
        changing.extend((known.absence != Some(fate)).then_some((known.id, fate)));
    }
    let held_of = (fate == Absence::Held).then(|| baseline.measure());
    let nothing_to_store = changing.is_empty() && textless.is_empty() && held_of == run.record.held_of;
    if !run.request.dry_run && !nothing_to_store {
        let is_unattended = run.options.trigger != Trigger::Manual;
        run.write(|db| {
            textless.iter().try_for_each(|(_, known)| sources::let_go(db, known.id, Absence::Missing))?;
            changing.iter().try_for_each(|&(id, fate)| sources::set_absence(db, id, Some(fate)))?;
            changing.iter().filter(|_| is_unattended).try_for_each(|&(id, _)| sources::record_absence_time(db, id))?;
            index::update(db, |index| {
                let take_out = |&(id, fate)| {
                    if fate == Absence::Withdrawn { index.remove(id) } else { index.hand_over_to_copy(id) }
                };
                changing.iter().try_for_each(take_out)
            })?;
            connectors::set_held_of(db, run.record.id, held_of)?;
            run.publish(db, &report)
        })?;
    }
    run.journal.tally(|tallies| *tallies = report.tallies);
    Ok(())
}

/// Withdraws sources that are gone beyond doubt, whatever the policy.
pub(super) fn withdraw(run: &Run<'_>, vanished: Vanished) -> Result<()> {
    let gone: Vec<(String, Known)> =
        vanished.into_deleted().filter(|(_, known)| known.absence != Some(Absence::Withdrawn)).collect();
    let mut report = run.journal.report();
    for (key, known) in gone.iter().filter(|(_, known)| known.has_text) {
        report.tallies.deleted_detected += u64::from(known.absence.is_none());
        report.tallies.retracted += u64::from(!run.request.dry_run);
        dry_run::note(run, Fate::Gone, key);
    }
    if !run.request.dry_run && !gone.is_empty() {
        run.write(|db| {
            index::update(db, |index| gone.iter().try_for_each(|(_, known)| index.remove(known.id)))?;
            gone.iter().try_for_each(|(_, known)| sources::let_go(db, known.id, Absence::Withdrawn))?;
            sources::end_hold_if_empty(db, run.record.id)?;
            run.publish(db, &report)
        })?;
    }
    run.journal.tally(|tallies| *tallies = report.tallies);
    Ok(())
}

/// Has each destination compared with the library, which a whole listing has just confirmed.
pub(super) fn mirror(run: &Run<'_>) -> Result<()> {
    let connector = &run.record.connector;
    // A poll comes every few seconds, too often to list a whole destination.
    if connector.options.on_delete != OnDelete::Mirror || run.request.dry_run || run.options.trigger == Trigger::Poll {
        return Ok(());
    }
    run.write(|db| {
        // A root that looks empty, or whose deletions are held, is no ground for withdrawing more.
        let counts = sources::counts(db, run.record.id)?;
        if counts.searchable == 0 || counts.held > 0 {
            return Ok(());
        }
        let mut all = destinations::all(db)?;
        all.retain(|one| one.destination.collection == connector.collection);
        all.iter().try_for_each(|one| outbox::ask_audit(db, one.id, &Scope::Connector(connector.uuid.clone())))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn approval_is_needed_for_everything_or_for_more_than_half_and_more_than_ten() {
        for (leaving, documents) in [(1, 1), (3, 3), (11, 21), (51, 100)] {
            assert!(needs_approval(leaving, documents), "{leaving} of {documents}");
        }
        for (leaving, documents) in [(0, 0), (1, 2), (10, 11), (11, 22), (50, 100)] {
            assert!(!needs_approval(leaving, documents), "{leaving} of {documents}");
        }
    }
}
