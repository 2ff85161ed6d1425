//! Reads the subject, the people and the date of a message.

use headwater_document::{Builder, Diagnostic};
use mail_parser::{Addr, Address, Message, MessageParser};

use super::text::declared;
use crate::decode::decode;

#[derive(Default)]
pub(super) struct Head {
    subject: String,
    sender: String,
    date: String,
    lines: Vec<String>,
}

impl Head {
    pub(super) fn read(message: &Message<'_>, out: &mut Builder) -> Result<Self, Diagnostic> {
        let Some(root) = message.parts.first() else { return Ok(Self::default()) };
        let raw = message.raw_message.get(root.offset_header as usize..root.offset_body as usize).unwrap_or_default();
        if str::from_utf8(raw).is_ok() {
            return Ok(Self::of(message));
        }
        // Older programs write headers in the body's encoding, where the parser expects UTF-8.
        let text =
            decode(raw, message.parts.iter().find_map(declared).filter(|found| found.is_ascii_compatible()), out)?;
        Ok(Self::of(MessageParser::new().parse_headers(text.as_bytes()).as_ref().unwrap_or(message)))
    }

    pub(super) fn write(&self, is_forwarded: bool, out: &mut Builder) {
        match (is_forwarded, self.subject.trim()) {
            (true, "") => out.heading(2, "Forwarded message"),
            (true, subject) => out.heading(2, &format!("Forwarded message: {subject}")),
            (false, subject) => {
                out.title(subject);
                out.author(&self.sender);
                out.date(&self.date);
                out.heading(1, subject);
            }
        }
        out.paragraph(&self.lines.join("\n"));
    }

    fn of(message: &Message<'_>) -> Self {
        let date = match message.date().filter(|date| date.is_valid()) {
            Some(date) => date.to_rfc3339(),
            None => message.header_raw("Date").unwrap_or("").trim().to_owned(),
        };
        let sender = people(message.from().into_iter());
        let fields = [
            ("From", sender.clone()),
            ("To", people(message.all_to())),
            ("Cc", people(message.all_cc())),
            ("Date", date.clone()),
        ];
        let lines = fields.iter().filter(|(_, value)| !value.is_empty());
        Self {
            subject: message.subject().unwrap_or("").to_owned(),
            sender,
            date,
            lines: lines.map(|(name, value)| format!("{name}: {}", value.replace('\n', " "))).collect(),
        }
    }
}

fn people<'a>(headers: impl Iterator<Item = &'a Address<'a>>) -> String {
    let person = |person: &Addr<'_>| match (person.name(), person.address()) {
        (Some(name), Some(address)) if name != address => Some(format!("{name} <{address}>")),
        (name, address) => address.or(name).map(str::to_owned),
    };
    headers.flat_map(Address::iter).filter_map(person).collect::<Vec<_>>().join(", ")
}
