//! Each stage's behaviour, from sketched glyphs to the text that comes of them.

mod furniture;
mod order;
mod paragraphs;
mod tables;
mod words;
