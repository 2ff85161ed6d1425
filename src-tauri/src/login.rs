//! Starting at login. Each library has an entry of its own.

use std::{env, fmt::Display};

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use headwater_engine::{Error, ErrorCode, Result};
use sha2::{Digest, Sha256};

use crate::alerts::escape_markup;

pub(crate) fn is_on(library: &str) -> Result<bool> {
    entry(library)?.is_enabled().map_err(failure)
}

pub(crate) fn set(library: &str, on: bool) -> Result<()> {
    let entry = entry(library)?;
    if on { entry.enable() } else { entry.disable() }.map_err(failure)
}

fn entry(library: &str) -> Result<AutoLaunch> {
    let program = env::current_exe().map_err(failure)?.to_string_lossy().into_owned();
    AutoLaunchBuilder::new()
        .set_app_name(&format!("Headwater-{}", hex::encode(&Sha256::digest(library)[..4])))
        // macOS checks that this path exists, so there it cannot be escaped.
        .set_app_path(&if cfg!(target_os = "macos") { program } else { quoted(&program) })
        .set_args(&["--hidden", "--library", &quoted(library)])
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
        .map_err(failure)
}

/// The crate puts each word as it is into a command line, a property list or a desktop entry.
fn quoted(path: &str) -> String {
    if cfg!(windows) {
        format!("\"{path}{}\"", if path.ends_with('\\') { "\\" } else { "" })
    } else if cfg!(target_os = "macos") {
        escape_markup(path)
    } else {
        // The path is escaped once for the command line, and again for the file that holds it.
        let word =
            ["\\", "\"", "`", "$"].iter().fold(path.to_owned(), |word, sign| word.replace(sign, &format!("\\{sign}")));
        format!("\"{}\"", word.replace('\\', "\\\\").replace('%', "%%").replace('\n', "\\n").replace('\r', "\\r"))
    }
}

fn failure(cause: impl Display) -> Error {
    let message = format!("The list of programs that start at login could not be used: {cause}.");
    Error::new(ErrorCode::Io, message, "Add or remove Headwater in your system’s own settings.")
}
