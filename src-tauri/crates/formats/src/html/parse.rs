//! Parses HTML within limits. No tree is deeper than [`MAX_DEPTH`], so the other stages may recurse over it.

use ego_tree::iter::Edge;
use headwater_document::{Code, Diagnostic};
use html5ever::{ParseOpts, parse_document, tendril::TendrilSink};
use scraper::{Html, HtmlTreeSink};

/// Browsers stop nesting at the same depth.
pub(super) const MAX_DEPTH: usize = 512;
const MAX_NODES: usize = 2_000_000;
/// The parser's time grows with the square of the depth, so the limits are checked as it goes.
const STEP_BYTES: usize = 8 * 1024;

pub(super) fn parse(mut markup: &str) -> Result<Html, Diagnostic> {
    let mut parser = parse_document(HtmlTreeSink::new(Html::new_document()), ParseOpts::default());
    while !markup.is_empty() {
        let (step, rest) = markup.split_at(markup.floor_char_boundary(STEP_BYTES));
        markup = rest;
        parser.process(step.into());
        let page = parser.tokenizer.sink.sink.0.borrow();
        let mut nodes = page.tree.nodes();
        if nodes.len() > MAX_NODES {
            let message = format!("The HTML has more than {MAX_NODES} elements and runs of text.");
            return Err(Diagnostic::new(Code::ContentTooLarge, message, "Split it into smaller pages."));
        }
        if nodes.next_back().is_some_and(|newest| newest.ancestors().count() > MAX_DEPTH) {
            return Err(too_deep());
        }
    }
    let page = parser.finish();
    let depth = page.root_element().traverse().try_fold(0, |depth, edge| match edge {
        Edge::Open(_) => (depth < MAX_DEPTH).then_some(depth + 1),
        Edge::Close(_) => Some(depth - 1),
    });
    depth.map(|_| page).ok_or_else(too_deep)
}

fn too_deep() -> Diagnostic {
    Diagnostic::new(
        Code::ContentTooLarge,
        format!("The HTML nests its elements more than {MAX_DEPTH} deep."),
        "Close its unclosed tags, or open it in a browser and save it as a PDF.",
    )
}
