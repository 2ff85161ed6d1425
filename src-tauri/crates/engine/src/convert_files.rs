//! Converts files and URLs that belong to no connector, and touches no library.

mod tree;

use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread,
};

use headwater_connectors::{Change, FetchError, Item, Listing, NoState, Place, Root, WebSecrets};
use headwater_convert::{Allowance, Container, Converter, ReadOptions, WorkerPool, parallelism};
use headwater_document::{CancellationToken, Code, Content, Diagnostic, Error, Label, Result};
use headwater_models::ocr::VISION;
use parking_lot::Mutex;

pub use self::tree::Converted;
use self::tree::{Give, Tree};
use crate::{
    api::{ConnectorChange, ConnectorOptions},
    engine::Engine,
    pipeline::{
        Lookup, admit,
        document::{document, tags},
        load::{Loaded, load},
        origin, resolve_ocr,
    },
};

/// How many finished documents may wait for a slow one before them.
const AHEAD: usize = 16;

/// Gives `each` one document for every reference, in their order, until it returns an error. A container's members
/// follow it, marked as inner. The library is opened only for its vision model.
pub fn convert_files(
    references: &[String],
    change: &ConnectorChange,
    library: Option<PathBuf>,
    mut each: impl FnMut(Converted) -> Result<()>,
) -> Result<()> {
    let (pool, stop) = (WorkerPool::default(), CancellationToken::default());
    let usual = ConnectorOptions { read: ReadOptions::usual(), ..ConnectorOptions::default() };
    let mut options = change.options(&Root::unreadable(String::new()), &usual)?;
    options.read.find_ocr_engine();
    let engine = (options.read.ocr.as_deref() == Some(VISION)).then(|| Engine::open(library)).transpose()?;
    let library = engine.as_ref().map(|engine| &*engine.library.store);
    library.into_iter().try_for_each(|library| resolve_ocr(&mut options.read, library))?;
    let (resources, interrupted) = (Box::new(Lookup { store: library, connector_uuid: "" }), &Default::default());
    let converter = Converter::new(&pool, &options.read, resources, &stop, interrupted);
    let (slots, in_order) = mpsc::sync_channel(AHEAD);
    let waiting = Mutex::new(references.iter());
    thread::scope(|scope| {
        for _ in 0..parallelism().min(references.len()) {
            let (slots, waiting, converter) = (slots.clone(), &waiting, &converter);
            // The slot is queued under the lock, which keeps the order.
            let next = move || {
                let mut waiting = waiting.lock();
                let (reference, (fill, slot)) = (waiting.next()?, mpsc::sync_channel(AHEAD));
                slots.send(slot).ok().map(|()| (reference, fill))
            };
            scope.spawn(move || {
                while let Some((reference, fill)) = next() {
                    // Nobody waits for a result once an earlier document has ended the command.
                    let mut give = |converted| drop(fill.send(Ok(converted)));
                    if let Err(error) = convert_one(converter, change, reference, &mut give) {
                        drop(fill.send(Err(error)));
                    }
                }
            });
        }
        drop(slots);
        let result = in_order.into_iter().flatten().try_for_each(|converted| each(converted?));
        stop.cancel();
        result
    })
}

fn unreadable(error: Error) -> Diagnostic {
    Diagnostic::new(Code::Unreadable, error.message, error.remedy)
}

fn not_one_file(what: &str) -> Diagnostic {
    let remedy = "Name each file by itself, or sync them with `headwater ingest`.";
    Diagnostic::new(Code::Unreadable, format!("This is {what}, not a file."), remedy)
}

fn gone() -> Diagnostic {
    Diagnostic::new(Code::Unreadable, "There is no such file.", "Check its path and try again.")
}

fn convert_one(converter: &Converter<'_>, change: &ConnectorChange, reference: &str, give: Give<'_>) -> Result<()> {
    let mut refused = |root: &Root, key: &str, why: Diagnostic| {
        give(Converted { document: document(root, key, Content::failed(why), None), is_inner: false });
        Ok(())
    };
    let Place { root, more_urls, secret_urls, password } = match Place::resolve(reference, &change.options) {
        Ok(place) => place,
        Err(error) => return refused(&Root::unreadable(origin::shown(reference)), "", unreadable(error)),
    };
    if (root.kind.can.local && root.kind.can.tree) || !more_urls.is_empty() {
        return refused(&root, "", not_one_file(if more_urls.is_empty() { "a folder" } else { "a list" }));
    }
    if root.kind.can.only_stream || root.kind.can.notifies {
        return refused(&Root::unreadable(root.location), "", not_one_file("a stream"));
    }
    let secrets = WebSecrets { urls: secret_urls, ..WebSecrets::default() };
    let mut setup = origin::loose_setup(&change.options(&root, &ConnectorOptions::default())?, secrets, converter.stop);
    if password.is_some() {
        setup.owner.secret = Arc::new(move || Ok(password.clone()));
    }
    let connector = match root.open(&setup) {
        Ok(connector) => connector,
        Err(error) => return refused(&root, "", unreadable(error)),
    };
    let (admit, mut listed) = (admit::by_headers(converter.options), Err(gone()));
    let listing = connector.changes(
        &Listing { may_read: true, only: None, admit: admit.clone(), saved_state: &NoState },
        &mut |change| {
            listed = match change {
                Change::Seen(item) if root.kind.can.tree && !item.key.is_empty() => Err(not_one_file("a folder")),
                Change::Seen(item) => Ok(item),
                Change::Gone(_, Some(why)) => Err(why),
                _ => return ControlFlow::Continue(()),
            };
            ControlFlow::Break(())
        },
    );
    let mut item: Item = match listing.map_err(unreadable).and(listed) {
        Ok(item) => item,
        Err(why) => return refused(&root, "", why),
    };
    let admitted = admit::by_listing(&root, &item.key, item.label.as_deref(), item.bytes, converter.options);
    if let Some(why) = item.refusal.take().map(|why| *why).or(admitted.err()) {
        return refused(&root, &item.key, why);
    }
    let Loaded { fetched, body } = match load(&*connector, &mut item, &admit, converter.options) {
        Ok(loaded) => loaded,
        Err(FetchError::Failed(why) | FetchError::Refused(_, why)) => return refused(&root, &item.key, why),
        Err(FetchError::Root(error)) => return refused(&root, &item.key, unreadable(error)),
        Err(FetchError::Gone | FetchError::Stopped) => return refused(&root, &item.key, gone()),
    };
    let label = fetched.label.unwrap_or_else(|| Label::named(root.file_name(&item.key)));
    let tree = Tree { converter, root: &root, origin: &*connector, tags: tags(fetched.tags).0 };
    tree.convert(
        &item.key,
        &Container { label: &label, body: &body, depth: 0, allowance: &Allowance::for_file(body.size) },
        give,
    )
}
