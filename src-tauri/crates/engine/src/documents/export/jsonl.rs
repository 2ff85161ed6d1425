//! Exports one chunk per line, with its citation.

use std::path::Path;

use headwater_document::{Citation, DocHash, Error, Locator};
use serde::Serialize;

use super::DocumentStream;
use crate::{
    api::{ExportSummary, SourceState},
    files::{OwnFile, write_file},
    store::{self, Connection, collections},
    text::chunk::chunks,
};

const FILE_NAME: &str = "chunks.jsonl";

#[derive(Serialize)]
struct Line<'a> {
    source: &'a str,
    connector: &'a str,
    collection: &'a str,
    state: SourceState,
    title: Option<&'a str>,
    label: Option<&'a str>,
    doc_sha256: DocHash,
    citation: Citation,
    section: Option<String>,
    locator: Option<Locator>,
    text: &'a str,
}

pub(super) fn write(
    db: &Connection,
    folder: &Path,
    documents: DocumentStream<'_>,
    summary: &mut ExportSummary,
) -> store::Result<()> {
    let path = folder.join(FILE_NAME);
    OwnFile::Chunks.may_replace(&path)?;
    summary.path = path.to_string_lossy().into_owned();
    write_file(&path, |write| {
        for document in documents {
            let (source, stored) = document?;
            summary.documents += 1;
            let max_bytes = collections::chunk_bytes(db, &source.collection)?;
            for chunk in chunks(&stored.content.text, &stored.content.layout, max_bytes) {
                let line = Line {
                    source: &source.source,
                    connector: &source.connector,
                    collection: &source.collection,
                    state: source.state,
                    title: source.title.as_deref(),
                    label: source.label.as_deref(),
                    doc_sha256: stored.hash,
                    citation: Citation::new(stored.hash, chunk.span.clone()),
                    section: chunk.section,
                    locator: chunk.locator,
                    text: &stored.content.text[chunk.span],
                };
                write((serde_json::to_string(&line).map_err(Error::internal)? + "\n").as_bytes())?;
                summary.chunks += 1;
            }
        }
        Ok(())
    })
}
