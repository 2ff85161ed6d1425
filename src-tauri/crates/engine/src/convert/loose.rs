//! Converts files that belong to no connector, and touches no library.

use std::{
    ops::ControlFlow,
    sync::{Mutex, PoisonError, mpsc},
    thread,
};

use headwater_connectors::{Change, ConnectorKind, FetchError, Root, Selection, local_path};
use headwater_document::{Code, Content, Diagnostic, Document, Error, RawHash, Result};

use super::{Conversion, Converter, Pool, admit, parallelism};
use crate::{Stop, api::ReadOptions, document::document};

/// How many finished documents may wait for a slow one before them.
const AHEAD: usize = 16;

/// Gives `each` one document for every reference, in their order, until it returns an error.
pub fn convert_files(
    references: &[String],
    options: &ReadOptions,
    mut each: impl FnMut(Document) -> Result<()>,
) -> Result<()> {
    let (pool, stop) = (Pool::default(), Stop::default());
    let converter = Converter { pool: &pool, options, stop: &stop, connector_uuid: None };
    let (slots, in_order) = mpsc::sync_channel(AHEAD);
    let waiting = Mutex::new(references.iter());
    thread::scope(|scope| {
        for _ in 0..parallelism().min(references.len()) {
            let (slots, waiting, converter) = (slots.clone(), &waiting, &converter);
            // The slot is queued under the lock, which keeps the order.
            let next = move || {
                let mut waiting = waiting.lock().unwrap_or_else(PoisonError::into_inner);
                let (reference, (fill, slot)) = (waiting.next()?, mpsc::channel());
                slots.send(slot).ok().map(|()| (reference, fill))
            };
            scope.spawn(move || {
                while let Some((reference, fill)) = next() {
                    let _ = fill.send(convert_one(converter, reference));
                }
            });
        }
        drop(slots);
        let result = in_order.into_iter().try_for_each(|slot| each(slot.recv().map_err(Error::internal)??));
        stop.request();
        result
    })
}

fn convert_one(converter: &Converter<'_>, reference: &str) -> Result<Document> {
    let unreadable = |error: Error| Diagnostic::new(Code::Unreadable, error.message, error.remedy);
    let root = match Root::resolve(reference) {
        Ok(root) => root,
        Err(error) => {
            // What is not a path may be a URL, whose user and query can hold a secret.
            let scheme = || reference.split_inclusive("://").next().unwrap_or_default().to_owned();
            let location = local_path(reference).map_or_else(|_| scheme(), |path| path.to_string_lossy().into_owned());
            let root = Root { kind: ConnectorKind::File, location };
            return Ok(document(&root, "", Content::failed(unreadable(error)), None));
        }
    };
    let refused = |why: Diagnostic| Ok(document(&root, "", Content::failed(why), None));
    if root.kind == ConnectorKind::Folder {
        let remedy = "Name the files in it, or sync it with `headwater ingest`.";
        return refused(Diagnostic::new(Code::Unreadable, "This is a folder, not a file.", remedy));
    }
    let connector = root.open(&Selection::default())?;
    let mut listed = None;
    let listing = connector.changes(&mut |change| {
        if let Change::Seen(item) = change {
            listed = Some(item);
        }
        ControlFlow::Break(())
    });
    let gone = || Diagnostic::new(Code::Unreadable, "The file is no longer there.", "Check its path and try again.");
    let Some(mut item) = listed else { return refused(listing.err().map_or_else(gone, unreadable)) };
    let admitted = admit(root.location.len(), root.file_name(""), item.bytes, converter.options);
    let format = match item.refusal.take().map_or(admitted, |why| Err(*why)) {
        Ok(format) => format,
        Err(why) => return refused(why),
    };
    let bytes = match connector.fetch(&item, converter.options.max_bytes(format)) {
        Ok(fetched) => fetched.bytes,
        Err(FetchError::Failed(why)) => return refused(why),
        Err(FetchError::Gone) => return refused(gone()),
    };
    let conversion = converter.convert(format, root.file_name(""), &bytes, |_| Ok(None))?;
    let Conversion { content, recipe } = conversion.ok_or_else(|| Error::internal("the conversion was stopped"))?;
    Ok(document(&root, "", content, Some((&recipe, RawHash::of(&bytes)))))
}
