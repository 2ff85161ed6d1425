//! The OCR boundary: an adapter is given the picture of one page, and returns its text.

mod builtin;
mod command;
mod confidence;
mod language;
mod measure;
mod overlooked;
mod paper;
mod placing;
mod rules;
mod skew;
mod strip;
mod tesseract;
mod tsv;
mod vision;

use std::{path::Path, time::Duration};

pub use builtin::install as install_builtin;
use headwater_document::{CancellationToken, Error, RecognisedText, Result};
use placing::Placing;
pub use tesseract::{ORIENTATION, installed as tesseract_data, languages as tesseract_languages, usual_languages};
pub use vision::Vision;

/// The choice that uses the library's vision model, and so cannot be passed to [`open`].
pub const VISION: &str = "vision";
/// The choice that stands for whichever engine is [`at_hand`].
pub const AUTO: &str = "auto";
pub const TESSERACT: &str = "tesseract";
pub const BUILTIN: &str = "builtin";

pub trait Adapter: Sync {
    fn read(&self, page: &Page<'_>) -> Result<Reading>;
}

pub struct Page<'a> {
    /// The path of a PNG file, which the adapter may overwrite.
    pub picture: &'a Path,
    /// The page, or for a picture in an Office file its place among the others. Both count from 1.
    pub number: u32,
    pub deadline: Duration,
    pub stop: &'a CancellationToken,
}

/// What a working adapter found on a page. Trying again would give the same.
#[derive(Debug, PartialEq)]
pub enum Reading {
    Text(RecognisedText),
    /// The text was read without its language, so some letters are wrong. The error says which language it is.
    Misspelt(RecognisedText, Error),
    NoText,
    /// The adapter saw text, but mostly guessed at it.
    Unsure,
}

impl Reading {
    /// A blank line stands between paragraphs.
    fn of_text(text: &str) -> Self {
        let lines: Vec<String> = text.lines().map(|line| line.trim().to_owned()).collect();
        let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty()).map(<[_]>::to_vec);
        let paragraphs = RecognisedText::Paragraphs(paragraphs.collect());
        if text.contains(char::is_alphanumeric) { Self::Text(paragraphs) } else { Self::NoText }
    }
}

/// The engine that needs no set-up on this computer. Tesseract comes first, since it is several times as fast.
pub fn at_hand() -> Option<&'static str> {
    tesseract::is_installed().then_some(TESSERACT).or_else(|| has_builtin().then_some(BUILTIN))
}

pub fn has_builtin() -> bool {
    builtin::is_installed()
}

/// The adapter that `--ocr` names, or why it cannot work on this computer now.
pub fn open(choice: &str, languages: Option<&str>) -> Result<Box<dyn Adapter>> {
    match choice.split_once(':') {
        Some(("command", path)) => Ok(Box::new(command::OwnProgram::open(path.as_ref(), languages)?)),
        None if choice == TESSERACT => Ok(Box::new(Placing(tesseract::Tesseract::open(languages)?))),
        None if choice == BUILTIN => Ok(Box::new(Placing(builtin::Builtin::open()?))),
        _ => Err(unknown(choice)),
    }
}

/// The choice as it is stored: a program's path is made absolute, since a later run starts elsewhere.
pub fn checked_choice(typed: &str) -> Result<String> {
    match typed.split_once(':') {
        Some(("command", path)) => Ok(format!("command:{}", command::located(path.as_ref())?.display())),
        None if [AUTO, TESSERACT, BUILTIN, VISION].contains(&typed) => Ok(typed.to_owned()),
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
    Error::invalid(message, "Use auto, tesseract, builtin, vision, command:PATH or off.")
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
