//! A vision model on a server. It is sent one page's picture at a time, and nothing else of the document.

use std::{fs, sync::OnceLock, time::Instant};

use headwater_document::{CancellationToken, Error, ErrorCode, Result};

use super::{Adapter, Page, Reading};
use crate::{
    ModelSetting,
    chat::{Conversation, Speaker, unfenced},
    server::Patience,
};

const CONTEXT_TOKENS: u32 = 16_384;
const PAGE_TOKENS: u32 = 4096;
const REQUEST: &str = "Transcribe all the text on this page exactly, in reading order, as plain text with a blank line \
    between paragraphs. Add nothing of your own. If the page has no text, answer with nothing.";

pub struct Vision {
    speaker: Speaker,
    request: &'static str,
    context_tokens: u32,
    can_see: OnceLock<Result<()>>,
}

impl Vision {
    /// It makes no request.
    pub fn open(setting: &ModelSetting, key: Option<String>) -> Result<Self> {
        // PaddleOCR-VL knows only the task words that it was trained on.
        let request = if setting.model.to_lowercase().contains("paddleocr") { "OCR:" } else { REQUEST };
        Ok(Self {
            speaker: Speaker::new(setting, key)?,
            request,
            context_tokens: setting.context_tokens.unwrap_or(CONTEXT_TOKENS),
            can_see: OnceLock::new(),
        })
    }

    /// Whether it takes a picture at all.
    pub fn check(&self, stop: &CancellationToken) -> Result<()> {
        match self.ask(include_bytes!("blank.png"), 16, || Patience::BACKGROUND, stop) {
            Err(error) if error.code != ErrorCode::TooLong => Err(error),
            _ => Ok(()),
        }
    }

    /// Ollama drops the picture for a model that cannot see, which then makes a page up.
    fn check_sight(&self, stop: &CancellationToken) -> Result<()> {
        let (server, model) = (&self.speaker.server, &self.speaker.server.setting.model);
        let shown = server.model_details(Patience::AWAITED, stop)?.unwrap_or_default();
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
        patience: impl Fn() -> Patience,
        stop: &CancellationToken,
    ) -> Result<String> {
        self.can_see.get_or_init(|| self.check_sight(stop)).clone()?;
        let conversation = Conversation {
            instructions: "",
            input: self.request,
            picture: Some(png),
            schema: None,
            context_tokens: self.context_tokens,
            answer_tokens,
        };
        self.speaker.say(&conversation, patience, stop)
    }
}

impl Adapter for Vision {
    fn read(&self, page: &Page<'_>) -> Result<Reading> {
        let png = fs::read(page.picture).map_err(|cause| Error::io("read a page’s picture", &cause))?;
        let began = Instant::now();
        let time_left = || Patience::until(page.deadline.saturating_sub(began.elapsed()));
        let text = self.ask(&png, PAGE_TOKENS.min(self.context_tokens / 2), time_left, page.stop)?;
        Ok(Reading::of_text(unfenced(&text)))
    }
}
