//! Keeps an excluded file from coming in through a rename, and tells a move to an excluded place from a deletion.
//!
//! A walk saves the identity of each file or folder that a pattern names (an anchor) in the connector state. Before the
//! next walk, an anchor that has moved is looked for, and the pattern is repeated for its new name.

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    fs::DirEntry,
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{
    FileId, Folder,
    select::{KeyFilter, has_exact_name},
    stat::Stat,
};
use crate::{
    Change, ConnectorState, Fingerprint, Item, Rename, Renames, globs,
    selection::{Candidate, Verdict},
};

const STATE_KEY: &str = "anchors";

/// The file or folder that the literal start of a pattern names, such as `tax` for `tax/*.pdf`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Named {
    key: String,
    /// The rest of the pattern. It is empty when the named thing itself is what is left out.
    tail: String,
    /// A suffix that turns `key` into a key that the pattern left out. It ends in `/` for a folder.
    sample: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Anchor {
    named: Named,
    id: FileId,
    /// The file was looked for and not found, so only new items are compared with it.
    is_away: bool,
}

impl Named {
    /// Returns `None` for a pattern such as `draft-*`, under which a rename is how a file is let in.
    pub(super) fn by(&Candidate { key, is_folder, .. }: &Candidate<'_>, verdict: &Verdict<'_>) -> Option<Self> {
        let &Verdict::Excluded { ref pattern, prefix_len } = verdict else { return None };
        let parts: Vec<&str> = pattern.trim_matches('/').split('/').collect();
        let literal = parts.iter().take_while(|part| is_literal(part)).count();
        let (named, tail) = match literal {
            0 => return None,
            _ if literal == parts.len() => (key, String::new()),
            _ => {
                let (end, _) = key[prefix_len..].match_indices('/').nth(literal - 1)?;
                (&key[..prefix_len + end], parts[literal..].join("/") + if pattern.ends_with('/') { "/" } else { "" })
            }
        };
        let sample = key[named.len()..].to_owned() + if is_folder { "/" } else { "" };
        Some(Self { key: named.to_owned(), tail, sample })
    }

    pub(super) fn exactly(path: &str) -> Self {
        let key = path.trim_end_matches('/');
        Self { key: key.to_owned(), tail: String::new(), sample: path[key.len()..].to_owned() }
    }

    /// Returns the identity of whatever is now at the key, in exactly that spelling.
    fn id(&self, root: &Path) -> Option<FileId> {
        let mut path = root.to_owned();
        let is_spelled = self.key.split('/').all(|name| {
            let holds = has_exact_name(&path, name);
            path.push(name);
            holds
        });
        FileId::at(&path).filter(|_| is_spelled)
    }

    /// Returns the rename only if the rules leave out the old key and would take in the new one.
    fn renamed(&self, filter: &mut KeyFilter<'_>, to: &str) -> Option<Rename> {
        let mut is_out = |key: &str| filter.leaves_out(&format!("{key}{}", self.sample)).unwrap_or(true);
        let exclude = match self.tail.as_str() {
            "" => globs::exactly(&format!("{to}{}", self.sample)),
            tail => format!("{}/{tail}", globs::escaped(&format!("/{to}"))),
        };
        (is_out(&self.key) && !is_out(to)).then(|| Rename { from: self.key.clone(), to: to.to_owned(), exclude })
    }
}

/// A class of one character, such as `[*]`, only escapes it.
fn is_literal(part: &str) -> bool {
    let mut chars = part.chars();
    while let Some(c) = chars.next() {
        if matches!(c, '*' | '?' | '{') || (c == '[' && chars.nth(1) != Some(']')) {
            return false;
        }
    }
    true
}

fn saved_anchors(saved_state: &dyn ConnectorState) -> BTreeSet<Anchor> {
    saved_state.get(STATE_KEY).and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn state_entry(anchors: &BTreeSet<Anchor>) -> Option<(String, Vec<u8>)> {
    serde_json::to_vec(anchors).ok().map(|bytes| (STATE_KEY.into(), bytes))
}

/// The anchors that one walk has met, with one sample for each.
#[derive(Default)]
pub(super) struct Anchors(HashMap<(String, String), Anchor>);

impl Anchors {
    pub(super) fn add(&mut self, root: &Path, named: Named) {
        if let Entry::Vacant(place) = self.0.entry((named.key.clone(), named.tail.clone()))
            && let Some(id) = FileId::at(&root.join(&named.key))
        {
            place.insert(Anchor { named, id, is_away: false });
        }
    }

    /// Returns `None` if all anchors are saved already. It drops none, since one may have been renamed during the walk.
    pub(super) fn into_change(mut self, saved_state: &dyn ConnectorState) -> Option<Change> {
        let mut all = (!self.0.is_empty()).then(|| saved_anchors(saved_state))?;
        for old in all.iter().filter(|old| !old.is_away) {
            let place = (old.named.key.clone(), old.named.tail.clone());
            if self.0.get(&place).is_some_and(|new| new.id == old.id) {
                self.0.remove(&place);
            }
        }
        (!self.0.is_empty()).then(|| {
            all.retain(|old| !old.is_away || self.0.values().all(|new| new.id != old.id));
            all.extend(self.0.into_values());
            Change::State(STATE_KEY.into(), serde_json::to_vec(&all).ok())
        })
    }
}

fn by_file_number<'k, 'f>(sources: &[(&'k str, &'f Fingerprint)]) -> HashMap<u64, (&'k str, &'f Fingerprint)> {
    sources.iter().filter_map(|&one| Some((FileId::number_in(one.1)?, one))).collect()
}

/// Reads the file number from the listing, which saves a `stat` of each entry.
fn number_of(entry: &DirEntry) -> Option<u64> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::DirEntryExt::ino(entry));
    #[cfg(not(unix))]
    entry.metadata().ok().map(|metadata| FileId::listed(&metadata).number)
}

