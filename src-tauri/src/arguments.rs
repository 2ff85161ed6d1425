use std::{ffi::OsString, path::PathBuf};

pub(crate) const USAGE: &str = "Usage: headwater-desktop [--library DIR]

Opens the Headwater window. Without --library, the library is the folder that
HEADWATER_LIBRARY names, or else the one in your data folder.";

pub(crate) enum Request {
    Open(Option<PathBuf>),
    Help,
    Version,
}

pub(crate) fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Request, String> {
    let mut library = None;
    while let Some(argument) = arguments.next() {
        let text = argument.to_str().unwrap_or_default();
        let folder = match (text, text.strip_prefix("--library=")) {
            ("-h" | "--help", _) => return Ok(Request::Help),
            ("-V" | "--version", _) => return Ok(Request::Version),
            ("--library", _) => arguments.next().unwrap_or_default(),
            (_, Some(folder)) => folder.into(),
            _ => return Err(format!("{argument:?} is not an option of the window. Commands go to `headwater`.")),
        };
        if folder.is_empty() {
            return Err("--library needs a folder after it.".into());
        }
        library = Some(folder.into());
    }
    Ok(Request::Open(library))
}
