use headwater_document::Error;
pub use headwater_models::{Download, ModelKind, ModelSetting, Role};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Where a key or a password is found when it is needed. With neither, there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct KeySource {
    /// The name of an environment variable.
    pub key_env: Option<String>,
    pub key_in_keyring: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Model {
    pub role: Role,
    #[serde(flatten)]
    pub setting: ModelSetting,
    #[serde(flatten)]
    pub key: KeySource,
    /// The host that document text is sent to. Null when it stays on this computer.
    pub sends_to: Option<String>,
    /// What an embedding model needs before a question, for whoever searches a destination. It may be empty, and is
    /// null for the other roles.
    pub query_prefix: Option<String>,
    /// How many passages still wait for their vectors, or how many operations for the chat model.
    pub pending: u64,
    /// Why its background work last failed, until it works again.
    pub error: Option<Error>,
}

/// It replaces the whole setting, but a key in the keyring stays while the server is the same.
#[derive(Clone, Deserialize, TS)]
#[ts(type = "{ provider: string } & Record<string, unknown>")]
pub struct ModelChange {
    pub provider: ModelKind,
    pub key_env: Option<String>,
    /// A key for the keyring. An empty one is removed from there.
    pub key: Option<String>,
    #[serde(flatten)]
    pub options: super::Values,
}
