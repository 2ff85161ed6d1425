//! Has a document's unusable pages read by OCR. Only those pages are drawn and handed over, and a
//! page that the adapter does not read stays `ocr_required`, with the reason.

mod pictures;

use std::{path::Path, thread};

use headwater_document::{Code, Content, Diagnostic, Error, ErrorCode, RecognisedPage, Remedy, Result, wording};
use headwater_models::ocr::{self, Adapter, Page, Reading};

pub(super) use self::pictures::private_folder;
use crate::{
    Converter,
    wire::{Job, Work, picture_path},
};
/// The file is sent and parsed once for each batch of this many pages, whose pictures then wait on disk.
const PAGES_AT_ONCE: usize = 8;

#[derive(Default)]
struct Readings {
    recognised: Vec<RecognisedPage>,
    blank: Vec<u32>,
    unsure: Vec<u32>,
    failure: Option<Error>,
}

pub(super) struct Recognition {
    pub(super) content: Content,
    /// The adapter failed, so another try may give more.
    pub(super) unfinished: bool,
}

impl Converter<'_> {
    pub fn ocr_adapter(&self) -> Result<Box<dyn Adapter>> {
        match self.options.ocr.as_deref().unwrap_or_default() {
            ocr::VISION => self.resources.vision_model(),
            choice => ocr::open(choice, self.options.ocr_languages.as_deref()),
        }
    }

    /// Returns `None` if the work was cancelled.
    pub(super) fn recognise(&self, job: Job, bytes: &[u8], mut content: Content) -> Result<Option<Recognition>> {
        let named = content.diagnostics.iter().filter(|why| why.code == Code::OcrRequired);
        let pages: Vec<u32> = named.flat_map(|why| why.pages.iter().copied()).collect();
        let mut all = Readings::default();
        match self.ocr_adapter() {
            Err(error) => all.failure = Some(error),
            Ok(adapter) => {
                for batch in pages.chunks(PAGES_AT_ONCE) {
                    let readings = self.read_batch(&*adapter, &job, bytes, batch)?;
                    if self.stop.is_cancelled() {
                        return Ok(None);
                    }
                    // An adapter that is down would otherwise be waited for on every page.
                    let is_down = readings.iter().all(Result::is_err);
                    batch.iter().zip(readings).for_each(|(&page, reading)| all.add(page, reading));
                    if is_down {
                        break;
                    }
                }
            }
        }
        let only_pictures = headwater_formats::by_name(&job.format).is_some_and(|format| format.is_only_pictures());
        if only_pictures && all.blank == pages {
            content = Content::failed(Diagnostic::new(
                Code::Empty,
                "OCR found no text in the picture.",
                "Exclude it if it has none.",
            ));
        } else if !all.recognised.is_empty() {
            let job = Job { work: Work::Convert { recognised: std::mem::take(&mut all.recognised) }, ..job };
            let Some(merged) = self.in_worker(&job, bytes)? else { return Ok(None) };
            content = merged;
        }
        content.diagnostics.iter_mut().filter(|why| why.code == Code::OcrRequired).for_each(|why| all.explain(why));
        Ok(Some(Recognition { content, unfinished: all.failure.is_some() }))
    }

    fn read_batch(
        &self,
        adapter: &dyn Adapter,
        job: &Job,
        bytes: &[u8],
        pages: &[u32],
    ) -> Result<Vec<Result<Reading>>> {
        let folder = private_folder().map_err(|cause| Error::io("make a temporary folder for OCR", &cause))?;
        self.in_worker(
            &Job { work: Work::Draw { pages: pages.to_vec(), folder: folder.path().into() }, ..job.clone() },
            bytes,
        )?;
        let read = |number: u32| self.read_page(adapter, &picture_path(folder.path(), number), number);
        thread::scope(|scope| {
            let readers: Vec<_> = pages.iter().map(|&number| scope.spawn(move || read(number))).collect();
            readers.into_iter().map(|reader| reader.join().map_err(|_| Error::internal("a thread panicked"))).collect()
        })
    }

    fn read_page(&self, adapter: &dyn Adapter, picture: &Path, number: u32) -> Result<Reading> {
        // The pool's limit also holds for OCR programs, however many documents want them.
        let turn = self.executor.reserve(self.stop);
        if turn.is_none() || !picture.is_file() {
            let message = format!("Page {number} could not be drawn for OCR.");
            return Err(Error::new(
                ErrorCode::OcrFailed,
                message,
                Remedy::by("Allow more time and memory", "--max-convert-seconds")
                    .then(", free some disk space, or save a fresh copy of the file."),
            ));
        }
        adapter.read(&Page { picture, number, deadline: self.options.deadline(), stop: self.stop })
    }
}

impl Readings {
    fn add(&mut self, page: u32, reading: Result<Reading>) {
        match reading {
            Ok(Reading::Text(paragraphs)) => self.recognised.push(RecognisedPage { page, paragraphs }),
            Ok(Reading::NoText) => self.blank.push(page),
            Ok(Reading::Unsure) => self.unsure.push(page),
            Err(error) => drop(self.failure.get_or_insert(error)),
        }
    }

    /// Replaces the remedy “Turn on OCR”, which no longer applies, with that of the last cause found here.
    fn explain(&self, diagnostic: &mut Diagnostic) {
        let mut say = |cause: &str, remedy: Remedy| {
            diagnostic.message = format!("{} {cause}", diagnostic.message);
            diagnostic.remedy = remedy;
        };
        if !self.blank.is_empty() {
            let cause = format!("OCR found no text on {}.", wording::pages(&self.blank));
            say(&cause, "If there is text on them, scan those pages again more clearly.".into());
        }
        if !self.unsure.is_empty() {
            let cause = format!("OCR could only guess at {}.", wording::pages(&self.unsure));
            say(
                &cause,
                Remedy::by("Choose the document’s language for OCR", "--ocr-languages")
                    .then(", or scan it again more clearly."),
            );
        }
        if let Some(failure) = &self.failure {
            say(&failure.message, failure.remedy.clone());
        }
    }
}
