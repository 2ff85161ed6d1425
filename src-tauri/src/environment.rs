//! Gives the window what a command gets from its terminal, so that it can run a cloud's own tools such as `az`.

use std::{
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

/// Call this before any thread starts.
#[expect(unsafe_code, reason = "libraries that run the tools look only at the process's own `PATH`")]
pub(crate) fn prepare() {
    // Started from the Finder or at login, a program does not get the shell's `PATH`.
    if cfg!(target_os = "macos")
        && let Some(path) =
            with_usual_folders(&env::var_os("PATH").unwrap_or_default(), &env::home_dir().unwrap_or_default())
    {
        // SAFETY: no other thread runs yet.
        unsafe { env::set_var("PATH", path) };
    }
    #[cfg(windows)]
    headwater_engine::OrLog::or_log(attach_hidden_console(), "make a console for the tools of clouds");
}

fn with_usual_folders(path: &OsStr, home: &Path) -> Option<OsString> {
    let mut folders: Vec<PathBuf> = env::split_paths(path).filter(|folder| !folder.as_os_str().is_empty()).collect();
    for usual in ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", ".local/bin", "google-cloud-sdk/bin"] {
        let folder = home.join(usual);
        if folder.has_root() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    env::join_paths(folders).ok()
}

/// A console program opens a window unless it inherits a console. A new one would show for a moment, so that of a
/// program which was started without a window is taken over.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no call for consoles")]
fn attach_hidden_console() -> std::io::Result<()> {
    use std::{
        io::Read,
        os::windows::process::CommandExt,
        process::{Command, Stdio},
    };
    const NO_WINDOW: u32 = 0x0800_0000;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }
    let mut shell = Command::new("cmd.exe");
    shell.args(["/d", "/c", "pause"]).creation_flags(NO_WINDOW).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut shell = shell.stderr(Stdio::null()).spawn()?;
    // Its prompt shows that it has its console. Attaching fails only if this process has one already.
    shell.stdout.as_mut().map(|prompt| prompt.read_exact(&mut [0])).transpose()?;
    AttachConsole(shell.id());
    shell.kill().and_then(|()| shell.wait()).map(drop)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_usual_folders_come_after_those_that_are_set_and_only_once() {
        let path = with_usual_folders("/usr/local/bin:/bin".as_ref(), "/Users/me".as_ref()).unwrap();
        assert_eq!(
            path,
            "/usr/local/bin:/bin:/opt/homebrew/bin:/opt/local/bin:/Users/me/.local/bin:/Users/me/google-cloud-sdk/bin"
        );
    }
}
