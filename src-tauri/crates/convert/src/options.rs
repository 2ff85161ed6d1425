use std::time::Duration;

use headwater_document::{
    Result, limits,
    options::{Options, check_text, variable_name},
};
use headwater_formats::Format;
use headwater_models::ocr;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::own_program;

const DEFAULT_SECONDS: u64 = 120;
const DEFAULT_MEMORY_MIB: u64 = 2048;
/// A large file gets this much more time for each MiB, which is some hundred pages of plain text.
const SECONDS_PER_MIB: u64 = 3;
/// It also gets this much more memory for each MiB, which is what a packed sheet takes, up to a laptop's share.
const MEMORY_PER_MIB: u64 = 40;
const MOST_DEFAULT_MEMORY_MIB: u64 = 6144;
/// A file is converted in memory, whole.
const LARGEST_FILE: u64 = 2048 * limits::MIB;

/// How one file is read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct ReadOptions {
    /// # Read scans and pictures with OCR
    /// What reads scanned pages and pictures: auto, tesseract, builtin, vision, command:PATH, or off. A new connector
    /// has auto, which is Tesseract if it is installed, or else the built-in OCR if its models are here.
    #[schemars(extend("value_name" = "ADAPTER", "exposes" = true))]
    pub ocr: Option<String>,
    /// # Languages of the scans
    /// The languages of the scans as Tesseract names them, such as eng+deu. The default is all that are installed,
    /// up to three, or else eng and the language that a page turns out to be in.
    #[schemars(extend("value_name" = "CODES"))]
    pub ocr_languages: Option<String>,
    /// # Or a variable that holds it
    /// The environment variable that holds the password of locked PDFs, Office files and archives.
    #[schemars(extend(
        "hint" = "Set where Headwater is started.",
        "value_name" = "VAR", "format" = "variable", "exposes" = true
    ))]
    pub password_env: Option<String>,
    /// # Read JSON, YAML and XML files
    /// Also reads data files. A new connector does, unless it crawls a site.
    #[schemars(extend("exposes" = true))]
    pub data_files: bool,
    /// # Your own converters
    /// A program that takes a file and prints Markdown, for an extension or a content type, such as
    /// mp3=/usr/bin/transcribe.
    #[schemars(extend(
        "value_name" = "KIND=PROGRAM", "exposes" = true,
        "hint" = "One a line, like mp3=/usr/bin/transcribe. The program takes the file and prints Markdown."
    ))]
    pub converter: Vec<String>,
    /// # Size limit (MiB)
    /// Larger files are refused. For HTML the default is 16 MiB.
    #[schemars(extend("format" = "bytes", "usual" = limits::RAW_BYTES, "maximum" = LARGEST_FILE))]
    pub max_file_bytes: Option<u64>,
    /// # Time limit (seconds)
    /// The time that one file may take to convert. The default grows by 3 seconds for each MiB of the file.
    #[schemars(extend("usual" = DEFAULT_SECONDS))]
    pub max_convert_seconds: Option<u64>,
    /// # Memory limit (MiB)
    /// The memory that one file may take to convert. The default grows with the file, up to 6 GiB.
    #[schemars(extend("usual" = DEFAULT_MEMORY_MIB))]
    pub max_convert_memory_mib: Option<u64>,
    /// How many passwords the system keyring holds for the connector.
    #[schemars(skip)]
    pub keyring_passwords: usize,
    /// The name of the library's vision model, while a run reads with it.
    #[serde(skip)]
    pub vision_model: Option<String>,
    /// The choice was `auto`, and no engine was found.
    #[serde(skip)]
    pub lacks_ocr_engine: bool,
}

impl Options for ReadOptions {
    fn check(&mut self, before: &Self) -> Result<()> {
        check_text(&mut self.ocr, &before.ocr, ocr::checked_choice)?;
        check_text(&mut self.ocr_languages, &before.ocr_languages, ocr::checked_languages)?;
        for rule in self.converter.iter_mut().filter(|rule| !before.converter.contains(rule)) {
            *rule = own_program::checked_rule(rule)?;
        }
        check_text(&mut self.password_env, &before.password_env, |name| variable_name("--password-env", name))
    }
}

impl ReadOptions {
    /// The options of a new connector, unless the library's settings say otherwise.
    pub fn usual() -> Self {
        Self { ocr: Some(ocr::AUTO.into()), data_files: true, ..Self::default() }
    }

    /// Puts the engine that is at hand in place of `auto`. Whatever reads with the options calls this first.
    pub fn find_ocr_engine(&mut self) {
        if self.ocr.as_deref() == Some(ocr::AUTO) {
            self.ocr = ocr::at_hand().map(str::to_owned);
            self.lacks_ocr_engine = self.ocr.is_none();
        }
    }

    /// Says what reading with these options does beyond parsing, a sentence each.
    pub fn acts(&self) -> Vec<String> {
        let ocr = self.ocr.as_deref().and_then(|choice| match choice {
            ocr::AUTO | ocr::TESSERACT | ocr::BUILTIN => None,
            ocr::VISION => Some("Sends scanned pages and pictures to the vision model.".into()),
            other => Some(format!("Runs the program {}.", other.strip_prefix("command:").unwrap_or(other))),
        });
        let programs = self.converter.iter().map(|rule| format!("Runs the program {}.", own_program::parts(rule).1));
        let variable = self.password_env.iter().map(|name| format!("Reads the variable {name}."));
        ocr.into_iter().chain(programs).chain(variable).collect()
    }

    pub fn max_bytes(&self, format: &dyn Format) -> u64 {
        self.max_file_bytes.unwrap_or(format.describe().max_bytes)
    }

    /// A container on disk is streamed, so only a limit that the user has lowered holds for it.
    pub fn max_container_bytes(&self) -> Option<u64> {
        self.max_file_bytes.filter(|&limit| limit < limits::RAW_BYTES)
    }

    pub fn deadline(&self) -> Duration {
        Duration::from_secs(self.max_convert_seconds.unwrap_or(DEFAULT_SECONDS))
    }

    pub(crate) fn deadline_for(&self, file_bytes: usize) -> Duration {
        let grown = DEFAULT_SECONDS + file_bytes as u64 / limits::MIB * SECONDS_PER_MIB;
        Duration::from_secs(self.max_convert_seconds.unwrap_or(grown))
    }

    pub(crate) fn memory_bytes(&self, file_bytes: usize) -> u64 {
        let grown = DEFAULT_MEMORY_MIB + file_bytes as u64 / limits::MIB * MEMORY_PER_MIB;
        self.max_convert_memory_mib.unwrap_or(grown.min(MOST_DEFAULT_MEMORY_MIB)).saturating_mul(limits::MIB)
    }
}
