//! Holds what the library knows of the sources that a listing has not shown yet.
//!
//! They are loaded in the order of their keys, and only as far as the listing has come. Most listings are in about that
//! order, so few are held at a time. Any other order is still right, and only takes more memory.

use std::collections::{HashMap, HashSet};

use headwater_document::Result;

use super::{
    Run,
    deletions::{self, Baseline},
};
use crate::store::{
    checkpoints::{self, ConversionKeys, Known, Part, Which},
    originals, problems,
};

const PAGE_SOURCES: usize = 4096;

pub(super) struct Inventory<'a> {
    run: &'a Run<'a>,
    pub(super) unseen: HashMap<String, Known>,
    /// The keys of the sources that hold others, or once did.
    pub(super) container_keys: HashSet<String>,
    /// It is complete once all sources are loaded.
    pub(super) baseline: Baseline,
    /// The least key that may not be loaded yet, or `None` if all are.
    next: Option<String>,
    conversion_keys: ConversionKeys,
    /// The keys whose files are to be fetched, since their originals are wanted.
    lacking_originals: HashSet<String>,
    /// The keys to be read again. A document with some text has not failed, but its scanned pages have.
    unread_scans: HashSet<String>,
}

impl<'a> Inventory<'a> {
    pub(super) fn open(run: &'a Run<'a>) -> Result<Self> {
        let (options, id, only) = (&run.record.connector.options, run.record.id, run.options.only);
        let (conversion_keys, part, lacking_originals, unread_scans) = run.store.read(|db| {
            let conversion_keys = ConversionKeys::judge(db, |key| key.holds(&options.read))?;
            let part = only.map(|keys| Which::Part(Part { keys, absent_since: deletions::window_start() }));
            let part = part.map(|part| checkpoints::inventory(db, id, &part, &conversion_keys)).transpose()?;
            let lacking = (options.keep_originals && only.is_none()).then(|| originals::lacking(db, id)).transpose()?;
            let unread = run.request.retry_failed.then(|| problems::keys_that_call_for_ocr(db, id)).transpose()?;
            Ok((conversion_keys, part.unwrap_or_default(), lacking, unread))
        })?;
        let mut inventory = Self {
            run,
            unseen: HashMap::new(),
            container_keys: HashSet::new(),
            baseline: Baseline::begin(run, part.iter().map(|(_, known)| known))?,
            next: only.is_none().then(String::new),
            conversion_keys,
            lacking_originals: lacking_originals.into_iter().flatten().collect(),
            unread_scans: unread_scans.into_iter().flatten().collect(),
        };
        inventory.add(part);
        Ok(inventory)
    }

    /// Loads the source with this key, and its members.
    pub(super) fn reach(&mut self, key: &str) -> Result<()> {
        // A member's key is its container's and then `!/`. The character after `/` is `0`.
        let lacks = |next: &str| next.strip_prefix(key).map_or(next < key, |rest| rest < "!0");
        while self.next.as_deref().is_some_and(lacks) {
            self.load_page()?;
        }
        Ok(())
    }

    pub(super) fn load_all(&mut self) -> Result<()> {
        while self.next.is_some() {
            self.load_page()?;
        }
        Ok(())
    }

    fn load_page(&mut self) -> Result<()> {
        let which = Which::Page { from: self.next.as_deref().unwrap_or_default(), limit: PAGE_SOURCES };
        let page =
            self.run.store.read(|db| checkpoints::inventory(db, self.run.record.id, &which, &self.conversion_keys))?;
        self.next = page.get(PAGE_SOURCES - 1).map(|(last, _)| format!("{last}\0"));
        page.iter().for_each(|(_, known)| self.baseline.count(known));
        self.add(page);
        Ok(())
    }

    fn add(&mut self, sources: Vec<(String, Known)>) {
        for (key, mut known) in sources {
            known.checkpoint.settled &= !self.lacking_originals.contains(&key);
            known.conversion_key_holds &= !self.unread_scans.contains(&key);
            if (known.is_container || known.member_len > 0) && !self.container_keys.contains(known.outermost(&key)) {
                self.container_keys.insert(known.outermost(&key).to_owned());
            }
            self.unseen.insert(key, known);
        }
    }
}
