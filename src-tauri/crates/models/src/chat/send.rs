//! Sends a chat request, and retries in another dialect when the reply calls for one.

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::{
    Conversation,
    dialect::Dialect,
    protocol::{self, Reply},
    too_long,
};
use crate::server::{Refusal, RetryPolicy, Server};

impl Server {
    /// Returns the text of an answer that was not cut off. `policy` is called before each request.
    pub(crate) fn chat(
        &self,
        talk: &Conversation<'_>,
        policy: impl Fn() -> RetryPolicy,
        stop: &CancellationToken,
    ) -> Result<String> {
        let setting = &self.setting;
        let ask = |dialect: Dialect| -> Result<Reply> {
            let policy = policy();
            let (path, body) = protocol::request(setting, talk, dialect);
            let answer = self.post(path, &body, policy, stop).map_err(|refusal| match refusal {
                Refusal::TooLong(error) => too_long(&error.message),
                Refusal::Other(error) => error,
            })?;
            if protocol::declines(&answer) {
                let message = "The model declined to answer about this text.";
                return Err(Error::new(ErrorCode::Rejected, message, "Choose another model."));
            }
            protocol::reply(setting.provider.api, &answer).ok_or_else(|| self.bad_answer("a chat message"))
        };
        // Each caller goes by what its own request carried, since others may learn meanwhile.
        let first = Dialect::of(setting);
        let (mut dialect, mut outcome) = (first, ask(first));
        let mut earlier = None;
        while let Some(next) = dialect.after(&outcome, setting.provider.api, talk) {
            earlier = outcome.ok().or(earlier);
            (dialect, outcome) = (next, ask(next));
        }
        let reply = match outcome {
            // After an earlier reply, the server refused the changed dialect and not the text.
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
}
