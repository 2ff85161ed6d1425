use std::{ffi::OsString, path::PathBuf};

pub(crate) const USAGE: &str = "Usage: headwater-desktop [--library DIR] [--hidden]

Opens the Headwater window. Without --library, the library is the folder that
HEADWATER_LIBRARY names, or else the one in your data folder.
With --hidden it starts in the tray, where there is one.";

pub(crate) enum Request {
    Open { library: Option<PathBuf>, hidden: bool },
    Help,
    Version,
}

pub(crate) fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let (mut library, mut hidden) = (None, false);
    while let Some(argument) = arguments.next() {
        let text = argument.to_str().unwrap_or_default();
        let folder = match (text, text.strip_prefix("--library=")) {
            ("-h" | "--help", _) => return Ok(Request::Help),
            ("-V" | "--version", _) => return Ok(Request::Version),
            ("--hidden", _) => {
                hidden = true;
                continue;
            }
            ("--library", _) => arguments.next().unwrap_or_default(),
            (_, Some(folder)) => folder.into(),
            _ => return Err(format!("{argument:?} is not an option of the window. Commands go to `headwater`.")),
        };
        if folder.is_empty() {
            return Err("--library needs a folder after it.".into());
        }
        library = Some(folder.into());
    }
    Ok(Request::Open { library, hidden })
}
