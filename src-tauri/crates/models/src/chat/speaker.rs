//! Puts a question to a model, in another dialect when its reply calls for one.

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::{
    Conversation,
    dialect::Dialect,
    protocol::{self, Reply},
    too_long,
};
use crate::{
    ModelSetting,
    server::{Patience, Refusal, Server},
};

pub(crate) struct Speaker {
    pub(crate) server: Server,
}

impl Speaker {
    pub(crate) fn new(setting: &ModelSetting, key: Option<String>) -> Result<Self> {
        Ok(Self { server: Server::new(setting, key)? })
    }

    /// The text of an answer that came to its own end. `patience` is asked before each request.
    pub(crate) fn say(
        &self,
        talk: &Conversation<'_>,
        patience: impl Fn() -> Patience,
        stop: &CancellationToken,
    ) -> Result<String> {
        let setting = &self.server.setting;
        // Each caller goes by what its own request carried, since others may learn meanwhile.
        let first = Dialect::of(setting);
        let (mut dialect, mut outcome) = (first, self.request(talk, first, patience(), stop));
        let mut earlier = None;
        while let Some(next) = dialect.after(&outcome, setting.provider.api, talk) {
            earlier = outcome.ok().or(earlier);
            (dialect, outcome) = (next, self.request(talk, next, patience(), stop));
        }
        let reply = match outcome {
            // What was refused is then the attempt to mend the reply, not the text.
            Err(error) if error.code.is_about_input() => earlier.ok_or(error)?,
            outcome => outcome?,
        };
        if reply.is_cut_off {
            return Err(too_long("The model’s answer was cut off at its limit."));
        }
        if dialect != first && reply.suits(talk) {
            dialect.remember(setting);
        }
        Ok(reply.text)
    }

    fn request(
        &self,
        talk: &Conversation<'_>,
        dialect: Dialect,
        patience: Patience,
        stop: &CancellationToken,
    ) -> Result<Reply> {
        let setting = &self.server.setting;
        let (path, body) = protocol::request(setting, talk, dialect);
        let answer = self.server.post(path, &body, patience, stop).map_err(|refusal| match refusal {
            Refusal::TooLong(error) => too_long(&error.message),
            Refusal::Other(error) => error,
        })?;
        if protocol::declines(&answer) {
            let message = "The model declined to answer about this text.";
            return Err(Error::new(ErrorCode::Rejected, message, "Choose another model."));
        }
        protocol::reply(setting.provider.api, &answer).ok_or_else(|| self.server.bad_answer("a chat message"))
    }
}
