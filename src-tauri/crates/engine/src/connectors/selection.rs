//! Applies a change of a connector's include and exclude rules, or of its place, at once and before any sync.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use headwater_connectors::{Change, Connector as Origin, IGNORE_FILE, Listing, Place, WebSecrets};
use headwater_document::{CancellationToken, Result};

use super::Connectors;
use crate::{
    api::{Connector, FolderMatch},
    pipeline::{admit, origin},
    store::{
        Connection,
        checkpoints::{self, ConversionKeys, Known, Which},
        connector_state, connectors,
        connectors::Record,
        sources,
    },
};

/// What a slow drive has not listed by then is recorded by the next sync.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const LOCK: &str = "selection";

impl Connectors {
    /// Withdraws what the rules leave out, if they or the root differ from `before`. Returns the number of documents.
    pub(crate) fn apply_selection(&self, before: Option<&Connector>, connector: &Connector) -> Result<u64> {
        let is_same = |old: &Connector| old.options.selects_as(&connector.options);
        let has_moved = before.is_some_and(|old| old.root != connector.root && old.root.kind.can.stable_ids);
        if !has_moved && before.map_or(connector.options.exclude.is_empty(), is_same) {
            return Ok(0);
        }
        let Some(record) = self.store.read(|db| connectors::with_uuid(db, &connector.uuid))? else { return Ok(0) };
        self.reapply_rules(&record, before)
    }

    /// Applies the rules in a library where an earlier release left excluded text searchable, or that was restored from
    /// an archive, which does not say what is left out. Once that is done, a call reads only one row.
    pub(crate) fn apply_due_selections(&self) -> Result<()> {
        let Some(_lock) = self.store.turn(LOCK, &CancellationToken::default(), connectors::is_selection_due)? else {
            return Ok(());
        };
        for record in self.store.read(connectors::active)? {
            if !record.connector.unaccepted
                || !record.connector.root.kind.can.local
                || record.connector.is_on_this_computer()
            {
                // The connector's sync does the same, and reports what stands in the way.
                let _ = self.reapply_rules(&record, None);
            }
        }
        self.store.write(connectors::clear_selection_due)
    }

    /// Withdraws all that the connector now leaves out, including files that were moved into an excluded place. Returns
    /// the ids of the excluded sources that are already forgotten.
    pub(super) fn gather_left_out(&self, record: &Record) -> Result<Vec<i64>> {
        self.reapply_rules(record, None)?;
        let (origin, known) = (self.rules_of(&record.connector, false)?, self.sources_of(record)?);
        let deleted = known.iter().filter(|(_, one)| one.has_text && one.absence.is_some() && !one.left_out);
        let deleted: Vec<_> = deleted.map(|(key, one)| (key.as_str(), one)).collect();
        if !deleted.is_empty() {
            let ids: Vec<i64> = admit::moved_out(&*origin, &deleted).into_iter().map(|key| known[key].id).collect();
            self.store.write(|db| sources::leave_out(db, record.id, &ids))?;
        }
        Ok(left_out_by(&*origin, &known, |one| one.forgotten))
    }

    fn reapply_rules(&self, record: &Record, before: Option<&Connector>) -> Result<u64> {
        // A run under way goes by the old rules.
        let _lock = self.stop_and_lock(record)?;
        let origin = self.rules_of(&record.connector, before.is_some_and(|old| old.options.hidden))?;
        let known = self.sources_of(record)?;
        let leaving = left_out_by(&*origin, &known, |one| !one.forgotten && !one.left_out);
        let mut freed = Vec::new();
        if let Some(Ok(old)) = before.map(|old| self.rules_of(old, true)) {
            let still: HashSet<i64> = left_out_by(&*origin, &known, |one| one.left_out).into_iter().collect();
            freed = left_out_by(&*old, &known, |one| one.left_out && !still.contains(&one.id));
        }
        let withdrawn = self
            .store
            .write(|db| sources::let_in(db, &freed).and_then(|()| sources::leave_out(db, record.id, &leaving)))?;
        let Connector { root, options, .. } = &record.connector;
        if root.kind.can.stable_ids
            && (!options.exclude.is_empty() || Path::new(&root.location).join(IGNORE_FILE).exists())
        {
            self.record_excluded_items(record, &*origin)?;
        }
        Ok(withdrawn)
    }

    /// An ignore file can bring hidden files in. If the root cannot be read, hidden files are left out only if
    /// `judges_hidden`.
    fn rules_of(&self, connector: &Connector, judges_hidden: bool) -> Result<Box<dyn Origin>> {
        let is_readable = Path::new(&connector.root.location).read_dir().is_ok_and(|mut all| all.next().is_some());
        let mut connector = connector.clone();
        connector.options.hidden |= !is_readable && !judges_hidden;
        origin::open_offline(&connector, WebSecrets::default(), self.store.folder())
    }

    fn sources_of(&self, record: &Record) -> Result<HashMap<String, Known>> {
        let all = Which::Page { from: "", limit: u32::MAX as usize };
        let load = |db: &Connection| checkpoints::inventory(db, record.id, &all, &ConversionKeys::judge(db, |_| true)?);
        Ok(self.store.read(load)?.into_iter().collect())
    }

    /// Records the excluded items, so that a folder which is renamed before the next sync is recognised.
    fn record_excluded_items(&self, record: &Record, origin: &dyn Origin) -> Result<()> {
        let (began, mut found) = (Instant::now(), Vec::new());
        let saved_state = &connector_state::StoredState { store: &self.store, connector_id: record.id };
        let admit = admit::by_headers(&record.connector.options.read);
        let listing = Listing { may_read: false, only: None, admit, saved_state };
        // A folder that cannot be listed is reported by its sync.
        let _ = origin.changes(&listing, &mut |change| {
            if let Change::State(name, value) = change {
                found.push((name, value));
            }
            if began.elapsed() < TIME_LIMIT { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        self.store.write(|db| {
            found.iter().try_for_each(|(name, value)| connector_state::set(db, record.id, name, value.as_deref()))
        })
    }

    /// Counts the connector's documents that a folder or file has, by name. It reads none of them.
    pub fn fit(&self, name: &str, reference: &str) -> Result<FolderMatch> {
        let root = Place::resolve(reference, &Default::default())?.root;
        let keys = self.store.read(|db| sources::present_keys(db, connectors::named(db, name)?.id))?;
        let is_there = |key: &&String| root.kind.can.local && Path::new(&root.source_id(key)).is_file();
        Ok(FolderMatch { documents: keys.len() as u64, found: keys.iter().filter(is_there).count() as u64 })
    }
}

fn left_out_by(origin: &dyn Origin, known: &HashMap<String, Known>, counts: impl Fn(&Known) -> bool) -> Vec<i64> {
    let keys = known.iter().filter(|(_, one)| counts(one)).map(|(key, one)| (key.as_str(), one.member_len));
    admit::left_out(origin, keys).into_iter().map(|key| known[key].id).collect()
}
