//! Finds the file behind a version, and draws its pages. Bytes are used only if their hash is the version's, so a box
//! is never drawn on a file that has since changed.

use std::{
    fs::{self, DirEntry},
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use headwater_connectors::{Change, FetchError, Item, Listing, NoState};
use headwater_document::{CancellationToken, DocHash, Error, ErrorCode, INSIDE, Label, RawHash, Result};
use parking_lot::Mutex;

use super::{Documents, Found, find, version_with};
use crate::{
    api::{Connector, PagePicture, SourceRef},
    pipeline::{
        admit,
        load::{self, Loaded},
        origin,
    },
    secrets::web_secrets,
    store::{checkpoints, originals, scrub::OPENED, versions},
};

const WIDTHS: (u32, u32) = (32, 2400);
/// The copy of a member is named by its hash, since its own name cannot be trusted.
const NAME_DIGITS: usize = 16;
const OPENED_FOR: Duration = Duration::from_secs(24 * 3600);

/// The last file that had to be downloaded or unpacked, so that turning its pages does not do that again.
#[derive(Default)]
pub(crate) struct LastDownload(Mutex<Option<(RawHash, Arc<Vec<u8>>)>>);

struct File {
    connector: Connector,
    label: Label,
    bytes: Arc<Vec<u8>>,
}

fn is_long_opened(copy: &DirEntry) -> bool {
    copy.metadata().and_then(|file| file.modified()).is_ok_and(|time| time.elapsed().is_ok_and(|age| age > OPENED_FOR))
}

fn unavailable(cause: &str) -> Error {
    let remedy =
        "Sync to read the file as it is now, and turn on “Keep originals” to keep the files of later versions.";
    Error::new(ErrorCode::OriginalUnavailable, format!("{cause}, and no copy of it was kept."), remedy)
}

impl Documents {
    /// Draws a page of the version whose text has the hash `at`, or else of the bytes that were last read, even if they
    /// gave no text.
    pub fn page_picture(&self, source: &SourceRef, at: Option<DocHash>, page: u32, width: u32) -> Result<PagePicture> {
        let File { connector, label, bytes } = self.file(source, at)?;
        if connector.options.read.password_env.is_some() {
            connector.may_sync()?;
        }
        let (options, stop) = (&connector.options.read, &CancellationToken::default());
        let converter = self.pipeline.converter(&connector.uuid, options, stop);
        let drawn = converter.show_page(&label, &bytes, page, width.clamp(WIDTHS.0, WIDTHS.1));
        self.pipeline.executor.release_idle();
        let (png, page_count) = drawn?.ok_or_else(|| {
            Error::not_found(format!("Page {page} of this file cannot be drawn."), "Open the original instead.")
        })?;
        Ok(PagePicture { url: format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)), page_count })
    }

    /// Fails if [`Self::save_original`] would find no file, so that a host can say so before it asks where to save.
    pub fn check_original(&self, source: &SourceRef, at: Option<DocHash>) -> Result<()> {
        self.file(source, at).map(drop)
    }

    pub fn save_original(&self, source: &SourceRef, at: Option<DocHash>, path: &Path) -> Result<()> {
        self.store.save_file(path, &self.file(source, at)?.bytes)
    }

    /// Returns a file for the desktop to open: the source's own, or a read-only copy of a member.
    pub fn path_to_open(&self, source: &SourceRef) -> Result<PathBuf> {
        if self.store.read(|db| find(db, source))?.status.member_len == 0 {
            return self.original_path(source);
        }
        let (File { label, bytes, .. }, folder) = (self.file(source, None)?, self.store.folder().join(OPENED));
        for earlier in folder.read_dir().into_iter().flatten().flatten().filter(is_long_opened) {
            // One that a program still holds goes next time.
            let _ = fs::remove_file(earlier.path());
        }
        let path =
            folder.join(&RawHash::of(&**bytes).to_string()[..NAME_DIGITS]).with_extension(label.plain_extension());
        self.store.save_file(&path, &bytes)?;
        #[cfg(unix)]
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o400))
            .map_err(|cause| Error::io("protect the copy of a member", &cause))?;
        Ok(path)
    }

    fn file(&self, source: &SourceRef, at: Option<DocHash>) -> Result<File> {
        let (Found { record, key, status }, raw, label, kept) = self.store.read(|db| {
            let found = find(db, source)?;
            let (last, label) = checkpoints::last_read(db, found.status.id)?;
            let version =
                at.map(|hash| versions::without_text(db, version_with(db, found.status.id, hash)?)).transpose()?;
            let raw =
                version.map(|stored| stored.raw).or(last).ok_or_else(|| unavailable("The file has never been read"))?;
            Ok((found, raw, label, originals::load(db, raw)?))
        })?;
        let connector = record.connector;
        let label = label.unwrap_or_else(|| Label::named(connector.root.file_name(&key)));
        if let Some(bytes) = kept {
            return Ok(File { connector, label, bytes: Arc::new(bytes) });
        }
        let (key, member) = key.split_at(key.len() - status.member_len);
        if connector.root.kind.can.local && member.is_empty() {
            return Ok(File { bytes: Arc::new(self.fetch(&connector, key, member, raw)?), connector, label });
        }
        // The lock is held during the download, since the pictures of one file are asked for together.
        let mut last = self.last_download.0.lock();
        let bytes = match last.take().filter(|(hash, _)| *hash == raw) {
            Some((_, bytes)) => bytes,
            None => Arc::new(self.fetch(&connector, key, member, raw)?),
        };
        *last = Some((raw, Arc::clone(&bytes)));
        Ok(File { connector, label, bytes })
    }

    /// `member` is the end of a member's key, inside the item that has `key`.
    fn fetch(&self, connector: &Connector, key: &str, member: &str, raw: RawHash) -> Result<Vec<u8>> {
        let (secrets, admit) = (web_secrets::get(connector).0, admit::by_headers(&connector.options.read));
        let origin = origin::open(connector, secrets, self.store.folder(), &CancellationToken::default())?;
        let only = [key.to_owned()];
        let mut item = Item::of(&only[0]);
        // Only a listing recognises a cloud placeholder, which reading would download.
        if connector.root.kind.can.local {
            let listing = Listing { may_read: false, only: Some(&only), admit: admit.clone(), saved_state: &NoState };
            // A root that cannot be listed fails the fetch below.
            let _ = origin.changes(&listing, &mut |change| {
                let Change::Seen(seen) = change else { return ControlFlow::Continue(()) };
                item.refusal = seen.refusal;
                ControlFlow::Break(())
            });
        }
        let (mut options, stop) = (connector.options.read.clone(), CancellationToken::default());
        options.find_ocr_engine();
        let loaded = match item.refusal.take() {
            Some(why) => Err(FetchError::Failed(*why)),
            None if member.is_empty() => load::whole(&*origin, &mut item, &admit),
            None => load::load(&*origin, &mut item, &admit, &options),
        };
        let changed = || unavailable("The file has changed since this version was read");
        match loaded {
            Ok(Loaded { fetched, mut body }) => {
                if let Some(path) = member.strip_prefix(INSIDE) {
                    let label = fetched.label.unwrap_or_else(|| Label::named(connector.root.file_name(key)));
                    let found =
                        self.pipeline.converter(&connector.uuid, &options, &stop).member(&label, &body, path, raw);
                    self.pipeline.executor.release_idle();
                    body = found?.ok_or_else(changed)?.body;
                }
                let is_same = body.raw == raw;
                let unread = Error::new(
                    ErrorCode::OriginalUnavailable,
                    "Headwater does not unpack this file.",
                    "Open its container instead.",
                );
                body.into_whole().ok_or(unread).and_then(|bytes| if is_same { Ok(bytes) } else { Err(changed()) })
            }
            Err(FetchError::Refused(..)) => Err(changed()),
            Err(FetchError::Gone | FetchError::Stopped) => Err(unavailable("The file is no longer there")),
            Err(FetchError::Failed(why)) => Err(Error::of(ErrorCode::OriginalUnavailable, why)),
            Err(FetchError::Root(error)) => Err(Error { code: ErrorCode::OriginalUnavailable, ..error }),
        }
    }
}
