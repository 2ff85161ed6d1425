//! Turns a file's bytes into its content. It picks the format, tries passwords, has scans read by OCR, and leaves
//! the parsing to an [`Executor`]. It knows no library.

mod body;
mod frames;
mod key;
mod ocr;
mod options;
mod own_program;
mod pick;
mod pool;
mod show;
mod stderr;
mod task;
mod temporary;
mod unlock;
mod unpack;
mod wire;
mod worker;

use std::{
    panic,
    time::{Duration, Instant},
};

use headwater_document::{CancellationToken, Code, Content, Diagnostic, Error, Label, Result, wording};
use headwater_formats::{Format, Input, Visitor};
use headwater_models::ocr::Adapter;

pub use self::{
    body::{Body, LARGE_BYTES},
    key::{ConversionKey, Needs},
    ocr::Interrupted,
    options::ReadOptions,
    pick::{charset, format_for, read_alike},
    pool::{WorkerPool, parallelism},
    task::{Delegation, Task},
    unpack::{Allowance, Container, Member, Unpacked},
    wire::Job,
    worker::serve_if_worker,
};

/// Runs parsers where a crash, a hang or too much memory costs only the one job.
pub trait Executor: Send + Sync {
    /// A job that fails gives content with a diagnostic. Returns `None` if the job was cancelled, and an error if no
    /// job can be run at all.
    fn execute(&self, job: &Job, bytes: &[u8], deadline: Duration, stop: &CancellationToken)
    -> Result<Option<Content>>;

    /// Like [`Self::execute`], for a job that gives `each` a container's members. It also returns `None` if `each`
    /// breaks. The deadline holds for each wait on the container, and not for the whole.
    fn unpack(
        &self,
        job: &Job,
        bytes: &[u8],
        deadline: Duration,
        stop: &CancellationToken,
        each: Visitor<'_>,
    ) -> Result<Option<Content>>;

    /// Reserves a core for OCR, until the permit is dropped. Returns `None` if cancelled.
    fn reserve(&self, stop: &CancellationToken) -> Option<Box<dyn Send + '_>>;

    /// Frees the memory that the executor holds between jobs.
    fn release_idle(&self);

    /// Offers a whole task to other machines. `stop` ends the waiting for one, and `remote_stop` also its work.
    fn delegate(
        &self,
        _task: &Task,
        _bytes: &[u8],
        _stop: &CancellationToken,
        _remote_stop: &CancellationToken,
    ) -> Delegation<'_> {
        Delegation::Here(None)
    }

    /// Whether tasks are meant for other machines, even if none is there now.
    fn delegates(&self) -> bool {
        false
    }

    /// How many conversions other machines can take now.
    fn remote_slots(&self) -> usize {
        0
    }

    /// Says why work has stayed on this machine since the last call, if any has.
    fn take_warning(&self) -> Option<Error> {
        None
    }
}

/// Resources that only some files need, and that are looked up only for those files.
pub trait Resources: Sync {
    fn saved_passwords(&self) -> Result<Vec<String>>;
    fn vision_model(&self) -> Result<Box<dyn Adapter>>;
}

pub struct Conversion {
    pub content: Content,
    pub key: ConversionKey,
}

pub struct Converter<'a> {
    pub executor: &'a dyn Executor,
    pub options: &'a ReadOptions,
    pub resources: Box<dyn Resources + 'a>,
    pub stop: &'a CancellationToken,
    /// Only this takes a task back from another machine. A scan that gives way here keeps its pages, and one there
    /// would start again.
    pub remote_stop: &'a CancellationToken,
    /// Whether a document that needs OCR gives only its typed text for now, under a key that is pending.
    pub defers_ocr: bool,
    /// Whether the document is known to need OCR. A scan is quicker to parse than to send elsewhere.
    pub is_scan: bool,
    /// Whether the file came out of a container, which a password may have opened.
    pub is_member: bool,
    pub interrupted: &'a Interrupted,
}

impl<'a> Converter<'a> {
    /// Makes a converter for a file of which nothing is known yet.
    pub fn new(
        executor: &'a dyn Executor,
        options: &'a ReadOptions,
        resources: Box<dyn Resources + 'a>,
        stop: &'a CancellationToken,
        interrupted: &'a Interrupted,
    ) -> Self {
        Self {
            executor,
            options,
            resources,
            stop,
            remote_stop: stop,
            defers_ocr: false,
            is_scan: false,
            is_member: false,
            interrupted,
        }
    }

