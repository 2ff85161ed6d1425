//! What the page may ask of the desktop. It never names a path or an address to open, nor a path to write.

use std::{
    env,
    path::{Path, PathBuf},
};

use headwater_engine::{ConnectorKind, Error, ErrorCode, ExportFormat, ExportSummary, Result, SourceRef};
use tauri::{AppHandle, Manager, Url, WebviewWindow};
use tauri_plugin_dialog::DialogExt;

use crate::{
    library::{blocking, with_engine},
    login, sample, tray,
};

/// Kept apart from the formats' own lists, so that a format which reads scripts never makes one runnable.
const SAFE_TO_OPEN: &[&str] = &[
    "pdf", "docx", "dotx", "pptx", "ppsx", "potx", "html", "htm", "xhtml", "md", "markdown", "mdown", "mkd", "mdx",
    "ots", "txt", "text", "odt", "ott", "epub", "eml", "xlsx", "xltx", "xls", "ods", "csv", "tsv", "png", "jpg",
    "jpeg", "tif", "tiff",
];

/// Every installer, and Cargo too, puts the command beside the window. Null when it is not there.
#[tauri::command]
pub(crate) async fn command_path() -> Option<PathBuf> {
    let beside = env::current_exe().ok()?.with_file_name(format!("headwater{}", env::consts::EXE_SUFFIX));
    beside.is_file().then_some(beside)
}

#[tauri::command]
pub(crate) async fn home_folder(app: AppHandle) -> Option<PathBuf> {
    app.path().home_dir().ok()
}

#[tauri::command]
pub(crate) async fn sample_folder(app: AppHandle) -> Result<PathBuf> {
    blocking(move || {
        let home = app.path().home_dir().map_err(Error::internal)?;
        let documents = app.path().document_dir().unwrap_or_else(|_| home.join("Documents"));
        sample::write(if documents.is_dir() { &documents } else { &home })
    })
    .await
}

#[tauri::command]
pub(crate) async fn has_tray(app: AppHandle) -> Result<bool> {
    blocking(move || Ok(tray::is_shown(&app))).await
}

#[tauri::command]
pub(crate) async fn start_at_login(app: AppHandle) -> Result<bool> {
    with_engine(&app, |engine| login::is_on(&engine.info()?.library)).await
}

#[tauri::command]
pub(crate) async fn set_start_at_login(app: AppHandle, on: bool) -> Result<()> {
    with_engine(&app, move |engine| login::set(&engine.info()?.library, on)).await
}

#[tauri::command]
pub(crate) async fn quit(app: AppHandle) {
    app.exit(0);
}

/// Null when the user cancels.
#[tauri::command]
pub(crate) async fn pick(window: WebviewWindow, kind: ConnectorKind) -> Result<Option<PathBuf>> {
    let title = if kind == ConnectorKind::File { "Choose a file" } else { "Choose a folder" };
    ask_for_path(window, kind, title).await
}

/// Null when the user cancels.
#[tauri::command]
pub(crate) async fn export(
    window: WebviewWindow,
    format: ExportFormat,
    collection: Option<String>,
) -> Result<Option<ExportSummary>> {
    let app = window.app_handle().clone();
    let Some(folder) = ask_for_path(window, ConnectorKind::Folder, "Export to a folder").await? else {
        return Ok(None);
    };
    with_engine(&app, move |engine| engine.export(&folder, format, collection.as_deref()).map(Some)).await
}

#[tauri::command]
pub(crate) async fn open_original(app: AppHandle, source: SourceRef) -> Result<()> {
    with_engine(&app, move |engine| {
        let path = engine.original_path(&source)?;
        // A link named like a document may lead to anything.
        let target = path.canonicalize().map_err(|cause| Error::io(format!("open {}", path.display()), &cause))?;
        if !(is_safe_to_open(&path) && is_safe_to_open(&target) && target.is_file()) {
            return Err(Error::invalid(
                "Headwater opens only the kinds of document that it reads, since another file could be a program.",
                "Choose “Show in folder” and open it from there if you trust it.",
            ));
        }
        tauri_plugin_opener::open_path(&path, None::<&str>).map_err(|cause| {
            let message = format!("Could not open {}: {cause}.", path.display());
            Error::new(ErrorCode::Io, message, "Set a default application for this kind of file.")
        })
    })
    .await
}

#[tauri::command]
pub(crate) async fn open_in_browser(app: AppHandle, source: SourceRef) -> Result<()> {
    with_engine(&app, move |engine| {
        let id = engine.source(&source)?.source;
        let url = Url::parse(&id).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            let message = format!("{id} is not a web address.");
            Error::invalid(message, "Open it from where it is kept.")
        })?;
        tauri_plugin_opener::open_url(url.as_str(), None::<&str>).map_err(|cause| {
            Error::new(ErrorCode::Io, format!("Could not open {id}: {cause}."), "Set a default web browser.")
        })
    })
    .await
}

#[tauri::command]
pub(crate) async fn reveal_original(app: AppHandle, source: SourceRef) -> Result<()> {
    with_engine(&app, move |engine| {
        let path = engine.original_path(&source)?;
        tauri_plugin_opener::reveal_item_in_dir(&path).map_err(|_| {
            let message = format!("No file manager answered the request to show {}.", path.display());
            Error::new(ErrorCode::Io, message, "Open your file manager and go to that path.")
        })
    })
    .await
}

#[tauri::command]
pub(crate) async fn reveal_library(app: AppHandle) -> Result<()> {
    with_engine(&app, move |engine| {
        let folder = engine.info()?.library;
        tauri_plugin_opener::open_path(&folder, None::<&str>).map_err(|_| {
            let message = format!("No file manager answered the request to show {folder}.");
            Error::new(ErrorCode::Io, message, "Open your file manager and go to that path.")
        })
    })
    .await
}

pub(crate) async fn ask_for_path(
    window: WebviewWindow,
    kind: ConnectorKind,
    title: &'static str,
) -> Result<Option<PathBuf>> {
    blocking(move || {
        let mut dialog = window.dialog().file().set_parent(&window).set_title(title);
        // GTK would start at the recent files, where no folder can be chosen.
        if cfg!(target_os = "linux")
            && let Ok(home) = window.path().home_dir()
        {
            dialog = dialog.set_directory(home);
        }
        let chosen = match kind {
            ConnectorKind::File => dialog.blocking_pick_file(),
            _ => dialog.blocking_pick_folder(),
        };
        chosen.map(|path| path.simplified().into_path().map_err(Error::internal)).transpose()
    })
    .await
}

fn is_safe_to_open(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SAFE_TO_OPEN.iter().any(|safe| extension.eq_ignore_ascii_case(safe)))
}
