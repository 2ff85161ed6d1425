//! Keeps the page and the tray in step with the library, and asks it nothing more while nothing changes.

use std::{
    thread,
    time::{Duration, Instant},
};

use headwater_engine::{ChangeProbe, Engine};
use tauri::{AppHandle, Emitter, Manager};

use crate::{
    instance::Instance,
    library::Library,
    tray::{self, TrayStatus},
    window,
};

const CHANGED_EVENT: &str = "changed";
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const TRAY_INTERVAL: Duration = Duration::from_secs(1);
/// How long a hidden window waits for a tray, which at login may start after us.
const TRAY_TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) fn run(app: &AppHandle, engine: &Engine, mut probe: ChangeProbe, instance: &Instance) {
    let (mut page_is_behind, mut tray_is_behind) = (false, true);
    let (mut next_update, mut next_tray_check) = (Instant::now(), Instant::now() + TRAY_TIMEOUT);
    let mut status: Option<TrayStatus> = None;
    while !app.state::<Library>().is_closing() {
        thread::sleep(POLL_INTERVAL);
        if instance.answer() {
            window::show(app);
        }
        if probe.changed() {
            (page_is_behind, tray_is_behind) = (true, true);
        }
        // A process that is killed commits nothing, so only asking again shows that its run is over.
        let is_syncing = status.as_ref().is_some_and(|status| status.is_syncing);
        if (tray_is_behind || is_syncing) && Instant::now() >= next_update {
            let overview = engine.status.overview().ok();
            let now = TrayStatus::of(overview.as_ref());
            if status.as_ref() != Some(&now) {
                tray::show(app, &now, status.as_ref());
            }
            let mut last_runs = overview.iter().flat_map(|all| &all.connectors).flat_map(|one| one.recent_runs.first());
            page_is_behind |= (is_syncing && !now.is_syncing) || last_runs.any(|run| run.interrupted);
            (status, tray_is_behind, next_update) = (Some(now), false, Instant::now() + TRAY_INTERVAL);
        }
        if page_is_behind && !window::is_hidden() {
            page_is_behind = false;
            // Emitting fails only while the window closes.
            let _ = app.emit(CHANGED_EVENT, ());
        }
        if Instant::now() >= next_tray_check {
            next_tray_check = Instant::now() + TRAY_TIMEOUT;
            if window::is_hidden() && !tray::is_shown(app) {
                window::show(app);
            }
        }
    }
    // The lock must outlast the runs, or a new window would start beside them.
    loop {
        thread::park();
    }
}
