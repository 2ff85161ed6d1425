//! The window: a thin shell over the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod alerts;
mod arguments;
#[cfg(target_os = "linux")]
mod bus;
mod commands;
mod desktop;
mod drops;
mod environment;
mod heartbeat;
mod instance;
mod ipc;
mod libraries;
mod library;
mod login;
mod sample;
mod tray;
mod window;

use std::{
    env,
    path::PathBuf,
    process::{self, ExitCode},
};

use tauri::{AppHandle, Manager, RunEvent};

use crate::{
    arguments::Request,
    library::{Library, Opened},
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const USAGE_ERROR: u8 = 2;
/// What a shell reports for a program ended by Ctrl-C.
const KILLED: i32 = 130;

fn main() -> ExitCode {
    headwater_engine::serve_if_worker();
    headwater_engine::start_logging(0, false);
    environment::prepare();
    match arguments::parse(env::args_os().skip(1)) {
        Ok(Request::Open { library, hidden }) => {
            if let Err(cause) = open_window(library, hidden) {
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

fn open_window(folder: Option<PathBuf>, hidden: bool) -> tauri::Result<()> {
    let opened = match Opened::at(folder.clone(), !hidden) {
        Ok(None) => return Ok(()),
        Ok(opened) => opened,
        // The page tries again, and says why it cannot.
        Err(_) => None,
    };
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(window::REMEMBERED).build())
        .manage(Library::at(folder))
        .invoke_handler(tauri::generate_handler![ipc::call])
        .setup(move |app| {
            let app = app.handle();
            quit_on_signal(app.clone())?;
            tray::create(app);
            let stays_hidden = hidden && opened.is_some();
            if let Some(opened) = opened {
                app.state::<Library>().start(app, opened);
            }
            window::create(app)?;
            if !stays_hidden {
                window::show(app);
            }
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|app, event| {
        #[cfg(target_os = "macos")]
        if let RunEvent::Reopen { .. } = event {
            window::show(app);
        }
        if let RunEvent::Exit = event {
            app.state::<Library>().stop_runs();
        }
    });
    Ok(())
}

/// The first signal quits in good order. A second ends the process, which loses nothing committed.
fn quit_on_signal(app: AppHandle) -> Result<(), ctrlc::Error> {
    let mut is_repeated = false;
    ctrlc::set_handler(
        move || if std::mem::replace(&mut is_repeated, true) { process::exit(KILLED) } else { app.exit(0) },
    )
}
