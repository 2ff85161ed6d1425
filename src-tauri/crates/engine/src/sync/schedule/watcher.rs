//! Turns a watch's hints into keys to sync. The scan decides; the watcher only prompts it.

use std::{
    cell::LazyCell,
    collections::BTreeSet,
    mem,
    ops::ControlFlow,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
    time::Instant,
};

use headwater_connectors::{
    Change, Connector as Origin, Hint, IGNORE_FILE, Listing, Watch, WebSecrets, is_half_written,
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::pending::{Look, Pending};
use crate::{
    pipeline::{admit, origin},
    store::{Store, connector_state, connectors::Record, sources},
};

#[derive(Default)]
struct Heard {
    pending: Pending,
    is_outgrown: bool,
    deaf: Option<Error>,
}

pub(super) struct Watcher {
    _watch: Watch,
    origin: Box<dyn Origin>,
    heard: Arc<Mutex<Heard>>,
    pending: Pending,
}

pub(super) enum News {
    None,
    Keys(Vec<String>),
    Everything,
    /// The watch may lack some folders, so it must start again before a full pass. This is what to say of it.
    Lost(Option<Error>),
    /// The folder must be polled from now on.
    Deaf(Error),
}

impl Watcher {
    pub(super) fn start(store: &Store, record: &Record) -> Result<Self> {
        let (connector, heard) = (&record.connector, Arc::<Mutex<Heard>>::default());
        let inbox = Arc::clone(&heard);
        let watch = Watch::start(&connector.root, store.folder(), move |hint| {
            let mut inbox = inbox.lock().unwrap_or_else(PoisonError::into_inner);
            match hint {
                Hint::Keys(keys) => inbox.pending.stir(keys, Instant::now()),
                Hint::Overflow => inbox.pending.overflowed = true,
                Hint::Outgrown => inbox.is_outgrown = true,
                Hint::Deaf(why) => inbox.deaf = Some(why),
            }
        })?;
        let origin = origin::open(connector, WebSecrets::default(), store.folder(), &CancellationToken::default())?;
        Ok(Self { _watch: watch, origin, heard, pending: Pending::default() })
    }

    pub(super) fn news(&mut self, store: &Store, record: &Record) -> News {
        let heard = mem::take(&mut *self.heard.lock().unwrap_or_else(PoisonError::into_inner));
        self.pending.absorb(heard.pending);
        if let Some(why) = heard.deaf {
            return News::Deaf(why);
        }
        if self.pending.overflowed {
            let message = "More changed at once than could be followed, so the whole folder was scanned.";
            return News::Lost(Some(Error::new(
                ErrorCode::Polling,
                message,
                "There is nothing to do; watching goes on.",
            )));
        }
        if heard.is_outgrown {
            return News::Lost(None);
        }
        if self.pending.is_empty() {
            return News::None;
        }
        let (root, is_half_written) = (&record.connector.root, LazyCell::new(is_half_written));
        let is_whole_folder = |key: &str| key.is_empty() && root.kind.can.tree;
        let look = |key: &str| {
            if is_whole_folder(key) {
                return Look::Changed;
            }
            if is_ignore_file(key) {
                // Read in the middle of a save, it would let in all that it keeps out.
                return match Path::new(&root.source_id(key)) {
                    path if !path.exists() => Look::Vanished,
                    path if is_half_written(path) => Look::HalfWritten,
                    _ => Look::Changed,
                };
            }
            // When in doubt, a run will find out.
            let was_listed = store.read(|db| sources::was_listed(db, record.id, key)).unwrap_or(true);
            match (is_listed(store, &*self.origin, record, key), was_listed) {
                (true, _) if is_half_written(Path::new(&root.source_id(key))) => Look::HalfWritten,
                (true, true) => Look::Changed,
                (true, false) => Look::New,
                (false, true) => Look::Vanished,
                (false, false) => Look::Nothing,
            }
        };
        let ready = self.pending.take_ready(Instant::now(), look);
        let keys: BTreeSet<&str> = ready.iter().map(String::as_str).collect();
        let is_covered = |key: &str| key.match_indices('/').any(|(at, _)| keys.contains(&key[..at]));
        if keys.is_empty() {
            News::None
        } else if keys.iter().any(|key| is_whole_folder(key) || is_ignore_file(key)) {
            // A link anywhere may lead to what an ignore file now leaves out.
            News::Everything
        } else {
            News::Keys(keys.iter().filter(|key| !is_covered(key)).map(|&key| key.to_owned()).collect())
        }
    }
}

fn is_ignore_file(key: &str) -> bool {
    key.rsplit('/').next() == Some(IGNORE_FILE)
}

/// What is left out starts no run, so its note is taken here. A later rename is then recognised.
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
