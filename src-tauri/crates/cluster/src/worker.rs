//! Does the tasks that Temporal hands to this machine. It has no library, and keeps nothing of a task.

use std::{collections::BTreeSet, sync::Arc, thread};

use headwater_access::retry::long_backoff;
use headwater_convert::{Task, WorkerPool};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};
use headwater_models::{
    Api, ModelSetting,
    embed::{self, Embedder, Passage, Urgency},
    ocr,
};
use parking_lot::Mutex;

use crate::{
    message::{self, Answer, Request},
    roster::{Identity, Queues},
    staging::Staging,
    temporal::Temporal,
};

/// Works until `stop`, on up to `slots` tasks at once. `on_wait` is told once why it cannot begin yet.
pub fn work(
    staging: &str,
    name: String,
    slots: usize,
    stop: &CancellationToken,
    on_wait: &dyn Fn(&Error),
    on_ready: &dyn Fn(),
) -> Result<()> {
    let (staging, mut failures) = (Staging::open(staging)?, 0);
    let temporal = loop {
        match Temporal::connect().and_then(|temporal| staging.check().map(|()| temporal)) {
            Ok(temporal) => break temporal,
            Err(error) if error.code.is_permanent() => return Err(error),
            Err(_) if stop.is_cancelled() => return Ok(()),
            Err(error) if failures == 0 => on_wait(&error),
            Err(_) => {}
        }
        failures += 1;
        thread::sleep(long_backoff(failures.min(2)));
    };
    on_ready();
    let (queues, identity) = (Queues::of(&staging.address), Identity::new(name.clone(), slots));
    let performer = Performer { name, staging, pool: WorkerPool::with_cores(slots), model: Mutex::default() };
    temporal.serve(&queues, &identity, performer, stop)
}

pub(crate) struct Performer {
    name: String,
    staging: Staging,
    pool: WorkerPool,
    /// The last model is kept, since it is slow to load.
    model: Mutex<Option<(ModelSetting, Arc<dyn Embedder>)>>,
}

impl Performer {
    /// An error is the bucket's, or a cancellation, so another try may succeed.
    #[cfg_attr(not(feature = "temporal"), expect(dead_code))]
    pub(crate) fn perform(&self, id: &str, stop: &CancellationToken) -> Result<()> {
        let Some(task) = self.staging.task(id)? else {
            return Err(Error::not_found("The task is not in the bucket.", "Give all machines the same endpoint."));
        };
        let answer = message::decode(&task).and_then(|(request, bytes)| self.answer(request, bytes, stop));
        if stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let answer = answer.unwrap_or_else(|error| {
            tracing::warn!(cause = error.summary(), "a task cannot be done here");
            Answer::Unable(error.context(format!("The worker “{}” could not.", self.name)))
        });
        self.staging.put_answer(id, message::encode(&answer, &[])?)?;
        tracing::info!(task = id, bytes = task.len(), "a task is done");
        Ok(())
    }

    fn answer(&self, request: Request, bytes: &[u8], stop: &CancellationToken) -> Result<Answer> {
        match request {
            Request::Convert { task, tesseract_data } => {
                tesseract_data.map(|wanted| must_have_data(&task, &wanted)).transpose()?;
                let content = task.run(&self.pool, bytes, stop)?;
                Ok(content.map_or(Answer::Inconclusive, |content| Answer::Converted(content.into())))
            }
            Request::Embed { model, passages } => {
                let passages: Vec<_> =
                    passages.iter().map(|(text, context)| Passage { text, context: context.as_deref() }).collect();
                self.embedder(*model, stop)?.passages(&passages, Urgency::Background, stop).map(Answer::Embedded)
            }
        }
    }

    /// A model that is not here is downloaded. Opening it checks that its files are those of the coordinator's.
    fn embedder(&self, model: ModelSetting, stop: &CancellationToken) -> Result<Arc<dyn Embedder>> {
        let mut last = self.model.lock();
        if let Some((_, embedder)) = last.as_ref().filter(|(last, _)| *last == model) {
            return Ok(Arc::clone(embedder));
        }
        if model.provider.api != Api::Local {
            return Err(Error::internal("a worker was asked to call a model's server"));
        }
        if model.lacks_files() {
            model.clone().installed(stop, &|_| {})?;
        }
        let embedder = Arc::from(embed::open(&model, None)?);
        Ok(Arc::clone(&last.insert((model, embedder)).1))
    }
}

/// Other languages, or none of the data that turns a page, would give another text.
fn must_have_data(task: &Task, wanted: &BTreeSet<String>) -> Result<()> {
    let own = task.tesseract_data(&ocr::tesseract_data()?).unwrap_or_default();
    let Some(name) = own.symmetric_difference(wanted).next() else { return Ok(()) };
    let message = format!("Only one of its Tesseract and this machine’s has the data “{name}”.");
    Err(Error::new(
        ErrorCode::OcrFailed,
        message,
        "Install the same data on both. For a language, --ocr-languages also helps.",
    ))
}
