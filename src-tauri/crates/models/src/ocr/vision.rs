//! A vision model on a server. It is sent one page's picture at a time, and nothing else of the document.

use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering},
    time::Instant,
};

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::{Adapter, Page, Reading};
use crate::{
    ModelSetting,
    chat::{Conversation, strip_wrapping},
    server::{RetryPolicy, Server},
};

const CONTEXT_TOKENS: u32 = 16_384;
const PAGE_TOKENS: u32 = 4096;
const REQUEST: &str = "Transcribe all the text on this page exactly, in reading order, as plain text with a blank line \
    between paragraphs. Add nothing of your own. If the page has no text, answer with nothing.";

pub struct Vision {
    server: Server,
    request: &'static str,
    context_tokens: u32,
    can_see: AtomicBool,
}

impl Vision {
    /// Makes no request.
    pub fn open(setting: &ModelSetting, key: Option<String>) -> Result<Self> {
        // PaddleOCR-VL knows only the task words that it was trained on.
        let request = if setting.model.to_lowercase().contains("paddleocr") { "OCR:" } else { REQUEST };
        Ok(Self {
            server: Server::new(setting, key)?,
            request,
            context_tokens: setting.context_tokens.unwrap_or(CONTEXT_TOKENS),
            can_see: false.into(),
        })
    }

    /// Checks that the model accepts a picture at all.
    pub fn check(&self, stop: &CancellationToken) -> Result<()> {
        match self.ask(include_bytes!("blank.png"), 16, || RetryPolicy::BACKGROUND, stop) {
            Err(error) if error.code != ErrorCode::TooLong => Err(error),
            _ => Ok(()),
        }
    }

    /// Ollama drops the picture for a model that cannot see, which then makes a page up.
    fn check_sight(&self, stop: &CancellationToken) -> Result<()> {
        let model = &self.server.setting.model;
        let shown = self.server.model_details(RetryPolicy::INTERACTIVE, stop)?.unwrap_or_default();
        if shown["capabilities"].as_array().is_some_and(|all| !all.contains(&"vision".into())) {
            let message = format!("The model {model} cannot read pictures.");
            return Err(Error::new(ErrorCode::ModelMissing, message, "Choose a vision model."));
        }
        Ok(())
    }

    fn ask(
        &self,
        png: &[u8],
        answer_tokens: u32,
        policy: impl Fn() -> RetryPolicy,
        stop: &CancellationToken,
    ) -> Result<String> {
        if !self.can_see.load(Ordering::Relaxed) {
            self.check_sight(stop)?;
            self.can_see.store(true, Ordering::Relaxed);
        }
        let conversation = Conversation {
            instructions: "",
            input: self.request,
            picture: Some(png),
            schema: None,
            context_tokens: self.context_tokens,
            answer_tokens,
        };
        self.server.chat(&conversation, policy, stop)
    }
}

impl Adapter for Vision {
    fn read(&self, page: &Page<'_>) -> Result<Reading> {
        let png = fs::read(page.picture).map_err(|cause| Error::io("read a page’s picture", &cause))?;
        let began = Instant::now();
        let time_left = || RetryPolicy::until(page.deadline.saturating_sub(began.elapsed()));
        let text = self.ask(&png, PAGE_TOKENS.min(self.context_tokens / 2), time_left, page.stop)?;
        Ok(Reading::of_text(strip_wrapping(&text)))
    }
}
