//! Holds a run's tasks from its listing until its work. They are kept in compressed batches, since a million would
//! otherwise take most of a gigabyte.

use std::mem;

use headwater_document::{Error, Result};

use super::{plan::Step, prepare::Task};

const BATCH_TASKS: usize = 16_384;

/// Real changes come first, and then the files that are only converted anew.
#[derive(Default)]
pub(super) struct Backlog {
    changes: Batches,
    redos: Batches,
    length: usize,
}

#[derive(Default)]
struct Batches {
    full: Vec<Vec<u8>>,
    last: Vec<Task>,
}

impl Backlog {
    pub(super) fn len(&self) -> usize {
        self.length
    }

    pub(super) fn push(&mut self, task: Task) -> Result<()> {
        let Batches { full, last } = if matches!(task.step, Step::Redo) { &mut self.redos } else { &mut self.changes };
        self.length += 1;
        last.push(task);
        if last.len() == BATCH_TASKS {
            full.push(pack(&mem::take(last))?);
        }
        Ok(())
    }

    pub(super) fn each_batch(&self, mut visit: impl FnMut(&[Task]) -> Result<()>) -> Result<()> {
        for Batches { full, last } in [&self.changes, &self.redos] {
            full.iter().try_for_each(|packed| visit(&unpack(packed)?))?;
            visit(last)?;
        }
        Ok(())
    }

    pub(super) fn into_batches(self) -> impl Iterator<Item = Result<Vec<Task>>> {
        let batches = |Batches { full, last }| full.into_iter().map(|packed| unpack(&packed)).chain([Ok(last)]);
        [self.changes, self.redos]
            .into_iter()
            .flat_map(batches)
            .filter(|batch| !batch.as_ref().is_ok_and(Vec::is_empty))
    }
}

fn pack(tasks: &[Task]) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(tasks).map_err(Error::internal)?;
    zstd::encode_all(&*json, 1).map_err(Error::internal)
}

fn unpack(packed: &[u8]) -> Result<Vec<Task>> {
    serde_json::from_slice(&zstd::decode_all(packed).map_err(Error::internal)?).map_err(Error::internal)
}
