//! The commands that run until they are stopped: `watch` and `worker`.

mod guard;
mod http;
mod metrics;

use std::{num::NonZero, path::PathBuf, process, sync::Arc, thread};

use headwater_engine::{Engine, Error, Result, RunReport, Webhook, wording::count};
use parking_lot::Mutex;

use self::metrics::RunTimes;
use crate::{
    args::{WatchArgs, WorkerArgs},
    human::{maintenance::waiting_hint, runs},
    output::Output,
    signals::stop_on_signal,
};

/// Opens the library for syncing, and says at once whether other machines will help.
pub(crate) fn open(folder: Option<PathBuf>, staging: Option<&str>, out: &Output) -> Result<Engine> {
    let engine = Engine::open_with_workers(folder, staging)?;
    let (workers, warning) = engine.workers.status();
    out.note(&workers.unwrap_or_default());
    warning.inspect(|warning| out.warn(warning));
    Ok(engine)
}

/// The exit status says only whether watching could run, since it outlives any one failure.
pub(crate) fn watch(engine: Engine, arguments: WatchArgs, out: &mut Output) -> Result<()> {
    let WatchArgs { listen, token_env, collections, notify } = arguments;
    let (engine, stop, run_times) = (Arc::new(engine), stop_on_signal()?, RunTimes::new());
    let webhook = notify.filter(|address| !address.is_empty()).as_deref().map(Webhook::parse).transpose()?;
    let serve = |address| http::serve(address, token_env.as_deref(), &engine, collections, &run_times, &stop);
    let _server = listen.map(serve).transpose()?;
    introduce(&engine, out)?;
    listen.inspect(|address| out.note(&format!("Serving /healthz, /metrics and /mcp at http://{address}.")));

    let out = Mutex::new(out);
    let on_wait =
        || out.lock().note("The window or another command is doing that now; this one takes over when it ends.");
    let on_failure = |failure: &Error| out.lock().warn(failure);
    let on_report = |report: &RunReport| {
        run_times.observe(report);
        // A log that cannot be written is no reason to stop syncing.
        let _ = out.lock().one(report, runs::logged);
    };
    let alerting = stop.child();
    thread::scope(|scope| {
        if let Some(webhook) = &webhook {
            scope.spawn(|| engine.monitor.send_alerts(webhook, &alerting, &on_failure));
        }
        let outcome = engine.sync.run_schedulers(&stop, &on_wait, &on_report, &on_failure);
        alerting.cancel();
        outcome
    })
}

fn introduce(engine: &Engine, out: &Output) -> Result<()> {
    let overview = engine.status.overview()?;
    let automatic =
        overview.connectors.iter().filter(|status| status.connector.options.schedule.is_automatic()).count();
    out.note(&match automatic as u64 {
        0 => "No connector is watched or scheduled yet; `headwater edit NAME --watch` takes effect at once.".into(),
        _ if overview.settings.paused => "Everything is paused, until `headwater resume`.".into(),
        number => format!("Looking after {}. Stop with Ctrl-C.", count(number, "connector")),
    });
    out.note(&waiting_hint(&overview.unaccepted));
    Ok(())
}

pub(crate) fn worker(WorkerArgs { staging, slots }: WorkerArgs, out: &Output) -> Result<()> {
    let slots =
        slots.map(NonZero::from).or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::<usize>::get);
    let name = format!("{}@{}", process::id(), gethostname::gethostname().to_string_lossy());
    let on_wait = |why: &Error| out.warn(&why.clone().context("The worker waits."));
    let on_ready = || out.note(&format!("Working on up to {} at once. Stop with Ctrl-C.", count(slots as u64, "task")));
    headwater_engine::work(&staging, name, slots, &stop_on_signal()?, &on_wait, &on_ready)
}
