//! The facade. The window and the command do everything through it, and every call blocks.

mod acceptance;
mod backups;
mod change;
mod collections;
mod config;
mod connectors;
mod databases;
mod deliveries;
mod destinations;
mod doctor;
mod documents;
mod excerpts;
mod inspect;
mod maintenance;
mod models;
mod operations;
mod originals;
mod passwords;
mod places;
mod reading;
mod removal;
mod results;
mod review;
mod selection;
mod settings;
mod status;
mod url_secrets;
mod withdraw;

use std::{
    env,
    path::{Path, PathBuf},
};

use headwater_document::{Error, ErrorCode, Result};

use crate::{
    CancellationToken,
    api::{
        DryRun, ExportFormat, ExportSummary, LibraryInfo, Progress, RunReport, SearchRequest, SearchResults,
        SyncRequest,
    },
    clients::Clients,
    convert::Pool,
    export,
    run::{self, DryRunLog, RunOptions},
    search,
    store::{self, Connection, Store, runs},
    vault::Vault,
};

pub struct Engine {
    pub(crate) store: Store,
    pool: Pool,
    vault: Vault,
    last_download: originals::LastDownload,
    pub(crate) clients: Clients,
}

/// Tells when the library has changed, whichever process changed it.
pub struct ChangeProbe {
    db: Connection,
    seen: Option<i64>,
}

impl Engine {
    /// With no folder: `HEADWATER_LIBRARY`, else the user's data folder. It is made on first use.
    pub fn open(folder: Option<PathBuf>) -> Result<Self> {
        let engine = Self {
            store: Store::open(&library_folder(folder)?)?,
            pool: Pool::default(),
            vault: Vault::default(),
            last_download: Default::default(),
            clients: Clients::default(),
        };
        engine.settle_in()?;
        engine.finish_upgrade()?;
        Ok(engine)
    }

    /// What a migration cannot do in SQL.
    fn finish_upgrade(&self) -> Result<()> {
        match self.clean_url_secrets().and_then(|()| self.apply_due_selections()) {
            // `doctor` must be able to open it.
            Err(error) if error.code == ErrorCode::LibraryDamaged => Ok(()),
            outcome => outcome,
        }
    }

    /// For work that writes the library out. A mistyped folder would give an empty one, and look like a success.
    pub fn open_existing(folder: Option<PathBuf>) -> Result<Self> {
        let folder = library_folder(folder)?;
        if !Store::exists(&folder) {
            let message = format!("There is no library at {}.", folder.display());
            return Err(Error::not_found(message, "Check --library and HEADWATER_LIBRARY."));
        }
        Self::open(Some(folder))
    }

    pub fn info(&self) -> Result<LibraryInfo> {
        Ok(LibraryInfo {
            library: self.store.folder().to_string_lossy().into_owned(),
            uuid: self.store.read(store::library_uuid)?,
            format_version: store::FORMAT_VERSION,
            bytes: self.store.read(store::bytes)?,
        })
    }

    pub fn watch_changes(&self) -> Result<ChangeProbe> {
        let db = self.store.connect()?;
        Ok(ChangeProbe { seen: store::data_version(&db).ok(), db })
    }

    /// One pass, after any other run of this connector. Why it could not run is in the report.
    pub fn sync(
        &self,
        name: &str,
        request: &SyncRequest,
        stop: &CancellationToken,
        on_progress: &dyn Fn(&Progress),
    ) -> Result<RunReport> {
        let record = self.store.read(|db| store::connectors::named(db, name))?;
        Ok(run::sync(&self.context(request, stop), record, on_progress))
    }

    pub(crate) fn context<'a>(&'a self, request: &'a SyncRequest, stop: &'a CancellationToken) -> run::Context<'a> {
        run::Context {
            store: &self.store,
            pool: &self.pool,
            vault: &self.vault,
            request,
            stop,
            options: RunOptions::default(),
        }
    }

    /// A dry run that names what it would touch.
    pub fn dry_run(&self, name: &str, stop: &CancellationToken) -> Result<DryRun> {
        let record = self.store.read(|db| store::connectors::named(db, name))?;
        let (request, dry_run_log) = (SyncRequest { dry_run: true, ..SyncRequest::default() }, DryRunLog::default());
        let options = RunOptions { dry_run_log: Some(&dry_run_log), ..RunOptions::default() };
        let report = run::sync(&run::Context { options, ..self.context(&request, stop) }, record, &|_| {});
        Ok(dry_run_log.finish(report))
    }

    /// Asks the connector's run to stop, whichever process it is in.
    pub fn stop(&self, name: &str) -> Result<()> {
        self.store.write(|db| runs::request_stop(db, store::connectors::named(db, name)?.id))
    }

    pub fn search(&self, request: &SearchRequest) -> Result<SearchResults> {
        search::search(self, request)
    }

    /// Writes every searchable document, or those of one collection.
    pub fn export(&self, folder: &Path, format: ExportFormat, collection: Option<&str>) -> Result<ExportSummary> {
        let summary = self.store.read(|db| export::export(db, folder, format, collection))?;
        self.store.write(|db| store::saved_copies::record(db, &summary.path, collection))?;
        Ok(summary)
    }
}

fn library_folder(given: Option<PathBuf>) -> Result<PathBuf> {
    given
        .or_else(|| env::var_os("HEADWATER_LIBRARY").filter(|value| !value.is_empty()).map(PathBuf::from))
        .or_else(|| Some(dirs::data_local_dir()?.join("headwater")))
        .ok_or_else(|| {
            let message = "This user account has no data folder to keep a library in.";
            Error::invalid(message, "Name a folder with --library or HEADWATER_LIBRARY.")
        })
}

impl ChangeProbe {
    /// Whether anything was committed since the last call.
    pub fn changed(&mut self) -> bool {
        let now = store::data_version(&self.db).ok();
        std::mem::replace(&mut self.seen, now) != now
    }
}
