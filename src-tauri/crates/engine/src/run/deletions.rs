//! What happens to the sources that a complete listing lacks.

use headwater_document::Result;

use super::{Run, foresight, moves::Vanished};
use crate::{
    api::{ConnectorKind, Fate, OnDelete, Time, Trigger},
    store::{
        connectors, index,
        sources::{self, Absence},
    },
};

/// So many may always go without approval, unless they are all there is.
const FEW: u64 = 10;

/// A folder that is deleted under a watcher's eyes arrives a few files at a time.
pub(super) fn adding_up_since() -> Time {
    Time(Time::now().0 - 10 * 60 * 1000)
}

/// An unplugged drive can look just like a folder that was emptied.
fn needs_approval(leaving: u64, documents: u64) -> bool {
    leaving > 0 && (leaving >= documents || (leaving > FEW && leaving * 2 > documents))
}

/// `documents` is how many had text before the run, if it looked at them all.
pub(super) fn settle(run: &Run<'_>, vanished: Vanished, documents: Option<u64>) -> Result<()> {
    let connector = &run.record.connector;
    let (lost, textless): (Vec<_>, Vec<_>) = vanished
        .into_deleted()
        .filter(|(_, known)| match known.absence {
            None => true,
            Some(Absence::Missing | Absence::Held) => known.has_text,
            Some(Absence::Kept | Absence::Withdrawn) => false,
        })
        .partition(|(_, known)| known.has_text);
    let is_unattended = run.occasion.trigger != Trigger::Manual;
    let (leaving, documents) = run.store.read(|db| {
        let adds_up = is_unattended && connector.options.schedule.watch && !lost.is_empty();
        let earlier = if adds_up { sources::withdrawn_since(db, run.record.id, adding_up_since())? } else { 0 };
        let leaving = earlier + lost.len() as u64;
        let counted = || sources::standing_documents(db, run.record.id, 2 * leaving + 1);
        Ok((leaving, earlier + documents.map_or_else(counted, Ok)?))
    })?;
    // Files added since the hold began must not dilute it into passing unasked.
    let documents = run.record.held_of.map_or(documents, |then| then.min(documents));
    let is_one_document = match connector.root.kind {
        ConnectorKind::File => true,
        ConnectorKind::Web => !connector.options.web.explores() && connector.options.web.more_urls.is_empty(),
        ConnectorKind::Folder | ConnectorKind::Bucket => false,
    };
    let guarded = !is_one_document && !run.request.approve_deletions;
    let is_still_held = is_unattended && lost.iter().any(|(_, known)| known.absence == Some(Absence::Held));
    let fate = match connector.options.on_delete {
        OnDelete::Report => Absence::Missing,
        _ if guarded && (needs_approval(leaving, documents) || is_still_held) => Absence::Held,
        OnDelete::Retract | OnDelete::Mirror => Absence::Withdrawn,
    };
    let count_if = |applies: bool| if applies { lost.len() as u64 } else { 0 };
    let mut report = run.journal.report();
    for (key, _) in lost.iter().filter(|(_, known)| fate != Absence::Missing || known.absence.is_none()) {
        report.tallies.deleted_detected += 1;
        foresight::note(run, Fate::Gone, key);
    }
    report.tallies.deletions_held = count_if(fate == Absence::Held);
    report.tallies.retracted = count_if(fate == Absence::Withdrawn && !run.request.dry_run);

    let held_of = (fate == Absence::Held).then_some(documents);
    let changing: Vec<i64> =
        lost.iter().filter(|(_, known)| known.absence != Some(fate)).map(|(_, known)| known.id).collect();
    let nothing_to_store = changing.is_empty() && textless.is_empty() && held_of == run.record.held_of;
    if !run.request.dry_run && !nothing_to_store {
        run.store.write(|db| {
            textless.iter().try_for_each(|(_, known)| sources::let_go(db, known.id, Absence::Missing))?;
            changing.iter().try_for_each(|&id| sources::set_absence(db, id, Some(fate)))?;
            changing.iter().filter(|_| is_unattended).try_for_each(|&id| sources::date_absence(db, id))?;
            if fate == Absence::Withdrawn {
                index::update(db, |index| changing.iter().try_for_each(|&id| index.remove(id)))?;
            }
            connectors::set_held_of(db, run.record.id, held_of)?;
            run.publish(db, &report)
        })?;
    }
    run.journal.tally(|tallies| *tallies = report.tallies);
    Ok(())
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
