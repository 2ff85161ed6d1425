//! Shows the model a text in parts that fit its context.

use std::ops::{ControlFlow, Range};

use headwater_document::{CancellationToken, Error, ErrorCode, Remedy, Result};
use headwater_models::chat::{Chat, Prompt};
use serde_json::Value;

use super::{Task, erased};
use crate::store::{
    Store,
    results::{self, Key},
    versions,
};

const MIN_PART_BYTES: usize = 400;

pub(super) struct Reader<'a> {
    pub(super) store: &'a Store,
    pub(super) chat: &'a Chat,
    pub(super) task: &'a Task,
    pub(super) key: Key,
    pub(super) stop: &'a CancellationToken,
}

impl Reader<'_> {
    /// Gives `each` the parts in order, with their answers, until it breaks.
    pub(super) fn read(&self, text: &str, mut each: impl FnMut(Range<usize>, Value) -> ControlFlow<()>) -> Result<()> {
        let room = self.chat.room().saturating_sub(self.task.instructions.len());
        if room < MIN_PART_BYTES {
            let remedy = Remedy::by("Shorten the rules, or say that the model’s context is larger", "--context-tokens");
            return Err(Error::new(ErrorCode::TooLong, "The rules fill the chat model’s whole context.", remedy));
        }
        let (mut start, mut most) = (0, room);
        while start < text.len() {
            let part = start..start + cut(&text[start..], most);
            let Some(answer) = self.answer(&text[part.clone()])? else {
                most = part.len() / 2;
                continue;
            };
            (start, most) = (part.end, room.min(2 * most));
            if each(part, answer).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Returns `None` if the part must be halved. That is cached too, since an answer that was cut off is also paid
    /// for.
    fn answer(&self, part: &str) -> Result<Option<Value>> {
        let Self { store, chat, task, key, stop } = *self;
        if stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let known = store.read(|db| {
            if versions::uses_of(db, key.text)?.is_empty() {
                return Err(erased().into());
            }
            results::part_answer(db, key, part)
        })?;
        let ask = || -> Result<Value> {
            let answer =
                match chat.ask(&Prompt { instructions: &task.instructions, input: part, schema: &task.answer }, stop) {
                    Err(error) if error.code == ErrorCode::TooLong && part.len() >= 2 * MIN_PART_BYTES => Value::Null,
                    answer => answer?,
                };
            store.write(|db| results::save_part_answer(db, key, part, &answer))?;
            Ok(answer)
        };
        Ok(Some(known.map_or_else(ask, Ok)?).filter(|answer| !answer.is_null()))
    }
}

/// Returns the length of the first part. The part ends with a paragraph, else a line, a sentence or a word, if one ends
/// in its second half.
fn cut(text: &str, most: usize) -> usize {
    if text.len() <= most {
        return text.len();
    }
    let fits = &text[..text.floor_char_boundary(most)];
    let after = |mark: &str| fits.rfind(mark).map(|at| at + mark.len()).filter(|&end| end > most / 2);
    ["\n\n", "\n", ". ", "。", " "].into_iter().find_map(after).unwrap_or(fits.len())
}
