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
    /// Another copy of the library may be writing to it, so this one does not until the user hands it over.
    pub unaccepted: bool,
}

impl Destination {
    /// Returns the options that, with its address, tell it from other places.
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
    /// How many erased documents it may still hold.
    pub erasures: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DestinationOptions {
    #[serde(flatten)]
    pub key: KeySource,
    /// The options of its kind.
    #[serde(flatten)]
    #[ts(skip)]
    pub own: Values,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DestinationStatus {
    #[serde(flatten)]
    pub destination: Destination,
    /// How many documents wait to be written or withdrawn.
    pub pending: u64,
    /// How many current documents it has confirmed.
    pub documents: u64,
    /// Whether some process is writing to it now.
    pub is_delivering: bool,
    /// When it last confirmed something.
    pub delivered_at: Option<Time>,
    /// Why the last attempt failed, until one works.
    pub error: Option<Error>,
    /// Only in the answer to an edit or a removal: what stays at the former address.
    pub left_behind: Option<Error>,
}

/// A field that is left out stays as it is, and an empty text goes back to the default.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(default)]
#[ts(type = "Record<string, unknown>")]
pub struct DestinationChange {
    pub name: Option<String>,
    /// Another address gets everything written again.
    pub url: Option<String>,
    /// Only when it is added.
    pub collection: Option<String>,
    pub key_env: Option<String>,
    /// A password or an API key, for the keyring.
    pub key: Option<String>,
    #[serde(flatten)]
    pub options: Values,
}

/// What is still to do, of all that a delivery took on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Backlog {
    pub passages_to_embed: u64,
    pub documents_to_deliver: u64,
}
