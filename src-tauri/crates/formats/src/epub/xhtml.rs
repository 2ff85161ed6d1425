//! Turns a chapter's XHTML into HTML that means the same, cut wherever its anchor changes.
//! An HTML parser would take all that follows `<title/>` or `<script/>` for their content.

use quick_xml::{
    Reader,
    escape::escape,
    events::{BytesStart, Event},
};

/// The HTML parser refuses what is deeper, unless it is only tags that were left open.
const MAX_DEPTH: usize = 512;
/// Anchors are limited because every paragraph repeats its own.
const MAX_ANCHOR_BYTES: usize = 200;
/// How far to look for the text of a page number or a note's mark.
const MARK_BYTES: usize = 32;
const VOID: &[&str] = &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"];
/// Elements that are never split, since their content would read differently without their start.
const UNCUT: &[&str] =
    &["table", "ol", "ul", "pre", "svg", "head", "script", "style", "template", "noscript", "del", "s", "strike"];

#[derive(Default)]
pub(super) struct Passage {
    pub(super) html: String,
    pub(super) anchor: Option<String>,
    /// The id by which the table of contents points to the passage.
    pub(super) listed: Option<String>,
    has_text: bool,
}

#[derive(Default)]
pub(super) struct CutChapter {
    pub(super) passages: Vec<Passage>,
    pub(super) sheet_links: Vec<String>,
    /// The rules of the chapter's own `style` elements.
    pub(super) css: String,
}

struct Open {
    name: String,
    /// The element's id, or that of its nearest ancestor that has one.
    id: Option<String>,
    may_cut: bool,
    /// The number of finished passages when the element opened.
    passage: usize,
    after: &'static str,
}

struct Cutter<'a> {
    is_listed: &'a dyn Fn(&str) -> bool,
    done: CutChapter,
    passage: Passage,
    open: Vec<Open>,
    /// The last id that no text has followed yet.
    fresh_id: Option<String>,
    seen_heading: bool,
    /// A heading with no id of its own is open, and takes the first inside it.
    wants_id: bool,
}

/// Each heading starts a passage. Before the first, so does each id that `is_listed`.
pub(super) fn cut(markup: &str, is_listed: &dyn Fn(&str) -> bool) -> CutChapter {
    // The reader would skip a byte order mark without counting it.
    let markup = markup.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(markup);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    let mut cutter = Cutter {
        is_listed,
        done: CutChapter::default(),
        passage: Passage::default(),
        open: Vec::new(),
        fresh_id: None,
        seen_heading: false,
        wants_id: false,
    };
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let end = reader.buffer_position() as usize;
        match event {
            Ok(Event::Start(tag)) => cutter.start(&tag, &markup[end..]),
            Ok(Event::Empty(tag)) => {
                cutter.start(&tag, "");
                cutter.end(tag.name().0);
            }
            Ok(Event::End(tag)) => cutter.end(tag.name().0),
            Ok(Event::Text(_) | Event::GeneralRef(_)) => cutter.text(&markup[start..end]),
            Ok(Event::CData(_)) => cutter.text(&escape(&markup[start + "<![CDATA[".len()..end - "]]>".len()])),
            // What is not XML is left to the HTML parser.
            Ok(Event::Eof) | Err(_) => {
                cutter.text(&markup[start..]);
                break;
            }
            Ok(_) => {}
        }
    }
    cutter.done.passages.push(cutter.passage);
    cutter.done
}

