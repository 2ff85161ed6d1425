//! Tells the page what was dropped on the window, since a page is never given the path of a file.

use std::sync::Arc;

use parking_lot::Mutex;
use tauri::{DragDropEvent, Emitter, WebviewWindow, WindowEvent};

const DROPPED_EVENT: &str = "dropped";

pub(crate) fn pass_on(window: &WebviewWindow) -> tauri::Result<()> {
    let links: Arc<Mutex<Vec<String>>> = Arc::default();
    // GTK's links reach Tauri as paths with their escapes undone, which would be other addresses.
    #[cfg(target_os = "linux")]
    {
        use gtk::prelude::WidgetExt;
        let links = Arc::clone(&links);
        window.with_webview(move |view| {
            view.inner().connect_drag_data_received(move |_, _, _, _, data, _, _| {
                let uris = data.uris();
                if !uris.is_empty() {
                    *links.lock() = uris.into_iter().map(String::from).collect();
                }
            });
        })?;
    }
    let target = window.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) = event {
            let mut dropped = std::mem::take(&mut *links.lock());
            if dropped.is_empty() {
                dropped = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
            }
            // Emitting fails only while the window closes.
            let _ = target.emit(DROPPED_EVENT, dropped);
        }
    });
    Ok(())
}
