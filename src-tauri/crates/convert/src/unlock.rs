//! Tries the user's passwords on a locked file. They are looked up only then, and go nowhere but
//! down the pipe to the worker.

use std::env;

use headwater_document::{Code, Content, Remedy, Result};

use crate::{Converter, wire::Job};

impl Converter<'_> {
    /// Leaves the password that opened the file in `job`. Returns `None` if the work was cancelled.
    pub(super) fn unlock(&self, job: &mut Job, bytes: &[u8], mut content: Content) -> Result<Option<Content>> {
        let (passwords, unavailable) = self.passwords();
        for password in passwords {
            job.password = Some(password);
            let Some(attempt) = self.read(job, bytes)? else { return Ok(None) };
            content = attempt;
            if !content.has(Code::Encrypted) {
                return Ok(Some(content));
            }
        }
        if let (Some(why), Some((cause, remedy))) = (content.diagnostics.first_mut(), unavailable) {
            (why.message, why.remedy) = (format!("{} {cause}", why.message), remedy);
        }
        Ok(Some(content))
    }

    /// Returns the available passwords, with a cause and a remedy if some were unavailable.
    pub(super) fn passwords(&self) -> (Vec<String>, Option<(String, Remedy)>) {
        let (mut passwords, mut unavailable) = (Vec::new(), None);
        if let Some(name) = &self.options.password_env {
            match env::var(name) {
                Ok(password) => passwords.push(password),
                Err(_) => {
                    unavailable = Some((
                        format!("The variable {name} is not set."),
                        "Set it to the password, and try again.".into(),
                    ))
                }
            }
        }
        if self.options.keyring_passwords > 0 {
            match self.resources.saved_passwords() {
                Ok(stored) => passwords.extend(stored),
                Err(error) => unavailable = Some((error.message, error.remedy)),
            }
        }
        (passwords, unavailable)
    }
}
