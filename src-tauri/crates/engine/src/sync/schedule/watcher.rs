//! Turns a watch's hints into keys to sync. The scan decides; the watcher only prompts it.

use std::{cell::LazyCell, collections::BTreeSet, mem, ops::ControlFlow, path::Path, sync::Arc, time::Instant};

use headwater_connectors::{
    Change, Connector as Origin, Hint, IGNORE_FILE, Listing, Watch, WebSecrets, is_half_written,
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use parking_lot::Mutex;

use super::pending::{PathState, Pending};
use crate::{
    pipeline::{admit, origin},
    store::{Store, connector_state, connectors::Record, sources},
};

#[derive(Default)]
struct Hints {
    pending: Pending,
    is_outgrown: bool,
    failure: Option<Error>,
}

pub(super) struct Watcher {
    _watch: Watch,
    origin: Box<dyn Origin>,
    hints: Arc<Mutex<Hints>>,
    pending: Pending,
}

pub(super) enum WatchEvent {
    None,
    Keys(Vec<String>),
    Everything,
    /// The watch may lack some folders, so it must restart before a full pass. The error is that pass's warning.
    Lost(Option<Error>),
    /// The folder must be polled from now on.
    Failed(Error),
}

impl Watcher {
    pub(super) fn start(store: &Store, record: &Record) -> Result<Self> {
        let (connector, hints) = (&record.connector, Arc::<Mutex<Hints>>::default());
        let inbox = Arc::clone(&hints);
        let watch = Watch::start(&connector.root, store.folder(), move |hint| {
            let mut inbox = inbox.lock();
            match hint {
                Hint::Keys(keys) => inbox.pending.record(keys, Instant::now()),
                Hint::Overflow => inbox.pending.overflowed = true,
                Hint::Outgrown => inbox.is_outgrown = true,
                Hint::Deaf(why) => inbox.failure = Some(why),
            }
        })?;
        let origin = origin::open(connector, WebSecrets::default(), store.folder(), &CancellationToken::default())?;
        Ok(Self { _watch: watch, origin, hints, pending: Pending::default() })
    }

    pub(super) fn has_hints(&self) -> bool {
        !(self.pending.is_empty() && self.hints.lock().pending.is_empty())
    }

    pub(super) fn next_event(&mut self, store: &Store, record: &Record) -> WatchEvent {
        let hints = mem::take(&mut *self.hints.lock());
        self.pending.absorb(hints.pending);
        if let Some(why) = hints.failure {
            return WatchEvent::Failed(why);
        }
        if self.pending.overflowed {
            let message = "More changed at once than could be followed, so the whole folder was scanned.";
            let remedy = "There is nothing to do; watching goes on.";
            return WatchEvent::Lost(Some(Error::new(ErrorCode::Polling, message, remedy)));
        }
        if hints.is_outgrown {
            return WatchEvent::Lost(None);
        }
        if self.pending.is_empty() {
            return WatchEvent::None;
        }
        let (root, is_half_written) = (&record.connector.root, LazyCell::new(is_half_written));
        let is_whole_folder = |key: &str| key.is_empty() && root.kind.can.tree;
        let state_of = |key: &str| {
            if is_whole_folder(key) {
                return PathState::Changed;
            }
            if is_ignore_file(key) {
                // An ignore file that is read in the middle of a save would let in all that it keeps out.
                return match Path::new(&root.source_id(key)) {
                    path if !path.exists() => PathState::Vanished,
                    path if is_half_written(path) => PathState::HalfWritten,
                    _ => PathState::Changed,
                };
            }
            // When in doubt, a run will find out.
            let was_listed = store.read(|db| sources::was_listed(db, record.id, key)).unwrap_or(true);
            match (is_listed(store, &*self.origin, record, key), was_listed) {
                (true, _) if is_half_written(Path::new(&root.source_id(key))) => PathState::HalfWritten,
                (true, true) => PathState::Changed,
                (true, false) => PathState::New,
                (false, true) => PathState::Vanished,
                (false, false) => PathState::Nothing,
            }
        };
        let ready = self.pending.take_ready(Instant::now(), state_of);
        let keys: BTreeSet<&str> = ready.iter().map(String::as_str).collect();
        let is_covered = |key: &str| key.match_indices('/').any(|(at, _)| keys.contains(&key[..at]));
        if keys.is_empty() {
            WatchEvent::None
        } else if keys.iter().any(|key| is_whole_folder(key) || is_ignore_file(key)) {
            // A link anywhere may lead to what an ignore file now leaves out.
            WatchEvent::Everything
        } else {
            WatchEvent::Keys(keys.iter().filter(|key| !is_covered(key)).map(|&key| key.to_owned()).collect())
        }
    }
}

fn is_ignore_file(key: &str) -> bool {
    key.rsplit('/').next() == Some(IGNORE_FILE)
}

/// An excluded path starts no run, so its connector state is saved here. A later rename is then recognised.
fn is_listed(store: &Store, origin: &dyn Origin, record: &Record, key: &str) -> bool {
    let (admit, only, mut found) = (admit::by_headers(&record.connector.options.read), [key.to_owned()], false);
    let saved_state = &connector_state::StoredState { store, connector_id: record.id };
    // A root that cannot be listed is reported by the next pass.
    let _ = origin.changes(&Listing { may_read: false, only: Some(&only), admit, saved_state }, &mut |change| {
        found |= match change {
            Change::Seen(_) | Change::Unlisted(_) => true,
            Change::State(name, value) => {
                store.write(|db| connector_state::set(db, record.id, &name, value.as_deref())).is_err()
            }
            _ => false,
        };
        if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}
