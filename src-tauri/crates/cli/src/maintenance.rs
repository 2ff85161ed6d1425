use std::{
    io::{self, IsTerminal},
    path::Path,
};

use clap_complete::Shell;
use headwater_engine::{Applied, Engine, Error, ErrorCode, Result};
use serde_json::json;

use crate::{args, human, human::maintenance, output::Output, prompt::confirmed};

pub(crate) fn prune(engine: &Engine, age: &str, dry_run: bool, yes: bool, out: &mut Output) -> Result<()> {
    let planned = engine.library.prune(age, true)?;
    if dry_run {
        return out.one(&planned, maintenance::pruned);
    }
    if planned.versions > 0 {
        eprintln!("{}", maintenance::pruned(&planned));
        if !yes && io::stdin().is_terminal() && !confirmed()? {
            out.note("Nothing was dropped.");
            return Ok(());
        }
    }
    out.one(&engine.library.prune(age, false)?, maintenance::pruned)
}

pub(crate) fn apply(engine: &Engine, file: &Path, dry_run: bool, yes: bool, out: &mut Output) -> Result<()> {
    let plan = engine.config.plan(file)?;
    if dry_run {
        return out
            .rows(&plan.applied, |rows| maintenance::applied(rows) + "\nThis was a dry run; nothing was changed.");
    }
    if plan.needs_approval() && !yes {
        out.note(&maintenance::applied(&plan.applied));
        if out.is_json() || !io::stdin().is_terminal() || !confirmed()? {
            return Err(unapproved(&plan.applied));
        }
    }
    // What a file adds is delivered by the next sync; only what it leaves out must go at once.
    let apply = || engine.config.apply(file, &plan.digest);
    let applied = if plan.may_narrow() { out.delivering(engine, apply)? } else { apply()? };
    applied.iter().flat_map(|one| &one.left_behind).for_each(|warning| out.warn(warning));
    out.rows(&applied, maintenance::applied)
}

fn unapproved(applied: &[Applied]) -> Error {
    let exposing = applied.iter().filter_map(|one| {
        let fields: Vec<&str> =
            one.changes.iter().filter(|change| change.exposes).map(|change| &*change.field).collect();
        let (kind, name) = one.subject.kind_and_name();
        (!fields.is_empty()).then(|| format!("{} of the {kind} “{}”", fields.join(" and "), human::one_line(name)))
    });
    let message = format!(
        "Nothing was changed, since the file would show more text or show it to more places: {}.",
        exposing.collect::<Vec<_>>().join("; ")
    );
    Error::new(ErrorCode::NotAccepted, message, "See each change with --dry-run, and make them with --yes.")
}

pub(crate) fn completions(shell: Shell, out: &mut Output) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::command(), "headwater", &mut script);
    let script = String::from_utf8_lossy(&script);
    out.one(&json!({ "script": script }), |_| script.to_string())
}
