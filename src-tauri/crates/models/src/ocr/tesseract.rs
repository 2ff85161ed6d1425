//! The installed `tesseract` program. It exits with 0 when only some of its languages are missing,
//! and gives fluent nonsense for a script that it was not told of, so both are checked here.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use headwater_document::{CancellationToken, Error, ErrorCode, Remedy, Result, limits::GENERATED_BYTES};
use image::{GrayImage, ImageFormat};

use super::{
    Page, language, overlooked,
    placing::{Engine, Line},
    tsv,
};
use crate::program::{self, Outcome};

const START_DEADLINE: Duration = Duration::from_secs(30);
/// The data that finds which way up a page is.
pub const ORIENTATION: &str = "osd";
/// Tesseract's ways of dividing a picture into lines.
const PAGE_ANY_WAY_UP: &str = "1";
const PAGE: &str = "3";
const ONE_BLOCK: &str = "6";
/// What is read at a second look may be a drawing, so it needs this confidence.
const SURE: f32 = 0.6;
const ENGLISH: &str = "eng";
/// Whoever installed no more languages than this chose them for their scans. Each makes reading slower.
const FEW_LANGUAGES: usize = 3;

/// The install locations that a desktop program's `PATH` does not cover, and the command that installs Tesseract.
const SYSTEM: (&[&str], &str) = if cfg!(windows) {
    (&[r"C:\Program Files\Tesseract-OCR\tesseract.exe"], "winget install UB-Mannheim.TesseractOCR")
} else if cfg!(target_os = "macos") {
    (&["/opt/homebrew/bin/tesseract", "/usr/local/bin/tesseract"], "brew install tesseract")
} else {
    (&[], "sudo apt install tesseract-ocr")
};

pub(super) struct Tesseract {
    languages: String,
    /// The user named the languages, so no other is tried.
    is_chosen: bool,
    installed: Vec<String>,
}

fn path() -> Option<PathBuf> {
    let name = format!("tesseract{}", env::consts::EXE_SUFFIX);
    SYSTEM.0.iter().map(PathBuf::from).find(|path| path.is_file()).or_else(|| program::on_path(Path::new(&name)))
}

/// Starts no program, since every run asks.
pub(super) fn is_installed() -> bool {
    path().is_some()
}

/// Lists its data: the languages, and any [`ORIENTATION`].
pub fn installed() -> Result<Vec<String>> {
    let Ok(Outcome::Success(listing)) =
        program::run(command().arg("--list-langs"), GENERATED_BYTES, START_DEADLINE, &CancellationToken::default())
    else {
        let remedy = format!("Install it (`{}`), then sync again.", SYSTEM.1);
        return Err(Error::new(ErrorCode::OcrFailed, "Tesseract is not installed, or does not start.", remedy));
    };
    Ok(String::from_utf8_lossy(&listing).lines().skip(1).map(|line| line.trim().to_owned()).collect())
}

pub fn languages() -> Result<Vec<String>> {
    Ok(installed()?.into_iter().filter(|name| name != ORIENTATION).collect())
}

impl Tesseract {
    pub(super) fn open(languages: Option<&str>) -> Result<Self> {
        let installed = installed()?;
        let (is_chosen, languages) =
            (languages.is_some(), languages.map_or_else(|| usual_languages(&installed), str::to_owned));
        if let Some(missing) = languages.split('+').find(|wanted| !installed.iter().any(|one| one == wanted)) {
            return Err(Error::new(
                ErrorCode::OcrFailed,
                format!("Tesseract lacks the language “{missing}”; it has {}.", installed.join(", ")),
                format!(
                    "Choose another, or install it (on Debian and Ubuntu, tesseract-ocr-{}).",
                    missing.replace('_', "-")
                ),
            ));
        }
        Ok(Self { languages, is_chosen, installed })
    }

    fn has(&self, language: &str) -> bool {
        self.installed.iter().any(|one| one == language)
    }

