//! What happens to the sources that a complete listing lacks.

use headwater_document::Result;

use super::{Run, moves::Vanished};
use crate::{
    api::{ConnectorKind, OnDelete},
    store::{
        connectors, index,
        sources::{self, Absence},
    },
};

/// So many may always go without approval, unless they are all there is.
const FEW: u64 = 10;

/// An unplugged drive can look just like a folder that was emptied.
fn needs_approval(leaving: u64, documents: u64) -> bool {
    leaving > 0 && (leaving >= documents || (leaving > FEW && leaving * 2 > documents))
}

pub(super) fn settle(run: &Run<'_>, vanished: Vanished, documents: u64) -> Result<()> {
    let connector = &run.record.connector;
    let (lost, textless): (Vec<_>, Vec<_>) = vanished
        .into_deleted()
        .filter(|known| match known.absence {
            None => true,
            Some(Absence::Missing | Absence::Held) => known.has_text,
            Some(Absence::Kept | Absence::Withdrawn) => false,
        })
        .partition(|known| known.has_text);
    // Files added since the hold began must not dilute it into passing unasked.
    let documents = run.record.held_of.map_or(documents, |then| then.min(documents));
    let is_one_document = match connector.root.kind {
        ConnectorKind::File => true,
        ConnectorKind::Web => !connector.options.web.explores() && connector.options.web.more_urls.is_empty(),
        ConnectorKind::Folder | ConnectorKind::Bucket => false,
    };
    let guarded = !is_one_document && !run.request.approve_deletions;
    let fate = match connector.options.on_delete {
        OnDelete::Report => Absence::Missing,
        _ if guarded && needs_approval(lost.len() as u64, documents) => Absence::Held,
        OnDelete::Retract | OnDelete::Mirror => Absence::Withdrawn,
    };
    let count_if = |applies: bool| if applies { lost.len() as u64 } else { 0 };
    let mut report = run.journal.report();
    report.tallies.deleted_detected =
        lost.iter().filter(|known| fate != Absence::Missing || known.absence.is_none()).count() as u64;
    report.tallies.deletions_held = count_if(fate == Absence::Held);
    report.tallies.retracted = count_if(fate == Absence::Withdrawn && !run.request.dry_run);

    let held_of = (fate == Absence::Held).then_some(documents);
    let changing: Vec<i64> = lost.iter().filter(|known| known.absence != Some(fate)).map(|known| known.id).collect();
    let nothing_to_store = changing.is_empty() && textless.is_empty() && held_of == run.record.held_of;
    if !run.request.dry_run && !nothing_to_store {
        run.store.write(|db| {
            textless.iter().try_for_each(|known| sources::let_go(db, known.id, Absence::Missing))?;
            changing.iter().try_for_each(|&id| sources::set_absence(db, id, Some(fate)))?;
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
