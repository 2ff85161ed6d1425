use std::{fmt, ops::Deref};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What the user can do about an error or a diagnostic: one sentence, and perhaps an action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Remedy {
    /// The sentence with its action written into it, as a terminal shows it.
    #[serde(rename = "remedy")]
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    action: Option<Box<Action>>,
}

/// The two halves of a remedy, for a host that shows them apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Action {
    pub sentence: String,
    /// The flag or command that applies the remedy at the command line.
    pub command: Option<String>,
    /// The statements that someone must run on a database server.
    pub sql: Vec<String>,
}

impl Remedy {
    /// Makes a remedy from a clause, without its full stop, and the flag or command that carries it out.
    pub fn by(clause: impl fmt::Display, command: impl Into<String>) -> Self {
        let (sentence, command) = (format!("{clause}."), command.into());
        let text = format!("{clause} ({command}).");
        Self { text, action: Some(Action { sentence, command: Some(command), sql: Vec::new() }.into()) }
    }

    /// Makes a remedy from a clause that ends in “run”, and the statements to run.
    pub fn sql(clause: impl fmt::Display, sql: Vec<String>) -> Self {
        let text = format!("{clause} `{}`.", sql.join(" "));
        Self { text, action: Some(Action { sentence: format!("{clause} this."), command: None, sql }.into()) }
    }

    /// Continues the sentence with `rest`, which brings its own full stop.
    pub fn then(mut self, rest: &str) -> Self {
        for text in
            [Some(&mut self.text), self.action.as_mut().map(|action| &mut action.sentence)].into_iter().flatten()
        {
            *text = format!("{}{rest}", text.trim_end_matches('.'));
        }
        self
    }

    pub fn action(&self) -> Option<&Action> {
        self.action.as_deref()
    }

    /// The sentence alone, for a place where a flag is of no use.
    pub fn sentence(&self) -> &str {
        self.action.as_ref().filter(|action| action.sql.is_empty()).map_or(&self.text, |action| &action.sentence)
    }
}

impl From<String> for Remedy {
    fn from(text: String) -> Self {
        Self { text, action: None }
    }
}

impl From<&str> for Remedy {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Remedy {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Remedy;

    #[test]
    fn a_flag_is_in_the_text_and_apart_from_the_sentence() {
        let remedy = Remedy::by("Turn on OCR", "--ocr tesseract").then(", or exclude pictures.");
        let action = json!({"sentence": "Turn on OCR, or exclude pictures.", "command": "--ocr tesseract", "sql": []});
        assert_eq!(
            json!(remedy),
            json!({"remedy": "Turn on OCR (--ocr tesseract), or exclude pictures.", "action": action})
        );
        assert_eq!(json!(Remedy::from("Try again.")), json!({"remedy": "Try again."}));
    }
}
