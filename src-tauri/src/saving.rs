//! Files that the page asks to have written. The user picks the place; each gives null if they cancel.

use std::path::{Path, PathBuf};

use headwater_engine::{DocHash, Engine, Error, Phase, ProblemFilter, Result, SourceRef};
use tauri::{Manager, WebviewWindow};
use tauri_plugin_dialog::DialogExt;

use crate::library::with_engine;

#[tauri::command]
pub(crate) async fn save_problems(window: WebviewWindow, filter: ProblemFilter) -> Result<Option<PathBuf>> {
    save(window, "problems.csv".into(), move |engine, path| engine.export_problems(&filter, path).map(drop)).await
}

#[tauri::command]
pub(crate) async fn save_events(window: WebviewWindow, run: i64, phase: Option<Phase>) -> Result<Option<PathBuf>> {
    save(window, format!("run-{run}.jsonl"), move |engine, path| engine.export_events(run, phase, path).map(drop)).await
}

#[tauri::command]
pub(crate) async fn save_original(
    window: WebviewWindow,
    source: SourceRef,
    at: Option<DocHash>,
) -> Result<Option<PathBuf>> {
    let name = Path::new(&source.source).file_name().unwrap_or_default().to_string_lossy().into_owned();
    save(window, name, move |engine, path| engine.save_original(&source, at, path)).await
}

async fn save(
    window: WebviewWindow,
    name: String,
    write: impl FnOnce(&Engine, &Path) -> Result<()> + Send + 'static,
) -> Result<Option<PathBuf>> {
    with_engine(&window.app_handle().clone(), move |engine| {
        let mut dialog = window.dialog().file().set_parent(&window).set_title("Save as").set_file_name(name);
        if let Ok(folder) = window.path().download_dir().or_else(|_| window.path().home_dir()) {
            dialog = dialog.set_directory(folder);
        }
        let Some(chosen) = dialog.blocking_save_file() else { return Ok(None) };
        let path = chosen.simplified().into_path().map_err(Error::internal)?;
        write(engine, &path).map(|()| Some(path))
    })
    .await
}
