//! Where bytes come from. A connector says what it holds and hands over one item at a time; what
//! has changed is for the engine to work out.

mod bucket;
#[cfg(test)]
mod conformance;
mod folder;
mod globs;
mod item;
mod postgres;
mod provider;
mod root;
mod selection;
mod stream;
mod waiting;
mod web;
mod webdav;
mod webhook;

use std::{ops::ControlFlow, sync::Arc};

pub use folder::{FileId, Hint, RootIdentity, Watch, is_half_written, local_path};
pub use globs::without_root;
use headwater_document::{CancellationToken, Diagnostic, Error, Label, Result, options::Values};
pub use item::{FetchError, Fetched, Fingerprint, Item};
pub use provider::{Capabilities, ConnectorKind, Driver, Provider};
pub use root::{Place, Root};
pub use selection::{IGNORE_FILE, Selection};
pub use stream::{Batch, Changes, Following, Lag, Owner, Stream};
pub use web::{
    WebSecrets,
    id::{canonical_url, origin},
};
pub use webhook::{StoredRequests, webhook_secret};

/// The registry, in the order that the window offers it.
pub static PROVIDERS: &[&Provider] = &[
    &folder::FOLDER,
    &folder::FILE,
    &web::WEB,
    &webdav::WEBDAV,
    &bucket::BUCKET,
    &postgres::POSTGRES,
    &webhook::WEBHOOK,
];

pub trait Connector: Send + Sync {
    /// Whether the root can be reached now.
    fn check(&self) -> Result<()>;

    /// Lists every item, until `sink` breaks or a stop is requested. No order is promised.
    fn changes(&self, listing: &Listing<'_>, sink: &mut Sink<'_>) -> Result<()>;

    /// Reads no more than `admit` allows.
    fn fetch(&self, item: &Item, admit: &Admit) -> Result<Fetched, FetchError>;

    /// Returns the keys that the selection rules leave out, whether or not they still exist. It makes no request,
    /// and goes by the ignore files that it can read or has last listed.
    fn left_out<'k>(&self, _keys: Vec<&'k str>) -> Vec<&'k str> {
        Vec::new()
    }

    /// Returns the keys of the vanished items that were not deleted, but moved to where the rules leave them out.
    fn moved_out<'k>(&self, _vanished: &[(&'k str, &Fingerprint)]) -> Vec<&'k str> {
        Vec::new()
    }

    /// Finds what the user has left out by name, and has renamed since a listing noted it.
    fn renames(&self, _: &dyn ConnectorState) -> Renames {
        Renames::default()
    }

    /// Finds the renames that [`Self::renames`] could not, from the new items of a listing and the sources that are
    /// `left_out`.
    fn returns(&self, _arrivals: &[&Item], _left_out: &[(&str, &Fingerprint)], _: &dyn ConnectorState) -> Renames {
        Renames::default()
    }

    /// How many fetches should run side by side, where that is more than the processor could use.
    fn width(&self) -> usize {
        1
    }

    /// Only for a connector that has a stream. The caller sees to it that there is one follower at a time.
    fn follow(&self, _: Following) -> Result<Box<dyn Stream>> {
        Err(Error::internal("this connector has no stream"))
    }

    /// Undoes what following it has set up, when the connector is removed.
    fn release(&self) -> Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Renames {
    pub found: Vec<Rename>,
    /// To be stored together with the new excludes, as for [`Change::State`].
    pub note: Option<(String, Vec<u8>)>,
}

pub struct Rename {
    pub from: String,
    pub to: String,
    /// The exclude that keeps it out under its new name.
    pub exclude: String,
}

/// All that a connector is opened with, besides its root. Opening makes no request.
#[derive(Clone, Default)]
pub struct Setup {
    pub selection: Selection,
    /// The rest of a list of addresses.
    pub more_urls: Vec<String>,
    /// The values of the provider's options struct.
    pub options: Values,
    pub secrets: WebSecrets,
    pub owner: Owner,
    /// Whether its stream is meant to be followed live, so that a check asks for what that needs.
    pub is_followed: bool,
    /// Ends any wait for the network.
    pub stop: CancellationToken,
}

/// How many bytes of such an item are worth reading, or why none are.
pub type Admit = Arc<dyn Fn(&Label) -> Result<u64, Diagnostic> + Send + Sync>;

pub struct Listing<'a> {
    /// False in a dry run. A site can be listed only by reading its pages.
    pub may_read: bool,
    /// Just these keys and what lies under them. Only a root that can be watched is asked so.
    pub only: Option<&'a [String]>,
    pub admit: Admit,
    pub saved_state: &'a dyn ConnectorState,
}

/// What the connector asked the engine to keep, with [`Change::State`].
pub trait ConnectorState {
    fn get(&self, name: &str) -> Option<Vec<u8>>;
    fn names(&self) -> Vec<String>;
}

/// For a connector that has never run.
pub struct NoState;

impl ConnectorState for NoState {
    fn get(&self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

pub type Sink<'a> = dyn FnMut(Change) -> ControlFlow<()> + 'a;

#[derive(Debug)]
pub enum Change {
    Seen(Item),
    /// The source said that this key is no more, which holds even if the listing is not complete.
    /// The diagnostic is for a key that the user named, and that has never given text.
    Gone(String, Option<Diagnostic>),
    /// A second reference led to this key.
    Duplicate(String, Diagnostic),
    /// The keys that start with this could not be listed, so their absence means nothing.
    Unlisted(String),
    /// Keep this for later listings, or drop it. It must hold no secret.
    State(String, Option<Vec<u8>>),
    /// The user should know this of the run as a whole.
    Warning(Error),
    /// Nothing new; it lets the engine show progress during a long wait.
    Waiting,
    /// The listing reached its end on a healthy root. Without it, no absence counts as a deletion.
    Complete,
}
