//! Writes the parser's events as text.

use std::mem::take;

use headwater_document::{Builder, Diagnostic};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::{flow::Flow, html};

/// Strikethrough is off: without its marks, struck text would read as if it still held.
const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES).union(Options::ENABLE_MATH);

pub(super) fn write(markdown: &str, out: &mut Builder) -> Result<(), Diagnostic> {
    let mut writer = Writer { flow: Flow::new(out), language: String::new(), rows: Vec::new(), quotes: 0 };
    for event in Parser::new_ext(markdown, OPTIONS) {
        let text = &mut writer.flow.text;
        match event {
            Event::Start(tag) => writer.open(&tag),
            Event::End(tag) => writer.close(tag)?,
            Event::Text(run) | Event::Code(run) | Event::Html(run) => text.push_str(&run),
            Event::InlineMath(formula) => text.extend(["$", &formula, "$"]),
            Event::DisplayMath(formula) => text.extend(["$$", &formula, "$$"]),
            Event::FootnoteReference(label) => text.extend(["[", &label, "]"]),
            Event::InlineHtml(tag) => text.push_str(inline_html(&tag)),
            Event::SoftBreak => text.push(' '),
            Event::HardBreak => text.push('\n'),
            Event::Rule => writer.flow.end_paragraph(),
            Event::TaskListMarker(done) => text.push_str(if done { "[x] " } else { "[ ] " }),
        }
    }
    writer.flow.block();
    Ok(())
}

struct Writer<'a> {
    flow: Flow<'a>,
    /// Of the code block in hand.
    language: String,
    /// Of the table in hand.
    rows: Vec<Vec<String>>,
    quotes: usize,
}

impl Writer<'_> {
    fn open(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::Heading { .. } | Tag::Table(_) | Tag::HtmlBlock => self.flow.end_paragraph(),
            Tag::CodeBlock(kind) => {
                self.flow.end_paragraph();
                if let CodeBlockKind::Fenced(info) = kind {
                    self.language = info.split([' ', ',', '{']).next().unwrap_or("").to_owned();
                }
            }
            Tag::BlockQuote(_) => {
                self.flow.end_paragraph();
                self.quotes += 1;
            }
            Tag::Paragraph if self.quotes > 0 => self.flow.text.push_str("> "),
            Tag::List(first) => self.flow.open_list(first.and_then(|number| number.try_into().ok())),
            Tag::Item => self.flow.open_item(),
            Tag::FootnoteDefinition(label) => self.flow.text.extend(["[", label, "] "]),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) -> Result<(), Diagnostic> {
        match tag {
            TagEnd::Paragraph | TagEnd::Item | TagEnd::FootnoteDefinition => self.flow.end_paragraph(),
            TagEnd::Heading(level) => {
                let text = take(&mut self.flow.text);
                let (name, out) = (without_anchor(&text), self.flow.block());
                if level as u8 == 1 || out.is_empty() {
                    out.title(name);
                }
                out.heading(level as u8, name);
            }
            TagEnd::CodeBlock => {
                let code = take(&mut self.flow.text);
                self.flow.block().code(&take(&mut self.language), &code);
            }
            TagEnd::HtmlBlock => {
                let markup = take(&mut self.flow.text);
                if inline_html(&markup) != markup {
                    html::write_whole(&markup, self.flow.block())?;
                } else {
                    self.flow.block().paragraph(&markup);
                }
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => self.flow.close_list(),
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(take(&mut self.flow.text));
                }
            }
            TagEnd::Table => self.flow.block().table(&take(&mut self.rows)),
            _ => {}
        }
        Ok(())
    }
}

/// Drops a trailing `{#id}`. The parser's own option would drop any text in braces.
fn without_anchor(heading: &str) -> &str {
    heading.strip_suffix('}').and_then(|rest| rest.rsplit_once("{#")).map_or(heading, |(name, _)| name)
}

/// What a tag leaves in the text. `Vec<T>` and `<your name>` only look like HTML, and stay.
fn inline_html(tag: &str) -> &str {
    let inner = tag.trim_start().trim_start_matches(['<', '/']);
    let name = inner.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or("");
    match name.to_ascii_lowercase().as_str() {
        "br" | "li" | "p" => "\n",
        "del" | "s" | "strike" if name.len() > 1 || name == "s" => "~~",
        // A lone capital is a type parameter.
        _ if name.len() == 1 && name.starts_with(char::is_uppercase) => tag,
        name if name.is_empty() || html::is_known_tag(name) || tag.contains('=') => "",
        _ => tag,
    }
}
