//! A saved e-mail message: its heading, its body once, and the messages that it forwards.

mod alternatives;
mod body;
mod headers;
mod text;

use std::borrow::Cow;

use body::{LeftOut, Piece, Reader};
use headwater_document::{Builder, Code, Content, Diagnostic};
use mail_parser::MessageParser;

use crate::{Description, Format, Input, html, signature::is_mail};

/// The limit is checked before parsing, since the parser nests parts without a limit.
const MAX_PARTS: usize = 2000;
const MAX_NAMED_ATTACHMENTS: usize = 20;

pub(crate) struct Eml;

impl Format for Eml {
    fn describe(&self) -> &'static Description {
        &const { Description::new("eml", 2, &["eml"], &["message/rfc822"]) }
    }

    fn convert(&self, input: &Input<'_>) -> Result<Content, Diagnostic> {
        let mut out = Builder::new();
        // An editor may have saved the whole message again, as UTF-16 or with a byte order mark.
        let marked = encoding_rs::Encoding::for_bom(input.bytes).map(|(encoding, _)| encoding.decode(input.bytes).0);
        let bytes = marked.as_deref().map_or(input.bytes, str::as_bytes).trim_ascii_start();
        let bytes = &*with_line_feeds(bytes);
        check(bytes)?;
        let message = MessageParser::new().parse(bytes).ok_or_else(no_message)?;
        let mut reader = Reader { out: &mut out, left_out: LeftOut::default(), is_encrypted: false };
        let pieces = reader.message(&message, 0)?;
        let (mut left_out, is_encrypted) = (reader.left_out, reader.is_encrypted);
        if alternatives::words(&pieces) == 0 {
            if is_encrypted {
                return Err(encrypted("The message is"));
            }
            // With no words beside it, a picture is the message.
            left_out.attachments.append(&mut left_out.pictures);
        }
        for piece in pieces {
            match piece {
                Piece::Head(head, depth) => head.write(depth > 0, &mut out),
                Piece::Plain(text) => crate::text::write(&text, &mut out),
                Piece::Html { markup, .. } => html::write_whole(&markup, &mut out)?,
            }
        }
        if is_encrypted {
            out.warn(encrypted("A part of the message is"));
        }
        omissions(&left_out).into_iter().for_each(|diagnostic| out.warn(diagnostic));
        let mut content = out.finish();
        content.diagnostics.dedup();
        Ok(content)
    }
}

/// Old Mac programs end lines with a bare CR, which the parser does not take for a line's end.
fn with_line_feeds(bytes: &[u8]) -> Cow<'_, [u8]> {
    let is_bare = |at: usize| bytes[at] == b'\r' && !matches!(bytes.get(at + 1), Some(b'\n'));
    let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or(bytes);
    if !first_line.trim_ascii_end().contains(&b'\r') {
        return Cow::Borrowed(bytes);
    }
    (0..bytes.len()).map(|at| if is_bare(at) { b'\n' } else { bytes[at] }).collect()
}

fn check(bytes: &[u8]) -> Result<(), Diagnostic> {
    if bytes.is_empty() {
        return Err(Diagnostic::empty());
    }
    if !is_mail(bytes, 1) {
        return Err(no_message());
    }
    let (mut parts, mut offset) = (0, 0);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        parts += usize::from(line.get(..13).is_some_and(|name| name.eq_ignore_ascii_case(b"content-type:")));
        if parts > MAX_PARTS {
            let message = format!("The message has more than {MAX_PARTS} parts.");
            return Err(Diagnostic::new(Code::ContentTooLarge, message, "Save the parts that you need as files."));
        }
        if offset > 0 && bytes.starts_with(b"From ") && line.starts_with(b"From ") && is_mail(&bytes[offset..], 2) {
            return Err(Diagnostic::new(
                Code::UnsupportedFormat,
                "The file is a mailbox of several messages (.mbox).",
                "Open it in a mail program and save each message as .eml.",
            ));
        }
        offset += line.len();
    }
    Ok(())
}

fn omissions(left_out: &LeftOut) -> Option<Diagnostic> {
    let mut names = left_out.attachments.iter().take(MAX_NAMED_ATTACHMENTS).cloned().collect::<Vec<_>>().join(", ");
    if left_out.attachments.len() > MAX_NAMED_ATTACHMENTS {
        names.push_str(", …");
    }
    let count = headwater_document::wording::count(left_out.attachments.len() as u64, "attachment");
    let attachments = format!("{count} ({names})");
    let too_deep = format!("parts that are nested more than {} deep", body::MAX_DEPTH);
    let kinds = [
        (left_out.is_cut, "a part that is cut off or damaged", "Save the message again from your mail program."),
        (
            left_out.is_wrapped,
            "a body that is wrapped in its S/MIME signature",
            "Open the message in your mail program and save it as PDF or text.",
        ),
        (left_out.is_too_deep, &too_deep, "Save the innermost forwarded message as a file of its own."),
        (!left_out.attachments.is_empty(), &attachments, "Save the attachments that you need as files, and add those."),
    ];
    crate::left_out::diagnostic(kinds.map(|(found, part, remedy)| found.then(|| (part.to_owned(), remedy))))
}

fn encrypted(what: &str) -> Diagnostic {
    Diagnostic::new(
        Code::Encrypted,
        format!("{what} encrypted with S/MIME, PGP or rights management."),
        "Open it in your mail program and save a decrypted copy.",
    )
}

fn no_message() -> Diagnostic {
    Diagnostic::new(
        Code::UnsupportedFormat,
        "Despite its name, the file is not an e-mail message: it does not start with headers such as From or Subject.",
        "Save the message again from your mail program as .eml, or give the file its right extension.",
    )
}

#[cfg(test)]
mod tests;
