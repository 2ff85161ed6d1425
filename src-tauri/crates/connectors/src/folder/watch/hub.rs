//! Shares one system watcher among all folders. Each would otherwise take two threads, three file handles, and one of
//! the 128 inotify instances that Linux gives a user.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use notify_debouncer_mini::{
    Config, DebounceEventResult, DebouncedEventBatch, Debouncer, new_debouncer_opt,
    notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode},
};
use parking_lot::Mutex;

/// This only batches events. The engine decides how long a file must be left alone.
const DEBOUNCE: Duration = Duration::from_millis(80);

/// It is locked before [`SUBSCRIBERS`], and is slow to be released while a large folder is added.
static WATCHER: Mutex<Option<Debouncer<RecommendedWatcher>>> = Mutex::new(None);
static SUBSCRIBERS: Mutex<BTreeMap<PathBuf, Vec<Subscriber>>> = Mutex::new(BTreeMap::new());

pub(super) enum Notice<'a> {
    /// The folder itself, or paths at any depth in it.
    Changed(&'a [&'a Path]),
    Overflow,
    Failed(&'a notify::Error),
}

type Listener = Box<dyn FnMut(Notice<'_>) + Send>;

struct Subscriber {
    id: u64,
    is_recursive: bool,
    listener: Listener,
}

pub(super) struct Subscription {
    id: u64,
    folder: PathBuf,
}

impl Subscription {
    pub(super) fn start(folder: &Path, is_recursive: bool, listener: Listener) -> notify::Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let subscription = Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), folder: folder.to_owned() };
        let mut watcher = WATCHER.lock();
        let mode = {
            let mut all = SUBSCRIBERS.lock();
            let of_folder = all.entry(folder.to_owned()).or_default();
            of_folder.push(Subscriber { id: subscription.id, is_recursive, listener });
            mode_for(of_folder)
        };
        // Watching a folder again keeps its watches, and adds those that it lacks.
        let started = watcher.take().map_or_else(new_watcher, Ok);
        let watched = started.and_then(|started| watcher.insert(started).watcher().watch(folder, mode));
        drop(watcher);
        watched.map(|()| subscription)
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let (mut watcher, mut all) = (WATCHER.lock(), SUBSCRIBERS.lock());
        let Some(of_folder) = all.get_mut(&self.folder) else { return };
        let before = mode_for(of_folder);
        of_folder.retain(|subscriber| subscriber.id != self.id);
        let mode = (!of_folder.is_empty()).then(|| mode_for(of_folder));
        all.retain(|_, of_folder| !of_folder.is_empty());
        drop(all);
        if let Some(watcher) = watcher.as_mut().filter(|_| mode != Some(before)).map(Debouncer::watcher) {
            // These fail if the folder has gone, and its watches with it.
            let _ = match mode {
                Some(mode) => watcher.watch(&self.folder, mode),
                None => watcher.unwatch(&self.folder),
            };
        }
    }
}

fn mode_for(subscribers: &[Subscriber]) -> RecursiveMode {
    if subscribers.iter().any(|one| one.is_recursive) { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }
}

fn new_watcher() -> notify::Result<Debouncer<RecommendedWatcher>> {
    // Without the mask, Headwater's own reads would be events.
    let events = notify::Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
    new_debouncer_opt(Config::default().with_timeout(DEBOUNCE).with_notify_config(events), dispatch)
}

fn dispatch(batch: DebounceEventResult) {
    let mut all = SUBSCRIBERS.lock();
    match batch {
        Ok(DebouncedEventBatch::Events(events)) => {
            let mut by_folder = HashMap::<&Path, Vec<&Path>>::new();
            for event in &events {
                for folder in event.path.ancestors().filter(|folder| all.contains_key(*folder)) {
                    by_folder.entry(folder).or_default().push(&event.path);
                }
            }
            for (folder, paths) in by_folder {
                all.get_mut(folder).into_iter().flatten().for_each(|one| (one.listener)(Notice::Changed(&paths)));
            }
        }
        Ok(_) => all.values_mut().flatten().for_each(|one| (one.listener)(Notice::Overflow)),
        Err(cause) => {
            for (folder, subscribers) in all.iter_mut() {
                let concerns = |one: &&mut Subscriber| {
                    let is_watched = |path: &PathBuf| path == folder || (one.is_recursive && path.starts_with(folder));
                    cause.paths.is_empty() || cause.paths.iter().any(is_watched)
                };
                subscribers.iter_mut().filter(concerns).for_each(|one| (one.listener)(Notice::Failed(&cause)));
            }
        }
    }
}
