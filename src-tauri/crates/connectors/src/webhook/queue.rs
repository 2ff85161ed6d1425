//! Queues the requests that were accepted and are not yet committed, and limits the room that they and uploads take.

use std::{
    collections::VecDeque,
    fs,
    fs::{DirBuilder, File},
    io, mem,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, SystemTime},
};

use headwater_access::disk;
use headwater_document::Error;
use parking_lot::{Condvar, Mutex};
use tokio::sync::Notify;

use super::{entry, stored::unless_taken};
use crate::Lag;

/// What a request counts for besides its body: even an empty file takes a block of the disk.
pub(super) const OVERHEAD_BYTES: u64 = 4096;
const UNFINISHED: &str = "part";

pub(super) struct Queue {
    pub(super) folder: PathBuf,
    pub(super) capacity: u64,
    state: Mutex<State>,
    arrived: Condvar,
    freed: Notify,
    /// Senders wait in line, so that small requests cannot keep a large one out.
    line: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Waiting>,
    /// The bytes that waiting entries and uploads take.
    used: u64,
    next_number: u64,
    dropped: u64,
    is_closed: bool,
}

struct Waiting {
    number: u64,
    room: u64,
    since: SystemTime,
}

pub(super) fn failure(folder: &Path, cause: &io::Error) -> Error {
    Error::io(format_args!("use the webhook’s queue in {}", folder.display()), cause)
}

pub(super) fn make_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    // Both it and the folder of all queues may be new.
    folder.ancestors().skip(1).take(2).try_for_each(sync_folder)
}

impl Queue {
    pub(super) fn open(folder: &Path, capacity: u64) -> io::Result<Arc<Self>> {
        make_folder(folder)?;
        for file in fs::read_dir(folder)? {
            let path = file?.path();
            if path.extension().is_some_and(|extension| extension == UNFINISHED) {
                unless_taken(fs::remove_file(&path))?;
            }
        }
        let mut state = State::default();
        for number in entry::numbers(folder)? {
            let file = fs::metadata(entry::path(folder, number))?;
            let room = file.len() + OVERHEAD_BYTES;
            state.waiting.push_back(Waiting { number, room, since: file.modified()? });
            (state.used, state.next_number) = (state.used + room, number + 1);
        }
        let (arrived, freed, line) = Default::default();
        Ok(Arc::new(Self { folder: folder.to_owned(), capacity, state: Mutex::new(state), arrived, freed, line }))
    }

    /// Returns the numbers of the oldest entries. If there are none, it waits for one until the timeout.
    pub(super) fn oldest(&self, most: usize, timeout: Duration) -> Vec<u64> {
        let mut state = self.state.lock();
        self.arrived.wait_while_for(&mut state, |state| state.waiting.is_empty(), timeout);
        state.waiting.iter().take(most).map(|waiting| waiting.number).collect()
    }

    /// Removes the oldest first, so that a kill cannot leave a request behind without those that overruled it.
    pub(super) fn remove_oldest(&self, numbers: &[u64]) -> io::Result<()> {
        for &number in numbers {
            unless_taken(fs::remove_file(entry::path(&self.folder, number)))?;
        }
        let room = self.state.lock().waiting.drain(..numbers.len()).map(|waiting| waiting.room).sum();
        self.free(room);
        Ok(())
    }

    fn free(&self, room: u64) {
        self.state.lock().used -= room;
        self.freed.notify_waiters();
    }

    pub(super) fn count_drop(&self) {
        self.state.lock().dropped += 1;
    }

    pub(super) fn lag(&self) -> Lag {
        let state = self.state.lock();
        let age = state.waiting.front().and_then(|oldest| oldest.since.elapsed().ok());
        let (waiting, seconds) = (Some(state.waiting.len() as u64), age.map(|age| age.as_secs()));
        Lag { waiting, seconds, dropped: state.dropped, ..Lag::default() }
    }

    /// The folder may get another follower now, so an upload that is just ending must not take a number.
    pub(super) fn close(&self) {
        self.state.lock().is_closed = true;
    }
}

/// A request on its way in. Unless it is finished, it leaves nothing behind.
pub(super) struct Upload {
    queue: Arc<Queue>,
    path: PathBuf,
    room: u64,
}

impl Upload {
    /// Returns `None` if there is no room for a body of this size.
    pub(super) async fn begin(queue: &Arc<Queue>, bytes: u64, may_wait: bool) -> Option<Self> {
        static UPLOADS: AtomicU64 = AtomicU64::new(0);
        let name = format!("{}-{}.{UNFINISHED}", std::process::id(), UPLOADS.fetch_add(1, Ordering::Relaxed));
        let mut upload = Self { queue: Arc::clone(queue), path: queue.folder.join(name), room: 0 };
        let _turn = queue.line.lock().await;
        upload.reserve(bytes, |_| may_wait).await.then_some(upload)
    }

    /// Reserves more for a body of unknown length. It waits only for entries, since uploads could deadlock each other.
    pub(super) async fn grow_to(&mut self, bytes: u64, may_wait: bool) -> bool {
        self.reserve(bytes, |state| may_wait && !state.waiting.is_empty()).await
    }

    async fn reserve(&mut self, bytes: u64, may_wait: impl Fn(&State) -> bool) -> bool {
        let more = (bytes + OVERHEAD_BYTES).saturating_sub(self.room);
        loop {
            let freed = self.queue.freed.notified();
            {
                let mut state = self.queue.state.lock();
                if more <= self.queue.capacity.saturating_sub(state.used) {
                    state.used += more;
                    self.room += more;
                    return true;
                }
                if !may_wait(&state) {
                    return false;
                }
            }
            freed.await;
        }
    }

    pub(super) fn create(&self) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(&self.path)
    }

    /// Puts the request last in the queue, and returns once a power cut would leave it there.
    pub(super) fn finish(mut self, file: File) -> io::Result<()> {
        disk::sync(&file)?;
        drop(file);
        let mut state = self.queue.state.lock();
        if state.is_closed {
            return Err(io::Error::other("it is closing"));
        }
        let number = state.next_number;
        fs::rename(&self.path, entry::path(&self.queue.folder, number))?;
        state.next_number += 1;
        state.waiting.push_back(Waiting { number, room: mem::take(&mut self.room), since: SystemTime::now() });
        drop(state);
        self.queue.arrived.notify_one();
        sync_folder(&self.queue.folder)
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        if self.room > 0 {
            // What cannot be removed now is cleared when the queue is next opened.
            let _ = fs::remove_file(&self.path);
            self.queue.free(self.room);
        }
    }
}

/// Windows cannot open a folder as a file.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { disk::sync(&File::open(folder)?) } else { Ok(()) }
}