impl Cutter<'_> {
    fn start(&mut self, tag: &BytesStart<'_>, rest: &str) {
        let name = html_name(tag.name().0);
        let [id, old_id, kind, role, style, hidden, rel, href] =
            attributes(tag, ["id", "name", "epub:type", "role", "style", "hidden", "rel", "href"]);
        self.done.sheet_links.extend(href.filter(|_| name == "link" && rel.as_deref() == Some("stylesheet")));
        let id = id.or(old_id.filter(|_| name == "a")).filter(|id| (1..=MAX_ANCHOR_BYTES).contains(&id.len()));
        let is_heading = matches!(name.as_bytes(), [b'h', b'1'..=b'6']);
        self.mark_place(id.as_ref(), is_heading);

        let is = |word: &str| [&kind, &role].into_iter().flatten().any(|value| value.contains(word));
        let near = &rest[..rest.floor_char_boundary(MARK_BYTES)];
        let is_page_number = is("pagebreak") && near.split_once('<').is_some_and(|(_, next)| next.starts_with('/'));
        // A bare mark would run into the word before it.
        let (before, after) = if is("noteref") && !near.contains(['[', '(']) { ("[", "]") } else { ("", "") };
        let hiding = if is_page_number { " hidden " } else { "" };
        self.passage.html.extend([before, "<", &name, hiding, &tag[tag.name().0.len()..], ">"]);

        if !VOID.contains(&&*name) && self.open.len() < MAX_DEPTH {
            let parent = self.open.last();
            let may_hide = hidden.is_some()
                || style.is_some_and(|style| style.contains("display") || style.contains("line-through"));
            let may_cut =
                parent.is_none_or(|parent| parent.may_cut) && !(is_heading || may_hide || UNCUT.contains(&&*name));
            let id = id.or_else(|| parent?.id.clone());
            self.open.push(Open { name, id, may_cut, passage: self.done.passages.len(), after });
        }
    }

    fn mark_place(&mut self, id: Option<&String>, is_heading: bool) {
        let may_cut = self.open.last().is_none_or(|parent| parent.may_cut);
        if is_heading && may_cut {
            let around = self.fresh_id.take().or_else(|| self.open.last()?.id.clone());
            self.cut(id.cloned().or(around).or_else(|| self.passage.anchor.clone()));
            (self.seen_heading, self.wants_id) = (true, id.is_none());
        } else if let Some(id) = id {
            if std::mem::take(&mut self.wants_id) {
                self.passage.anchor = Some(id.clone());
            } else if may_cut && !self.seen_heading && (self.is_listed)(id) {
                self.cut(Some(id.clone()));
                self.passage.listed = Some(id.clone());
            }
            self.fresh_id = Some(id.clone());
        }
    }

    fn cut(&mut self, anchor: Option<String>) {
        if self.passage.has_text {
            self.done.passages.push(std::mem::take(&mut self.passage));
        }
        self.passage.anchor = anchor;
    }

    fn end(&mut self, name: &str) {
        let name = html_name(name);
        if VOID.contains(&&*name) {
            return;
        }
        self.wants_id &= !matches!(name.as_bytes(), [b'h', b'1'..=b'6']);
        self.passage.html.extend(["</", &name, ">"]);
        if let Some(index) = self.open.iter().rposition(|open| open.name == name) {
            let open = &self.open[index];
            // With its start in an earlier passage, the end alone would not end a paragraph.
            let is_cut = open.passage < self.done.passages.len() && !matches!(&*name, "a" | "span");
            self.passage.html.push_str(if is_cut { "<hr>" } else { open.after });
            self.open.truncate(index);
        }
    }

    fn text(&mut self, text: &str) {
        self.passage.html.push_str(text);
        if self.open.last().is_some_and(|open| open.name == "style") {
            self.done.css.push_str(text);
        }
        if !text.trim().is_empty() {
            (self.passage.has_text, self.fresh_id) = (true, None);
        }
    }
}

fn html_name(name: &str) -> String {
    match name {
        // The `epub:default` beside it says the same in plain XHTML.
        "epub:case" => "template".into(),
        _ => name.split_once(':').map_or(name, |(_, local)| local).to_ascii_lowercase(),
    }
}

fn attributes<const N: usize>(tag: &BytesStart<'_>, names: [&str; N]) -> [Option<String>; N] {
    let mut values = [const { None }; N];
    for attribute in tag.html_attributes().with_checks(false).flatten() {
        if let Some(index) = names.iter().position(|&name| name == attribute.key.0) {
            values[index] = Some(attribute.value.into_owned());
        }
    }
    values
}
