//! Puts whole files on disk, on every system.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use tempfile::{Builder, NamedTempFile};

/// A builder of files whose permissions the umask decides. A temporary file is otherwise for its owner alone.
pub fn ordinary_file() -> Builder<'static, 'static> {
    #[cfg(unix)]
    return Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666)).clone();
    #[cfg(not(unix))]
    Builder::new()
}

/// Makes a temporary file that is to be [`persist`]ed.
pub fn temp_file(builder: &Builder<'_, '_>, folder: &Path) -> io::Result<NamedTempFile> {
    builder.tempfile_in(of_any_length(folder))
}

pub fn persist(file: NamedTempFile, path: &Path) -> io::Result<File> {
    let long = path.parent().zip(path.file_name()).map(|(folder, name)| of_any_length(folder).join(name));
    Ok(file.persist(long.as_deref().unwrap_or(path))?)
}

/// Unlike `std::fs`, `tempfile` gives Windows a path as it is, and a plain one ends at 260 characters.
fn of_any_length(folder: &Path) -> PathBuf {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    cfg!(windows).then(|| folder.canonicalize().ok()).flatten().unwrap_or_else(|| folder.to_owned())
}

/// Makes a file or a folder durable.
pub fn sync(file: &File) -> io::Result<()> {
    let outcome = file.sync_all();
    // On macOS that is `F_FULLFSYNC`, which network shares lack.
    #[cfg(target_os = "macos")]
    if outcome.as_ref().is_err_and(|cause| cause.raw_os_error() == Some(rustix::io::Errno::NOTSUP.raw_os_error())) {
        return Ok(rustix::fs::fsync(file)?);
    }
    outcome
}
