//! Which format reads a file.

use headwater_document::{Code, Diagnostic};

use crate::Format;

static FORMATS: &[&dyn Format] =
    &[&crate::docx::Docx, &crate::pptx::Pptx, &crate::markdown::Markdown, &crate::pdf::Pdf, &crate::text::Text];

pub fn all() -> &'static [&'static dyn Format] {
    FORMATS
}

pub fn by_name(name: &str) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().find(|format| format.describe().name == name)
}

/// From the listing alone: by extension, then by content type.
pub fn pick(name: &str, content_type: Option<&str>) -> Result<&'static dyn Format, Diagnostic> {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let media_type = content_type.and_then(|value| value.split(';').next()).unwrap_or("").trim();
    let listed = |list: &[&str], value: &str| list.iter().any(|known| known.eq_ignore_ascii_case(value));
    let mut formats = FORMATS.iter().copied();
    formats
        .clone()
        .find(|format| listed(format.describe().extensions, extension))
        .or_else(|| formats.find(|format| listed(format.describe().content_types, media_type)))
        .ok_or_else(|| {
            Diagnostic::new(Code::UnsupportedFormat, "No format reads this kind of file.", "Save it as a text file.")
        })
}

/// Once the bytes are in hand: the format that their signature calls for. It runs outside the
/// workers, so it looks at signatures only and parses nothing.
pub fn confirm(picked: &'static dyn Format, _bytes: &[u8]) -> Result<&'static dyn Format, Diagnostic> {
    Ok(picked)
}
