//! Applies a bucket's ignore files to their prefixes, as if those were folders.

use std::{collections::HashMap, sync::Arc};

use headwater_document::{Diagnostic, Error, ErrorCode, Result, limits::MIB};

use super::{Bucket, lookup::find};
use crate::{Admit, FetchError, IGNORE_FILE, Item, selection::IgnoreFile};

/// The ignore file of each prefix. `None` means that the prefix is known to have none.
pub(super) type IgnoreFiles = HashMap<String, Result<Option<IgnoreFile>, Diagnostic>>;

pub(super) fn prefix_ruled_by(key: &str) -> Option<&str> {
    key.strip_suffix(IGNORE_FILE).filter(|prefix| prefix.is_empty() || prefix.ends_with('/'))
}

/// Whether a listing, which is in byte order, can show this key before an ignore file that applies to it.
pub(super) fn precedes_ignore_files(key: &str) -> bool {
    key.split('/').any(|part| part <= IGNORE_FILE)
}

impl Bucket {
    /// Uses only the ignore files that have been read, and fails if one of them was unreadable.
    fn apply_rules(&self, key: &str) -> Result<bool, Diagnostic> {
        let files = self.ignore_files.lock();
        self.rules.leaves_out(key, |prefix| files.get(prefix).cloned().unwrap_or(Ok(None)), |_| false)
    }

    pub(super) fn leaves_out(&self, key: &str) -> Result<bool, Diagnostic> {
        // An object whose name ends in a slash is a file all the same.
        self.apply_rules(key.trim_end_matches('/'))
    }

    pub(super) fn takes(&self, key: &str) -> bool {
        self.leaves_out(key).is_ok_and(|is_out| !is_out)
    }

    pub(super) fn is_entered(&self, prefix: &str) -> bool {
        self.apply_rules(prefix).is_ok_and(|is_out| !is_out)
    }

    /// Returns a diagnostic if the file exists but cannot be understood.
    pub(super) async fn read_ignore_file(&self, prefix: &str) -> Result<Option<Diagnostic>> {
        let admit: Admit = Arc::new(|_| Ok(MIB));
        let file = match self.read(&Item::of(&format!("{prefix}{IGNORE_FILE}")), &admit).await {
            Ok(fetched) => IgnoreFile::parse(&fetched.bytes, prefix.len()).map(Some),
            Err(FetchError::Gone) => Ok(None),
            Err(FetchError::Failed(why) | FetchError::Refused(_, why)) => Err(IgnoreFile::unreadable(why.message)),
            Err(FetchError::Root(error)) => return Err(error),
            Err(FetchError::Stopped) => return Err(Error::stopped()),
        };
        self.ignore_files.lock().insert(prefix.to_owned(), file.clone());
        match file.err() {
            Some(why) if prefix.is_empty() => Err(Error::of(ErrorCode::RootUnavailable, why)),
            why => Ok(why),
        }
    }

    /// Reads the ignore file of this prefix, for keys that an event names and no listing has shown.
    pub(super) async fn look_for_ignore_file(&self, prefix: &str) -> Result<()> {
        let client = self.client().await?;
        match find(client, &self.location.object(&format!("{prefix}{IGNORE_FILE}"))).await {
            Ok(Some(_)) => self.read_ignore_file(prefix).await.map(drop),
            Err(fault) if fault.is_transient() => Err(client.error(fault)),
            // A prefix that cannot be listed shows no other key either.
            _ => Ok(()),
        }
    }
}
