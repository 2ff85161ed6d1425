use std::{fmt, ops::Range, str::FromStr};

use serde::{Serialize, Serializer};
use ts_rs::TS;

use crate::{DocHash, Error};

/// A range of UTF-8 bytes in a snapshot's text, written `<doc_sha256>:<start>-<end>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, TS)]
#[ts(type = "string")]
pub struct Citation {
    pub snapshot: DocHash,
    pub start: usize,
    pub end: usize,
}

impl Citation {
    pub fn new(snapshot: DocHash, span: Range<usize>) -> Self {
        Self { snapshot, start: span.start, end: span.end }
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}-{}", self.snapshot, self.start, self.end)
    }
}

impl Serialize for Citation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Citation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = || {
            let (hash, span) = text.trim().split_once(':')?;
            let (start, end) = span.split_once('-')?;
            Some(Self::new(hash.parse().ok()?, start.parse().ok()?..end.parse().ok()?))
        };
        parts().filter(|citation| citation.start < citation.end).ok_or_else(|| {
            Error::invalid(
                format!("“{text}” is not a citation."),
                "Copy the whole citation from a search hit: 64 hexadecimal digits, a colon, and a range such as 0-120.",
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_citation_reads_back_as_it_was_written() {
        let citation = Citation::new(DocHash::of("text"), 3..40);
        assert_eq!(format!(" {citation}\n").parse::<Citation>().unwrap(), citation);
    }

    #[test]
    fn an_empty_or_backward_range_is_refused() {
        let hash = DocHash::of("text");
        for span in ["5-5", "9-2", "-4", "a-b", ""] {
            assert!(format!("{hash}:{span}").parse::<Citation>().is_err(), "{span}");
        }
    }
}
