//! The window's hold on the engine: opened on first use, watched for changes, and let go cleanly.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError, RwLock},
    thread,
    time::Duration,
};

use headwater_engine::{ChangeProbe, Engine, Error, Result, RunReport, Stop, SyncRequest};
use tauri::{AppHandle, Emitter, Manager, async_runtime};

const CHANGED_EVENT: &str = "changed";
const PROBE_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct Library {
    folder: Option<PathBuf>,
    engine: Mutex<Option<Arc<Engine>>>,
    closing: Stop,
    /// Of the newest inspection.
    inspection: Mutex<Stop>,
    /// Every run holds a share of it, so taking it whole waits for them all.
    runs: RwLock<()>,
}

impl Library {
    pub(crate) fn at(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            engine: Mutex::default(),
            closing: Stop::default(),
            inspection: Mutex::default(),
            runs: RwLock::default(),
        }
    }

    pub(crate) fn sync(&self, engine: &Engine, name: &str, request: &SyncRequest) -> Result<RunReport> {
        let _share = self.runs.read().unwrap_or_else(PoisonError::into_inner);
        // Progress reaches the page through the library, as it does for a run of the command.
        engine.sync(name, request, &self.closing, &|_| {})
    }

    /// Stops the inspection under way, and gives what will stop the next.
    pub(crate) fn end_inspection(&self) -> Stop {
        let mut newest = self.inspection.lock().unwrap_or_else(PoisonError::into_inner);
        newest.request();
        *newest = self.closing.child();
        newest.clone()
    }

    /// Returns once every run of this window has committed the batch in hand.
    pub(crate) fn stop_runs(&self) {
        self.closing.request();
        drop(self.runs.write());
    }

    /// A failure is not remembered, so the page's “Try again” opens the library afresh.
    fn engine(&self, app: &AppHandle) -> Result<Arc<Engine>> {
        let mut slot = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(engine) = &*slot {
            return Ok(Arc::clone(engine));
        }
        let engine = Engine::open(self.folder.clone())?;
        announce_changes(app.clone(), engine.watch_changes()?);
        Ok(Arc::clone(slot.insert(Arc::new(engine))))
    }
}

/// Every engine call blocks, so none runs on the main thread or an async one.
pub(crate) async fn with_engine<T: Send + 'static>(
    app: &AppHandle,
    work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
) -> Result<T> {
    let app = app.clone();
    blocking(move || work(&*app.state::<Library>().engine(&app)?)).await
}

pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    async_runtime::spawn_blocking(work).await.map_err(Error::internal)?
}

fn announce_changes(app: AppHandle, mut probe: ChangeProbe) {
    thread::spawn(move || {
        loop {
            thread::sleep(PROBE_INTERVAL);
            if probe.changed() {
                // It fails only while the window closes, when nobody is left to tell.
                let _ = app.emit(CHANGED_EVENT, ());
            }
        }
    });
}
