//! Opens a library and wires its services together. Every call to a service blocks.

use std::{env, path::PathBuf, sync::Arc};

use headwater_document::{Error, Remedy, Result};

use crate::{
    backups::Backups, config::Config, connectors::Connectors, databases::Databases, delivery::Delivery,
    destinations::Destinations, doctor::Doctor, documents::Documents, erasure::Erasure, library::Library, log,
    models::Models, monitor::Monitor, operations::Operations, pipeline::Pipeline, search::Search, status::Status,
    store::Store, sync::Syncer, workers::Workers,
};

pub struct Engine {
    pub library: Arc<Library>,
    pub workers: Arc<Workers>,
    pub models: Arc<Models>,
    pub documents: Arc<Documents>,
    pub delivery: Arc<Delivery>,
    pub destinations: Arc<Destinations>,
    pub search: Arc<Search>,
    pub erasure: Arc<Erasure>,
    pub connectors: Arc<Connectors>,
    pub operations: Arc<Operations>,
    pub databases: Arc<Databases>,
    pub sync: Arc<Syncer>,
    pub backups: Arc<Backups>,
    pub status: Arc<Status>,
    pub monitor: Arc<Monitor>,
    pub config: Arc<Config>,
    pub doctor: Arc<Doctor>,
}

/// Makes a service, which shares each of the services that it names.
macro_rules! service {
    ($service:ident { $($shared:ident),* $(; $own:ident: $value:expr)* }) => {
        Arc::new($service { $($shared: Arc::clone(&$shared),)* $($own: $value,)* })
    };
}

impl Engine {
    /// With no folder: `HEADWATER_LIBRARY`, else the user's data folder. The library is made on first use.
    pub fn open(folder: Option<PathBuf>) -> Result<Self> {
        Self::open_with_workers(folder, None)
    }

    /// With a `staging` bucket, other machines take what work they can.
    pub fn open_with_workers(folder: Option<PathBuf>, staging: Option<&str>) -> Result<Self> {
        let store = Arc::new(Store::open(&library_folder(folder)?)?);
        log::attach(store.folder());
        tracing::info!(folder = &*store.folder().to_string_lossy(), "the library is open");
        let library = service!(Library { store });
        let workers = Arc::new(Workers::open(&store, staging)?);
        let models = service!(Models { store, workers; clients: Default::default() });
        let pipeline = Arc::new(Pipeline::new(store.clone(), workers.executor()));
        let documents = service!(Documents { store, pipeline; last_download: Default::default() });
        let delivery = service!(Delivery { store, models });
        let destinations = service!(Destinations { store, delivery });
        let search = service!(Search { store, models });
        let erasure = service!(Erasure { store, delivery });
        let connectors = service!(Connectors { store, erasure });
        let operations = service!(Operations { store, models });
        let databases = service!(Databases { store, models, search });
        let sync = service!(Syncer { store, pipeline, connectors, delivery, operations; has_background: false.into(); unrecorded: Default::default() });
        let backups = service!(Backups { store, connectors, delivery });
        let status = service!(Status { store, library, models, destinations, backups });
        let monitor = service!(Monitor { store, models, destinations, sync });
        let config = service!(Config { store, connectors, destinations });
        let doctor = service!(Doctor { store, pipeline, models, delivery, destinations, databases, connectors });
        backups.detect_copy()?;
        backups.finish_upgrade()?;
        Ok(Self {
            library,
            workers,
            models,
            documents,
            delivery,
            destinations,
            search,
            erasure,
            connectors,
            operations,
            databases,
            sync,
            backups,
            status,
            monitor,
            config,
            doctor,
        })
    }

    /// Opens a library that is to be written out. A mistyped folder would give an empty one, and look like a success.
    pub fn open_existing(folder: Option<PathBuf>) -> Result<Self> {
        let folder = library_folder(folder)?;
        if !Store::exists(&folder) {
            let message = format!("There is no library at {}.", folder.display());
            return Err(Error::not_found(message, "Check --library and HEADWATER_LIBRARY."));
        }
        Self::open(Some(folder))
    }
}

fn library_folder(given: Option<PathBuf>) -> Result<PathBuf> {
    given
        .or_else(|| env::var_os("HEADWATER_LIBRARY").filter(|value| !value.is_empty()).map(PathBuf::from))
        .or_else(|| Some(dirs::data_local_dir()?.join("headwater")))
        .ok_or_else(|| {
            let message = "This user account has no data folder to keep a library in.";
            Error::invalid(message, Remedy::by("Name a folder", "--library or HEADWATER_LIBRARY"))
        })
}
