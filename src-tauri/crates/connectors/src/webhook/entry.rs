//! Stores one request on disk: a file named by its place in the queue, with a line of JSON and then the body.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs::{self, File},
    io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};

use crate::{Change, Fingerprint, Item, Label};

#[derive(Serialize, Deserialize)]
pub(super) struct Head {
    pub(super) id: String,
    /// `None` for a deletion.
    pub(super) label: Option<Label>,
    pub(super) received: SystemTime,
}

impl Head {
    pub(super) fn line(&self) -> io::Result<Vec<u8>> {
        Ok((serde_json::to_string(self)? + "\n").into_bytes())
    }
}

pub(super) struct Entry {
    pub(super) head: Head,
    pub(super) body_len: u64,
    number: u64,
    pub(super) path: PathBuf,
    pub(super) body_offset: u64,
}

impl Entry {
    pub(super) fn open(folder: &Path, number: u64) -> io::Result<Self> {
        let (path, mut line) = (path(folder, number), Vec::new());
        let file = File::open(&path)?;
        let body_offset = BufReader::new(&file).read_until(b'\n', &mut line)? as u64;
        let head = serde_json::from_slice(&line).map_err(|cause| io::Error::new(ErrorKind::InvalidData, cause))?;
        Ok(Self { head, body_len: file.metadata()?.len().saturating_sub(body_offset), number, path, body_offset })
    }

    pub(super) fn body(&self) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(&self.path)?, Vec::new());
        file.seek(SeekFrom::Start(self.body_offset))?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Tells a new request from a replay. The number alone would not, since an empty queue starts over.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let received = self.head.received.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Fingerprint(format!("{} {}", self.number, received.as_nanos()).into_bytes())
    }

    pub(super) fn into_change(self) -> Change {
        let fingerprint = self.fingerprint();
        let Head { id, label, .. } = self.head;
        let Some(label) = label else { return Change::Gone(id, None) };
        Change::Seen(Item {
            key: id,
            bytes: self.body_len,
            fingerprint,
            label: Some(Box::new(label)),
            was_sent: true,
            exact: Some(self.number.to_string().into()),
            ..Item::default()
        })
    }
}

pub(super) fn path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{number:020}"))
}

pub(super) fn number_of(file_name: &OsStr) -> Option<u64> {
    file_name.to_str()?.parse().ok()
}

pub(super) fn numbers(folder: &Path) -> io::Result<Vec<u64>> {
    let mut numbers = Vec::new();
    if folder.try_exists()? {
        for file in fs::read_dir(folder)? {
            numbers.extend(number_of(&file?.file_name()));
        }
    }
    numbers.sort_unstable();
    Ok(numbers)
}

pub(super) fn last_of_each(oldest_first: impl IntoIterator<Item = Entry>) -> impl Iterator<Item = Entry> {
    let mut by_id = BTreeMap::new();
    by_id.extend(oldest_first.into_iter().map(|entry| (entry.head.id.clone(), entry)));
    by_id.into_values()
}
