//! Tests what every connector promises. A backend implements [`Backend`] and calls `conformance!`.

use std::{ops::ControlFlow, sync::Arc};

use headwater_document::{Code, Diagnostic, ErrorCode};

use crate::{Admit, Change, Connector, FetchError, Item, Listing, NoState};

pub(crate) trait Backend: Default {
    const KEY: &str;
    /// The error once the root has been taken away.
    const AWAY: ErrorCode = ErrorCode::RootUnavailable;
    /// False for a queue, whose listings are never complete.
    const LISTS_EVERYTHING: bool = true;

    fn connector(&self) -> Box<dyn Connector>;
    fn put(&self, bytes: &[u8]);
    fn delete(&self);
    fn take_root_away(&self);
}

pub(crate) fn up_to(bytes: u64) -> Admit {
    Arc::new(move |_| Ok(bytes))
}

pub(crate) fn first_listing() -> Listing<'static> {
    Listing { may_read: true, only: None, admit: up_to(1 << 20), saved_state: &NoState }
}

/// Returns the items, and whether the listing was complete.
pub(crate) fn listing(connector: &dyn Connector) -> (Vec<Item>, bool) {
    let (mut items, mut complete) = (Vec::new(), false);
    // An error shows as a listing that is not complete.
    let _ = connector.changes(&first_listing(), &mut |change| {
        match change {
            Change::Seen(item) => items.push(item),
            Change::Complete => complete = true,
            _ => {}
        }
        ControlFlow::Continue(())
    });
    (items, complete)
}

fn holding<B: Backend>(bytes: &[u8]) -> (B, Box<dyn Connector>, Item) {
    let backend = B::default();
    backend.put(bytes);
    let connector = backend.connector();
    let (mut items, complete) = listing(&*connector);
    assert!(complete == B::LISTS_EVERYTHING && items.len() == 1);
    (backend, connector, items.remove(0))
}

pub(crate) fn a_listed_item_is_fetched_whole<B: Backend>() {
    let (_backend, connector, item) = holding::<B>(b"valve open");
    assert_eq!((item.key.as_str(), item.bytes), (B::KEY, 10));
    let fetched = connector.fetch(&item, &up_to(10)).unwrap();
    assert_eq!((fetched.bytes.as_slice(), fetched.fingerprint), (&b"valve open"[..], item.fingerprint));
}

pub(crate) fn the_fingerprint_changes_only_with_the_item<B: Backend>() {
    let (backend, connector, item) = holding::<B>(b"one");
    assert_eq!(listing(&*connector).0[0].fingerprint, item.fingerprint);
    backend.put(b"three");
    assert_ne!(listing(&*connector).0[0].fingerprint, item.fingerprint);
}

pub(crate) fn an_item_past_the_limit_is_refused<B: Backend>() {
    let (_backend, connector, item) = holding::<B>(b"valve open");
    let fetched = connector.fetch(&item, &up_to(9));
    assert!(matches!(fetched, Err(FetchError::Failed(why)) if why.code == Code::ContentTooLarge));
}

pub(crate) fn an_item_that_is_not_admitted_is_refused_with_its_label<B: Backend>() {
    let (_backend, connector, item) = holding::<B>(b"valve open");
    let none: Admit = Arc::new(|_| Err(Diagnostic::empty()));
    assert!(matches!(connector.fetch(&item, &none), Err(FetchError::Refused(label, _)) if !label.name.is_empty()));
}

pub(crate) fn a_deleted_item_is_gone_from_a_complete_listing<B: Backend>() {
    let (backend, connector, item) = holding::<B>(b"one");
    backend.delete();
    assert!(matches!(connector.fetch(&item, &up_to(10)), Err(FetchError::Gone)));
    assert!(matches!(listing(&*connector), (items, true) if items.is_empty()));
}

pub(crate) fn a_missing_root_is_an_error_and_never_a_complete_listing<B: Backend>() {
    let (backend, connector, _) = holding::<B>(b"one");
    backend.take_root_away();
    assert_eq!(connector.check().unwrap_err().code, B::AWAY);
    assert!(!listing(&*connector).1);
}

pub(crate) fn a_listing_that_was_stopped_is_not_complete<B: Backend>() {
    let (_backend, connector, _) = holding::<B>(b"one");
    let mut changes = Vec::new();
    let mut stop_at_once = |change| {
        if matches!(change, Change::Seen(_) | Change::Complete) {
            changes.push(change);
        }
        if changes.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    connector.changes(&first_listing(), &mut stop_at_once).unwrap();
    assert!(matches!(changes[..], [Change::Seen(_)]));
}

macro_rules! conformance {
    ($module:ident, $backend:ident) => {
        $crate::conformance::conformance!($module, $backend:
            a_listed_item_is_fetched_whole
            the_fingerprint_changes_only_with_the_item
            an_item_past_the_limit_is_refused
            an_item_that_is_not_admitted_is_refused_with_its_label
            a_deleted_item_is_gone_from_a_complete_listing
            a_missing_root_is_an_error_and_never_a_complete_listing
            a_listing_that_was_stopped_is_not_complete
        );
    };
    ($module:ident, $backend:ident: $($case:ident)*) => {
        mod $module {
            $(#[test]
            fn $case() {
                $crate::conformance::$case::<super::$backend>();
            })*
        }
    };
}
pub(crate) use conformance;
