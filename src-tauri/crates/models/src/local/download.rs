//! Downloads a model from Hugging Face. Its folder appears only once all its files are there and load.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::Path,
    thread,
    time::Duration,
};

use headwater_access::{
    disk,
    http::{self, Response},
};
use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::{FILES, Files, Model, ModelSpec, WEIGHTS, unusable};
use crate::{Download, hub::Hub};

const HUB: Hub = Hub::HUGGING_FACE;
/// The size limit for every file but the weights.
const LARGEST_FILE: u64 = 128 << 20;
const LOCK_POLL: Duration = Duration::from_millis(100);

/// Returns the hash of the model's files. A model that is there already is fetched again only if it does not load.
pub(super) fn download(
    name: &str,
    folder: &Path,
    stop: &CancellationToken,
    on_progress: &dyn Fn(Download),
) -> Result<String> {
    let hash_of = |folder: &Path| Model::load(folder, name).map(|(_, sha256)| sha256);
    if let Ok(sha256) = hash_of(folder) {
        return Ok(sha256);
    }
    // These names cannot clash with a model's, which never starts with a dot.
    let beside =
        |ending| folder.with_file_name(format!(".{}.{ending}", folder.file_name().unwrap_or_default().display()));
    let _lock = lock(&beside("lock"), stop)?;
    if let Ok(sha256) = hash_of(folder) {
        return Ok(sha256);
    }
    let partial = beside("partial");
    remove(&partial)?;
    let fetched = http::block_on(stop, fetch(name, &partial, on_progress)).unwrap_or_else(|| Err(Error::stopped()));
    let outcome = fetched.and_then(|()| hash_of(&partial)).and_then(|sha256| {
        remove(folder)?;
        fs::rename(&partial, folder).map_err(unwritable(folder))?;
        Ok(sha256)
    });
    let removed = remove(&partial);
    outcome.and_then(|sha256| removed.map(|()| sha256))
}

/// Waits for another process that is downloading the same model.
fn lock(path: &Path, stop: &CancellationToken) -> Result<File> {
    let file = create(path)?;
    while !stop.is_cancelled() {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => thread::sleep(LOCK_POLL),
            Err(TryLockError::Error(cause)) => return Err(unwritable(path)(cause)),
        }
    }
    Err(Error::stopped())
}

async fn fetch(name: &str, folder: &Path, on_progress: &dyn Fn(Download)) -> Result<()> {
    let mut small = Files::new();
    for (file, is_required) in FILES.into_iter().filter(|(file, _)| *file != WEIGHTS) {
        match get(name, file).await? {
            Some(response) => {
                let bytes = http::body(response, LARGEST_FILE).await.map_err(|cause| HUB.broken(&cause))?;
                must_not_be_page(&bytes)?;
                small.insert(file, bytes);
            }
            None if is_required => return Err(missing(name, file)),
            None => {}
        }
    }
    // A model that cannot run is refused before its weights are fetched.
    ModelSpec::read(&small).map_err(|why| unusable(name, &why))?;
    for (file, bytes) in small {
        create(&folder.join(file))?.write_all(&bytes).map_err(unwritable(folder))?;
    }
    let mut response = get(name, WEIGHTS).await?.ok_or_else(|| missing(name, WEIGHTS))?;
    let (mut weights, mut bytes, total) = (create(&folder.join(WEIGHTS))?, 0, response.content_length().unwrap_or(0));
    while let Some(chunk) = response.chunk().await.map_err(|cause| HUB.broken(&cause.into()))? {
        if bytes == 0 {
            must_not_be_page(&chunk)?;
        }
        weights.write_all(&chunk).map_err(unwritable(folder))?;
        bytes += chunk.len() as u64;
        on_progress(Download { bytes, total: total.max(bytes) });
    }
    disk::sync(&weights).map_err(unwritable(folder))
}

/// A network that wants a sign-in answers every request with its own page.
fn must_not_be_page(start: &[u8]) -> Result<()> {
    let start = start.trim_ascii_start();
    let opens_with = |tag: &str| start.get(..tag.len()).is_some_and(|head| head.eq_ignore_ascii_case(tag.as_bytes()));
    if ["<!doctype", "<html", "<head", "<meta", "<?xml", "<!--"].into_iter().any(opens_with) {
        return Err(HUB.failed("A web page came in place of a file, as when a Wi-Fi network wants you to sign in."));
    }
    Ok(())
}

/// Returns `None` if the model has no such file.
async fn get(name: &str, file: &str) -> Result<Option<Response>> {
    HUB.get(&format!("{name}/resolve/main/{file}"), missing(name, file)).await
}

fn create(path: &Path) -> Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path)).map_err(unwritable(path))
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() { fs::remove_dir_all(folder).map_err(unwritable(folder)) } else { Ok(()) }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::io(format_args!("write {}", path.display()), &cause)
}

fn missing(name: &str, file: &str) -> Error {
    let message = format!("Hugging Face has no open model {name} with the file {file}.");
    Error::new(ErrorCode::ModelMissing, message, "Check the name, or download the model yourself and give its folder.")
}
