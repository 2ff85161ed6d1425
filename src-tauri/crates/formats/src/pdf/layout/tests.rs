//! Tests of each layout stage, from sketched glyphs to text.

mod furniture;
mod order;
mod paragraphs;
mod tables;
mod words;
