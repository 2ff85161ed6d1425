//! Tests of the built `headwater` command, on real files and a real library.

#[cfg(unix)]
mod buckets;
mod changes;
#[cfg(unix)]
mod chat;
mod commands;
mod config;
#[cfg(unix)]
mod consent;
mod containers;
mod copies;
mod data_files;
#[cfg(unix)]
mod databases;
mod deletions;
#[cfg(unix)]
mod destinations;
#[cfg(target_os = "linux")]
mod disks;
mod erasing;
mod export;
mod failures;
mod imap;
mod keywords;
#[cfg(target_os = "linux")]
mod kills;
mod large;
mod left_out;
mod library;
#[cfg(unix)]
mod logging;
mod maintenance;
#[cfg(unix)]
mod models;
mod moves;
mod ocr;
#[cfg(unix)]
mod operations;
#[cfg(unix)]
mod own_converters;
mod own_files;
mod passwords;
#[cfg(target_os = "linux")]
mod processes;
mod rclone;
mod reading;
mod record;
mod records;
mod releases;
mod review;
mod scale;
mod search;
#[cfg(unix)]
mod service;
#[cfg(unix)]
mod source;
mod streams;
mod support;
#[cfg(unix)]
mod vectors;
mod watching;
mod web;
#[cfg(unix)]
mod webdav;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod workers;
