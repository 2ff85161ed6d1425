//! Stores an archive's files in a folder or a bucket. The engine decides what they hold.

mod bucket;
mod folder;

use headwater_access::bucket::{AZURE, BucketOptions, GCS, S3, location};
use headwater_document::{
    CancellationToken, Error, Result,
    options::OptionSet,
    provider::{About, AddressField, Icon, Scheme},
};
use url::Url;

use crate::provider::{Capabilities, Provider, Vectors};

pub(crate) static ARCHIVE: Provider = Provider {
    about: About {
        name: "archive",
        label: "Archive",
        icon: Icon::Archive,
        summary: "Each document as Markdown, for Obsidian or Open WebUI, and every version to restore from.",
        schemes: &[Scheme::named("file"), S3, GCS, AZURE],
        address: AddressField {
            label: "Folder or bucket address",
            example: "s3://bucket/folder",
            hint: "A path, or s3://, gs:// or az://. A bucket is reached with the sign-in of your cloud’s own tools.",
        },
        secret: None,
        options: OptionSet::of::<BucketOptions>(),
    },
    can: Capabilities { archive: true, keywords: false, vectors: Vectors::Unused },
    open: None,
};

/// Stores files by their paths, which have `/` between their parts. A call that fails may have done part of its work.
pub trait BlobStore: Send + Sync {
    /// Whether the store can vanish and leave an empty place behind, as a drive does.
    fn is_removable(&self) -> bool;

    /// Checks that writes would work, as far as that can be told without one.
    fn check(&self) -> Result<()>;

    /// Returns the files in the order of `paths`. A link or a folder in a file's way reads as an empty file.
    fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>>;

    /// Returns the path and size of each file under a folder.
    fn list(&self, folder: &str) -> Result<Vec<(String, u64)>>;

    /// Writes in parallel. Each file appears whole, and all are durable when it returns.
    fn write(&self, files: &[(String, Vec<u8>)]) -> Result<()>;

    /// A missing file is not an error.
    fn remove(&self, paths: &[String]) -> Result<()>;

    /// Whether the store keeps what is removed. To find out, it may write an empty file at `path` and remove it.
    fn keeps_versions(&self, _path: &str) -> Result<bool> {
        Ok(false)
    }
}

/// Returns the address as it is stored and shown, with no request. A folder must be absolute, or a `file://` URL.
pub fn resolve(reference: &str) -> Result<String> {
    location::resolve(reference).unwrap_or_else(|| {
        let url = Url::from_file_path(reference).ok().or_else(|| Url::parse(reference).ok());
        url.filter(|url| url.to_file_path().is_ok()).map(String::from).ok_or_else(no_folder)
    })
}

/// `url` is as [`resolve`] gave it. It makes no request, and creates nothing.
pub fn open(url: &str, options: &BucketOptions, stop: &CancellationToken) -> Result<Box<dyn BlobStore>> {
    if location::resolve(url).is_some() {
        return Ok(Box::new(bucket::Bucket::new(url, options, stop)?));
    }
    let root = Url::parse(url).ok().and_then(|url| url.to_file_path().ok()).ok_or_else(no_folder)?;
    Ok(Box::new(folder::Folder { root }))
}

/// Whether a path stays inside the archive on every system.
pub fn is_inside(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '\0']))
}

fn no_folder() -> Error {
    let remedy = "Give a folder’s path, or an address that starts with s3://, gs:// or az://.";
    Error::invalid("That is not the address of an archive.", remedy)
}
