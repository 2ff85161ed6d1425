//! Tests of each layout stage, from sketched glyphs to text.

mod furniture;
mod long_tables;
mod order;
mod paragraphs;
mod ruled_tables;
mod tables;
mod words;
