use std::{io::Write, sync::Arc, time::SystemTime};

use futures_util::FutureExt;
use headwater_access::http::runtime;
use tempfile::TempDir;

use super::{
    address::{caution, resolve},
    entry::Head,
    queue::{OVERHEAD_BYTES, Queue, Upload},
};
use crate::{
    Connector, Label, Owner, Root, Setup,
    conformance::{Backend, conformance},
};

struct Queued(TempDir);

impl Default for Queued {
    fn default() -> Self {
        Self(TempDir::new().unwrap())
    }
}

impl Queued {
    fn open(&self, capacity: u64) -> Arc<Queue> {
        Queue::open(self.0.path(), capacity).unwrap()
    }

    fn send(&self, label: Option<Label>, bytes: &[u8]) {
        let upload = runtime().block_on(Upload::begin(&self.open(1 << 20), bytes.len() as u64, false)).unwrap();
        let (head, mut file) =
            (Head { id: Self::KEY.into(), label, received: SystemTime::now() }, upload.create().unwrap());
        file.write_all(&[&head.line().unwrap(), bytes].concat()).unwrap();
        upload.finish(file).unwrap();
    }
}

impl Backend for Queued {
    const KEY: &str = "../é +100%#.txt";
    const LISTS_EVERYTHING: bool = false;

    fn connector(&self) -> Box<dyn Connector> {
        let setup = Setup { owner: Owner { folder: self.0.path().into(), ..Owner::default() }, ..Setup::default() };
        Root::new(&super::WEBHOOK, "webhook://127.0.0.1:8750".into()).open(&setup).unwrap()
    }

    fn put(&self, bytes: &[u8]) {
        self.send(Some(Label::named("a.txt")), bytes);
    }

    fn delete(&self) {
        self.send(None, b"");
    }

    fn take_root_away(&self) {
        std::fs::remove_dir_all(&self.0).unwrap();
    }
}

// The other cases are about complete listings.
conformance!(conforms, Queued:
    a_listed_item_is_fetched_whole
    the_fingerprint_changes_only_with_the_item
    an_item_past_the_limit_is_refused
    an_item_that_is_not_admitted_is_refused_with_its_label
    a_listing_that_was_stopped_is_not_complete
);

#[test]
fn an_address_is_loopback_unless_it_names_another() {
    for (reference, address, is_exposed) in [
        ("webhook://8750", "127.0.0.1:8750", false),
        ("webhook://:8750", "127.0.0.1:8750", false),
        ("WEBHOOK://LocalHost:8750/", "127.0.0.1:8750", false),
        ("webhook://[::1]:8750", "[::1]:8750", false),
        ("webhook://0.0.0.0:8750", "0.0.0.0:8750", true),
        ("webhook://192.0.2.7:80", "192.0.2.7:80", true),
    ] {
        let location = resolve(reference).unwrap();
        assert_eq!((caution(&location).is_some(), location), (is_exposed, format!("webhook://{address}")));
    }
    for rest in ["", "127.0.0.1", "127.0.0.1:0", ":70000", "example.org:80", "hush@127.0.0.1:80", "127.0.0.1:80/hush"] {
        assert!(!resolve(&format!("webhook://{rest}")).unwrap_err().to_string().contains("hush"));
    }
}

#[test]
fn uploads_of_unknown_length_never_wait_for_each_other() {
    let folder = Queued::default();
    let queue = folder.open(2 * OVERHEAD_BYTES + 100);
    let begin = || Upload::begin(&queue, 0, true).now_or_never().unwrap().unwrap();
    let (mut one, mut other) = (begin(), begin());
    assert_eq!(one.grow_to(60, true).now_or_never(), Some(true));
    assert_eq!(other.grow_to(60, true).now_or_never(), Some(false));
    drop(other);
    assert_eq!(one.grow_to(200, true).now_or_never(), Some(true));
}
