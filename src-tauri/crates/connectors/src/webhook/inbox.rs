//! Reads the queue as a stream of batches.

use std::{io::ErrorKind, mem, sync::Arc, time::Duration};

use headwater_access::http::Server;
use headwater_document::{Error, ErrorCode, Remedy, Result, wording::count};

use super::{
    entry::{self, Entry},
    queue::{self, Queue},
};
use crate::{Batch, Change, Changes, Lag, Stream};

const BATCH_ENTRIES: usize = 256;
const BATCH_WAIT: Duration = Duration::from_millis(500);

pub(super) struct Inbox {
    queue: Arc<Queue>,
    server: Option<Server>,
    unacknowledged: Vec<u64>,
    drops_reported: u64,
}

impl Inbox {
    pub(super) fn new(queue: Arc<Queue>, server: Option<Server>) -> Self {
        Self { queue, server, unacknowledged: Vec::new(), drops_reported: 0 }
    }

    fn new_drops(&mut self) -> Option<Error> {
        let dropped = self.queue.lag().dropped;
        (mem::replace(&mut self.drops_reported, dropped) < dropped).then(|| {
            let requests = count(dropped, "request");
            let message = format!("The queue was full. It has dropped {requests} since it began to listen.");
            let remedy = Remedy::by(
                "Send them again, and have senders wait or enlarge the queue",
                "--backpressure wait, --max-queue-bytes",
            );
            Error::new(ErrorCode::Dropped, message, remedy)
        })
    }
}

impl Stream for Inbox {
    fn next(&mut self) -> Result<Option<Batch>> {
        let timeout = if self.server.is_some() { BATCH_WAIT } else { Duration::ZERO };
        self.unacknowledged = self.queue.oldest(BATCH_ENTRIES, timeout);
        let (mut entries, mut warnings) = (Vec::new(), Vec::from_iter(self.new_drops()));
        for &number in &self.unacknowledged {
            match Entry::open(&self.queue.folder, number) {
                Ok(entry) => entries.push(entry),
                Err(cause) if matches!(cause.kind(), ErrorKind::InvalidData | ErrorKind::NotFound) => {
                    let message = "A request in the queue was damaged or deleted, and was passed over.";
                    let remedy = "Check the library’s disk, and send the latest documents again.";
                    warnings.push(Error::new(ErrorCode::Dropped, message, remedy));
                }
                Err(cause) => return Err(queue::failure(&self.queue.folder, &cause)),
            }
        }
        let warnings = warnings.into_iter().map(Change::Warning);
        let changes: Vec<Change> = entry::last_of_each(entries).map(Entry::into_change).chain(warnings).collect();
        Ok((!changes.is_empty()).then_some(Batch { changes: Changes::These(changes), cursor: None }))
    }

    fn acknowledge(&mut self) -> Result<()> {
        let numbers = mem::take(&mut self.unacknowledged);
        self.queue.remove_oldest(&numbers).map_err(|cause| queue::failure(&self.queue.folder, &cause))
    }

    fn lag(&mut self) -> Lag {
        self.queue.lag()
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.queue.close();
    }
}
