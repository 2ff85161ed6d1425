//! Detects a form made only of XFA. It has one page, which asks for another viewer and is not the form.

use hayro::hayro_syntax::{Pdf, object::Dict};
use headwater_document::{Code, Diagnostic};

use super::fields;

/// The notice comes in many languages, and names the viewer's maker in all of them.
const MAKER: &str = "adobe";

pub(super) fn is_placeholder(pdf: &Pdf, first_page_text: impl FnOnce() -> String) -> bool {
    let Some(catalog) = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id()) else { return false };
    let [page] = &pdf.pages()[..] else { return false };
    catalog.get::<Dict<'_>>(b"AcroForm").is_some_and(|form| form.contains_key(b"XFA"))
        && fields::widgets(page.raw()).next().is_none()
        && (catalog.get(b"NeedsRendering") == Some(true) || first_page_text().to_lowercase().contains(MAKER))
}

pub(super) fn unsupported() -> Diagnostic {
    Diagnostic::new(
        Code::UnsupportedFormat,
        "The PDF is an XFA form, whose only page is a notice that asks for Adobe Reader.",
        "Open it in Adobe Reader and print it to a new PDF.",
    )
}
