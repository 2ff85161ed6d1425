//! Syncs once with no slot. Nothing has kept the changes since the last sync, so the whole table is compared.

use headwater_document::{Error, Result};

use super::{
    Database, leftovers,
    readiness::{self, Need},
};
use crate::{Batch, Changes, Lag, Stream};

pub(super) struct Comparison {
    batch: Option<Batch>,
    warning: Option<Error>,
}

impl Comparison {
    pub(super) fn open(database: &Database) -> Result<Self> {
        let db = database.connect()?;
        let warning = leftovers::drop_unused(&db, database)?;
        readiness::check(&db, database, Need::Listing)?;
        // An earlier position in the log no longer says what the library holds.
        Ok(Self { batch: Some(Batch { changes: Changes::Everything, cursor: Some(Vec::new()) }), warning })
    }
}

impl Stream for Comparison {
    fn next(&mut self) -> Result<Option<Batch>> {
        Ok(self.batch.take())
    }

    fn acknowledge(&mut self) -> Result<()> {
        Ok(())
    }

    fn lag(&mut self) -> Lag {
        Lag { warning: self.warning.clone(), ..Lag::default() }
    }
}
