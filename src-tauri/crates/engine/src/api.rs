//! The types that the command and the window exchange with the engine. The command prints them as JSON, and the
//! window's TypeScript types are generated from them.

mod acceptance;
mod catalog;
mod connector;
mod database;
mod destination;
mod event;
mod excerpt;
mod inventory;
mod library;
mod maintenance;
mod model;
mod monitor;
mod names;
mod operation;
mod options;
mod reading;
mod run;
mod schedule;
mod search;
mod settings;
mod source;
mod timing;

pub use acceptance::*;
pub use catalog::*;
pub use connector::*;
pub use database::*;
pub use destination::*;
pub use event::*;
pub use excerpt::*;
pub use headwater_connectors::{ConnectorKind, is_address};
pub use headwater_document::{
    ChunkFields, DocumentFields, Time,
    options::{OptionKind, OptionSpec, Options, Values},
    provider::About,
};
pub use inventory::*;
pub use library::*;
pub use maintenance::*;
pub use model::*;
pub use monitor::*;
pub(crate) use names::*;
pub use operation::*;
pub use options::*;
pub use reading::*;
pub use run::*;
pub use schedule::*;
pub use search::*;
pub use settings::*;
pub use source::*;
pub use timing::*;
