//! Gives a searchable document's outline, and its passages by section or page.

use std::{collections::BTreeSet, ops::RangeInclusive};

use headwater_document::{Citation, Content, Error, Locator, LocatorKind, Result};

use super::{Documents, Found, find, withdrawn};
use crate::{
    api::{
        DocumentSummary, Excerpt, ExcerptPassage, ExcerptRequest, Outline, OutlineEntry, Page, Source, SourceRef,
        SourceState, clip,
    },
    pipeline::origin::shown,
    store::{collections, problems, sources, versions},
    text::chunk::{Chunk, by_place},
};

/// The rough size of a passage's citation and field names, counted so that many tiny passages are bounded too.
const PASSAGE_OVERHEAD: usize = 160;

impl Documents {
    pub fn outline(&self, source: &SourceRef, page: Page) -> Result<Outline> {
        let (document, _, chunks) = self.searchable(source)?;
        let runs = chunks.chunk_by(|a, b| a.section == b.section);
        let entries = runs.filter_map(|run| {
            let (first, last) = (run.first()?, run.last()?);
            let bytes = last.span.end - first.span.start;
            Some(OutlineEntry { section: first.section.clone()?, locator: first.locator.clone(), bytes })
        });
        let all: Vec<OutlineEntry> = entries.collect();
        let total = all.len();
        let sections = all.into_iter().skip(page.offset as usize).take(page.limit as usize).collect();
        Ok(Outline { document, sections, total })
    }

    pub fn excerpt(&self, source: &SourceRef, request: &ExcerptRequest) -> Result<Excerpt> {
        let (document, text, mut chunks) = self.searchable(source)?;
        if let Some(name) = &request.section {
            keep_section(&mut chunks, name)?;
        }
        if let Some(pages) = &request.pages {
            keep_pages(&mut chunks, pages, document.page_count)?;
        }
        let from = request.cursor.as_deref().map_or(Ok(0), |cursor| resume_at(cursor, &document, &text))?;
        let (mut passages, mut next_cursor, mut room) = (Vec::new(), None, request.max_bytes);
        for Chunk { span, section, locator, .. } in chunks.into_iter().filter(|chunk| chunk.span.end > from) {
            let span = span.start.max(from)..span.end;
            let cost = span.len() + section.as_ref().map_or(0, String::len) + PASSAGE_OVERHEAD;
            let mut citation = Citation::new(document.doc_sha256, span.clone());
            if cost > room && !passages.is_empty() {
                next_cursor = Some(citation);
                break;
            }
            // A table's row is one chunk however long it is.
            let mut text = text[span].to_owned();
            next_cursor = clip(&mut text, &mut citation, room);
            passages.push(ExcerptPassage { text, citation, section, locator });
            if next_cursor.is_some() {
                break;
            }
            room = room.saturating_sub(cost);
        }
        Ok(Excerpt { document, passages, next_cursor })
    }

    /// Loads a document's text and chunks. A withdrawn document is not found.
    fn searchable(&self, wanted: &SourceRef) -> Result<(DocumentSummary, String, Vec<Chunk>)> {
        self.store.read(|db| {
            let Found { record, status, .. } = find(db, wanted)?;
            let Source { source, title, state, .. } = sources::get(db, status.id)?;
            if state == SourceState::Retracted || record.removed {
                return Err(withdrawn(&source).into());
            }
            let diagnostics = problems::of_source(db, status.id)?;
            let Some(version_id) = status.version_id else {
                let (why, remedy) = diagnostics
                    .first()
                    .map_or(("", "Sync its connector.".into()), |first| (first.message.as_str(), first.remedy.clone()));
                let message = format!("{} has no text. {why}", shown(&source));
                return Err(Error::not_found(message.trim_end(), remedy).into());
            };
            let stored = versions::load(db, version_id)?;
            let Content { text, layout, .. } = stored.content;
            let chunks = by_place(&text, &layout, collections::chunk_bytes_of(db, record.id)?);
            let document = DocumentSummary {
                diagnostics: diagnostics.into_iter().map(|diagnostic| diagnostic.about(&source)).collect(),
                source,
                title,
                state,
                doc_sha256: stored.hash,
                text_bytes: text.len(),
                page_count: layout.page_count.or_else(|| chunks.iter().filter_map(page_of).max()),
            };
            Ok((document, text, chunks))
        })
    }
}

fn keep_section(chunks: &mut Vec<Chunk>, name: &str) -> Result<()> {
    let all: BTreeSet<&str> = chunks.iter().filter_map(|chunk| chunk.section.as_deref()).collect();
    let ending = format!(" > {name}");
    let meant: Vec<&str> =
        if all.contains(name) { vec![name] } else { all.into_iter().filter(|one| one.ends_with(&ending)).collect() };
    let parent = match meant[..] {
        [one] => format!("{one} > "),
        [] => {
            let message = format!("The document has no section “{name}”.");
            return Err(Error::not_found(message, "Use a section from its outline."));
        }
        [first, second, ..] => {
            let message = format!("Several sections are called “{name}”, such as “{first}” and “{second}”.");
            return Err(Error::invalid(message, "Give the whole name from the outline."));
        }
    };
    chunks.retain(|chunk| chunk.section.as_ref().is_some_and(|own| format!("{own} > ").starts_with(&parent)));
    Ok(())
}

fn keep_pages(chunks: &mut Vec<Chunk>, pages: &RangeInclusive<u32>, page_count: Option<u32>) -> Result<()> {
    let last = page_count
        .ok_or_else(|| Error::invalid("The document has no pages or slides.", "Read it by section, or whole."))?;
    if pages.is_empty() || !(1..=last).contains(pages.start()) {
        let message = format!("The document’s pages run from 1 to {last}.");
        return Err(Error::invalid(message, "Ask for pages among those, the lower one first."));
    }
    chunks.retain(|chunk| page_of(chunk).is_some_and(|page| pages.contains(&page)));
    Ok(())
}

fn page_of(chunk: &Chunk) -> Option<u32> {
    match chunk.locator.as_ref()? {
        Locator { kind: LocatorKind::Page | LocatorKind::Slide | LocatorKind::SpeakerNotes, value } => {
            value.parse().ok()
        }
        _ => None,
    }
}

/// A cursor names its snapshot, so that the parts of two versions are never joined.
fn resume_at(cursor: &str, document: &DocumentSummary, text: &str) -> Result<usize> {
    match cursor.parse::<Citation>() {
        Ok(Citation { snapshot, start, .. }) if snapshot == document.doc_sha256 && text.is_char_boundary(start) => {
            Ok(start)
        }
        _ => Err(Error::invalid(
            "The cursor does not fit the document, which may have changed.",
            "Read it again without a cursor.",
        )),
    }
}
