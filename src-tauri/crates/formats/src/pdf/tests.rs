//! Whole files, written here.

mod failures;
mod fallback;
mod file;
mod headings;
mod ocr;
mod reading;
