use std::time::Duration;

use headwater_document::limits;
use headwater_formats::Format;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How one file is read. Null means the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ReadOptions {
    /// `tesseract`, `vision` or `command:PATH`.
    pub ocr: Option<String>,
    /// The name of the library's vision model, while a run reads with it.
    #[serde(skip)]
    #[ts(skip)]
    pub vision_model: Option<String>,
    /// Such as `eng+deu`.
    pub ocr_languages: Option<String>,
    /// The name of the variable that holds the password of locked PDFs.
    pub password_env: Option<String>,
    /// How many passwords the system keyring holds for it.
    pub keyring_passwords: usize,
    pub max_file_bytes: Option<u64>,
    pub max_convert_seconds: Option<u64>,
    pub max_convert_memory_mib: Option<u64>,
}

const DEFAULT_SECONDS: u64 = 120;
const DEFAULT_MEMORY_MIB: u64 = 2048;

impl ReadOptions {
    /// Says what reading with these options does beyond parsing, a sentence each.
    pub fn acts(&self) -> Vec<String> {
        let ocr = self.ocr.as_deref().and_then(|choice| match choice {
            "tesseract" => None,
            "vision" => Some("Sends scanned pages to the vision model.".into()),
            other => Some(format!("Runs the program {}.", other.strip_prefix("command:").unwrap_or(other))),
        });
        ocr.into_iter().chain(self.password_env.iter().map(|name| format!("Reads the variable {name}."))).collect()
    }

    pub fn max_bytes(&self, format: &dyn Format) -> u64 {
        self.max_file_bytes.unwrap_or(format.describe().max_bytes)
    }

    pub(crate) fn deadline(&self) -> Duration {
        Duration::from_secs(self.max_convert_seconds.unwrap_or(DEFAULT_SECONDS))
    }

    pub(crate) fn memory_bytes(&self) -> u64 {
        self.max_convert_memory_mib.unwrap_or(DEFAULT_MEMORY_MIB).saturating_mul(limits::MIB)
    }
}
