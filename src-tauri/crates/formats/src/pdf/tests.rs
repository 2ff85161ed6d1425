//! Whole files, written here.

mod failures;
mod file;
mod headings;
mod reading;
