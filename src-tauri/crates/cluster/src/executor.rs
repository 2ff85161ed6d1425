//! The executor that gives whole tasks to other machines, and all else to this one's pool.

use std::time::Duration;

use headwater_convert::{Executor, Job, Task};
use headwater_document::{CancellationToken, Content, Error, Result};
use headwater_formats::Visitor;
use headwater_models::ocr::tesseract_languages;

use crate::{
    Coordinator,
    message::{Answer, Request},
};

impl Executor for Coordinator {
    fn delegate(&self, task: &Task, bytes: &[u8], stop: &CancellationToken) -> Option<Content> {
        let installed = || self.languages.get_or_init(|| tesseract_languages().ok()).clone();
        let languages = task.uses_installed_languages().then(installed).flatten();
        match self.ask(&Request::Convert { task, languages }, bytes, stop)? {
            Answer::Converted(content) => Some(*content),
            _ => None,
        }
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
