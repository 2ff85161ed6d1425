//! Restoring, and accepting what a restored or copied library would do.

use std::io::{self, IsTerminal};

use headwater_engine::{BucketOptions, Engine, Error, ErrorCode, Result, Unaccepted};
use serde::Serialize;

use crate::{human, human::maintenance, output::Output, prompt::confirmed};

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    waiting: &'a Unaccepted,
    accepted: bool,
}

pub(crate) fn restore(
    engine: &Engine,
    reference: &str,
    bucket: &BucketOptions,
    accept: bool,
    out: &mut Output,
) -> Result<()> {
    let mut summary = engine.backups.restore(reference, bucket)?;
    for path in &summary.damaged {
        let message =
            format!("In the archive, the file {path} is missing or damaged, so what it held was not restored.");
        let remedy = "Sync to read the document again, if its source still has it.";
        out.failures(&[Error::new(ErrorCode::LibraryDamaged, message, remedy)]);
    }
    if accept {
        out.note(&maintenance::acts(&summary.unaccepted));
        accept_all(engine, &std::mem::take(&mut summary.unaccepted), out)?;
    }
    out.one(&summary, maintenance::restored)
}

pub(crate) fn accept(engine: &Engine, names: &[String], yes: bool, out: &mut Output) -> Result<()> {
    let mut waiting = engine.backups.unaccepted()?;
    let is_named = |one: &Unaccepted, name: &String| one.subject.kind_and_name().1 == name;
    if let Some(unknown) = names.iter().find(|name| !waiting.iter().any(|one| is_named(one, name))) {
        let message = format!("Nothing named “{unknown}” waits to be accepted.");
        return Err(Error::not_found(message, "Use a name that `headwater accept` lists."));
    }
    waiting.retain(|one| names.is_empty() || names.iter().any(|name| is_named(one, name)));
    let asks = !yes && !waiting.is_empty() && !out.is_json() && io::stdin().is_terminal();
    if asks {
        eprintln!("{}", human::printable(&maintenance::acts(&waiting)));
    }
    let accepted = yes || (asks && confirmed()?);
    if accepted {
        accept_all(engine, &waiting, out)?;
    }
    let rows: Vec<Row<'_>> = waiting.iter().map(|waiting| Row { waiting, accepted }).collect();
    out.rows(&rows, |_| {
        let list = if asks { String::new() } else { maintenance::acts(&waiting) };
        match (waiting.is_empty(), accepted) {
            (true, _) => "Nothing waits to be accepted.".into(),
            (false, true) => list + "Accepted. The next sync brings destinations in step.",
            (false, false) => list + "Nothing was accepted. Give --yes, with names to accept only some.",
        }
    })
}

fn accept_all(engine: &Engine, waiting: &[Unaccepted], out: &mut Output) -> Result<()> {
    let accepted = engine.backups.accept(&waiting.iter().map(|one| one.subject.clone()).collect::<Vec<_>>())?;
    for source in &accepted.forgotten {
        let message = format!("An archive shows that {source} was forgotten, so it is erased here too.");
        out.warn(&Error::new(
            ErrorCode::StillLeftOut,
            message,
            "Run `headwater forget --undo` on it to have it read again.",
        ));
    }
    out.failures(&accepted.warnings);
    Ok(())
}
