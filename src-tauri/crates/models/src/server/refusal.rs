use std::time::Duration;

use headwater_access::http::Failure;
use headwater_document::{Error, ErrorCode, Remedy};

use super::{
    Answer, Bedrock, Server,
    reason::{Reason, message, reason},
};
use crate::Api;

const LONGEST_QUOTE: usize = 200;
fn slow_down() -> Remedy {
    Remedy::by("Try again later, or set a lower rate", "--requests-per-minute")
}

pub(crate) enum Refusal {
    /// The server may accept less input.
    TooLong(Error),
    Other(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let (Refusal::TooLong(error) | Refusal::Other(error)) = refusal;
        error
    }
}

/// Turns the failure of a test request into a fault of the model or its setting, so that no document is blamed.
pub(crate) fn as_model_fault(error: Error) -> Error {
    if !error.code.is_about_input() {
        return error;
    }
    let remedy = match error.code {
        ErrorCode::Rejected => "Correct what the server names, or choose another model.".into(),
        _ => error.remedy,
    };
    Error::new(ErrorCode::BadAnswer, format!("The model fails even on a short test text. {}", error.message), remedy)
}

impl Server {
    pub(super) fn refusal(&self, answer: &Answer) -> Refusal {
        let (reason, model, provider) = (reason(answer), &self.setting.model, self.setting.provider.api);
        let (code, what, remedy): (_, String, Remedy) = match reason {
            // Servers repeat a part of the key here, so nothing is quoted.
            Reason::WrongKey => return self.wrong_key().into(),
            Reason::NoQuota => (
                ErrorCode::NoQuota,
                "says that the account has no quota left".into(),
                "Add credit or raise the quota with the provider, or choose another model.".into(),
            ),
            Reason::NoAccess => (
                ErrorCode::AccessDenied,
                format!("does not let this account use {model}"),
                match provider {
                    Api::Bedrock => "Get access to the model in this region in the Bedrock console, and allow bedrock:InvokeModel for it.".into(),
                    _ => "Allow the model for this key with the provider, or choose another model.".into(),
                },
            ),
            Reason::TooFast => (ErrorCode::Unreachable, "is being asked too often".into(), slow_down()),
            Reason::Dimensions => (
                ErrorCode::WrongDimension,
                format!("cannot give vectors of that length from {model}"),
                Remedy::by("Set the model again with a number of dimensions that it offers, or with none", "--dimensions"),
            ),
            Reason::NoModel => (
                ErrorCode::ModelMissing,
                format!("does not have the model {model}"),
                match provider {
                    Api::Ollama => format!("Run `ollama pull {model}`.").into(),
                    Api::Bedrock => Remedy::by("Check the model’s id, and that this region offers it", "--region"),
                    _ => Remedy::by("Check the model’s name", "--model").then(", or load that model on the server."),
                },
            ),
            Reason::NeedsProfile => (
                ErrorCode::ModelMissing,
                format!("offers {model} only through an inference profile"),
                Remedy::by(format_args!("Set the model again with its profile’s id, such as us.{model} or eu.{model}"), "--model"),
            ),
            Reason::Unable => (
                ErrorCode::ModelMissing,
                format!("cannot use {model} for this job"),
                "Choose a model that is made for it, or start the server with that job turned on.".into(),
            ),
            Reason::WrongAddress => (ErrorCode::BadAnswer, "has no such service".into(), self.check_address()),
            Reason::Trouble => (ErrorCode::Unreachable, "is in trouble".into(), "Look at the server’s log, or try again later.".into()),
            Reason::TooLong | Reason::Input => (
                ErrorCode::Rejected,
                "refused the text".into(),
                "Check that the model suits this job and this text, or choose another.".into(),
            ),
        };
        let words = quote(&answer.body, self.key.as_deref()).map(|words| format!(": “{words}”")).unwrap_or_default();
        let error = Error::new(code, format!("{} {what} ({}{words}).", self.name(), answer.status.as_u16()), remedy);
        if reason == Reason::TooLong { Refusal::TooLong(error) } else { Refusal::Other(error) }
    }

    fn wrong_key(&self) -> Error {
        let (what, remedy) = match self.bedrock.as_ref().and_then(Bedrock::sign_in) {
            Some(remedy) => ("did not accept the AWS credentials", remedy),
            None if self.key.is_some() => ("did not accept the key", "Set the model again with a valid key.".into()),
            None => ("needs a key", Remedy::by("Set the model again with a key", "--key-env")),
        };
        Error::new(ErrorCode::Credentials, format!("{} {what}.", self.name()), remedy)
    }

    pub(super) fn unreachable(&self, failure: &Failure) -> Error {
        let remedy = match (failure, self.setting.provider.api) {
            (Failure::NoConnection(_), Api::Ollama) => {
                Remedy::by("Start Ollama (`ollama serve`), or correct its address", "--url")
            }
            (Failure::NoConnection(_), _) => {
                Remedy::by("Start the server, or check its address", "--url").then(" and your network.")
            }
            (Failure::TimedOut | Failure::Broken(_), _) => {
                "Check that the server is not overloaded, and try again.".into()
            }
            _ => Error::from(failure.clone()).remedy,
        };
        Error::new(ErrorCode::Unreachable, format!("{} did not answer. {failure}", self.name()), remedy)
    }

    pub(super) fn paused(&self, pause: Duration) -> Error {
        let message = format!("{} asked for a pause of {:.0} seconds.", self.name(), pause.as_secs_f64().ceil());
        Error::new(ErrorCode::Unreachable, message, slow_down())
    }

    /// `expected` completes “did not answer with …”.
    pub(crate) fn bad_answer(&self, expected: &str) -> Error {
        Error::new(
            ErrorCode::BadAnswer,
            format!("{} did not answer with {expected}.", self.name()),
            self.check_address(),
        )
    }

    fn check_address(&self) -> Remedy {
        let remedy = Remedy::by("Check the provider and the address", "--url");
        match self.setting.provider.api {
            Api::Openai | Api::Jina => remedy.then(", which usually ends in /v1."),
            _ => remedy,
        }
    }

    fn name(&self) -> String {
        let name = match self.setting.provider.api {
            Api::Ollama => "Ollama",
            Api::Bedrock => "Bedrock",
            _ => "The model server",
        };
        self.setting.url.as_ref().map_or_else(|| name.to_owned(), |url| format!("{name} at {url}"))
    }
}

/// The start of the message, without any word that holds a part of the key.
fn quote(body: &[u8], key: Option<&str>) -> Option<String> {
    let message = message(body)?;
    let key = key.unwrap_or_default();
    let ends = [&key[..key.len().min(6)], &key[key.len().saturating_sub(4)..], "***"];
    let is_secret = |word: &str| ends.iter().any(|end| !end.is_empty() && word.contains(end));
    let words = message.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.map(|word| if is_secret(word) { "…" } else { word }).collect();
    Some(words.join(" ").chars().take(LONGEST_QUOTE).collect())
}
