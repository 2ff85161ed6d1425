//! The sources that a listing lacks. One whose bytes turn up under another key has moved.

use std::collections::{HashMap, HashSet};

use headwater_document::RawHash;

use crate::store::{
    checkpoints::Known,
    sources::{Absence, Outcome},
};

#[derive(Default)]
pub(super) struct Vanished {
    sources: Vec<Option<(String, Known)>>,
    /// Under a file name, and again under `None` for any name. Best candidate last.
    by_bytes: HashMap<(RawHash, Option<String>), Vec<usize>>,
    forgotten_bytes: HashSet<RawHash>,
}

impl Vanished {
    /// `displaced` holds the bytes of forgotten sources whose path now holds something else.
    pub(super) fn new(sources: impl Iterator<Item = (String, Known)>, displaced: HashSet<RawHash>) -> Self {
        let mut sources: Vec<(String, Known)> = sources.collect();
        sources.sort_by(|a, b| (just_vanished(&a.1), &b.0).cmp(&(just_vanished(&b.1), &a.0)));
        let (mut by_bytes, mut forgotten_bytes) = (HashMap::<_, Vec<usize>>::new(), displaced);
        for (index, (key, known)) in sources.iter().enumerate() {
            let Some(raw) = known.checkpoint.raw else { continue };
            if known.forgotten && just_vanished(known) {
                forgotten_bytes.insert(raw);
            } else if may_have_moved(known) {
                by_bytes.entry((raw, Some(file_name(key)))).or_default().push(index);
                by_bytes.entry((raw, None)).or_default().push(index);
            }
        }
        // All empty files are alike.
        forgotten_bytes.remove(&RawHash::of([]));
        Self { sources: sources.into_iter().map(Some).collect(), by_bytes, forgotten_bytes }
    }

    pub(super) fn had(&self, raw: RawHash) -> bool {
        self.by_bytes.contains_key(&(raw, None))
    }

    /// The old key of the source that moved to `key`. Among copies, one of the same name comes first.
    pub(super) fn claim(&mut self, raw: RawHash, key: &str) -> Option<String> {
        if !self.had(raw) {
            return None;
        }
        [Some(file_name(key)), None].into_iter().find_map(|name| {
            let candidates = self.by_bytes.get_mut(&(raw, name))?;
            std::iter::from_fn(|| candidates.pop()).find_map(|index| self.sources[index].take()).map(|(key, _)| key)
        })
    }

    /// Whether these bytes have just left a forgotten source's path.
    pub(super) fn was_forgotten(&self, raw: RawHash) -> bool {
        self.forgotten_bytes.contains(&raw)
    }

    pub(super) fn into_deleted(self) -> impl Iterator<Item = (String, Known)> {
        self.sources.into_iter().flatten()
    }
}

fn just_vanished(known: &Known) -> bool {
    matches!(known.absence, None | Some(Absence::Held))
}

/// A file long gone may only share a template or its damage with the new one, so it hands on its
/// history only if that changes nothing about what is searched.
fn may_have_moved(known: &Known) -> bool {
    known.has_text && (just_vanished(known) || (known.outcome == Outcome::Read && !known.retracted))
}

fn file_name(key: &str) -> String {
    key.rsplit('/').next().unwrap_or(key).to_owned()
}
