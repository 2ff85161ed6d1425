//! The commands that run connectors, until they are done or interrupted.

use std::{
    fs::File,
    path::Path,
    sync::{Mutex, PoisonError},
};

use headwater_engine::{
    CancellationToken, Connector, ConnectorChange, Engine, Error, ErrorCode, OwnFile, Progress, Result, RunReport,
    SyncRequest, shown, wording::count,
};

use crate::{
    human::runs,
    operations,
    output::{Output, Status},
    outputs,
    progress::Bar,
    signals::{cut_short, stop_on_signal},
};

pub(crate) fn sync(engine: &Engine, mut names: Vec<String>, request: SyncRequest, out: &mut Output) -> Result<()> {
    if names.is_empty() {
        names = engine.connectors()?.into_iter().map(|connector| connector.name).collect();
    }
    if names.is_empty() {
        out.note("There are no connectors yet. Add a folder with `headwater add PATH`.");
    }
    each(engine, &names, &request, out, |name, stop, bar| engine.sync(name, &request, stop, bar))
}

pub(crate) fn ingest(
    engine: &Engine,
    references: &[String],
    change: &ConnectorChange,
    request: SyncRequest,
    out: &mut Output,
) -> Result<()> {
    if change.name.is_some() && references.len() > 1 {
        return Err(Error::invalid("--name fits only one connector.", "Ingest them one at a time."));
    }
    if request.dry_run {
        return each(engine, references, &request, out, |path, stop, bar| {
            engine.preview(path, change, &request, stop, bar)
        });
    }
    let mut added: Vec<Connector> = Vec::new();
    for reference in references {
        match engine.ensure(reference, change) {
            Ok(connector) if added.iter().any(|one| one.name == connector.name) => {}
            Ok(connector) => added.push(connector),
            Err(error) => out.error(&error),
        }
    }
    change.passed_over(&added).iter().for_each(|warning| out.warn(warning));
    let names: Vec<String> = added.into_iter().map(|connector| connector.name).collect();
    each(engine, &names, &request, out, |name, stop, bar| engine.sync(name, &request, stop, bar))
}

/// Its exit status says only whether it could run, since it outlives any one failure.
pub(crate) fn watch(engine: &Engine, out: &mut Output) -> Result<()> {
    let (stop, overview) = (stop_on_signal()?, engine.overview()?);
    let automatic =
        overview.connectors.iter().filter(|status| status.connector.options.schedule.is_automatic()).count();
    out.note(&match automatic as u64 {
        0 => "No connector is watched or scheduled yet; `headwater edit NAME --watch` takes effect at once.".into(),
        _ if overview.settings.paused => "Everything is paused, until `headwater resume`.".into(),
        number => format!("Looking after {}. Stop with Ctrl-C.", count(number, "connector")),
    });
    out.note(&crate::human::maintenance::waiting_hint(&overview.unaccepted));
    let out = Mutex::new(out);
    let out = || out.lock().unwrap_or_else(PoisonError::into_inner);
    let on_wait = || out().note("The window or another command is doing that now; this one takes over when it ends.");
    // A log that cannot be written is no reason to stop syncing.
    engine.run_schedulers(&stop, &on_wait, &|report| drop(out().one(report, runs::logged)), &|setback| {
        out().warn(setback)
    })
}

fn each(
    engine: &Engine,
    targets: &[String],
    request: &SyncRequest,
    out: &mut Output,
    run: impl Fn(&str, &CancellationToken, &dyn Fn(&Progress)) -> Result<RunReport>,
) -> Result<()> {
    request.events.as_deref().map(start_events_file).transpose()?;
    let stop = stop_on_signal()?;
    for target in targets.iter().take_while(|_| !stop.is_cancelled()) {
        let bar = Bar::new(&if target.contains("://") { shown(target) } else { target.clone() }, !out.is_json());
        let report = run(target, &stop, &|progress| bar.show(progress));
        drop(bar);
        match report {
            Ok(report) => {
                if report.error.is_some() {
                    out.worsen(Status::CouldNotRun);
                } else if report.phases.failed > 0
                    || report.warnings.iter().any(|one| one.code == ErrorCode::Unreachable)
                {
                    out.worsen(Status::SomeFailed);
                } else if report.interrupted {
                    out.worsen(cut_short());
                }
                out.one(&report, runs::report)?;
            }
            Err(error) => out.error(&error),
        }
    }
    let follow_up =
        |out: &mut Output| outputs::deliver(engine, &stop, out).and_then(|()| operations::catch_up(engine, &stop, out));
    let outcome = if request.dry_run { Ok(()) } else { follow_up(out) };
    if stop.is_cancelled() {
        out.worsen(cut_short());
    }
    outcome
}

/// Emptied once, since each run appends to it.
fn start_events_file(path: &Path) -> Result<()> {
    OwnFile::Events.may_replace(path)?;
    File::create(path).map(drop).map_err(|cause| Error::io(format_args!("write events to {}", path.display()), &cause))
}
