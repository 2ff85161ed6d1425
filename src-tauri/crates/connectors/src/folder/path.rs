//! Turns what a person types or pastes into one absolute path.

use std::path::{self, Component, Path, PathBuf};

use headwater_document::{Error, ErrorCode, Result};
use url::Url;

use crate::{ConnectorKind, Root};

pub(crate) fn resolve(reference: &str) -> Result<Root> {
    let path = local_path(reference)?;
    let unavailable = |message: String, remedy: &str| Error::new(ErrorCode::RootUnavailable, message, remedy);
    let metadata = path.metadata().map_err(|cause| match cause.kind() {
        std::io::ErrorKind::NotFound => unavailable(
            format!("There is no folder or file at {}.", path.display()),
            "Check the spelling of the path, or plug in the drive that it is on; a web address starts with https://.",
        ),
        _ => Error::io(format_args!("open {}", path.display()), &cause),
    })?;
    let kind = if metadata.is_dir() {
        &super::FOLDER
    } else if metadata.is_file() {
        &super::FILE
    } else {
        let message = format!("{} is a device, socket or pipe.", path.display());
        return Err(unavailable(message, "Choose an ordinary folder or file."));
    };
    let location = path.into_os_string().into_string().map_err(|path| {
        unavailable(format!("The path {} is not valid Unicode.", path.display()), "Rename it and try again.")
    })?;
    Ok(Root::new(kind, location))
}

/// Takes `~`, `file://` URLs and the quotes that “Copy as path” adds. Folders on the way are
/// resolved, so one file has one id; a file that is itself a link keeps its name. It need not exist.
pub fn local_path(reference: &str) -> Result<PathBuf> {
    let typed = if Path::new(reference).symlink_metadata().is_ok() { reference.into() } else { as_meant(reference)? };
    let absolute = path::absolute(&typed).map_err(|_| invalid("The path is empty.".into()))?;
    Ok(if absolute.is_dir() { real_folder(&absolute) } else { in_real_folder(&absolute) })
}

fn as_meant(reference: &str) -> Result<PathBuf> {
    let text = reference.trim();
    let text = ['"', '\''].iter().find_map(|&q| text.strip_prefix(q)?.strip_suffix(q)).unwrap_or(text);
    if let Some((scheme, _)) = text.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '\\'])) {
        // Only the scheme is repeated, since the rest of a URL can hold a secret.
        let path = Url::parse(text).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        return path.ok_or_else(|| invalid(format!("This {scheme}:// address is not a path on this computer.")));
    }
    Ok(match (Path::new(text).strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    })
}

fn real_folder(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| in_real_folder(path))
}

fn in_real_folder(path: &Path) -> PathBuf {
    match (path.parent(), path.components().next_back()) {
        (Some(parent), Some(Component::Normal(name))) => real_folder(parent).join(name),
        _ => path.to_owned(),
    }
}

fn invalid(message: String) -> Error {
    Error::invalid(message, format!("Give a path, or an address that starts with one of {}.", ConnectorKind::schemes()))
}
