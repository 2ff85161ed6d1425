//! Decides whether a run has anything new that needs the user. A trouble that goes on is reported once.

use headwater_document::{ErrorCode, wording::count};

use crate::{api::RunReport, store::connectors::Record};

/// `before` is the connector as the run found it.
pub(super) fn of(before: &Record, report: &RunReport) -> Option<String> {
    let (history, tallies) = (before.pass_history, report.tallies);
    if let Some(error) = &report.error {
        let is_news = history.failures == 0 || (error.code.is_permanent() && !history.halted);
        is_news.then(|| error.plain())
    } else if tallies.deletions_held > 0 && before.held_of.is_none() {
        Some(format!("Withdrawing {} needs your approval.", count(tallies.deletions_held, "deleted document")))
    } else if let Some(renamed) = report.warnings.iter().find(|warning| warning.code == ErrorCode::StillLeftOut) {
        Some(renamed.message.clone())
    } else {
        (tallies.new_problems > 0)
            .then(|| format!("{} could not be read in full.", count(tallies.new_problems, "document")))
    }
}
