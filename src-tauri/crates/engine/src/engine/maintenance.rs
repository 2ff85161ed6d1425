//! The space that the library takes.

use headwater_document::{Error, Result};

use super::Engine;
use crate::{
    api::{PruneSummary, Time, Usage},
    schedule::milliseconds,
    store::space,
};

impl Engine {
    pub fn usage(&self) -> Result<Vec<Usage>> {
        self.store.read(space::usage)
    }

    /// Drops the versions that were replaced longer ago than `age`, such as `90d`.
    pub fn prune(&self, age: &str, dry_run: bool) -> Result<PruneSummary> {
        let before = milliseconds(age).map(|age| Time(Time::now().0 - age)).ok_or_else(|| {
            let remedy = "Write a whole number and one of s, m, h or d, such as 90d.";
            Error::invalid(format!("“{age}” is not an age."), remedy)
        })?;
        if dry_run {
            return self.store.read(|db| space::prune(db, before, true));
        }
        let summary = self.store.write(|db| space::prune(db, before, false))?;
        if summary.versions > 0 {
            space::shrink(&self.store)?;
        }
        Ok(summary)
    }
}
