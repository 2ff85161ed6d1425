//! Asks a chat model for JSON of a given shape. No answer is believed before it has been validated.

mod dialect;
mod protocol;
mod schema;
mod send;

use std::sync::atomic::{AtomicBool, Ordering};

use headwater_document::{CancellationToken, Error, ErrorCode, Remedy, Result};
use serde_json::{Value, json};

pub(crate) use self::protocol::Conversation;
pub use self::schema::Schema;
use crate::{
    Api, ModelSetting,
    server::{RetryPolicy, Server, as_model_fault},
};

/// A low estimate, which holds even for tables of numbers and for Chinese.
const BYTES_A_TOKEN: usize = 2;
const LONGEST_ANSWER_TOKENS: u32 = 4096;
const TEST_QUESTION: &str = "Are you ready?";

pub struct Chat {
    server: Server,
    context_tokens: u32,
    has_answered: AtomicBool,
}

pub struct Prompt<'a> {
    /// The task. Documents do not belong here, since their text must not count as instructions.
    pub instructions: &'a str,
    pub input: &'a str,
    pub schema: &'a Schema,
}

impl Chat {
    /// Makes no request.
    pub fn open(setting: &ModelSetting, key: Option<String>) -> Result<Self> {
        // Ollama is told its context. Another server of one's own is likely to have the smallest.
        let context_tokens = setting.context_tokens.unwrap_or(match setting.provider.api {
            Api::Ollama => 8192,
            Api::Openai if setting.url.as_deref() != setting.provider.default_url => 4096,
            _ => 32_000,
        });
        Ok(Self { server: Server::new(setting, key)?, context_tokens, has_answered: AtomicBool::default() })
    }

    /// How many bytes the instructions and the input may have together.
    pub fn room(&self) -> usize {
        (self.context_tokens - self.answer_tokens()) as usize * BYTES_A_TOKEN
    }

    fn answer_tokens(&self) -> u32 {
        (self.context_tokens / 4).min(LONGEST_ANSWER_TOKENS)
    }

    /// Returns a value that fits the schema, whose root must be an object. An error blames the input only if the model
    /// works with other input. [`ErrorCode::TooLong`] means that less input may work.
    pub fn ask(&self, prompt: &Prompt<'_>, stop: &CancellationToken) -> Result<Value> {
        if prompt.instructions.len() + prompt.input.len() > self.room() {
            return Err(too_long("The request does not fit the chat model’s context."));
        }
        self.answer(prompt, stop).or_else(|error| {
            let trial = match error.code {
                // The instructions or the schema may be what was refused.
                ErrorCode::Rejected => match self.say(prompt, TEST_QUESTION, stop) {
                    Err(error) if error.code != ErrorCode::TooLong => Err(error),
                    _ => Ok(()),
                },
                code if code.is_about_input() && !self.has_answered.load(Ordering::Relaxed) => self.check(stop),
                _ => Ok(()),
            };
            trial.map_err(as_model_fault).and(Err(error))
        })
    }

    /// Checks that the model answers a small question in the requested shape.
    pub fn check(&self, stop: &CancellationToken) -> Result<()> {
        let shape = json!({"type": "object", "properties": {"ready": {"type": "boolean"}}, "required": ["ready"], "additionalProperties": false});
        let prompt = Prompt { instructions: "Answer in JSON.", input: TEST_QUESTION, schema: &Schema::new(shape)? };
        self.answer(&prompt, stop).map(drop)
    }

    fn say(&self, prompt: &Prompt<'_>, input: &str, stop: &CancellationToken) -> Result<String> {
        let conversation = Conversation {
            instructions: prompt.instructions,
            input,
            picture: None,
            schema: Some(prompt.schema),
            context_tokens: self.context_tokens,
            answer_tokens: self.answer_tokens(),
        };
        self.server.chat(&conversation, || RetryPolicy::BACKGROUND, stop)
    }

    /// Gives the model one chance to correct an invalid answer.
    fn answer(&self, prompt: &Prompt<'_>, stop: &CancellationToken) -> Result<Value> {
        let attempt = |input: &str| -> Result<Result<Value, String>> {
            let text = self.say(prompt, input, stop)?;
            let value = serde_json::from_str(strip_wrapping(&text)).map_err(|_| "it is not JSON".to_owned());
            let value = value.and_then(|value| prompt.schema.check(&value).map(|()| value));
            self.has_answered.fetch_or(value.is_ok(), Ordering::Relaxed);
            Ok(value)
        };
        let fault = match attempt(prompt.input)? {
            Ok(value) => return Ok(value),
            Err(fault) => fault,
        };
        let again = format!(
            "{}\n\nYour last answer was refused: {fault}. Answer with JSON that fits the schema.",
            prompt.input
        );
        attempt(&again)?.map_err(|fault| {
            Error::new(
                ErrorCode::Misshapen,
                format!("The chat model twice gave an answer that was not of the shape asked for: {fault}."),
                "Choose a more capable model, or one whose server supports JSON schemas.",
            )
        })
    }
}

fn too_long(message: &str) -> Error {
    let remedy = Remedy::by("Choose a model with a larger context, or say how large this one’s is", "--context-tokens");
    Error::new(ErrorCode::TooLong, message, remedy)
}

/// Strips the reasoning and the code fence that some models put around their answer.
pub(crate) fn strip_wrapping(text: &str) -> &str {
    let text = text.trim();
    let text =
        text.strip_prefix("<think>").and_then(|rest| rest.split_once("</think>")).map_or(text, |(_, rest)| rest.trim());
    let fenced = || Some(text.strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?.1.trim());
    fenced().unwrap_or(text)
}
