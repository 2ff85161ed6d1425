pub use headwater_destinations::DestinationKind;
use headwater_document::Error;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{KeySource, Time, Values};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Destination {
    pub name: String,
    pub uuid: String,
    #[ts(type = "string")]
    pub kind: DestinationKind,
    pub url: String,
    pub collection: String,
    #[serde(flatten)]
    pub options: DestinationOptions,
    /// Another copy of the library may be writing here, so this one does not until the user accepts the destination.
    pub unaccepted: bool,
}

impl Destination {
    /// Returns the options that, together with the URL, identify the place.
    pub(crate) fn identity(&self) -> Values {
        self.kind.about.options.identity(&self.options.own)
    }
}

/// A place that was a destination, and still holds what it was given.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FormerDestination {
    pub name: String,
    #[ts(type = "string")]
    pub kind: DestinationKind,
    pub url: String,
    pub collection: String,
    #[serde(flatten)]
    pub options: DestinationOptions,
    pub left_at: Time,
    /// The number of erased documents that the place may still hold.
    pub erasures: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DestinationOptions {
    #[serde(flatten)]
    pub key: KeySource,
    #[serde(flatten)]
    #[ts(skip)]
    pub own: Values,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DestinationStatus {
    #[serde(flatten)]
    pub destination: Destination,
    /// The number of documents that wait to be written or withdrawn.
    pub pending: u64,
    /// The number of current documents that the destination has confirmed.
    pub documents: u64,
    /// True while any process is writing to the destination.
    pub is_delivering: bool,
    /// The time of the last confirmed delivery.
    pub delivered_at: Option<Time>,
    /// The last delivery's failure, cleared by the next success.
    pub error: Option<Error>,
    /// A warning about what stays at the former address. It is set only in the answer to an edit or a removal.
    pub left_behind: Option<Error>,
}

/// A change to a destination. An omitted field stays as it is, and an empty string restores the default.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default)]
#[ts(type = "Record<string, unknown>")]
pub struct DestinationChange {
    pub name: Option<String>,
    /// A new address has everything written again.
    pub url: Option<String>,
    /// The collection can be chosen only when the destination is added.
    pub collection: Option<String>,
    pub key_env: Option<String>,
    /// A password or an API key to store in the keyring.
    pub key: Option<String>,
    #[serde(flatten)]
    pub options: Values,
}

/// The work that remains in a running delivery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Backlog {
    pub passages_to_embed: u64,
    pub documents_to_deliver: u64,
}
