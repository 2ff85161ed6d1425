//! What a monitoring system is told. None of it has a document's name or text.

use headwater_document::ErrorCode;
use serde::{Deserialize, Serialize};

use super::{SourceState, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    Connector,
    Destination,
    Model,
    Library,
}

/// A part that cannot work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outage {
    pub kind: PartKind,
    /// A UUID, or a model's role. Unlike the name, it outlasts a rename.
    pub id: String,
    pub name: String,
    pub code: ErrorCode,
}

pub struct ConnectorFigures {
    pub name: String,
    pub documents: Vec<(SourceState, u64)>,
    pub deletions_held: u64,
    /// When the last run ended that reached its end with no error.
    pub succeeded_at: Option<Time>,
    pub last_run_ms: Option<f64>,
    /// How far its stream is behind.
    pub stream_lag_seconds: Option<u64>,
    pub stream_waiting: Option<u64>,
}
