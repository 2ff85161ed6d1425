//! Builds the diagnostics for files that no format reads.

use headwater_document::{Code, Diagnostic};

const GENERAL_REMEDY: &str = "Save or export it as PDF, .docx, HTML or plain text, or exclude it.";

/// Reports a file that was refused by its name or its content type.
pub(super) fn named(extension: &str, media_type: &str) -> Diagnostic {
    let (message, remedy) = match (kind(extension), extension, media_type) {
        (Some((kind, remedy)), ..) => {
            (format!("A .{extension} file is {kind}, which Headwater does not read."), remedy)
        }
        (None, "", "") => {
            ("The file has no extension to tell its format by.".into(), "Rename it with its extension, such as .txt.")
        }
        (None, _, "") => (format!("Headwater does not read .{extension} files."), GENERAL_REMEDY),
        (None, ..) => (format!("Headwater does not read {media_type} content."), GENERAL_REMEDY),
    };
    Diagnostic::new(Code::UnsupportedFormat, message, remedy)
}

/// Reports a file whose bytes are those of an `extension` file.
pub(crate) fn misnamed(extension: &str) -> Diagnostic {
    if super::by_extension(extension).is_some() {
        let message = format!("Despite its name, the file is in the .{extension} format.");
        return Diagnostic::new(Code::UnsupportedFormat, message, format!("Rename it to end in .{extension}."));
    }
    let (kind, remedy) = kind(extension).unwrap_or(("another kind of file", GENERAL_REMEDY));
    let message = format!("Despite its name, the file is {kind}, which Headwater does not read.");
    Diagnostic::new(Code::UnsupportedFormat, message, remedy)
}

pub(super) fn disguised_compound() -> Diagnostic {
    Diagnostic::new(
        Code::UnsupportedFormat,
        "Despite its name, the file is a legacy or password-protected Office file.",
        "Open it in Office and save it as .docx, .xlsx, .pptx or PDF, with no password.",
    )
}

pub(super) fn kind(extension: &str) -> Option<(&'static str, &'static str)> {
    const AS_DOCX: &str = "Open it in Word or LibreOffice and save it as .docx.";
    const AS_PPTX: &str = "Open it in PowerPoint or LibreOffice and save it as .pptx.";
    const AS_XLSX: &str = "Open it in Excel or LibreOffice and save it as .xlsx.";
    Some(match extension {
        "doc" | "dot" => ("a Word 97–2003 document", AS_DOCX),
        "docm" | "dotm" => ("a Word document with macros", AS_DOCX),
        "rtf" => ("a Rich Text document", AS_DOCX),
        "fodt" | "sxw" | "wpd" => ("a word processor’s document", AS_DOCX),
        "ppt" | "pps" => ("a PowerPoint 97–2003 presentation", AS_PPTX),
        "pptm" | "ppsm" => ("a PowerPoint presentation with macros", AS_PPTX),
        "odp" | "otp" => ("an OpenDocument presentation", AS_PPTX),
        "odg" => ("an OpenDocument drawing", "Open it in LibreOffice and export it as PDF."),
        "xmlss" => ("an Excel 2003 XML workbook", AS_XLSX),
        "msg" => ("an Outlook message", "Open it in Outlook and save it as .eml, HTML or PDF."),
        "mbox" | "pst" | "ost" => ("a mailbox", "Open it in a mail program and save its messages as .eml."),
        "mobi" | "azw" | "azw3" => ("a Kindle book", "Get the book as EPUB or PDF."),
        "pages" => ("an Apple Pages document", "Open it in Pages and export it as Word (.docx) or PDF."),
        "xlsb" => ("an Excel binary workbook", AS_XLSX),
        "numbers" => ("an Apple Numbers spreadsheet", "Open it in Numbers and export it as Excel (.xlsx)."),
        "mht" | "mhtml" | "webarchive" => ("a web archive", "Open it and save it as HTML or PDF."),
        "gif" | "bmp" | "webp" | "heic" | "heif" | "avif" => {
            ("a kind of image", "Save it as PNG and turn on OCR, or exclude it if it holds no text.")
        }
        "zip" | "7z" | "rar" | "tar" | "gz" | "tgz" | "bz2" | "xz" | "zst" => {
            ("an archive", "Unpack it and add the files that it holds.")
        }
        _ => return None,
    })
}
