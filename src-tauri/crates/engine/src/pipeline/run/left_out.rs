//! Keeps left-out files out. They are withdrawn at once, under every policy and with no hold, and a rename does not
//! bring them back.

use std::collections::{BTreeSet, HashMap};

use headwater_connectors::{Connector as Origin, Item, Rename, Renames, WebSecrets};
use headwater_document::{Error, ErrorCode, INSIDE, Remedy, Result};

use super::{Context, Run, dry_run};
use crate::{
    api::Fate,
    pipeline::origin,
    store::{
        self, Connection, Store,
        checkpoints::Known,
        connector_state::{self, StoredState},
        connectors::{self, Record},
        members,
        sources::{self, Absence},
    },
};

/// Adds an exclude for whatever was left out by name and has been renamed. Returns a warning for each.
pub(super) fn follow_renames(context: &Context<'_>, record: &mut Record) -> Result<Vec<Error>> {
    let (store, connector_id) = (&*context.pipeline.store, record.id);
    // The run itself reports a connector that cannot be opened.
    let open = || origin::open(&record.connector, WebSecrets::default(), store.folder(), context.stop).ok();
    let Some(folder) = (record.connector.root.kind.can.stable_ids).then(open).flatten() else {
        return Ok(Vec::new());
    };
    let Renames { found, note } = folder.renames(&StoredState { store, connector_id });
    if !context.request.dry_run {
        follow(store, record, &found, note)?;
    }
    record.connector.options.add_excludes(excludes(&found));
    Ok(found.iter().map(warning).collect())
}

/// Adds excludes for the renames that only a listing's new items show. Returns those renames.
pub(super) fn follow_returns(
    run: &Run<'_>,
    arrivals: &[&Item],
    unseen: &HashMap<String, Known>,
) -> Result<Vec<Rename>> {
    let (store, connector_id) = (run.store, run.record.id);
    let left_out = unseen.iter().filter(|(_, known)| known.left_out && known.member_len == 0);
    let left_out: Vec<_> = left_out.map(|(key, known)| (key.as_str(), &known.checkpoint.fingerprint)).collect();
    let Renames { mut found, note } = run.origin.returns(arrivals, &left_out, &StoredState { store, connector_id });
    // Files that were moved into a folder which is read were meant to come in.
    found.retain(|rename| !store.read(|db| sources::was_listed(db, connector_id, &rename.to)).unwrap_or(false));
    if !run.request.dry_run {
        follow(store, run.record, &found, note)?;
    }
    found.iter().for_each(|rename| run.journal.warn(warning(rename)));
    Ok(found)
}

/// Opens the connector with the excludes of these renames, to ask what it leaves out now.
pub(super) fn origin_after(run: &Run<'_>, renames: &[Rename]) -> Result<Box<dyn Origin>> {
    let mut connector = run.record.connector.clone();
    connector.options.add_excludes(excludes(renames));
    origin::open_offline(&connector, WebSecrets::default(), run.store.folder())
}

/// Adds excludes for what was left out by its path inside a container that has moved. Returns its new keys.
pub(super) fn follow_inside(
    run: &Run<'_>,
    db: &Connection,
    container_id: i64,
    from: &str,
    to: &str,
) -> store::Result<Vec<String>> {
    let (root, is_out) = (&run.record.connector.root, |key: &str| !run.origin.left_out(vec![key]).is_empty());
    let mut paths = BTreeSet::new();
    for path in members::left_out_paths(db, container_id)?.iter().filter(|path| !is_out(&format!("{to}{path}"))) {
        let folders = path.match_indices('/').map(|(at, _)| &path[..=at]).filter(|folder| !folder.ends_with(INSIDE));
        paths.extend(folders.chain([&**path]).find(|path| is_out(&format!("{from}{path}"))).map(str::to_owned));
    }
    let rename = |path: String| {
        let (from, to) = (format!("{from}{path}"), format!("{to}{path}"));
        Rename { exclude: root.kind.driver.exclude_for(root, &to), from, to }
    };
    let renames: Vec<Rename> = paths.into_iter().map(rename).collect();
    if !renames.is_empty() {
        add_excludes(db, run.record, &renames)?;
    }
    renames.iter().for_each(|rename| run.journal.warn(warning(rename)));
    Ok(renames.into_iter().map(|rename| rename.to).collect())
}

fn add_excludes(db: &Connection, record: &Record, renames: &[Rename]) -> store::Result<()> {
    let mut connector = connectors::reread(db, record)?.connector;
    connector.options.add_excludes(excludes(renames));
    connector.options.followed_excludes.extend(excludes(renames));
    connectors::save(db, &connector)
}

fn excludes(renames: &[Rename]) -> impl Iterator<Item = String> {
    renames.iter().map(|rename| rename.exclude.clone())
}

fn follow(store: &Store, record: &Record, renames: &[Rename], state: Option<(String, Vec<u8>)>) -> Result<()> {
    if renames.is_empty() && state.is_none() {
        return Ok(());
    }
    store.write(|db| {
        if !renames.is_empty() {
            add_excludes(db, record, renames)?;
        }
        renames.iter().try_for_each(|Rename { from, to, .. }| sources::rename_left_out(db, record.id, from, to))?;
        state.iter().try_for_each(|(name, value)| connector_state::set(db, record.id, name, Some(value)))
    })
}

fn warning(Rename { from, to, exclude }: &Rename) -> Error {
    Error::new(
        ErrorCode::StillLeftOut,
        format!("“{from}” is left out and was renamed “{to}”, so that is left out too."),
        Remedy::by(format_args!("To have it read, take “{exclude}” off what the connector leaves out"), "--unexclude"),
    )
}

pub(super) fn withdraw(run: &Run<'_>, left_out: &[(String, Known)]) -> Result<()> {
    if left_out.is_empty() {
        return Ok(());
    }
    let mut report = run.journal.report();
    for (key, _) in left_out.iter().filter(|(_, known)| known.has_text && known.absence != Some(Absence::Withdrawn)) {
        report.tallies.left_out += 1;
        report.tallies.retracted += u64::from(!run.request.dry_run);
        dry_run::note(run, Fate::LeftOut, key);
    }
    if !run.request.dry_run {
        let ids: Vec<i64> = left_out.iter().map(|(_, known)| known.id).collect();
        run.write(|db| sources::leave_out(db, run.record.id, &ids).and_then(|_| run.publish(db, &report)))?;
    }
    run.journal.tally(|tallies| *tallies = report.tallies);
    Ok(())
}
