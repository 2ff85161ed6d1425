//! The executor that gives whole tasks to other machines, and all else to this one's pool.

use std::time::{Duration, Instant};

use headwater_access::http::block_on_while;
use headwater_convert::{Delegation, Executor, Job, Task};
use headwater_document::{CancellationToken, Content, Error, Result};
use headwater_formats::Visitor;
use headwater_models::ocr::tesseract_data;

use crate::{
    Coordinator,
    message::{Answer, Request},
};

/// A smaller file is parsed in less than the 0.3 s that a task is away, so it is sent only while the cores here are busy.
const ALWAYS_SENT_BYTES: usize = 4 << 20;
/// A scan that no worker took, and that waits for its turn here, is offered again after this long.
const OFFER_AGAIN: Duration = Duration::from_secs(10);

impl Executor for Coordinator {
    fn delegate(
        &self,
        task: &Task,
        bytes: &[u8],
        stop: &CancellationToken,
        remote_stop: &CancellationToken,
    ) -> Delegation<'_> {
        if !task.is_scan()
            && bytes.len() < ALWAYS_SENT_BYTES
            && let Ok(turn) = self.local_parses.try_acquire()
        {
            return Delegation::Here(Some(Box::new(turn)));
        }
        let installed = self.tesseract_data.get_or_init(|| tesseract_data().ok()).as_deref();
        let request = Request::Convert { task, tesseract_data: installed.and_then(|all| task.tesseract_data(all)) };
        while !stop.is_cancelled() {
            match self.ask(&request, bytes, remote_stop) {
                Some(Answer::Converted(content)) => return Delegation::Done(content),
                None if task.is_scan() => {}
                _ => break,
            }
            // Otherwise one short outage would leave hundreds of scans to this machine, and the workers idle.
            let asked = Instant::now();
            let is_waiting = || !stop.is_cancelled() && asked.elapsed() < OFFER_AGAIN;
            if let Some(turn) = block_on_while(is_waiting, self.local_scans.acquire()) {
                return Delegation::Here(Some(Box::new(turn)));
            }
        }
        Delegation::Here(None)
    }

    fn delegates(&self) -> bool {
        true
    }

    fn remote_slots(&self) -> usize {
        self.width()
    }

    fn take_warning(&self) -> Option<Error> {
        self.warning()
    }

    fn execute(
        &self,
        job: &Job,
        bytes: &[u8],
        deadline: Duration,
        stop: &CancellationToken,
    ) -> Result<Option<Content>> {
        self.pool.execute(job, bytes, deadline, stop)
    }

    fn unpack(
        &self,
        job: &Job,
        bytes: &[u8],
        deadline: Duration,
        stop: &CancellationToken,
        each: Visitor<'_>,
    ) -> Result<Option<Content>> {
        self.pool.unpack(job, bytes, deadline, stop, each)
    }

    fn reserve(&self, stop: &CancellationToken) -> Option<Box<dyn Send + '_>> {
        self.pool.reserve(stop)
    }

    fn release_idle(&self) {
        self.pool.release_idle();
    }
}
