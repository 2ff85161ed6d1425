//! From a file's name and bytes to its content, the same for a sync and for `convert`.

mod loose;
mod pool;
mod recipe;
mod wire;
mod worker;

use std::{panic, time::Duration};

use headwater_document::{Code, Content, Diagnostic, Result, limits};
use headwater_formats::{Format, Input};

pub use loose::convert_files;
pub(crate) use pool::{Pool, parallelism};
pub(crate) use recipe::{Needs, Recipe};
pub use worker::serve_if_worker;

use crate::{Stop, api::ReadOptions};

const DEFAULT_SECONDS: u64 = 120;
const DEFAULT_MEMORY_MIB: u64 = 2048;

impl ReadOptions {
    pub(crate) fn max_bytes(&self, format: &dyn Format) -> u64 {
        self.max_file_bytes.unwrap_or(format.describe().max_bytes)
    }

    fn deadline(&self) -> Duration {
        Duration::from_secs(self.max_convert_seconds.unwrap_or(DEFAULT_SECONDS))
    }

    fn memory_bytes(&self) -> u64 {
        self.max_convert_memory_mib.unwrap_or(DEFAULT_MEMORY_MIB).saturating_mul(limits::MIB)
    }
}

/// The format for a file, or why it is not worth fetching. It needs only what a listing shows.
pub(crate) fn admit(
    source_id_len: usize,
    name: &str,
    bytes: u64,
    options: &ReadOptions,
) -> Result<&'static dyn Format, Diagnostic> {
    let format = headwater_formats::pick(name, None)?;
    if source_id_len > limits::SOURCE_ID_BYTES {
        return Err(Diagnostic::new(
            Code::SourceIdTooLong,
            format!("The path is {source_id_len} bytes long, and the limit is {}.", limits::SOURCE_ID_BYTES),
            "Shorten the names of the file and its folders, or move it higher up.",
        ));
    }
    let limit = options.max_bytes(format);
    if bytes > limit { Err(Diagnostic::file_too_large(bytes, limit)) } else { Ok(format) }
}

pub(crate) struct Conversion {
    pub(crate) content: Content,
    pub(crate) recipe: Recipe,
}

pub(crate) struct Converter<'a> {
    pub(crate) pool: &'a Pool,
    pub(crate) options: &'a ReadOptions,
    pub(crate) stop: &'a Stop,
}

impl Converter<'_> {
    /// `stored` is asked for an earlier conversion before a worker is troubled. `None` means that a
    /// stop cut the work short, and an error that no worker can be started at all.
    pub(crate) fn convert(
        &self,
        picked: &'static dyn Format,
        name: &str,
        bytes: &[u8],
        stored: impl FnOnce(&str) -> Result<Option<Conversion>>,
    ) -> Result<Option<Conversion>> {
        let by = |format: &dyn Format, content: Content| Conversion {
            recipe: Recipe::new(format, Needs::of(&content), self.options),
            content,
        };
        let format = match headwater_formats::confirm(picked, bytes) {
            Ok(format) => format,
            Err(why) => return Ok(Some(by(picked, Content::failed(why)))),
        };
        let description = format.describe();
        if bytes.len() as u64 <= description.in_process_bytes {
            return Ok(Some(by(format, apply(format, &Input { bytes, name, ..Input::default() }))));
        }
        if let Some(conversion) = stored(description.name)? {
            return Ok(Some(conversion));
        }
        let job =
            wire::Job { format: description.name.into(), name: name.into(), memory_bytes: self.options.memory_bytes() };
        Ok(self.pool.run(&job, bytes, self.options.deadline(), self.stop)?.map(|content| by(format, content)))
    }
}

fn apply(format: &dyn Format, input: &Input<'_>) -> Content {
    let result = panic::catch_unwind(panic::AssertUnwindSafe(|| format.convert(input)));
    result.unwrap_or_else(|_| Err(crashed())).unwrap_or_else(Content::failed)
}

fn crashed() -> Diagnostic {
    Diagnostic::new(
        Code::ConverterFailed,
        "The converter crashed on this file.",
        "Retry it, and if it fails again, save a fresh copy from the program that made it.",
    )
}
