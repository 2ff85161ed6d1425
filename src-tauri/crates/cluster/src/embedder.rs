//! Shares a local model's passages among the workers. A server's model gains nothing from that, and its key stays here.

use std::{sync::Arc, thread};

use headwater_document::{CancellationToken, Error, Result};
use headwater_models::{
    Api, ModelSetting,
    embed::{Embedder, Passage, Piece, Urgency},
};

use crate::{
    Coordinator,
    message::{Answer, Request},
};

/// About a second of one core's work. Fewer are embedded here sooner than they would be sent.
const TASK_PASSAGES: usize = 32;

struct Spread {
    coordinator: Arc<Coordinator>,
    model: ModelSetting,
    local: Arc<dyn Embedder>,
}

impl Coordinator {
    /// Returns an embedder that gives the same vectors as `local`, which was opened with `model`.
    pub fn spread(self: &Arc<Self>, model: &ModelSetting, local: Arc<dyn Embedder>) -> Arc<dyn Embedder> {
        if model.provider.api != Api::Local {
            return local;
        }
        Arc::new(Spread { coordinator: Arc::clone(self), model: model.clone(), local })
    }
}

impl Spread {
    fn one_task(&self, passages: &[Passage<'_>], stop: &CancellationToken) -> Result<Vec<Vec<Piece>>> {
        let owned = passages.iter().map(|one| (one.text.to_owned(), one.context.map(str::to_owned))).collect();
        let request: Request = Request::Embed { model: self.model.clone().into(), passages: owned };
        match self.coordinator.ask(&request, &[], stop) {
            Some(Answer::Embedded(pieces)) if pieces.len() == passages.len() => Ok(pieces),
            _ => self.local.passages(passages, Urgency::Background, stop),
        }
    }
}

impl Embedder for Spread {
    fn batch(&self) -> usize {
        (self.coordinator.width() * TASK_PASSAGES).max(self.local.batch()).max(TASK_PASSAGES)
    }

    fn passages(
        &self,
        passages: &[Passage<'_>],
        urgency: Urgency,
        stop: &CancellationToken,
    ) -> Result<Vec<Vec<Piece>>> {
        if urgency == Urgency::Interactive || passages.len() < TASK_PASSAGES {
            return self.local.passages(passages, urgency, stop);
        }
        thread::scope(|scope| {
            let tasks: Vec<_> =
                passages.chunks(TASK_PASSAGES).map(|some| scope.spawn(|| self.one_task(some, stop))).collect();
            let made = tasks.into_iter().map(|task| task.join().map_err(|_| Error::internal("a thread panicked"))?);
            Ok(made.collect::<Result<Vec<_>>>()?.concat())
        })
    }

    fn query(&self, text: &str, stop: &CancellationToken) -> Result<Vec<f32>> {
        self.local.query(text, stop)
    }
}
