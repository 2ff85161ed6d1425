//! Tests of the built `headwater` command, on real files and a real library.

#[cfg(unix)]
mod buckets;
mod changes;
mod commands;
mod deletions;
mod erasing;
mod export;
mod failures;
mod library;
mod moves;
mod ocr;
mod passwords;
#[cfg(target_os = "linux")]
mod processes;
mod reading;
mod review;
mod search;
mod support;
mod watching;
mod web;
