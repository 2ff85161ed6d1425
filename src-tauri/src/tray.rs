//! The icon in the tray: how things stand, and what can be done without the window.

use std::{
    panic::{self, AssertUnwindSafe},
    thread,
};

use headwater_engine::{
    ConnectorHealth, ConnectorStatus, Engine, Overview, Result, SettingsChange, StreamStatus, SyncRequest,
    wording::count,
};
use tauri::{
    AppHandle, Manager, Wry,
    image::Image,
    include_image,
    menu::{MenuBuilder, MenuEvent, MenuItem},
    tray::{TrayIcon, TrayIconBuilder},
};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

use crate::{
    library::{self, Library},
    window,
};

struct Tray {
    icon: TrayIcon,
    status: MenuItem<Wry>,
    sync_all: MenuItem<Wry>,
    pause: MenuItem<Wry>,
}

/// Each has a shape of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Badge {
    None,
    Syncing,
    Paused,
    Attention,
}

impl Badge {
    fn picture(self) -> Image<'static> {
        match self {
            Self::None => include_image!("../icons/tray.png"),
            Self::Syncing => include_image!("../icons/tray-syncing.png"),
            Self::Paused => include_image!("../icons/tray-paused.png"),
            Self::Attention => include_image!("../icons/tray-attention.png"),
        }
    }
}

/// The library's state in one line.
#[derive(PartialEq, Eq)]
pub(crate) struct TrayStatus {
    badge: Badge,
    text: String,
    pub(crate) is_syncing: bool,
    is_paused: bool,
    has_connectors: bool,
}

impl TrayStatus {
    /// An `overview` of `None` means that the library cannot be read.
    pub(crate) fn of(overview: Option<&Overview>) -> Self {
        use ConnectorHealth as State;
        let connectors = overview.map_or(&[][..], |overview| &overview.connectors);
        let count_where =
            |test: fn(&ConnectorStatus) -> bool| connectors.iter().filter(|status| test(status)).count() as u64;
        // A stream has a run for every small batch, so it is judged without its runs.
        let syncing = count_where(|status| status.state == State::Syncing && status.stream.is_none());
        let troubled = count_where(|status| match &status.stream {
            Some(StreamStatus { error, lag, .. }) => {
                let failure = error.as_ref().or(lag.warning.as_ref()).or(status.error.as_ref());
                failure.is_some() || lag.dropped + status.problems + status.deletions_held > 0
            }
            None => matches!(status.state, State::Unavailable | State::NeedsApproval | State::HasProblems),
        });
        let stuck = overview.iter().flat_map(|all| &all.destinations).filter(|one| one.error.is_some()).count() as u64;
        let unfinished = count_where(|status| matches!(status.state, State::NeverSynced | State::Interrupted));
        let resting = count_where(|status| status.state == State::Paused);
        let watched = count_where(|status| status.connector.options.schedule.watch && status.state != State::Paused);
        let is_paused = overview.is_some_and(|overview| overview.settings.paused);
        let (badge, text) = match overview {
            None => (Badge::Attention, "The library cannot be read".into()),
            _ if syncing > 0 => (Badge::Syncing, format!("Syncing {}", count(syncing, "connector"))),
            _ if is_paused => (Badge::Paused, "Paused".into()),
            _ if troubled > 0 => (Badge::Attention, format!("{} to look at", count(troubled, "connector"))),
            _ if stuck > 0 => (Badge::Attention, format!("{} to look at", count(stuck, "destination"))),
            _ if unfinished > 0 => (Badge::None, format!("{} not synced yet", count(unfinished, "connector"))),
            _ if watched > 0 => (Badge::None, format!("Watching {}", count(watched, "connector"))),
            _ if resting > 0 => (Badge::Paused, format!("{} paused", count(resting, "connector"))),
            _ if connectors.is_empty() => (Badge::None, "No documents yet".into()),
            _ => (Badge::None, "Up to date".into()),
        };
        Self { badge, text, is_syncing: syncing > 0, is_paused, has_connectors: !connectors.is_empty() }
    }
}

/// The window works without a tray. On Linux, Tauri panics when the indicator library is not installed.
pub(crate) fn create(app: &AppHandle) {
    match panic::catch_unwind(AssertUnwindSafe(|| build(app))) {
        Ok(Ok(tray)) => drop(app.manage(tray)),
        Ok(Err(cause)) => eprintln!("Headwater goes on without a tray icon: {cause}."),
        Err(_) => eprintln!("Headwater goes on without a tray icon. Install libayatana-appindicator3 to have one."),
    }
}

pub(crate) fn is_shown(app: &AppHandle) -> bool {
    #[cfg(target_os = "linux")]
    if !crate::bus::has_tray_host() {
        return false;
    }
    app.try_state::<Tray>().is_some()
}

pub(crate) fn show(app: &AppHandle, now: &TrayStatus, before: Option<&TrayStatus>) {
    let Some(tray) = app.try_state::<Tray>() else { return };
    let is_new_badge = before.is_none_or(|before| before.badge != now.badge);
    // These calls fail only while the program ends.
    let _ = [
        if is_new_badge { tray.icon.set_icon(Some(now.badge.picture())) } else { Ok(()) },
        tray.icon.set_tooltip(Some(format!("Headwater: {}", now.text))),
        tray.sync_all.set_enabled(now.has_connectors),
        tray.pause.set_text(if now.is_paused { "Resume" } else { "Pause" }),
        tray.status.set_text(&now.text),
    ];
}

fn build(app: &AppHandle) -> tauri::Result<Tray> {
    let item = |id: &str, text: &str, enabled: bool| MenuItem::with_id(app, id, text, enabled, None::<&str>);
    let (status, sync_all, pause) =
        (item("status", "Starting", false)?, item("sync", "Sync all", false)?, item("pause", "Pause", true)?);
    let menu = MenuBuilder::new(app)
        .item(&status)
        .separator()
        .text("open", "Open Headwater")
        .item(&sync_all)
        .item(&pause)
        .separator()
        .text("quit", "Quit")
        .build()?;
    let icon = TrayIconBuilder::new().icon(Badge::None.picture()).menu(&menu).on_menu_event(choose).build(app)?;
    Ok(Tray { icon, status, sync_all, pause })
}

fn choose(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        "open" => window::show(app),
        "sync" => in_background(app, sync_all),
        "pause" => in_background(app, |_, engine| {
            let change =
                SettingsChange { paused: Some(!engine.library.settings()?.paused), ..SettingsChange::default() };
            engine.library.change_settings(&change).map(drop)
        }),
        "quit" => app.exit(0),
        _ => {}
    }
}

fn sync_all(app: &AppHandle, engine: &Engine) -> Result<()> {
    let is_live = |status: &ConnectorStatus| status.stream.is_some() && status.connector.root.kind.can.only_stream;
    for status in
        engine.status.overview()?.connectors.into_iter().filter(|status| status.progress.is_none() && !is_live(status))
    {
        in_background(app, move |app, _| library::sync(app, &status.connector.name, &SyncRequest::default()).map(drop));
    }
    Ok(())
}

fn in_background(app: &AppHandle, work: impl FnOnce(&AppHandle, &Engine) -> Result<()> + Send + 'static) {
    let app = app.clone();
    thread::spawn(move || {
        if let Err(error) = app.state::<Library>().engine(&app).and_then(|engine| work(&app, &engine)) {
            app.dialog().message(error.to_string()).title("Headwater").kind(MessageDialogKind::Error).show(|_| {});
        }
    });
}
