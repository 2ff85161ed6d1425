//! Whole files, written here.

mod failures;
mod fallback;
mod fields;
mod file;
mod headings;
mod ocr;
mod reading;
mod tags;
