//! The window's hold on the engine: opened, kept in step for as long as the program runs, and let go cleanly.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, RwLock},
    thread,
    time::Duration,
};

use headwater_engine::{CancellationToken, ChangeProbe, Engine, Error, ErrorCode, Result, RunReport, SyncRequest};
use tauri::{AppHandle, Manager, async_runtime};

use crate::{alerts, heartbeat, instance::Instance};

const PAUSE_AFTER_FAULT: Duration = Duration::from_secs(10);

/// A library that has no other window.
pub(crate) struct Opened {
    engine: Engine,
    probe: ChangeProbe,
    instance: Instance,
}

impl Opened {
    /// `None` when it has a window already, which has then come forward if it is `wanted`.
    pub(crate) fn at(folder: Option<PathBuf>, wanted: bool) -> Result<Option<Self>> {
        let engine = Engine::open(folder)?;
        let probe = engine.watch_changes()?;
        let instance = Instance::claim(Path::new(&engine.info()?.library), wanted)?;
        Ok(instance.map(|instance| Self { engine, probe, instance }))
    }
}

#[derive(Default)]
pub(crate) struct Library {
    folder: Option<PathBuf>,
    engine: Mutex<Option<Arc<Engine>>>,
    closing: CancellationToken,
    /// Of the newest inspection.
    inspection: Mutex<CancellationToken>,
    /// Of the newest download of a model.
    download: Mutex<CancellationToken>,
    /// Of the newest operation on a document.
    operation: Mutex<CancellationToken>,
    /// Of the newest question to a database.
    question: Mutex<CancellationToken>,
    /// Of the newest file of such questions.
    evaluation: Mutex<CancellationToken>,
    /// Every run holds a share of it, so taking it whole waits for them all.
    runs: RwLock<()>,
}

impl Library {
    pub(crate) fn at(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    pub(crate) fn start(&self, app: &AppHandle, opened: Opened) {
        *self.engine.lock().unwrap_or_else(PoisonError::into_inner) = Some(set_going(app, opened));
    }

    pub(crate) fn is_closing(&self) -> bool {
        self.closing.is_cancelled()
    }

    /// Stops the inspection under way, and gives what will stop the next.
    pub(crate) fn end_inspection(&self) -> CancellationToken {
        self.renew(&self.inspection)
    }

    /// The same for a model's download.
    pub(crate) fn end_download(&self) -> CancellationToken {
        self.renew(&self.download)
    }

    pub(crate) fn end_operation(&self) -> CancellationToken {
        self.renew(&self.operation)
    }

    pub(crate) fn end_question(&self) -> CancellationToken {
        self.renew(&self.question)
    }

    pub(crate) fn end_evaluation(&self) -> CancellationToken {
        self.renew(&self.evaluation)
    }

    fn renew(&self, newest: &Mutex<CancellationToken>) -> CancellationToken {
        let mut newest = newest.lock().unwrap_or_else(PoisonError::into_inner);
        newest.cancel();
        *newest = self.closing.child();
        newest.clone()
    }

    /// Returns once every run of this window has committed the batch in hand.
    pub(crate) fn stop_runs(&self) {
        self.closing.cancel();
        drop(self.runs.write());
    }

    /// A failure is not remembered, so the page's “Try again” opens the library afresh.
    pub(crate) fn engine(&self, app: &AppHandle) -> Result<Arc<Engine>> {
        let mut slot = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(engine) = &*slot {
            return Ok(Arc::clone(engine));
        }
        let opened = Opened::at(self.folder.clone(), true)?.ok_or_else(|| {
            Error::new(ErrorCode::AlreadyExists, "This library is open in another window.", "Close this one.")
        })?;
        Ok(Arc::clone(slot.insert(set_going(app, opened))))
    }

    fn run_schedulers(&self, app: &AppHandle, engine: &Engine) -> Result<()> {
        let _share = self.runs.read().unwrap_or_else(PoisonError::into_inner);
        engine.run_schedulers(&self.closing, &|| {}, &|report| alerts::tell(app, engine, report), &|setback| {
            alerts::show(app, engine, &setback.to_string())
        })
    }
}

pub(crate) fn sync(app: &AppHandle, name: &str, request: &SyncRequest) -> Result<RunReport> {
    let library = app.state::<Library>();
    let engine = library.engine(app)?;
    let _share = library.runs.read().unwrap_or_else(PoisonError::into_inner);
    // Progress reaches the page through the library, as it does for a run of the command.
    engine.sync(name, request, &library.closing, &|_| {}).inspect(|report| alerts::tell(app, &engine, report))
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

fn set_going(app: &AppHandle, Opened { engine, probe, instance }: Opened) -> Arc<Engine> {
    let engine = Arc::new(engine);
    let (its_app, its_engine) = (app.clone(), Arc::clone(&engine));
    thread::spawn(move || {
        while let Err(error) = its_app.state::<Library>().run_schedulers(&its_app, &its_engine) {
            eprintln!("{error}");
            thread::sleep(PAUSE_AFTER_FAULT);
        }
    });
    let (its_app, its_engine) = (app.clone(), Arc::clone(&engine));
    thread::spawn(move || heartbeat::run(&its_app, &its_engine, probe, &instance));
    engine
}
