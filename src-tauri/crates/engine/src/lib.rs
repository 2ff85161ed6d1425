//! The library, the pipeline and search, behind one facade.

mod api;

pub use api::*;
