//! The commands that run connectors, until they are done or interrupted.

use std::{cell::RefCell, fs::File, path::Path};

use headwater_engine::{
    Connector, ConnectorChange, Engine, Error, ErrorCode, OwnFile, Result, RunReport, SyncEvent, SyncRequest,
    SyncTarget, Synced, shown, wording::count,
};

use crate::{
    human::runs,
    output::{Output, Status},
    progress::Bar,
    signals::{interrupted_status, stop_on_signal},
};

pub(crate) fn sync(engine: &Engine, mut names: Vec<String>, request: SyncRequest, out: &mut Output) -> Result<()> {
    if names.is_empty() {
        names = engine.connectors.list()?.into_iter().map(|connector| connector.name).collect();
    }
    if names.is_empty() {
        out.note("There are no connectors yet. Add a folder with `headwater add PATH`.");
    }
    run(engine, &saved(&names), &request, out)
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
        let targets: Vec<_> = references.iter().map(|address| SyncTarget::Unsaved(address, change)).collect();
        return run(engine, &targets, &request, out);
    }
    let mut added: Vec<Connector> = Vec::new();
    for reference in references {
        match engine.connectors.ensure(reference, change) {
            Ok(connector) if added.iter().any(|one| one.name == connector.name) => {}
            Ok(connector) => added.push(connector),
            Err(error) => out.error(&error),
        }
    }
    change.passed_over(&added).iter().for_each(|warning| out.warn(warning));
    let names: Vec<String> = added.into_iter().map(|connector| connector.name).collect();
    run(engine, &saved(&names), &request, out)
}

fn saved(names: &[String]) -> Vec<SyncTarget<'_>> {
    names.iter().map(|name| SyncTarget::Connector(name)).collect()
}

fn run(engine: &Engine, targets: &[SyncTarget<'_>], request: &SyncRequest, out: &mut Output) -> Result<()> {
    request.events.as_deref().map(start_events_file).transpose()?;
    let (stop, is_json) = (stop_on_signal()?, out.is_json());
    let (shared, bar) = (RefCell::new(&mut *out), RefCell::new(None));
    let show = |name: &str, draw: &dyn Fn(&Bar)| {
        let mut bar = bar.borrow_mut();
        bar.take_if(|(old, _)| !name.is_empty() && old != name);
        draw(&bar.get_or_insert_with(|| (name.to_owned(), Bar::new(name, is_json))).1);
    };
    let synced = engine.sync.run(targets, request, &stop, &|event| match event {
        SyncEvent::Started(target) => {
            show(&if headwater_engine::is_address(target) { shown(target) } else { target.into() }, &|_| {})
        }
        SyncEvent::Progress(progress) => show("", &|bar| bar.show(progress)),
        SyncEvent::Backlog(backlog) => show("Delivering", &|bar| bar.show_backlog(backlog)),
        SyncEvent::OperationsLeft(left) => show("Operations", &|bar| bar.show_left(left)),
        SyncEvent::Finished(report) => {
            bar.take();
            let out = &mut shared.borrow_mut();
            report.clone().and_then(|report| print(&report, out)).unwrap_or_else(|error| out.error(&error));
        }
    });
    drop(bar);
    if stop.is_cancelled() {
        out.worsen(interrupted_status());
    }
    let Synced { failures, failed_operations, .. } = synced?;
    engine.workers.take_warning().inspect(|warning| out.warn(warning));
    out.failures(&failures);
    if failed_operations > 0 {
        out.note(&format!(
            "The chat model failed {}; `headwater problems` says why.",
            count(failed_operations, "time")
        ));
        out.worsen(Status::SomeFailed);
    }
    Ok(())
}

fn print(report: &RunReport, out: &mut Output) -> Result<()> {
    if report.error.is_some() {
        out.worsen(Status::CouldNotRun);
    } else if report.phases.failed > 0 || report.warnings.iter().any(|one| one.code == ErrorCode::Unreachable) {
        out.worsen(Status::SomeFailed);
    } else if report.interrupted {
        out.worsen(interrupted_status());
    }
    out.one(report, runs::report)
}

/// Empties the events file once, since each run appends to it.
fn start_events_file(path: &Path) -> Result<()> {
    OwnFile::Events.may_replace(path)?;
    File::create(path).map(drop).map_err(|cause| Error::io(format_args!("write events to {}", path.display()), &cause))
}