    /// Asks `stored` for an earlier conversion before using a worker. Returns `None` if the work was cancelled, and an
    /// error if no worker can be started at all.
    pub fn convert(
        &self,
        picked: &'static dyn Format,
        label: &Label,
        body: &Body,
        stored: impl FnOnce(&str) -> Result<Option<Conversion>>,
    ) -> Result<Option<Conversion>> {
        let (began, bytes) = (Instant::now(), &*body.bytes);
        let rule = own_program::rule_for(label, self.options);
        let by = |format: &dyn Format, content: Content, needs: Needs| {
            let (parser, problem) = (format.describe().name, content.diagnostics.first().map(|why| why.code));
            tracing::debug!(parser, bytes = bytes.len(), text_bytes = content.text.len(), ?problem, took = ?began.elapsed(), "converted");
            let key = ConversionKey::new(format, needs.with_those_of(&content), rule, self.options);
            Ok(Some(Conversion { content, key }))
        };
        let format = match body.format(picked) {
            Ok(format) => format,
            Err(why) if why.code == Code::Encrypted => return by(picked, Content::failed(why), Needs::LOCKED),
            Err(why) => return by(picked, Content::failed(why), Needs::NONE),
        };
        if let Err(why) = pick::check_is_on(format, self.options) {
            return by(format, Content::failed(why), Needs::NONE);
        }
        if let Some(what) = format.only_a_container() {
            let text = format!("{what} of {}.", wording::count(body.size, "byte"));
            return by(format, Content { text, has_members: true, ..Content::default() }, Needs::NONE);
        }
        let (description, name, content_type) = (format.describe(), &label.name, label.content_type.as_deref());
        if bytes.len() as u64 <= description.in_process_bytes {
            return by(format, apply(format, &Input { bytes, name, content_type, ..Input::default() }), Needs::NONE);
        }
        let is_by_rule =
            |stored: &Conversion| stored.key == ConversionKey::new(format, stored.key.needs, rule, self.options);
        if let Some(conversion) = stored(description.name)?.filter(is_by_rule) {
            return Ok(Some(conversion));
        }
        if let Some(rule) = rule {
            let Some(content) = self.by_own_program(rule, label, bytes)? else { return Ok(None) };
            return by(format, content, Needs::NONE);
        }
        let mut job = Job::new(description.name, label, self.options.memory_bytes(bytes.len()));
        let read = match self.parse_elsewhere(format, &job, bytes) {
            Delegation::Done(parsed) => Some(*parsed),
            Delegation::Here(_turn) => self.read(&mut job, bytes)?,
        };
        let Some(mut content) = read else { return Ok(None) };
        let mut needs = Needs::NONE;
        if content.has(Code::Encrypted) && format.takes_password() {
            let Some(unlocked) = self.unlock(&mut job, bytes, content)? else { return Ok(None) };
            needs = if unlocked.has(Code::Encrypted) { Needs::LOCKED } else { Needs::PASSWORD };
            content = unlocked;
        }
        if content.pictures.is_empty() || !content.diagnostics.iter().any(Diagnostic::calls_for_ocr) {
            return by(format, content, needs);
        }
        needs = needs.and(Needs::OCR);
        if self.options.lacks_ocr_engine {
            content
                .diagnostics
                .iter_mut()
                .filter(|why| why.calls_for_ocr())
                .for_each(|why| why.remedy = ocr::no_engine());
        } else if self.options.ocr.is_some() && self.defers_ocr {
            needs = needs.and(Needs::PENDING);
            ocr::mark_pending(&mut content);
        } else if self.options.ocr.is_some() {
            let _turn = match self.recognise_elsewhere(&job, bytes, &content) {
                Delegation::Done(content) => return by(format, *content, needs),
                Delegation::Here(turn) => turn,
            };
            let Some(recognition) = self.recognise(job, bytes, content)? else { return Ok(None) };
            needs = if recognition.unfinished { needs.and(Needs::UNFINISHED) } else { needs };
            content = recognition.content;
        }
        by(format, content, needs)
    }

    /// Retries with the format's second reader after a crash. The worker cannot do that, since it dies in the crash.
    fn read(&self, job: &mut Job, bytes: &[u8]) -> Result<Option<Content>> {
        let first = self.in_worker(job, bytes)?;
        let has_second_reader = headwater_formats::by_name(&job.format).is_some_and(Format::has_second_reader);
        if !has_second_reader || first != Some(Content::failed(crashed())) {
            return Ok(first);
        }
        let again = Job { use_second_reader: true, ..job.clone() };
        Ok(match self.in_worker(&again, bytes)? {
            Some(second) if second.text.is_empty() => first,
            second => {
                *job = again;
                second
            }
        })
    }

    fn in_worker(&self, job: &Job, bytes: &[u8]) -> Result<Option<Content>> {
        self.executor.execute(job, bytes, self.options.deadline_for(bytes.len()), self.stop)
    }
}

fn apply(format: &dyn Format, input: &Input<'_>) -> Content {
    let result = panic::catch_unwind(panic::AssertUnwindSafe(|| format.convert(input)));
    result.unwrap_or_else(|_| Err(crashed())).unwrap_or_else(Content::failed)
}

fn crashed() -> Diagnostic {
    Diagnostic::new(
        Code::ConverterFailed,
        "The converter crashed on this file.",
        "Retry it, and if it fails again, save a fresh copy from the program that made it.",
    )
}
