//! The parts of a conversion that another machine can do. None has a password, a path or a program in it.

use std::collections::BTreeSet;

use headwater_document::{CancellationToken, Code, Content, Error, ErrorCode, Label, Result};
use headwater_formats::Format;
use headwater_models::ocr::{self, Adapter};
use serde::{Deserialize, Serialize};

use crate::{Converter, Executor, Interrupted, ReadOptions, Resources, wire::Job};

/// A smaller file costs this machine about as much to send as to parse.
const WORTH_SENDING_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub struct Task {
    format: String,
    label: Label,
    max_seconds: Option<u64>,
    max_memory_mib: Option<u64>,
    /// Without this, the file is only parsed.
    scan: Option<Scan>,
}

#[derive(Serialize, Deserialize)]
struct Scan {
    /// What parsing gave.
    typed: Content,
    /// Otherwise the engine is the built-in one.
    by_tesseract: bool,
    languages: Option<String>,
}

pub enum Delegation<'a> {
    Done(Box<Content>),
    /// The task is left to this machine, or was cancelled. Any turn is to be held while it is done.
    Here(Option<Box<dyn Send + 'a>>),
}

impl Converter<'_> {
    pub(super) fn parse_elsewhere(&self, format: &dyn Format, job: &Job, bytes: &[u8]) -> Delegation<'_> {
        let is_worth_it = bytes.len() >= WORTH_SENDING_BYTES && !self.is_scan && !format.is_only_pictures();
        if is_worth_it { self.delegate(job, None, bytes) } else { Delegation::Here(None) }
    }

    /// A model's key and a program of the user's are only here.
    pub(super) fn recognise_elsewhere(&self, job: &Job, bytes: &[u8], typed: &Content) -> Delegation<'_> {
        let engine = self.options.ocr.as_deref().unwrap_or_default();
        if ![ocr::TESSERACT, ocr::BUILTIN].contains(&engine) || job.use_second_reader {
            return Delegation::Here(None);
        }
        let languages = self.options.ocr_languages.clone();
        let scan = Scan { typed: typed.clone(), by_tesseract: engine == ocr::TESSERACT, languages };
        self.delegate(job, Some(scan), bytes)
    }

    /// What a password has opened stays here.
    fn delegate(&self, job: &Job, scan: Option<Scan>, bytes: &[u8]) -> Delegation<'_> {
        if job.password.is_some() || (self.is_member && self.options.has_passwords()) {
            return Delegation::Here(None);
        }
        let (max_seconds, max_memory_mib) = (self.options.max_convert_seconds, self.options.max_convert_memory_mib);
        let task = Task { format: job.format.clone(), label: job.label.clone(), max_seconds, max_memory_mib, scan };
        self.executor.delegate(&task, bytes, self.stop, self.remote_stop)
    }
}

impl Task {
    pub fn is_scan(&self) -> bool {
        self.scan.is_some()
    }

    /// Picks from what a Tesseract has `installed` the data that the text depends on, or `None` if it is not used.
    pub fn tesseract_data(&self, installed: &[String]) -> Option<BTreeSet<String>> {
        let scan = self.scan.as_ref().filter(|scan| scan.by_tesseract)?;
        Some(installed.iter().filter(|name| scan.languages.is_none() || *name == ocr::ORIENTATION).cloned().collect())
    }

    /// Does the task on this machine. Returns `None` if it was cancelled, or if it met a crash or a limit, since
    /// those may be the machine's fault.
    pub fn run(self, executor: &dyn Executor, bytes: &[u8], stop: &CancellationToken) -> Result<Option<Content>> {
        let scan = self.scan.as_ref();
        let options = &ReadOptions {
            ocr: scan.map(|scan| if scan.by_tesseract { ocr::TESSERACT } else { ocr::BUILTIN }.into()),
            ocr_languages: scan.and_then(|scan| scan.languages.as_deref()).map(ocr::checked_languages).transpose()?,
            max_convert_seconds: self.max_seconds,
            max_convert_memory_mib: self.max_memory_mib,
            ..ReadOptions::default()
        };
        let interrupted = &Interrupted::default();
        let converter = Converter::new(executor, options, Box::new(NoResources), stop, interrupted);
        let job = Job::new(&self.format, &self.label, options.memory_bytes(bytes.len()));
        let content = match self.scan {
            None => converter.in_worker(&job, bytes)?,
            Some(scan) => match converter.recognise(job, bytes, scan.typed)? {
                // An engine that this machine lacks is an error, and any other failure is inconclusive.
                Some(read) if read.unfinished => converter.ocr_adapter().map(|_| None)?,
                read => read.map(|read| read.content),
            },
        };
        Ok(content.filter(|content| !content.has(Code::ConverterFailed)))
    }
}

struct NoResources;

impl Resources for NoResources {
    fn saved_passwords(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn vision_model(&self) -> Result<Box<dyn Adapter>> {
        Err(Error::new(ErrorCode::NoModel, "A worker has no vision model.", "Sync without workers."))
    }
}