pub(super) fn find(folder: &Folder, saved_state: &dyn ConnectorState) -> Renames {
    let stays = |one: &Anchor| one.is_away || one.named.id(&folder.root).is_some_and(|now| now.is_still(one.id));
    let (mut kept, lost): (BTreeSet<Anchor>, BTreeSet<Anchor>) =
        saved_anchors(saved_state).into_iter().partition(stays);
    // The empty mount point of an unplugged drive says nothing.
    if lost.is_empty() || !folder.root.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Renames::default();
    }
    let (numbers, mut places) = (lost.iter().map(|anchor| anchor.id.number).collect::<BTreeSet<_>>(), HashMap::new());
    folder.visit_all(|key, entry| {
        if cfg!(windows) || number_of(entry).is_some_and(|number| numbers.contains(&number)) {
            places.extend(
                FileId::at(&entry.path()).filter(|id| numbers.contains(&id.number)).map(|id| (id, key.to_owned())),
            );
        }
    });
    let (mut filter, mut found) = (KeyFilter::new(folder), Vec::new());
    for old in lost {
        // An editor that saves by rename leaves another file in its place.
        let successor = old.named.id(&folder.root).map(|id| Anchor { id, ..old.clone() });
        if let Some(key) = places.get(&old.id) {
            found.extend(old.named.renamed(&mut filter, key));
            kept.insert(Anchor { named: Named { key: key.clone(), ..old.named }, ..old });
        } else if successor.is_none() && old.id.is_never_reused() {
            kept.insert(Anchor { is_away: true, ..old });
        }
        kept.extend(successor);
    }
    Renames { found, note: state_entry(&kept) }
}

/// Finds renames among new items: anchors that have come back, and unsaved ones, which are known by their documents.
pub(super) fn among_arrivals(
    folder: &Folder,
    arrivals: &[&Item],
    left_out: &[(&str, &Fingerprint)],
    saved_state: &dyn ConnectorState,
) -> Renames {
    let mut moves: BTreeSet<(Named, &str)> = BTreeSet::new();
    let (mut filter, mut anchors) = (KeyFilter::new(folder), saved_anchors(saved_state));
    let away: Vec<Anchor> = anchors.iter().filter(|anchor| anchor.is_away).cloned().collect();
    let mut on_the_way = BTreeSet::new();
    for key in arrivals.iter().filter(|_| !away.is_empty()).map(|item| item.key.as_str()) {
        on_the_way.extend(key.match_indices('/').map(|(at, _)| &key[..at]).chain([key]));
    }
    for key in on_the_way {
        let id = FileId::at(&folder.root.join(key));
        for back in away.iter().filter(|anchor| Some(anchor.id) == id) {
            moves.insert((back.named.clone(), key));
            anchors.remove(back);
            anchors.insert(Anchor {
                named: Named { key: key.into(), ..back.named.clone() },
                id: back.id,
                is_away: false,
            });
        }
    }
    let state = (!moves.is_empty()).then(|| state_entry(&anchors)).flatten();
    let by_number = by_file_number(left_out);
    moves.extend(arrivals.iter().filter_map(|item| {
        let id = item.file_id?;
        let (old_key, _) = by_number.get(&id.number).filter(|(_, earlier)| id.had(earlier))?;
        // If the excluded folder is still there, the file was taken out of it.
        let named = filter.first_refusal(old_key, Named::by).ok()??.filter(|named| named.id(&folder.root).is_none())?;
        item.key.strip_suffix(&old_key[named.key.len()..]).map(|to| (named, to))
    }));
    let mut found: Vec<Rename> = moves.iter().filter_map(|(named, to)| named.renamed(&mut filter, to)).collect();
    found.dedup_by(|one, other| one.exclude == other.exclude);
    Renames { found, note: state }
}

pub(super) fn moved_out<'k>(folder: &Folder, vanished: &[(&'k str, &Fingerprint)]) -> Vec<&'k str> {
    let by_number = by_file_number(vanished);
    let (mut filter, mut moved) = (KeyFilter::new(folder), Vec::new());
    folder.visit_all(|key, entry| {
        let Some((old_key, earlier)) = number_of(entry).and_then(|number| by_number.get(&number)) else { return };
        let is_same = entry.metadata().is_ok_and(|now| {
            FileId::listed(&now).had(earlier)
                || Stat::parse(earlier).is_some_and(|then| Stat::of(&now).is_renamed(then))
        });
        if is_same && filter.leaves_out(key).unwrap_or(false) {
            moved.push(*old_key);
        }
    });
    moved
}
