//! Words the diagnostic for content that a conversion left out.

use headwater_document::{Code, Diagnostic};

/// Each of `parts` names some content and its remedy. The first chooses the diagnostic's remedy.
pub(crate) fn diagnostic(parts: impl IntoIterator<Item = Option<(String, &'static str)>>) -> Option<Diagnostic> {
    let (names, remedies): (Vec<String>, Vec<&str>) = parts.into_iter().flatten().unzip();
    Some(Diagnostic::new(Code::PartialExtraction, format!("Left out: {}.", names.join("; ")), *remedies.first()?))
}
