//! Fetches, converts and chunks one item.

use headwater_connectors::{FetchError, Fetched, Item};
use headwater_convert::{Conversion, ConversionKey, Converter, charset, format_for, read_alike};
use headwater_document::{Code, Content, Diagnostic, Label, RawHash, Result};

use super::{
    Run,
    journal::Trace,
    plan::Step,
    prepare::{Extras, Finding, Opened, Reading},
    scans,
    semaphore::Permit,
};
use crate::{
    api::Phase,
    pipeline::{
        document::{clean_addresses, tags},
        load::{self, Loaded},
    },
    store::{
        checkpoints::{Checkpoint, Known},
        index::Entry,
        originals::Original,
        versions::{self, Packed},
    },
};

pub(super) struct Reader<'a, 'b> {
    pub(super) run: &'a Run<'a>,
    pub(super) item: &'b mut Item,
    pub(super) trace: &'b mut Trace,
    /// A member's bytes, which cannot be fetched.
    pub(super) loaded: Option<Loaded>,
    pub(super) extras: Extras,
    /// It is set once the item has been fetched.
    pub(super) opened: Option<Opened<'a>>,
}

/// The old raw hash stays, so that the file is still recognised if it moves.
pub(super) fn refused(item: &Item, known: Option<&Known>, why: Diagnostic) -> Finding {
    let raw = known.and_then(|known| known.checkpoint.raw);
    let checkpoint =
        Checkpoint { fingerprint: item.fingerprint.clone(), raw, label: item.label.clone(), ..Checkpoint::default() };
    Finding::Changed(Box::new(Reading { checkpoint, conversion_key: None, diagnostics: vec![why], text: None }))
}

