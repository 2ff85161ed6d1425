//! The one window: made at the start, hidden in the tray, and brought back.

use std::{
    fs::{self, File},
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use headwater_engine::OrLog;
use tauri::{AppHandle, Manager, Url, WebviewWindow, WebviewWindowBuilder, WindowEvent};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::{drops, tray};

pub(crate) const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::MAXIMIZED);
const LABEL: &str = "main";
/// A marker file in the user's settings, which exists once the tray has been explained.
const TOLD_OF_TRAY: &str = "told-of-tray";

static IS_HIDDEN: AtomicBool = AtomicBool::new(true);

/// The window is hidden until `show`, so that it first appears at its remembered size.
pub(crate) fn create(app: &AppHandle) -> tauri::Result<()> {
    let config = app.config().app.windows.first().ok_or(tauri::Error::WindowNotFound)?;
    let window = WebviewWindowBuilder::from_config(app, config)?.visible(false).on_navigation(is_own_page).build()?;
    drops::pass_on(&window)?;
    let closed = window.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::CloseRequested { api, .. } = event {
            api.prevent_close();
            let window = closed.clone();
            thread::spawn(move || close(&window));
        }
    });
    Ok(())
}

pub(crate) fn is_hidden() -> bool {
    IS_HIDDEN.load(Ordering::Relaxed)
}

pub(crate) fn show(app: &AppHandle) {
    let Some(window) = app.get_webview_window(LABEL) else { return };
    IS_HIDDEN.store(false, Ordering::Relaxed);
    window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus()).or_log("show the window");
}

fn close(window: &WebviewWindow) {
    let app = window.app_handle();
    if !tray::is_shown(app) {
        return app.exit(0);
    }
    if is_first_close(app) {
        let text = "Headwater keeps watching and syncing after its window is closed. \
                    Its icon in the tray opens the window again, and has Quit.";
        app.dialog().message(text).title("Still working in the tray").parent(window).blocking_show();
    }
    let hidden = window.clone();
    // This call fails only while the program ends.
    let _ = window.run_on_main_thread(move || {
        // The size is saved now, since a logout may end the program without warning.
        hidden.app_handle().save_window_state(REMEMBERED).or_log("save the window’s size");
        IS_HIDDEN.store(hidden.hide().is_ok(), Ordering::Relaxed);
    });
}

fn is_first_close(app: &AppHandle) -> bool {
    app.path().app_config_dir().is_ok_and(|folder| {
        fs::create_dir_all(&folder).and_then(|()| File::create_new(folder.join(TOLD_OF_TRAY))).is_ok()
    })
}

/// Windows serves the bundled page from a made-up host, and the others from a scheme.
fn is_own_page(url: &Url) -> bool {
    if cfg!(windows) { url.host_str() == Some("tauri.localhost") } else { url.scheme() == "tauri" }
}
