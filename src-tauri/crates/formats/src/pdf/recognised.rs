//! Puts what OCR read in place of a page's own blocks.

use std::collections::HashSet;

use headwater_document::{RecognisedPage, RecognisedParagraph, Rect};

use super::{
    block::Block,
    geometry::{Bounds, share},
    hyphens,
};

/// OCR saw the typed text too. A typed block is kept only if it missed more than this part of it.
const MISSED: f32 = 0.5;

pub(super) fn merge(pages: &mut [Vec<Block>], recognised: &[RecognisedPage]) {
    for read in recognised {
        let Some(page) = pages.get_mut((read.page as usize).wrapping_sub(1)) else { continue };
        let blocks: Vec<Block> = read.paragraphs.iter().map(block).collect();
        let seen: HashSet<String> = blocks.iter().flat_map(words).collect();
        let missed = page.drain(..).filter(|typed| share(words(typed), |word| !seen.contains(&word)) > MISSED);
        let (above, below): (Vec<Block>, Vec<Block>) =
            missed.partition(|typed| typed.boxes.first().is_some_and(|at| at.top < 0.5));
        *page = [above, blocks, below].concat();
    }
}

fn block(paragraph: &RecognisedParagraph) -> Block {
    let mut text = String::new();
    paragraph.lines.iter().for_each(|line| hyphens::join(&mut text, line));
    let whole_page = Rect { left: 0.0, top: 0.0, right: 1.0, bottom: 1.0 };
    let Rect { left, top, right, bottom } = paragraph.rect.unwrap_or(whole_page);
    Block { text, boxes: vec![Bounds::new(left, top, right, bottom)], lines: paragraph.lines.len(), ..Block::default() }
}

fn words(block: &Block) -> impl Iterator<Item = String> {
    let words = block.texts().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
