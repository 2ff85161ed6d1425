//! The library, the pipeline and search, behind one facade: [`Engine`].

mod api;
mod chunk;
mod convert;
mod document;
mod engine;
mod export;
mod run;
mod search;
mod stop;
mod store;

pub use api::*;
pub use convert::{convert_files, serve_if_worker};
pub use engine::{ChangeProbe, Engine};
pub use headwater_document::{
    Citation, Code, Diagnostic, DocHash, Document, Error, ErrorCode, Locator, Result, wording,
};
pub use stop::Stop;