    fn unused_language(&self, lines: &[Line]) -> Option<(&'static str, &'static str)> {
        language::with_accents(lines)
            .filter(|(code, _)| !self.is_chosen && !self.languages.split('+').any(|one| one == *code))
    }
}

/// English comes last, since the first language decides a doubtful letter and English has no accents.
pub fn usual_languages(installed: &[impl AsRef<str>]) -> String {
    // The data for equations and for serial numbers comes with some packages.
    let is_language = |name: &&str| ![ORIENTATION, "equ", "snum"].contains(name);
    let mut all: Vec<&str> = installed.iter().map(AsRef::as_ref).filter(is_language).collect();
    all.sort_by_key(|name| *name == ENGLISH);
    if (1..=FEW_LANGUAGES).contains(&all.len()) { all.join("+") } else { ENGLISH.into() }
}

fn command() -> Command {
    let mut command = Command::new(path().unwrap_or_else(|| "tesseract".into()));
    // Pages already run side by side, and Tesseract's own threads then only get in each other's way.
    command.env("OMP_THREAD_LIMIT", "1").stdin(Stdio::null());
    command
}

impl Engine for Tesseract {
    fn lines(&self, _: &GrayImage, ink: &GrayImage, page: &Page<'_>) -> Result<Vec<Line>> {
        let segmentation = if self.has(ORIENTATION) { PAGE_ANY_WAY_UP } else { PAGE };
        let (mut lines, mut languages) = (self.read(ink, &self.languages, segmentation, page)?, &*self.languages);
        if let Some((code, _)) = self.unused_language(&lines).filter(|(code, _)| self.has(code)) {
            (lines, languages) = (self.read(ink, code, segmentation, page)?, code);
        }
        if let Some(rest) = overlooked::picture(ink, &lines) {
            for mut line in self.read(&rest, languages, ONE_BLOCK, page)? {
                line.words.retain(|word| word.confidence >= SURE && word.text.contains(char::is_alphanumeric));
                lines.push(line);
            }
        }
        Ok(lines)
    }

    fn check_language(&self, lines: &[Line]) -> Result<()> {
        let Some((code, name)) = self.unused_language(lines).filter(|(code, _)| !self.has(code)) else { return Ok(()) };
        Err(Error::new(
            ErrorCode::OcrFailed,
            format!("It looks like {name}, which Tesseract lacks."),
            format!("Install that language (on Debian and Ubuntu, tesseract-ocr-{code}), and retry the failed files."),
        ))
    }
}

impl Tesseract {
    fn read(&self, picture: &GrayImage, languages: &str, segmentation: &str, page: &Page<'_>) -> Result<Vec<Line>> {
        picture.save_with_format(page.picture, ImageFormat::Png).map_err(Error::internal)?;
        let mut command = command();
        command.arg(page.picture).args([
            "stdout",
            "-l",
            languages,
            "--psm",
            segmentation,
            "-c",
            "tessedit_create_tsv=1",
        ]);
        let (how, remedy): (_, Remedy) = match program::run(&mut command, GENERATED_BYTES, page.deadline, page.stop) {
            Ok(Outcome::Success(table)) => return Ok(tsv::lines(&String::from_utf8_lossy(&table))),
            Ok(Outcome::TimedOut) => {
                ("did not finish in time".into(), Remedy::by("Allow more time", "--max-convert-seconds"))
            }
            Ok(Outcome::OutputTooLarge) => {
                ("found more text than a document may hold".into(), "Split the page.".into())
            }
            Ok(Outcome::Failed(status)) => {
                (format!("failed ({status})"), "Install Tesseract again, and retry the failed files.".into())
            }
            Err(cause) => {
                (format!("could not be run: {cause}"), "Check that it is installed, and retry the failed files.".into())
            }
        };
        Err(Error::new(ErrorCode::OcrFailed, format!("Tesseract {how}."), remedy))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_installed_languages_are_all_used_and_of_many_only_english() {
        assert_eq!(usual_languages(&["eng", "fra", "osd"]), "fra+eng");
        assert_eq!(usual_languages(&["afr", "deu", "eng", "fra", "osd"]), "eng");
    }
}
