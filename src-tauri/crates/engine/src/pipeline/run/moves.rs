//! Tells moves from deletions. A source that a listing lacks has moved if its file, or else its bytes, turn up under
//! another key.

use std::collections::{BTreeMap, HashMap, HashSet};

use headwater_connectors::{Driver, FileId, Item};
use headwater_document::{INSIDE, RawHash};

use super::{plan::Step, prepare::Task};
use crate::store::{
    checkpoints::{Checkpoint, Known},
    sources::{Absence, Outcome},
};

#[derive(Default)]
pub(super) struct Vanished {
    sources: Vec<Option<(String, Known)>>,
    /// Indexes into `sources`, by the key that the same file has now, edited or not.
    by_new_key: HashMap<String, usize>,
    /// Indexes into `sources`, by hash and file name, and again with `None` for any name. The best candidate is last.
    by_bytes: HashMap<(RawHash, Option<String>), Vec<usize>>,
    /// Indexes into `sources` of the members, by their keys.
    members: BTreeMap<String, usize>,
    /// The same for those whose containers have moved, by their new keys.
    moved_members: BTreeMap<String, usize>,
    /// The new keys of what was left out inside those containers. A folder's ends in `/`.
    pub(super) still_out: Vec<String>,
    /// The new keys of forgotten files.
    forgotten_keys: HashSet<String>,
    /// The last hashes of the forgotten files that have just left their paths.
    forgotten_bytes: HashSet<RawHash>,
}

impl Vanished {
    /// `displaced` holds the checkpoints of forgotten sources whose path now holds something else.
    pub(super) fn new(mut sources: Vec<(String, Known)>, displaced: Vec<Checkpoint>, arrivals: &Arrivals) -> Self {
        sources.sort_by(|a, b| (just_vanished(&a.1), &b.0).cmp(&(just_vanished(&b.1), &a.0)));
        let mut vanished = Self::default();
        let forgotten = sources.iter().filter(|(_, known)| known.forgotten);
        let forgotten = forgotten.map(|(_, known)| (&known.checkpoint, just_vanished(known)));
        for (checkpoint, has_just_left) in forgotten.chain(displaced.iter().map(|checkpoint| (checkpoint, true))) {
            vanished.forgotten_keys.extend(arrivals.key_of(checkpoint).map(str::to_owned));
            vanished.forgotten_bytes.extend(checkpoint.raw.filter(|_| has_just_left));
        }
        for (index, (key, known)) in
            sources.iter().enumerate().filter(|(_, (_, known))| known.has_text || known.retracted)
        {
            if let Some(new_key) = arrivals.key_of(&known.checkpoint) {
                vanished.by_new_key.insert(new_key.to_owned(), index);
            } else if let Some(raw) = known.checkpoint.raw.filter(|_| may_have_moved(known)) {
                vanished.by_bytes.entry((raw, Some(file_name(key)))).or_default().push(index);
                vanished.by_bytes.entry((raw, None)).or_default().push(index);
            }
        }
        for (index, (key, _)) in sources.iter().enumerate().filter(|(_, (_, known))| known.member_len > 0) {
            vanished.members.insert(key.clone(), index);
        }
        Self { sources: sources.into_iter().map(Some).collect(), ..vanished }
    }

    /// Bytes that are back where they once were may have moved there, which only a commit can settle.
    pub(super) fn doubt_return(&self, Task { item, step, known, .. }: &mut Task) {
        if let (Step::Rehash, Some(known)) = (&*step, known)
            && known.absence.is_some()
            && known.checkpoint.raw.is_some_and(|raw| self.may_claim(raw, &item.key))
        {
            *step = Step::Convert;
        }
    }

    fn may_claim(&self, raw: RawHash, key: &str) -> bool {
        self.by_new_key.contains_key(key) || self.by_bytes.contains_key(&(raw, None))
    }

    /// The old key of the source that moved to `key`. Among copies, one of the same name comes first.
    pub(super) fn claim(&mut self, raw: RawHash, key: &str) -> Option<String> {
        if let Some(index) = self.by_new_key.remove(key) {
            return self.sources[index].take().map(|(key, _)| key);
        }
        if !self.may_claim(raw, key) || self.forgotten_keys.contains(key) {
            return None;
        }
        [Some(file_name(key)), None].into_iter().find_map(|name| {
            let candidates = self.by_bytes.get_mut(&(raw, name))?;
            std::iter::from_fn(|| candidates.pop()).find_map(|index| self.sources[index].take()).map(|(key, _)| key)
        })
    }

