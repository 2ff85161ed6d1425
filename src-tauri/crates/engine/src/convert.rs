//! From a file's name and bytes to its content, the same for a sync and for `convert`.

pub(crate) mod admit;
mod loose;
mod ocr;
mod pool;
mod recipe;
mod show;
mod unlock;
mod wire;
mod worker;

use std::{panic, time::Duration};

use headwater_document::{Code, Content, Diagnostic, Label, Result, limits};
use headwater_formats::{Format, Input};
pub use loose::convert_files;
pub(crate) use pool::{Pool, parallelism};
pub(crate) use recipe::{Needs, Recipe};
pub use worker::serve_if_worker;

use self::wire::Job;
use crate::{CancellationToken, api::ReadOptions, store::Store};

const DEFAULT_SECONDS: u64 = 120;
const DEFAULT_MEMORY_MIB: u64 = 2048;

impl ReadOptions {
    pub(crate) fn max_bytes(&self, format: &dyn Format) -> u64 {
        self.max_file_bytes.unwrap_or(format.describe().max_bytes)
    }

    fn deadline(&self) -> Duration {
        Duration::from_secs(self.max_convert_seconds.unwrap_or(DEFAULT_SECONDS))
    }

    fn memory_bytes(&self) -> u64 {
        self.max_convert_memory_mib.unwrap_or(DEFAULT_MEMORY_MIB).saturating_mul(limits::MIB)
    }
}

pub(crate) struct Conversion {
    pub(crate) content: Content,
    pub(crate) recipe: Recipe,
}

pub(crate) struct Converter<'a> {
    pub(crate) pool: &'a Pool,
    pub(crate) options: &'a ReadOptions,
    pub(crate) stop: &'a CancellationToken,
    /// Whose passwords to look for in the keyring.
    pub(crate) connector_uuid: Option<&'a str>,
    /// Whose vision model to read scans with.
    pub(crate) library: Option<&'a Store>,
}

impl Converter<'_> {
    /// `stored` is asked for an earlier conversion before a worker is troubled. `None` means that a
    /// stop cut the work short, and an error that no worker can be started at all.
    pub(crate) fn convert(
        &self,
        picked: &'static dyn Format,
        label: &Label,
        bytes: &[u8],
        stored: impl FnOnce(&str) -> Result<Option<Conversion>>,
    ) -> Result<Option<Conversion>> {
        let by = |format: &dyn Format, content: Content, needs: Needs| {
            Ok(Some(Conversion { recipe: Recipe::new(format, needs.with_limits_of(&content), self.options), content }))
        };
        let format = match headwater_formats::confirm(picked, bytes) {
            Ok(format) => format,
            Err(why) => return by(picked, Content::failed(why), Needs::NONE),
        };
        let (description, name, content_type) = (format.describe(), &label.name, label.content_type.as_deref());
        if bytes.len() as u64 <= description.in_process_bytes {
            return by(format, apply(format, &Input { bytes, name, content_type, ..Input::default() }), Needs::NONE);
        }
        if let Some(conversion) = stored(description.name)? {
            return Ok(Some(conversion));
        }
        let mut job = Job::new(description.name, label, self.options.memory_bytes());
        let Some(mut content) = self.read(&mut job, bytes)? else { return Ok(None) };
        let mut needs = Needs::NONE;
        if content.has(Code::Encrypted) && format.takes_password() {
            let Some(unlocked) = self.unlock(&mut job, bytes, content)? else { return Ok(None) };
            needs = if unlocked.has(Code::Encrypted) { Needs::LOCKED } else { Needs::PASSWORD };
            content = unlocked;
        }
        if content.has(Code::OcrRequired) {
            needs = needs.and(Needs::OCR);
            if let Some(choice) = &self.options.ocr {
                let Some(recognition) = self.recognise(choice, job, bytes, content)? else { return Ok(None) };
                needs = if recognition.unfinished { needs.and(Needs::UNFINISHED) } else { needs };
                content = recognition.content;
            }
        }
        by(format, content, needs)
    }

    /// A crash takes the worker with it, so only here can a format's second reader be given its turn.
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
        self.pool.run(job, bytes, self.options.deadline(), self.stop)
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
