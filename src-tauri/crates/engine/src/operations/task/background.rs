//! Runs the queued operations.

use headwater_document::{CancellationToken, ErrorCode, Result};

use super::{Task, run};
use crate::{
    api::Role,
    log,
    operations::Operations,
    store::{self, Connection, backlog, locks, models, rules},
};

impl Operations {
    /// Runs the queued operations, unless another process is doing so, and reports how many are left before each.
    /// Returns the number of documents that the model failed on, which are not tried again. Any other failure ends
    /// the pass, and leaves the rest queued.
    pub fn run_pending(&self, stop: &CancellationToken, on_progress: &dyn Fn(u64)) -> Result<u64> {
        let store = &self.store;
        let next = |db: &Connection| -> store::Result<_> { Ok(models::get(db, Role::Chat)?.zip(backlog::next(db)?)) };
        if store.read(next)?.is_none() {
            return Ok(0);
        }
        let Some(_lock) = locks::take(store.folder(), locks::OPERATOR)? else { return Ok(0) };
        let (mut failed, mut left) = (0, store.read(|db| backlog::count(db, None))?);
        while let Some((model, waiting)) = store.read(next)?.filter(|_| !stop.is_cancelled()) {
            on_progress(left);
            left = left.saturating_sub(1);
            let task = Task::new(waiting.operation, &store.read(|db| rules::get(db, &waiting.collection))?);
            if let Err(error) = task.and_then(|task| run(self, &model, waiting.source_id, &task, stop)) {
                match error.code {
                    ErrorCode::Stopped => break,
                    code if code.is_about_input() => failed += 1,
                    ErrorCode::NotFound => {}
                    _ => {
                        if model.error.is_none() {
                            log::failure("model", Role::Chat.name(), &error);
                        }
                        // If this document is what brings the server down, it must not hold up the others.
                        store.write(|db| {
                            backlog::move_to_end(db, &waiting)?;
                            models::set_error(db, &model, Some(&error))
                        })?;
                        return Err(error.context("Some documents still wait for the chat model."));
                    }
                }
            }
            store.write(|db| backlog::remove(db, &waiting))?;
        }
        Ok(failed)
    }
}
