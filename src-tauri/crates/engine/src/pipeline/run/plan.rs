//! Decides what a listed item needs, from the listing and its checkpoint alone. Doubt means redo.

use headwater_connectors::Item;
use headwater_document::Diagnostic;
use serde::{Deserialize, Serialize};

use super::prepare::Task;
use crate::{
    api::SyncRequest,
    store::{checkpoints::Known, sources::Outcome},
};

/// A crash or a timeout may be the machine's fault, so it counts as final only after this many.
pub(super) const CRASHES_TO_GIVE_UP: u8 = 3;

#[derive(Serialize, Deserialize)]
pub(super) enum Step {
    /// The checkpoint holds, and so does the outcome that it recorded.
    Keep,
    /// The listing alone shows that the item gives no text.
    Refuse(Box<Diagnostic>),
    /// The item is read, and its conversion is skipped if its bytes hash as before.
    Rehash,
    Convert,
    /// The file is as it was and the converter is not, so it waits behind real changes.
    Redo,
    /// The item waits for OCR, behind all else. `is_new` says that this run has stored its typed text.
    Ocr {
        is_new: bool,
    },
    /// The item is opened again for these members of it, which wait for OCR.
    OcrInside(Vec<Task>),
    /// A forgotten file has changed. Only its hash is kept, so that a rename still keeps it out.
    Track,
}

pub(super) fn plan(
    item: &Item,
    admitted: Result<(), Diagnostic>,
    known: Option<&Known>,
    request: &SyncRequest,
) -> Step {
    let same_listing = known.is_some_and(|known| known.checkpoint.fingerprint == item.fingerprint);
    if known.is_some_and(|known| known.forgotten) {
        return if admitted.is_ok() && !same_listing { Step::Track } else { Step::Keep };
    }
    match admitted {
        Ok(()) => {}
        Err(why) if same_listing && known.is_some_and(|known| known.why.as_deref() == Some(&why)) => return Step::Keep,
        Err(why) => return Step::Refuse(Box::new(why)),
    }
    let Some(known) = known else { return Step::Convert };
    let checkpoint = &known.checkpoint;
    if !known.conversion_key_holds {
        return if same_listing && known.outcome == Outcome::Read { Step::Redo } else { Step::Convert };
    }
    let asked_for = (request.retry_failed || (item.was_sent && !same_listing)) && known.outcome != Outcome::Read;
    if asked_for || (1..CRASHES_TO_GIVE_UP).contains(&checkpoint.crashes) {
        return Step::Convert;
    }
    // A dry run cannot look, and a file that was only written just before the last run has rarely changed.
    let trusted = (checkpoint.settled || request.dry_run) && !request.verify && !item.is_stale;
    if same_listing && trusted { Step::Keep } else { Step::Rehash }
}

#[cfg(test)]
mod tests {
    use headwater_connectors::Fingerprint;

    use super::*;
    use crate::store::checkpoints::Checkpoint;

    fn step(admitted: Result<(), Diagnostic>, change: impl FnOnce(&mut Known, &mut SyncRequest)) -> &'static str {
        let mut known = Known {
            id: 1,
            outcome: Outcome::Read,
            absence: None,
            has_text: true,
            retracted: false,
            forgotten: false,
            left_out: false,
            checkpoint: Checkpoint { settled: true, ..Checkpoint::default() },
            conversion_key_holds: true,
            needs_ocr: false,
            why: None,
            bytes: 0,
            member_len: 0,
            is_container: false,
            passed_over: None,
        };
        let mut request = SyncRequest::default();
        change(&mut known, &mut request);
        match plan(&Item::default(), admitted, Some(&known), &request) {
            Step::Keep => "keep",
            Step::Refuse(_) => "refuse",
            Step::Rehash => "rehash",
            Step::Convert => "convert",
            Step::Redo => "redo",
            Step::Ocr { .. } | Step::OcrInside(_) => "ocr",
            Step::Track => "track",
        }
    }

    #[test]
    fn doubt_means_redo() {
        assert_eq!(step(Ok(()), |_, _| ()), "keep");
        assert_eq!(step(Ok(()), |known, _| known.checkpoint.fingerprint = Fingerprint(vec![1])), "rehash");
        assert_eq!(step(Ok(()), |known, _| known.checkpoint.settled = false), "rehash");
        assert_eq!(step(Ok(()), |_, request| request.verify = true), "rehash");
        assert_eq!(step(Ok(()), |known, _| known.conversion_key_holds = false), "redo");
    }

    #[test]
    fn a_known_failure_is_converted_again_only_on_request() {
        for (retry_failed, expected) in [(false, "keep"), (true, "convert")] {
            let failed = |known: &mut Known, request: &mut SyncRequest| {
                known.outcome = Outcome::Failed;
                request.retry_failed = retry_failed;
            };
            assert_eq!(step(Ok(()), failed), expected);
        }
    }

    #[test]
    fn a_crash_is_tried_three_times() {
        let after =
            |crashes| step(Ok(()), |known, _| (known.outcome, known.checkpoint.crashes) = (Outcome::Failed, crashes));
        assert_eq!([after(1), after(2), after(3)], ["convert", "convert", "keep"]);
    }

    #[test]
    fn a_refusal_is_stored_again_only_when_it_changes() {
        let refusal = || Err(Diagnostic::file_too_large(9, 5));
        let stored =
            |limit| step(refusal(), |known, _| known.why = Some(Box::new(Diagnostic::file_too_large(9, limit))));
        assert_eq!([stored(5), stored(4)], ["keep", "refuse"]);
    }
}
