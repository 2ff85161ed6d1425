//! The OCR boundary: an adapter is given the picture of one page, and returns its text.

mod command;
mod program;
mod tesseract;
mod tsv;
mod vision;

use std::{path::Path, time::Duration};

use headwater_document::{CancellationToken, Error, RecognisedParagraph, Result};
pub use tesseract::languages as tesseract_languages;
pub use vision::Vision;

/// The choice that uses the library's vision model, and so cannot be passed to [`open`].
pub const VISION: &str = "vision";
pub const DEFAULT_LANGUAGES: &str = "eng";

pub trait Adapter: Sync {
    fn read(&self, page: &Page<'_>) -> Result<Reading>;
}

pub struct Page<'a> {
    /// The path of a PNG file.
    pub picture: &'a Path,
    /// Pages count from 1.
    pub number: u32,
    pub deadline: Duration,
    pub stop: &'a CancellationToken,
}

/// What a working adapter found on a page. Trying again would give the same.
#[derive(Debug, PartialEq)]
pub enum Reading {
    Text(Vec<RecognisedParagraph>),
    NoText,
    /// The adapter saw text, but mostly guessed at it.
    Unsure,
}

impl Reading {
    /// A blank line stands between paragraphs.
    fn of_text(text: &str) -> Self {
        let lines: Vec<String> = text.lines().map(|line| line.trim().to_owned()).collect();
        let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
        let paragraphs: Vec<_> =
            paragraphs.map(|lines| RecognisedParagraph { lines: lines.to_vec(), rect: None }).collect();
        if text.contains(char::is_alphanumeric) { Self::Text(paragraphs) } else { Self::NoText }
    }
}

/// The adapter that `--ocr` names, or why it cannot work on this computer now.
pub fn open(choice: &str, languages: Option<&str>) -> Result<Box<dyn Adapter>> {
    match choice.split_once(':') {
        Some(("command", path)) => Ok(Box::new(command::OwnProgram::open(path.as_ref(), languages)?)),
        None if choice == "tesseract" => {
            Ok(Box::new(tesseract::Tesseract::open(languages.unwrap_or(DEFAULT_LANGUAGES))?))
        }
        _ => Err(unknown(choice)),
    }
}

/// The choice as it is stored: a program's path is made absolute, since a later run starts elsewhere.
pub fn checked_choice(typed: &str) -> Result<String> {
    match typed.split_once(':') {
        Some(("command", path)) => Ok(format!("command:{}", command::located(path.as_ref())?.display())),
        None if ["tesseract", VISION].contains(&typed) => Ok(typed.to_owned()),
        _ => Err(unknown(typed)),
    }
}

/// Normalises a list such as `eng, deu` to `eng+deu`.
pub fn checked_languages(typed: &str) -> Result<String> {
    let codes: Vec<&str> = typed.split(['+', ',', ' ']).filter(|code| !code.is_empty()).collect();
    let is_code =
        |code: &&str| !code.starts_with('-') && code.chars().all(|c| c.is_ascii_alphanumeric() || "_-/".contains(c));
    if codes.is_empty() || !codes.iter().all(is_code) {
        let message = format!("“{typed}” is not a list of OCR languages.");
        return Err(Error::invalid(message, "Give Tesseract’s codes, such as eng+deu."));
    }
    Ok(codes.join("+"))
}

fn unknown(choice: &str) -> Error {
    let message = format!("There is no OCR adapter named “{choice}”.");
    Error::invalid(message, "Use tesseract, vision, command:PATH or off.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_are_taken_with_any_separator_and_never_as_an_option() {
        assert_eq!(checked_languages("eng, deu+chi_sim").unwrap(), "eng+deu+chi_sim");
        assert!(["--psm", "eng;rm", "+"].iter().all(|typed| checked_languages(typed).is_err()));
    }
}
