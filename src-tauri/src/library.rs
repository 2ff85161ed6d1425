//! Opens the engine for the window, runs its background threads, and shuts it down cleanly.

use std::{
    cell::Cell,
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::Duration,
};

use headwater_engine::{
    CancellationToken, ChangeProbe, Download, Engine, Error, ErrorCode, Result, RunReport, SyncRequest,
};
use parking_lot::{Mutex, RwLock};
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Emitter, Manager, WebviewWindow};
use ts_rs::TS;

use crate::{alerts, heartbeat, instance::Instance};

const PAUSE_AFTER_FAULT: Duration = Duration::from_secs(10);

/// A library that has no other window.
pub(crate) struct Opened {
    engine: Engine,
    probe: ChangeProbe,
    instance: Instance,
}

impl Opened {
    /// Returns `None` if the library has a window already. If `wanted`, that window has been brought forward.
    pub(crate) fn at(folder: Option<PathBuf>, wanted: bool) -> Result<Option<Self>> {
        let engine = Engine::open(folder)?;
        let probe = engine.library.watch_changes()?;
        let instance = Instance::claim(Path::new(&engine.library.info()?.library), wanted)?;
        Ok(instance.map(|instance| Self { engine, probe, instance }))
    }
}

#[derive(Default)]
pub(crate) struct Library {
    folder: Option<PathBuf>,
    engine: Mutex<Option<Arc<Engine>>>,
    closing: CancellationToken,
    /// The token of the newest job of each kind.
    jobs: Mutex<HashMap<Job, CancellationToken>>,
    /// Every run holds a read lock, so taking the write lock waits for them all.
    runs: RwLock<()>,
}

impl Library {
    pub(crate) fn at(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    pub(crate) fn start(&self, app: &AppHandle, opened: Opened) {
        *self.engine.lock() = Some(start_threads(app, opened));
    }

    pub(crate) fn is_closing(&self) -> bool {
        self.closing.is_cancelled()
    }

    /// Returns once every run of this window has committed the batch in hand.
    pub(crate) fn stop_runs(&self) {
        self.closing.cancel();
        drop(self.runs.write());
    }

    /// A failure is not remembered, so the page's “Try again” opens the library afresh.
    pub(crate) fn engine(&self, app: &AppHandle) -> Result<Arc<Engine>> {
        let mut slot = self.engine.lock();
        if let Some(engine) = &*slot {
            return Ok(Arc::clone(engine));
        }
        let opened = Opened::at(self.folder.clone(), true)?.ok_or_else(|| {
            Error::new(ErrorCode::AlreadyExists, "This library is open in another window.", "Close this one.")
        })?;
        Ok(Arc::clone(slot.insert(start_threads(app, opened))))
    }

    fn run_schedulers(&self, app: &AppHandle, engine: &Engine) -> Result<()> {
        let _share = self.runs.read();
        engine.sync.run_schedulers(&self.closing, &|| {}, &|report| alerts::tell(app, engine, report), &|failure| {
            alerts::show(app, engine, &failure.plain())
        })
    }
}

/// Work of which one runs at a time, so that a new one cancels the one before.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Job {
    Inspection,
    Download,
    Operation,
    Question,
    Evaluation,
}

pub(crate) struct Host {
    pub(crate) window: WebviewWindow,
}

impl Host {
    pub(crate) fn app(&self) -> &AppHandle {
        self.window.app_handle()
    }

    fn library(&self) -> &Library {
        self.window.state::<Library>().inner()
    }

    pub(crate) fn engine(&self) -> Result<Arc<Engine>> {
        self.library().engine(self.app())
    }

    /// Cancels the job under way, and returns the token for the next.
    pub(crate) fn restart(&self, job: Job) -> CancellationToken {
        let (token, jobs) = (self.library().closing.child(), &self.library().jobs);
        jobs.lock().insert(job, token.clone()).inspect(CancellationToken::cancel);
        token
    }

    pub(crate) fn emit(&self, event: &str, payload: impl Serialize + Clone) -> Result<()> {
        self.window.emit(event, payload).map_err(Error::internal)
    }

    /// The page hears of each mebibyte, not of each packet.
    pub(crate) fn on_download(&self) -> impl Fn(Download) {
        let told = Cell::new(None);
        move |download| {
            if told.replace(Some(download.bytes >> 20)) != Some(download.bytes >> 20) {
                // Emitting fails only while the window closes.
                let _ = self.emit("download", download);
            }
        }
    }
}

/// Progress reaches the page through the library, as it does for a run of the command.
pub(crate) fn sync(app: &AppHandle, name: &str, request: &SyncRequest) -> Result<RunReport> {
    let library = app.state::<Library>();
    let engine = library.engine(app)?;
    let _share = library.runs.read();
    let (report, _) = engine.sync.run_one(name, request, &library.closing, &|_| {})?;
    alerts::tell(app, &engine, &report);
    Ok(report)
}

fn start_threads(app: &AppHandle, Opened { engine, probe, instance }: Opened) -> Arc<Engine> {
    let engine = Arc::new(engine);
    let (its_app, its_engine) = (app.clone(), Arc::clone(&engine));
    thread::spawn(move || {
        while let Err(error) = its_app.state::<Library>().run_schedulers(&its_app, &its_engine) {
            tracing::error!(%error, "the schedulers ended, and will be started again");
            thread::sleep(PAUSE_AFTER_FAULT);
        }
    });
    let (its_app, its_engine) = (app.clone(), Arc::clone(&engine));
    thread::spawn(move || heartbeat::run(&its_app, &its_engine, probe, &instance));
    engine
}
