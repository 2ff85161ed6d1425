//! Decides whether other machines take part in this process's work.

use std::sync::Arc;

use headwater_cluster::Coordinator;
use headwater_convert::{Executor, WorkerPool};
use headwater_document::{Error, Result};
use headwater_models::{ModelSetting, embed::Embedder};

use crate::store::{self, Store, locks};

pub struct Workers {
    coordinator: Option<Arc<Coordinator>>,
}

impl Workers {
    pub(crate) fn open(store: &Store, staging: Option<&str>) -> Result<Self> {
        let folder = store.folder().to_owned();
        let take_lock = move || locks::take(&folder, locks::COORDINATOR);
        let start = |staging| Coordinator::start(staging, store.folder(), store.read(store::library_uuid)?, take_lock);
        Ok(Self { coordinator: staging.map(start).transpose()? })
    }

    /// Says which workers there are, and what keeps any from being used.
    pub fn status(&self) -> (Option<String>, Option<Error>) {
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
