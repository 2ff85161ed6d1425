//! The library, the pipeline and search, behind one facade: [`Engine`].

mod api;
mod ask;
mod chunk;
mod clients;
mod consent;
mod convert;
mod deliver;
mod diff;
mod document;
mod engine;
mod export;
mod keys;
mod log;
mod operate;
mod origin;
mod own_files;
mod run;
mod schedule;
mod search;
mod store;
mod vault;

pub use api::*;
pub use convert::{convert_files, serve_if_worker};
pub use engine::{ChangeProbe, Engine};
pub use headwater_access::{bucket::BucketOptions, cloud::aws_profiles};
pub use headwater_document::{
    CancellationToken, Citation, Code, Diagnostic, DocHash, Document, Error, ErrorCode, Locator, Remedy, Result,
    wording,
};
pub use origin::shown;
pub use own_files::OwnFile;
pub use schedule::upcoming_times;