impl<'a> Reader<'a, '_> {
    /// A member takes no room, since its container holds some and waits for it.
    fn load(&mut self) -> Result<(Loaded, Option<Permit<'a>>), FetchError> {
        let (run, options) = (self.run, &self.run.record.connector.options.read);
        if let Some(loaded) = self.loaded.take().or_else(|| load::without_memory(run.origin, self.item, options)) {
            return Ok((loaded, None));
        }
        let room = run.raw_bytes.acquire(self.item.bytes);
        Ok((load::whole(run.origin, self.item, run.admit)?, Some(room)))
    }

    /// Fetches the item, and returns its checkpoint.
    pub(super) fn open(&mut self) -> Result<Checkpoint, FetchError> {
        let connector = &self.run.record.connector;
        let active = self.run.journal.mark_active(self.item, self.trace);
        let (Loaded { fetched, body }, room) = self.load()?;
        let Fetched { label, tags: pairs, modified, fingerprint, settled, .. } = fetched;
        self.extras.modified = modified.or_else(|| connector.root.kind.driver.modified(&fingerprint));
        self.item.bytes = body.size;
        if label.is_some() {
            let (tags, dropped) = tags(pairs);
            self.extras.tags = Some(tags);
            self.run.journal.tally(|tallies| tallies.tags_dropped += dropped);
        }
        let checkpoint =
            Checkpoint { fingerprint, settled, raw: Some(body.raw), crashes: 0, label: label.clone().map(Box::new) };
        let label = label.unwrap_or_else(|| Label::named(connector.root.file_name(&self.item.key)));
        let is_only_container = body.is_only_container(&label, &connector.options.read);
        self.opened = Some(Opened { label, body, is_only_container, crashes: 0, _held: (room, active) });
        Ok(checkpoint)
    }

    /// Returns `None` if the work was cancelled.
    pub(super) fn read(&mut self, known: Option<Box<Known>>, step: &Step) -> Result<Option<Finding>> {
        let checkpoint = match self.open() {
            Ok(checkpoint) => checkpoint,
            Err(FetchError::Root(error)) => return Err(error),
            Err(FetchError::Stopped) => return Ok(None),
            Err(FetchError::Gone) => return Ok(Some(Finding::Gone)),
            Err(FetchError::Failed(why)) => return Ok(Some(refused(self.item, known.as_deref(), why))),
            Err(FetchError::Refused(label, why)) => {
                self.item.label = Some(label);
                return Ok(Some(refused(self.item, known.as_deref(), why)));
            }
        };
        let Some(mut opened) = self.opened.take() else { return Ok(None) };
        // An archive's members are kept one by one.
        let is_kept = self.run.record.connector.options.keep_originals && !opened.is_only_container;
        if let Some(bytes) = opened.body.whole().filter(|_| is_kept) {
            self.extras.original = Original::pack(opened.body.raw, bytes)?;
        }
        let is_same = |old: &Checkpoint| {
            old.raw == checkpoint.raw && read_alike(old.label.as_deref(), checkpoint.label.as_deref())
        };
        let same = known.filter(|known| is_same(&known.checkpoint));
        opened.crashes = same.as_ref().map_or(0, |known| known.checkpoint.crashes);
        let finding = match same {
            Some(known) if matches!(step, Step::Rehash) => Some(Finding::Same(known, Some(checkpoint))),
            _ => self.convert(&opened, checkpoint, step)?,
        };
        self.opened = Some(opened);
        Ok(finding)
    }

    fn convert(&mut self, opened: &Opened<'_>, mut checkpoint: Checkpoint, step: &Step) -> Result<Option<Finding>> {
        let (run, connector, Opened { label, body, .. }) = (self.run, &self.run.record.connector, opened);
        let format = match format_for(label, &connector.options.read) {
            Ok(format) => format,
            Err(why) => return Ok(Some(refused(self.item, None, why))),
        };
        let _turn = run.converters.acquire(1);
        let _span = tracing::debug_span!("file", key = self.item.key).entered();
        let is_scan = matches!(step, Step::Ocr { .. });
        let defers_ocr = scans::come_last(run) && !is_scan;
        let converter = Converter {
            defers_ocr,
            is_scan,
            remote_stop: run.stop,
            is_member: self.item.member_len > 0,
            ..run.pipeline.converter(&connector.uuid, &connector.options.read, run.ocr_stop)
        };
        let convert = || converter.convert(format, label, body, |parser| stored(run, label, body.raw, parser));
        let Some(Conversion { mut content, key }) = (!run.ocr_stop.is_cancelled()).then(convert).transpose()?.flatten()
        else {
            return Ok(None);
        };
        clean_addresses(&mut content, &connector.root, &self.item.key);
        self.trace.parser = key.format().map(|format| format.describe().name);
        if content.has(Code::ConverterFailed) || key.is_unfinished() {
            // With no engine here, a scan waits for the workers however many runs they miss.
            let awaits_workers =
                key.is_unfinished() && converter.executor.delegates() && converter.ocr_adapter().is_err();
            checkpoint.crashes = if awaits_workers { 1 } else { opened.crashes.saturating_add(1) };
        }
        // A document goes through its phases once, when its OCR is done.
        let is_pending = key.is_pending();
        let mut reach = |phase| (!is_pending).then(|| run.journal.advance(self.item, self.trace, phase, None));
        let mut reading =
            Reading { checkpoint, conversion_key: Some(key), diagnostics: content.diagnostics.clone(), text: None };
        if !content.text.is_empty() {
            reach(Phase::Parsed);
            let entries = Entry::all(&content, connector.root.name_of(&self.item.key), run.chunk_bytes)?;
            reading.text = Some((Packed::new(content)?, entries));
            reach(Phase::Extracted);
        }
        Ok(Some(Finding::Changed(Box::new(reading))))
    }
}

/// Finds an earlier conversion of the same bytes that would be made the same way now.
fn stored(run: &Run<'_>, label: &Label, raw: RawHash, parser: &str) -> Result<Option<Conversion>> {
    // A charset and a relative link make the text depend on where the bytes were found.
    if charset(Some(label)).is_some() || (label.is_url && parser == "html") {
        return Ok(None);
    }
    let options = &run.record.connector.options.read;
    let suits = |key: &ConversionKey| key.parser == parser && !key.is_unfinished() && key.holds(options);
    let stored = run.store.read(|db| versions::conversion_of(db, raw, suits))?;
    let has_unread = |content: &Content| content.diagnostics.iter().any(Diagnostic::calls_for_ocr);
    let stored = stored.filter(|stored| !(run.request.retry_failed && has_unread(&stored.content)));
    Ok(stored.map(|stored| Conversion { content: stored.content, key: stored.conversion_key }))
}
