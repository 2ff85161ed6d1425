//! The sources that a listing lacks. One whose bytes turn up under a new key has moved.

use std::collections::HashMap;

use headwater_document::RawHash;

use crate::store::checkpoints::Known;

#[derive(Default)]
pub(super) struct Vanished {
    sources: Vec<Option<(String, Known)>>,
    /// Under a file name, and again under `None` for any name. Best candidate last.
    by_bytes: HashMap<(RawHash, Option<String>), Vec<usize>>,
}

impl Vanished {
    pub(super) fn new(sources: impl Iterator<Item = (String, Known)>) -> Self {
        let mut sources: Vec<(String, Known)> = sources.collect();
        // One that has only just vanished is likelier to have moved than one long gone.
        sources.sort_by(|a, b| (a.1.absence.is_none(), &b.0).cmp(&(b.1.absence.is_none(), &a.0)));
        let mut by_bytes: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, (key, known)) in sources.iter().enumerate() {
            if let Some(raw) = known.checkpoint.raw.filter(|_| known.has_text || known.forgotten) {
                by_bytes.entry((raw, Some(file_name(key)))).or_default().push(index);
                by_bytes.entry((raw, None)).or_default().push(index);
            }
        }
        Self { sources: sources.into_iter().map(Some).collect(), by_bytes }
    }

    /// The old key of the source that moved to `key`. Among copies, one of the same name comes first.
    pub(super) fn claim(&mut self, raw: RawHash, key: &str) -> Option<String> {
        if self.by_bytes.is_empty() {
            return None;
        }
        [Some(file_name(key)), None].into_iter().find_map(|name| {
            let candidates = self.by_bytes.get_mut(&(raw, name))?;
            std::iter::from_fn(|| candidates.pop()).find_map(|index| self.sources[index].take()).map(|(key, _)| key)
        })
    }

    pub(super) fn into_deleted(self) -> impl Iterator<Item = Known> {
        self.sources.into_iter().flatten().map(|(_, known)| known)
    }
}

fn file_name(key: &str) -> String {
    key.rsplit('/').next().unwrap_or(key).to_owned()
}
