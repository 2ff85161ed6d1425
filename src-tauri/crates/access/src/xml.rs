//! A small tree for the XML that servers answer with. Text is kept exactly, since a key may end in a space or a
//! carriage return.

use quick_xml::{
    Reader,
    escape::resolve_xml_entity,
    events::{BytesStart, Event},
};

use crate::bucket::api::Tags;

const MAX_DEPTH: usize = 16;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    pub text: String,
    /// Azure's mark on a name that XML cannot hold.
    pub encoded: bool,
    children: Vec<Element>,
}

impl Element {
    /// Returns `None` unless the root element is complete.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut reader = Reader::from_str(str::from_utf8(bytes).ok()?);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        loop {
            match (reader.read_event().ok()?, open.last_mut()) {
                (Event::Start(tag), _) => open.push(Self::opened(&tag)),
                (Event::End(_), _) => {
                    let closed = open.pop()?;
                    let Some(parent) = open.last_mut() else { return Some(closed) };
                    parent.children.push(closed);
                }
                (Event::Text(text), Some(element)) => element.text.push_str(&text),
                (Event::CData(text), Some(element)) => element.text.push_str(&text),
                (Event::GeneralRef(name), Some(element)) => match name.resolve_char_ref().ok()? {
                    Some(letter) => element.text.push(letter),
                    None => element.text.push_str(resolve_xml_entity(&name)?),
                },
                (Event::Eof, _) => return None,
                _ => {}
            }
            if open.len() > MAX_DEPTH {
                return None;
            }
        }
    }

    fn opened(tag: &BytesStart<'_>) -> Self {
        let encoded = matches!(tag.try_get_attribute("Encoded"), Ok(Some(mark)) if mark.value == "true");
        Self { name: tag.local_name().as_ref().to_owned(), encoded, ..Self::default() }
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Self> {
        self.all(name).next()
    }

    pub fn get(&self, name: &'static str) -> &str {
        self.child(name).map_or("", |child| &child.text)
    }

    /// S3 and Azure write a `TagSet` in the same way.
    pub(crate) fn tags(&self) -> Tags {
        let tags = self.all("TagSet").flat_map(|set| set.all("Tag"));
        tags.map(|tag| (tag.get("Key").to_owned(), tag.get("Value").to_owned())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_kept_exactly() {
        let root = Element::parse(b"\xEF\xBB\xBF<?xml version=\"1.0\"?>\n<A><K> a &amp;&#9;b\r </K></A>").unwrap();
        assert_eq!(root.get("K"), " a &\tb\r ");
    }

    #[test]
    fn an_answer_that_was_cut_short_does_not_parse() {
        assert!(Element::parse(b"<A><K>a</K>").is_none());
    }
}
