//! Plain text: paragraphs are what blank lines separate.

use headwater_document::{Builder, Content, Diagnostic, limits};

use crate::{Description, Format, Input, decode::decode};

pub(crate) struct Text;

impl Format for Text {
    fn describe(&self) -> &'static Description {
        &Description {
            name: "text",
            version: 1,
            extensions: &["txt", "text"],
            content_types: &["text/plain"],
            max_bytes: limits::RAW_BYTES,
            in_process_bytes: limits::RAW_BYTES,
        }
    }

    fn convert(&self, input: &Input<'_>) -> Result<Content, Diagnostic> {
        let text = decode(input.bytes);
        let lines: Vec<&str> = text.lines().collect();
        let mut out = Builder::new();
        for paragraph in lines.split(|line| line.trim().is_empty()) {
            out.preformatted(&paragraph.join("\n"));
        }
        Ok(out.finish())
    }
}