    /// Has the members of a container that has moved follow it, edited or not. Each still counts as vanished until the
    /// container gives it.
    pub(super) fn move_members(&mut self, from: &str, to: &str) {
        let start = format!("{from}{INSIDE}");
        for (key, index) in self.members.extract_if(start.clone()..format!("{start}{}", char::MAX), |_, _| true) {
            self.moved_members.insert(format!("{to}{}", &key[from.len()..]), index);
        }
    }

    /// Returns the old key of the member that has come to `key` with its container.
    pub(super) fn claim_member(&mut self, key: &str) -> Option<String> {
        self.sources[self.moved_members.remove(key)?].take().map(|(key, _)| key)
    }

    /// The ids of the members that followed a container here, and that it has not given.
    pub(super) fn ungiven_members_of(&self, key: &str) -> Vec<i64> {
        let start = format!("{key}{INSIDE}");
        let moved = self.moved_members.range(start.clone()..format!("{start}{}", char::MAX));
        moved.filter_map(|(_, &index)| Some(self.sources[index].as_ref()?.1.id)).collect()
    }

    /// A container that has moved and cannot be read keeps its members.
    pub(super) fn keep_members_of(&mut self, key: &str) {
        let start = format!("{key}{INSIDE}");
        for (_, index) in self.moved_members.extract_if(start.clone()..format!("{start}{}", char::MAX), |_, _| true) {
            self.sources[index].take_if(|(_, known)| known.absence.is_none());
        }
    }

    /// Adds sources that turned out to be gone while the others were read.
    pub(super) fn extend(&mut self, sources: Vec<(String, Known)>) {
        self.sources.extend(sources.into_iter().map(Some));
    }

    pub(super) fn is_still_out(&self, key: &str) -> bool {
        let is_in = |out: &str, rest: &str| rest.is_empty() || out.ends_with('/') || rest.starts_with(INSIDE);
        self.still_out.iter().any(|out| key.strip_prefix(out).is_some_and(|rest| is_in(out, rest)))
    }

    /// Whether this is a forgotten file under a new name.
    pub(super) fn was_forgotten(&self, raw: RawHash, key: &str) -> bool {
        // All empty files are alike.
        self.forgotten_keys.contains(key) || (self.forgotten_bytes.contains(&raw) && raw != RawHash::of([]))
    }

    pub(super) fn into_deleted(self) -> impl Iterator<Item = (String, Known)> {
        self.sources.into_iter().flatten()
    }
}

/// The keys of new items, by what a rename keeps. What several share, as hard links do, tells nothing.
pub(super) struct Arrivals {
    by_file_number: HashMap<u64, Vec<(String, FileId)>>,
    by_server_id: HashMap<String, Vec<String>>,
    driver: &'static dyn Driver,
}

impl Arrivals {
    /// Only the items that may be one of the `departed` will be kept.
    pub(super) fn awaiting<'a>(departed: impl Iterator<Item = &'a Checkpoint>, driver: &'static dyn Driver) -> Self {
        let (mut by_file_number, mut by_server_id) = (HashMap::new(), HashMap::new());
        for Checkpoint { fingerprint, .. } in departed {
            match driver.id_in(fingerprint) {
                Some(id) => by_server_id.extend([(id.to_owned(), Vec::new())]),
                None => by_file_number.extend(FileId::number_in(fingerprint).map(|number| (number, Vec::new()))),
            }
        }
        Self { by_file_number, by_server_id, driver }
    }

    pub(super) fn awaits_any(&self) -> bool {
        !(self.by_file_number.is_empty() && self.by_server_id.is_empty())
    }

    pub(super) fn add(&mut self, item: &Item) {
        if let Some(id) = item.file_id {
            self.by_file_number.entry(id.number).and_modify(|all| all.push((item.key.clone(), id)));
        } else if let Some(all) = self.driver.id_in(&item.fingerprint).and_then(|id| self.by_server_id.get_mut(id)) {
            all.push(item.key.clone());
        }
    }

    fn key_of(&self, Checkpoint { fingerprint, .. }: &Checkpoint) -> Option<&str> {
        if let Some(id) = self.driver.id_in(fingerprint) {
            let [key] = &self.by_server_id.get(id)?[..] else { return None };
            return Some(key);
        }
        let [(key, id)] = &self.by_file_number.get(&FileId::number_in(fingerprint)?)?[..] else { return None };
        id.had(fingerprint).then_some(key)
    }
}

fn just_vanished(known: &Known) -> bool {
    matches!(known.absence, None | Some(Absence::Held))
}

/// A file long gone may only share a template or its damage with the new one, so it hands on its
/// history only if that changes nothing about what is searched. One that is left out may still be in its place.
fn may_have_moved(known: &Known) -> bool {
    just_vanished(known) || (known.outcome == Outcome::Read && !known.retracted && !known.left_out)
}

fn file_name(key: &str) -> String {
    key.rsplit('/').next().unwrap_or(key).to_owned()
}
