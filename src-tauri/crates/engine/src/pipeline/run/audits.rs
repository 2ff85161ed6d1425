//! Queues audits after a run, which check that its collection's destinations still hold what they confirmed.

use crate::{
    api::{RunReport, Time, Trigger},
    store::{
        self, Connection, destinations,
        outbox::{self, Scope},
    },
};

/// The pause between audits is at least this many times as long as the last one took.
const PAUSE_FACTOR: i64 = 20;
/// A destination whose audit is faster than this is audited at every manual sync.
const QUICK_MS: i64 = 2000;
const PAUSE_AFTER_CHANGES_MS: i64 = 10_000;
const PAUSE_WHEN_IDLE_MS: i64 = 3_600_000;

fn pause_ms(trigger: Trigger, has_changes: bool, audit_ms: i64) -> i64 {
    let least = match trigger {
        Trigger::Manual if audit_ms < QUICK_MS => return 0,
        Trigger::Manual => 0,
        _ if has_changes => PAUSE_AFTER_CHANGES_MS,
        _ => PAUSE_WHEN_IDLE_MS,
    };
    least.max(audit_ms * PAUSE_FACTOR)
}

pub(crate) fn ask_routine_audits(db: &Connection, collection: &str, report: &RunReport) -> store::Result<()> {
    let has_changes = report.phases.imported + report.tallies.retracted > 0;
    for record in destinations::all(db)? {
        let (audited_at, audit_ms) = destinations::last_audit(db, record.id)?;
        if record.destination.collection == collection
            && !record.destination.unaccepted
            && (Time::now().0 - audited_at.0).abs() >= pause_ms(report.trigger, has_changes, audit_ms)
            && !outbox::awaits_audit(db, record.id, &Scope::Everything)?
        {
            outbox::ask_audit(db, record.id, &Scope::Holdings)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destination_that_is_slow_to_list_is_listed_less_often() {
        assert_eq!([50, 60_000].map(|took| pause_ms(Trigger::Manual, false, took)), [0, 1_200_000]);
        assert_eq!([50, 60_000].map(|took| pause_ms(Trigger::Watch, true, took)), [10_000, 1_200_000]);
        assert_eq!(pause_ms(Trigger::Schedule, false, 50), 3_600_000);
    }
}
