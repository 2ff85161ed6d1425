//! Gathers the running text of a markup language into paragraphs and lists.

use headwater_document::{Builder, ListItem};

pub(crate) struct Flow<'a> {
    out: &'a mut Builder,
    /// The paragraph in hand.
    pub(crate) text: String,
    /// The next number of each open list; `None` for bullets.
    lists: Vec<Option<i64>>,
    items: Vec<ListItem>,
    /// The marker of an item that has no text yet.
    marker: Option<String>,
}

impl<'a> Flow<'a> {
    pub(crate) fn new(out: &'a mut Builder) -> Self {
        Self { out, text: String::new(), lists: Vec::new(), items: Vec::new(), marker: None }
    }

    pub(crate) fn open_list(&mut self, first_number: Option<i64>) {
        self.end_paragraph();
        self.lists.push(first_number);
    }

    pub(crate) fn close_list(&mut self) {
        self.end_paragraph();
        self.lists.pop();
        self.marker = None;
        if self.lists.is_empty() {
            self.block();
        }
    }

    pub(crate) fn open_item(&mut self) {
        self.end_paragraph();
        self.marker = match self.lists.last_mut() {
            Some(Some(next)) => Some(format!("{}.", std::mem::replace(next, next.saturating_add(1)))),
            Some(None) => Some("-".into()),
            None => None,
        };
    }

    pub(crate) fn end_paragraph(&mut self) {
        if !self.text.trim().is_empty() {
            let depth = self.lists.len().saturating_sub(1);
            match (self.marker.take(), self.items.last_mut()) {
                (Some(marker), _) => self.items.push(ListItem { depth, marker, text: self.text.clone() }),
                (None, Some(item)) if item.depth == depth => item.text.extend(["\n", &self.text]),
                (None, _) => {
                    self.write_items();
                    self.out.paragraph(&self.text);
                }
            }
        }
        self.text.clear();
    }

    /// Writes all that is in hand, so that a heading, a table or code can follow it.
    pub(crate) fn block(&mut self) -> &mut Builder {
        self.end_paragraph();
        self.write_items();
        self.out
    }

    fn write_items(&mut self) {
        if !self.items.is_empty() {
            self.out.list(&std::mem::take(&mut self.items));
        }
    }
}
