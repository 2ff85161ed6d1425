//! The window: a thin shell over the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod arguments;
mod commands;
mod desktop;
mod library;
mod saving;

use std::{env, path::PathBuf, process::ExitCode};

use tauri::{Manager, RunEvent, Url, WebviewWindowBuilder};

use crate::{arguments::Request, library::Library};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    headwater_engine::serve_if_worker();
    match arguments::parse(env::args_os().skip(1)) {
        Ok(Request::Open(folder)) => {
            if let Err(cause) = open_window(folder) {
                eprintln!("Could not open the window: {cause}. Start Headwater from a desktop session.");
                return ExitCode::FAILURE;
            }
        }
        Ok(Request::Help) => println!("{}", arguments::USAGE),
        Ok(Request::Version) => println!("headwater-desktop {}", env!("CARGO_PKG_VERSION")),
        Err(message) => {
            eprintln!("{message}\n\n{}", arguments::USAGE);
            return ExitCode::from(USAGE_ERROR);
        }
    }
    ExitCode::SUCCESS
}

fn open_window(folder: Option<PathBuf>) -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(Library::at(folder))
        .invoke_handler(tauri::generate_handler![
            commands::overview,
            commands::add,
            commands::edit,
            commands::inspect,
            commands::stop_inspecting,
            commands::aws_profiles,
            commands::remove,
            commands::sync,
            commands::stop,
            commands::keep_missing,
            commands::sources,
            commands::source,
            commands::show,
            commands::versions,
            commands::problem_groups,
            commands::problems,
            commands::runs,
            commands::run_events,
            commands::search,
            commands::cite,
            commands::retract,
            commands::forget,
            commands::backfill,
            commands::doctor,
            commands::withdraw_missing,
            commands::add_password,
            commands::clear_passwords,
            commands::ignore,
            commands::readmit,
            commands::formats,
            commands::chunks,
            commands::diff,
            commands::page_picture,
            commands::change_settings,
            commands::collections,
            commands::rename_collection,
            commands::ocr_languages,
            commands::foresee,
            commands::upcoming_times,
            desktop::home_folder,
            desktop::pick,
            desktop::export,
            desktop::open_original,
            desktop::open_in_browser,
            desktop::reveal_original,
            desktop::reveal_library,
            saving::save_problems,
            saving::save_events,
            saving::save_original,
        ])
        .setup(|app| {
            for window in &app.config().app.windows {
                WebviewWindowBuilder::from_config(app, window)?.on_navigation(is_own_page).build()?;
            }
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|app, event| {
        if let RunEvent::Exit = event {
            app.state::<Library>().stop_runs();
        }
    });
    Ok(())
}

/// Windows serves the bundled page from a made-up host, and the others from a scheme.
fn is_own_page(url: &Url) -> bool {
    if cfg!(windows) { url.host_str() == Some("tauri.localhost") } else { url.scheme() == "tauri" }
}
