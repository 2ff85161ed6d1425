//! Tells the desktop of a run or a delivery that needs the user. The engine decides which do.

use headwater_engine::{Engine, OrLog, RunReport};
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

pub(crate) fn tell(app: &AppHandle, engine: &Engine, report: &RunReport) {
    if let Some(alert) = &report.alert {
        show(app, engine, &format!("{}: {alert}", report.connector));
    }
}

pub(crate) fn show(app: &AppHandle, engine: &Engine, text: &str) {
    if engine.library.settings().is_ok_and(|settings| !settings.notifications) {
        return;
    }
    // Users' text goes in the body alone, since servers disagree on whether a title is markup.
    let body = text.to_owned();
    #[cfg(target_os = "linux")]
    let body = if crate::bus::notifications_read_markup() { escape_markup(&body) } else { body };
    // The window and the tray show the alert too, so nothing is lost if this fails.
    app.notification()
        .builder()
        .title("Headwater needs your attention")
        .body(body)
        .show()
        .or_log("show a notification");
}

pub(crate) fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
