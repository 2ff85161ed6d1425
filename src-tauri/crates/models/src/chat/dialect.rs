//! Models differ in the options that they take and in the room that their reasoning needs, and no server lists
//! that. It is learnt from their replies, and all callers of one model in a process share it.

use std::collections::BTreeMap;

use headwater_document::{Error, ErrorCode, Result};
use parking_lot::Mutex;

use super::{Conversation, protocol::Reply};
use crate::{Api, ModelSetting};

/// The steps by which the room for reasoning grows.
const REASONING_TOKENS: [u32; 2] = [4096, 16_384];

static LEARNT: Mutex<BTreeMap<String, Dialect>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Dialect {
    /// OpenAI's reasoning models refuse a temperature, which other servers need.
    pub(super) omits_temperature: bool,
    /// If no limit is sent, the server's own limit ends the answer.
    pub(super) omits_limit: bool,
    /// The reasoning budget did not fit beside this input, so it gets what is left. This is not remembered.
    is_cramped: bool,
    /// Some of Ollama's models keep to a schema only after thinking.
    pub(super) thinks: bool,
    /// Tokens added to the answer's limit, since servers count reasoning against that limit.
    pub(super) reasoning_tokens: u32,
    pub(super) tool: Tool,
}

/// How Bedrock is asked for a call of the tool that takes the answer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Forced,
    Offered,
    Absent,
}

impl Dialect {
    pub(super) fn of(setting: &ModelSetting) -> Self {
        LEARNT.lock().get(&setting.identity()).copied().unwrap_or_default()
    }

    pub(super) fn remember(self, setting: &ModelSetting) {
        LEARNT.lock().insert(setting.identity(), Self { is_cramped: false, ..self });
    }

    pub(super) fn limit(self, talk: &Conversation<'_>) -> Option<u32> {
        (!self.omits_limit && !self.is_cramped).then_some(talk.answer_tokens + self.reasoning_tokens)
    }

    /// The dialect to try next after this outcome, if any. No step is ever taken back, so the tries end.
    pub(super) fn after(self, outcome: &Result<Reply>, provider: Api, talk: &Conversation<'_>) -> Option<Self> {
        let next = match outcome {
            Ok(reply) => self.after_reply(reply, provider, talk),
            Err(error) => self.after_refusal(error, provider),
        };
        next.filter(|next| *next != self)
    }

    fn after_reply(self, reply: &Reply, provider: Api, talk: &Conversation<'_>) -> Option<Self> {
        let may_think = provider == Api::Ollama && !self.thinks;
        if !reply.is_cut_off {
            let reasoning_tokens = self.reasoning_tokens.max(REASONING_TOKENS[0]);
            return (may_think && !reply.suits(talk)).then_some(Self { thinks: true, reasoning_tokens, ..self });
        }
        let written = match reply.text.trim_start().strip_prefix("<think>") {
            Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer),
            None => &reply.text,
        };
        // A token has at least one byte, so with fewer bytes than its own limit the answer was not what used it up.
        if self.limit(talk).is_none() || written.len() >= talk.answer_tokens as usize {
            return None;
        }
        let reasoning_tokens = REASONING_TOKENS.into_iter().find(|&tokens| tokens > self.reasoning_tokens)?;
        Some(Self { reasoning_tokens, ..self })
    }

    fn after_refusal(self, error: &Error, provider: Api) -> Option<Self> {
        if !error.code.is_about_input() || provider == Api::Ollama {
            return None;
        }
        let (message, is_bedrock) = (error.message.to_lowercase(), provider == Api::Bedrock);
        let is_too_long = error.code == ErrorCode::TooLong;
        // vLLM names the limit's option when it is the input that is too long.
        let says = |phrases: &[&str]| !is_too_long && phrases.iter().any(|phrase| message.contains(phrase));
        Some(match () {
            () if is_bedrock && self.tool == Tool::Forced && says(&["toolchoice", "tool_choice"]) => {
                Self { tool: Tool::Offered, ..self }
            }
            () if is_bedrock && says(&["support tool use"]) => Self { tool: Tool::Absent, ..self },
            () if is_bedrock && says(&["maximum tokens"]) => Self { omits_limit: true, ..self },
            () if !is_bedrock && says(&["max_completion_tokens", "temperature"]) => {
                Self { omits_temperature: true, omits_limit: true, ..self }
            }
            () if self.reasoning_tokens > 0 && (is_too_long || says(&["max_tokens"])) => {
                Self { is_cramped: true, ..self }
            }
            () => return None,
        })
    }
}
