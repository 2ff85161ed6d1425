//! What the library knows of the members of one container, and whether that is a reason to open it.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    iter, mem,
};

use headwater_connectors::Item;
use headwater_convert::Member;
use headwater_document::{INSIDE, Result};
use serde::{Deserialize, Serialize};

use super::{
    Run,
    consider::{admitted, task},
    plan::{Step, plan},
    prepare::Task,
};
use crate::store::{checkpoints::Known, index, members, sources};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Members {
    /// The members at any depth, by key.
    pub(super) known: BTreeMap<String, Known>,
    /// Whether the container is to be opened even if its bytes are as they were.
    pub(super) are_due: bool,
}

impl Members {
    /// Takes the members of the listed `containers` out of `sources`, and returns them by their containers' keys.
    pub(super) fn gather(sources: &mut HashMap<String, Known>, containers: &[Item]) -> HashMap<String, Self> {
        let mut all = HashMap::<String, Self>::new();
        let keys: HashSet<&str> = containers.iter().map(|item| item.key.as_str()).collect();
        for (key, known) in sources.extract_if(|key, known| known.member_len > 0 && keys.contains(known.outermost(key)))
        {
            all.entry(known.outermost(&key).to_owned()).or_default().known.insert(key, known);
        }
        all
    }

    /// Returns a member's path. It keeps the one that its bytes had, whatever has become of its namesakes.
    pub(super) fn path_of(&self, container: &Item, member: &Member) -> String {
        let [own, other] = [&member.name, &member.other_name].map(|name| format!("{INSIDE}{name}"));
        let known = self.known.get(&format!("{}{other}", container.key));
        if known.is_some_and(|known| known.checkpoint.raw == Some(member.body.raw)) { other } else { own }
    }

    /// Takes out a member, and the members in it.
    pub(super) fn take(&mut self, key: &str) -> (Option<Known>, Self) {
        let start = format!("{key}{INSIDE}");
        let end = format!("{start}{}", char::MAX);
        (
            self.known.remove(key),
            Self { known: self.known.extract_if(start..end, |_, _| true).collect(), are_due: false },
        )
    }

    pub(super) fn ids(&self) -> Vec<i64> {
        self.known.values().map(|known| known.id).collect()
    }

    /// Whether an earlier pass did not finish the container, or a member would be read otherwise now.
    pub(super) fn call_for_opening(&self, run: &Run<'_>, container: &Known) -> bool {
        let is_at_hand =
            |known: &Known| known.absence.is_none() && !known.forgotten && !known.checkpoint.fingerprint.0.is_empty();
        let at_hand = || self.known.iter().filter(|(_, known)| is_at_hand(known));
        let is_unfinished = |known: &Known| {
            known.is_container
                && (known.passed_over.is_none() || (run.request.retry_failed && known.checkpoint.crashes > 0))
        };
        let is_stale = |(key, known): (&String, &Known)| {
            let item = item_of(Item::of(key), known);
            !matches!(plan(&item, admitted(run, &item), Some(known), run.request), Step::Keep)
        };
        container.is_container
            && !container.forgotten
            && (container.absence.is_some()
                || iter::once(container).chain(at_hand().map(|(_, known)| known)).any(is_unfinished)
                || at_hand().any(is_stale))
    }

    /// Counts the members of a container that stays shut. Returns the tasks of those whose failure is to be logged.
    pub(super) fn keep(self, run: &Run<'_>, container: &Item) -> Vec<Task> {
        let (absent, present): (Vec<_>, Vec<_>) =
            self.known.into_iter().partition(|(_, known)| known.absence.is_some());
        if !absent.is_empty() {
            run.dropped_members.lock().extend(absent);
        }
        let kept = |(key, known): (String, Known)| {
            task(run, item_of(container.member(&key[container.key.len()..]), &known), Some(known), Step::Keep)
        };
        present.into_iter().filter_map(kept).collect()
    }
}

/// Has the containers opened again whose members the rules no longer leave out.
pub(super) fn let_in(run: &Run<'_>, sources: &mut HashMap<String, Known>) {
    let paths = |(key, known): (&'_ String, &'_ Known)| -> Vec<(String, String)> {
        known.passed_over.iter().flatten().map(|path| (key.clone(), format!("{key}{path}"))).collect()
    };
    let passed_over: Vec<(String, String)> = sources.iter().flat_map(paths).collect();
    let still_out: HashSet<&str> =
        run.origin.left_out(passed_over.iter().map(|(_, key)| key.as_str()).collect()).into_iter().collect();
    for (container, _) in passed_over.iter().filter(|(_, key)| !still_out.contains(key.as_str())) {
        sources.entry(container.clone()).and_modify(|known| known.passed_over = None);
    }
}

/// Returns the members that their containers no longer have. One that was retracted stays so wherever it has moved.
pub(super) fn dropped(run: &Run<'_>) -> Result<Vec<(String, Known)>> {
    let (dropped, began) = (mem::take(&mut *run.dropped_members.lock()), run.journal.report().started_at);
    for (_, known) in dropped.iter().filter(|(_, known)| known.retracted && known.absence.is_none()) {
        run.write(|db| {
            let moved = members::successors_of_retracted(db, known.id, began)?;
            moved.iter().try_for_each(|&id| sources::set_retracted(db, id, true))?;
            let inside = members::within(db, &moved.iter().copied().collect())?;
            members::retract_with_container(db, &inside)?;
            index::refresh_all(db, moved.into_iter().chain(inside))
        })?;
    }
    Ok(dropped)
}

/// Describes a member as it was when its container was last opened.
fn item_of(mut item: Item, known: &Known) -> Item {
    (item.bytes, item.member_len) = (known.bytes, known.member_len);
    (item.fingerprint, item.label) = (known.checkpoint.fingerprint.clone(), known.checkpoint.label.clone());
    item
}
