//! The library, and the services that fill, search and deliver it. [`Engine`] wires them together.
//!
//! `docs/architecture.md` gives the order of the layers, and a test fails on an import that points upward.

mod api;
mod backups;
mod config;
mod connectors;
mod consent;
mod convert_files;
mod databases;
mod delivery;
mod destinations;
mod doctor;
mod documents;
mod due;
mod engine;
mod erasure;
mod files;
mod library;
mod log;
mod models;
mod monitor;
mod ocr;
mod operations;
mod panics;
mod pipeline;
mod search;
mod secrets;
mod status;
mod store;
mod sync;
mod text;
mod workers;

pub use api::*;
pub use convert_files::{Converted, convert_files};
pub use engine::Engine;
pub use files::OwnFile;
pub use headwater_access::{
    bucket::BucketOptions,
    cloud::aws_profiles,
    http::{Handler, Server},
};
pub use headwater_cluster::work;
pub use headwater_convert::serve_if_worker;
pub use headwater_document::{
    CancellationToken, Citation, Code, Diagnostic, DocHash, Document, Error, ErrorCode, Locator, OrLog, Remedy, Result,
    wording,
};
pub use log::start_logging;
pub use monitor::Webhook;
pub use ocr::{OcrEngines, install_ocr, ocr_engines};
pub use pipeline::origin::shown;
pub use store::ChangeProbe;
pub use sync::{SyncEvent, SyncTarget, Synced};
