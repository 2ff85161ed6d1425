//! Decides whether other machines take part in this process's work.

use std::sync::Arc;

use headwater_cluster::Coordinator;
use headwater_convert::{Executor, WorkerPool};
use headwater_document::{Error, ErrorCode, Result};
use headwater_models::{ModelSetting, embed::Embedder};

use crate::store::{self, Store, locks};

pub struct Workers {
    coordinator: Option<Arc<Coordinator>>,
    /// Workers were asked for, and another process of this library has them.
    are_taken: bool,
}

impl Workers {
    pub(crate) fn open(store: &Store, staging: Option<&str>) -> Result<Self> {
        let Some(staging) = staging else { return Ok(Self { coordinator: None, are_taken: false }) };
        let start = |lock| Coordinator::start(staging, store.folder(), store.read(store::library_uuid)?, lock);
        let coordinator = locks::take(store.folder(), locks::COORDINATOR)?.map(start).transpose()?;
        Ok(Self { are_taken: coordinator.is_none(), coordinator })
    }

    /// Says which workers there are, and what keeps any from being used.
    pub fn status(&self) -> (Option<String>, Option<Error>) {
        if self.are_taken {
            let message = "This machine does the work itself. Another command of this library is using the workers.";
            return (None, Some(Error::new(ErrorCode::NoWorker, message, "To use them, wait until that has ended.")));
        }
        self.coordinator.as_ref().map(|coordinator| coordinator.status()).unwrap_or_default()
    }

    /// Says why work has stayed on this machine since a run last reported that.
    pub fn take_warning(&self) -> Option<Error> {
        self.coordinator.as_ref()?.take_warning()
    }

    pub(crate) fn executor(&self) -> Arc<dyn Executor> {
        match &self.coordinator {
            Some(coordinator) => coordinator.clone(),
            None => Arc::new(WorkerPool::default()),
        }
    }

    pub(crate) fn embedder(&self, model: &ModelSetting, own: Arc<dyn Embedder>) -> Arc<dyn Embedder> {
        match &self.coordinator {
            Some(coordinator) => coordinator.spread(model, own),
            None => own,
        }
    }
}
