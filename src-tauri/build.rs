//! Builds the UI first, so that `cargo build` alone gives a program with the UI inside.

use std::{
    env, fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const UI_INPUTS: [&str; 6] =
    ["ui/src", "ui/index.html", "ui/vite.config.ts", "icons", "package.json", "package-lock.json"];

fn main() -> ExitCode {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("set by Cargo")).join("..");
    for input in UI_INPUTS {
        println!("cargo::rerun-if-changed=../{input}");
    }
    if let Err(message) = build_ui(&root) {
        eprintln!("{message}");
        return ExitCode::FAILURE;
    }
    tauri_build::build();
    ExitCode::SUCCESS
}

fn build_ui(root: &Path) -> Result<(), String> {
    let modified = |path: &str| fs::metadata(root.join(path)).and_then(|file| file.modified()).ok();
    // npm writes this file last, so an install that was cut short counts as missing.
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(root, &["ci", "--include=dev"])?;
    }
    npm(root, &["run", "build"])
}

fn npm(root: &Path, arguments: &[&str]) -> Result<(), String> {
    let command = format!("npm {}", arguments.join(" "));
    // Cargo reads a build script's standard output as instructions.
    match Command::new(NPM).args(arguments).current_dir(root).stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => {
            Err(format!("`{command}` failed. Mend what it reports above; it needs Node.js 20.19 or 22.12 and up."))
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            Err("The window is built with Node.js, and npm was not found. Install Node.js 22 or newer.".into())
        }
        Err(cause) => Err(format!("Could not start `{command}`: {cause}. Check that Node.js is installed properly.")),
    }
}
